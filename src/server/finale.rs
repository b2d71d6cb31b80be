//! The final: once the contest has closed, the entries play what `minos tournament` would, into a
//! results folder.
//!
//! It is played again whenever the entries change, as when staff remove one. Only the games that it
//! lacks cost anything.

use super::board::{Boards, Snapshot};
use super::hours::Phase;
use super::ladder::Progress;
use super::ledger::{Ledger, Receipt};
use super::problems::ProblemLog;
use super::refusal::Refusal;
use super::register::Register;
use super::{clock, export};
use crate::contest::{Contest, Pool, Results, Sitting, SittingOptions};
use crate::error::Error;
use crate::referee::Player;
use crate::site::{Audience, DEFAULT_REPLAYS, Publisher};
use crate::sorting::Sorting;
use crate::sync::lock;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

const WATCH_INTERVAL: Duration = Duration::from_millis(200);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// All that is needed to play the final, and how far it has got.
pub struct Final {
    pub ledger: Arc<Ledger>,
    pub boards: Arc<Boards>,
    /// The contest, with no entries. It is read once, so no later edit of a file can part it from
    /// the commitment.
    pub contest: Contest,
    pub house: Vec<Player>,
    pub entries_folder: PathBuf,
    pub results_folder: PathBuf,
    pub status: Mutex<FinalStatus>,
}

#[derive(Default)]
pub struct FinalStatus {
    state: State,
    progress: Progress,
}

#[derive(Default)]
enum State {
    #[default]
    Waiting,
    Playing,
    /// It has been played, with these entries.
    Done(Vec<Receipt>),
    Failed(Error),
}

/// Nobody watches the publishing, since progress is taken from the passes themselves.
struct NoAudience;

impl Audience for NoAudience {}

/// The entries, if the contest has closed and no check could still change them.
fn settled_entries(register: &Register) -> Option<Vec<Receipt>> {
    let is_closed = register.hours.phase(clock::now_ms()) == Phase::Closed;
    let mut teams = register.competing_teams();
    if !is_closed || teams.any(|team| team.is_entry_in_doubt()) {
        return None;
    }
    let teams = register.competing_teams();
    let entries = teams.filter_map(|team| Some(Receipt::of(team, team.entry()?)));
    Some(entries.collect())
}

impl Final {
    /// Plays the final whenever it is due. Returns at the reveal, after which the results are
    /// never touched.
    pub fn run(&self, workers: usize, problems: &ProblemLog) {
        while !self.ledger.hours().is_revealed {
            let register = self.ledger.register();
            let entries = settled_entries(&register).filter(|_| !self.is_done(&register));
            drop(register);
            let Some(entries) = entries else {
                thread::sleep(WATCH_INTERVAL);
                continue;
            };
            if let Err(error) = self.play(entries, &mut Pool::new(workers)) {
                problems.report(format_args!("the final cannot be played: {error}"));
                lock(&self.status).state = State::Failed(error);
                thread::sleep(PAUSE_AFTER_FAILURE);
            }
        }
    }

    fn play(&self, entries: Vec<Receipt>, pool: &mut Pool) -> Result<(), Error> {
        let mut players = export::write(&self.ledger, &entries, &self.entries_folder)?;
        players.extend_from_slice(&self.house);
        players.order_by(|one, other| one.name.cmp(&other.name));
        let least = self.contest.kind().roles.len();
        if players.len() < least {
            let count = players.len();
            return Err(Error::new(format!(
                "there are too few entries: it has {count}, and needs {least}"
            )));
        }
        let contest = self.contest.among(players)?;
        let results = Results::new(&self.results_folder);
        let mut sitting = Sitting::open(&contest, &results, SittingOptions::default(), pool)?;
        *lock(&self.status) = FinalStatus {
            state: State::Playing,
            progress: Progress {
                played: sitting.backlog.stored,
                games: contest.game_count(),
            },
        };
        let note_saved = |more, _| lock(&self.status).progress.played += more as usize;
        while sitting.play_pass(pool, &note_saved)? {
            // The later passes are the slow entries', which staff may have removed by now.
            if settled_entries(&self.ledger.register()).as_ref() != Some(&entries) {
                lock(&self.status).state = State::Waiting;
                return Ok(());
            }
        }
        let publisher = Publisher {
            folder: &self.results_folder,
            replays: DEFAULT_REPLAYS as usize,
            audience: &NoAudience,
        };
        let standings = publisher.publish(&contest, &sitting.store, pool)?;
        drop(sitting);
        let house: Vec<_> = self.house.iter().map(|each| each.name.clone()).collect();
        self.boards
            .set_final(Snapshot::new(&contest, &standings, &house))?;
        lock(&self.status).state = State::Done(entries);
        Ok(())
    }

    /// Whether the results folder holds the final of the entries as they now stand.
    pub fn is_done(&self, register: &Register) -> bool {
        let settled = settled_entries(register);
        let state = &lock(&self.status).state;
        register.hours.is_revealed
            || matches!(state, State::Done(played) if Some(played) == settled.as_ref())
    }

    pub fn reveal(&self) -> Result<(), Refusal> {
        self.ledger.change_hours(|hours, register| {
            hours.is_revealed = true;
            let message =
                "the final can be revealed once the contest has closed and it has been played";
            let is_done = self.is_done(register);
            is_done.then_some(()).ok_or(Refusal::conflict(message))
        })
    }

    pub fn overview(&self, register: &Register) -> Value {
        let is_done = self.is_done(register);
        let is_due = settled_entries(register).is_some();
        let status = lock(&self.status);
        let (state, problem) = match &status.state {
            _ if is_done => ("done", None),
            State::Playing if is_due => ("playing", None),
            State::Failed(error) if is_due => ("failed", Some(error.to_string())),
            _ => ("waiting", None),
        };
        let Progress { played, games } = status.progress;
        json!({"state": state, "played": played, "games": games, "problem": problem})
    }
}

//! The final: once the contest has closed, the entries play what `minos tournament` would, into a
//! results folder.
//!
//! It is played again whenever the entries change, or the folder is harmed. Only the games that it
//! lacks cost anything.

use super::answers::{self, FinalState, Hold, Progress};
use super::board::{Boards, Snapshot};
use super::folder::{FINAL, PACKETS};
use super::ledger::Ledger;
use super::refusal::Refusal;
use super::register::Register;
use super::seal::{self, Seal};
use super::team::{HOUSE, MapId, SubmissionId, View};
use super::{export, results};
use crate::contest::layout::STORE;
use crate::contest::served::Cover;
use crate::contest::{Audience, Contest, Outlook, Paces, Results, Sitting, SittingOptions, Store};
use crate::error::Error;
use crate::referee::intake::Node;
use crate::referee::{Claim, Player, Pool, Priority};
use crate::site::{DEFAULT_WORST, Packets, Publisher};
use crate::sync::lock;
use crate::{seed, text};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

const WATCH_INTERVAL: Duration = Duration::from_millis(200);
const INSPECTION_INTERVAL: Duration = Duration::from_secs(2);
/// The final goes ahead without the teams that are still being checked, once nothing has changed
/// for this long.
const PATIENCE_WITH_CHECKS: Duration = Duration::from_secs(5);
/// An entry with this much left to play is said to hold the final up.
const NOTICEABLE: Duration = Duration::from_secs(2);
const MOST_HOLDS: usize = 10;
/// The name under which the database keeps [`Played`].
const PLAYED: &str = "final folder";

/// All that is needed to play the final, and how far it has got.
pub struct Final {
    ledger: Arc<Ledger>,
    boards: Arc<Boards>,
    pool: Pool,
    pub setting: Setting,
    status: Mutex<Status>,
}

pub struct Setting {
    /// The contest, with no entries. It is read once, so no later edit of a file can part it from
    /// the commitment.
    pub contest: Contest,
    pub house: Vec<Player>,
    pub house_maps: Vec<(String, PathBuf)>,
    pub drawn_seed: Option<String>,
    pub data_folder: PathBuf,
}

/// Who is in the final.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Finalists {
    entries: Vec<SubmissionId>,
    #[serde(default)]
    maps: Vec<MapId>,
    /// Every team's name, since each has a packet.
    names: Vec<String>,
    /// The teams whose entry a check could still change.
    in_doubt: Vec<String>,
}

/// A final that has been played out.
#[derive(Serialize, Deserialize)]
struct Played {
    finalists: Finalists,
    /// A hash of what the contest file says beyond its commitment.
    settings: String,
    games: usize,
    twins: Vec<String>,
    seal: Seal,
}

#[derive(Default)]
struct Status {
    /// Whom the rest of this is about.
    finalists: Finalists,
    state: State,
    progress: Progress,
    held_by: Vec<Hold>,
    has_provisional_results: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Waiting,
    Playing,
    /// Its folder was last known to be whole at this time.
    Done(Arc<Played>, SystemTime),
    Failed(Error),
}

impl Finalists {
    /// There are none until the contest has closed.
    fn of(register: &Register) -> Option<Self> {
        if !register.hours.has_closed {
            return None;
        }
        let mut finalists = Self {
            names: register
                .teams
                .values()
                .map(|team| team.name.clone())
                .collect(),
            ..Self::default()
        };
        for team in register.competing_teams() {
            if team.awaited_in(View::Live).is_some() {
                finalists.in_doubt.push(team.name.clone());
            } else {
                finalists.entries.extend(team.entry().map(|entry| entry.id));
            }
            finalists.maps.extend(team.maps.iter().map(|map| map.id));
        }
        Some(finalists)
    }
}

impl Final {
    pub fn open(
        ledger: Arc<Ledger>,
        boards: Arc<Boards>,
        pool: Pool,
        setting: Setting,
    ) -> Result<Self, Error> {
        let played = ledger.database().board::<Played>(PLAYED)?;
        let is_revealed = ledger.register().hours.is_revealed;
        let finale = Self {
            ledger,
            boards,
            pool,
            setting,
            status: Mutex::default(),
        };
        match played {
            Some(played) if is_revealed || played.settings == finale.settings() => {
                finale.note_done(played, SystemTime::UNIX_EPOCH);
            }
            None if is_revealed => finale.adopt()?,
            _ => {}
        }
        Ok(finale)
    }

    /// Seals a final that was revealed before folders had seals, if it seems whole.
    fn adopt(&self) -> Result<(), Error> {
        let folder = self.results_folder();
        let has = |name| folder.join(name).is_file();
        if has(STORE) && has("index.html") && !Store::is_damaged(&folder.join(STORE)) {
            let played = Played {
                finalists: self.finalists().unwrap_or_default(),
                settings: self.settings(),
                games: Results::new(&folder).read()?.contest()?.game_count(),
                twins: Vec::new(),
                seal: Seal::of(&folder)?,
            };
            self.ledger.set_board(PLAYED, &played)?;
            self.note_done(played, SystemTime::now());
        }
        Ok(())
    }

    pub fn results_folder(&self) -> PathBuf {
        self.setting.data_folder.join(FINAL)
    }

    fn settings(&self) -> String {
        let house: Vec<_> = self.setting.house.iter().map(Player::id).collect();
        let json = serde_json::to_vec(&(&self.setting.contest.manifest, house));
        seed::digest_of(&[&json.unwrap_or_default()])
    }

    fn finalists(&self) -> Option<Finalists> {
        Finalists::of(&self.ledger.register())
    }

    /// Plays the final whenever it is due, and then looks after its folder.
    pub fn run(&self) {
        let mut last_change = Instant::now();
        loop {
            self.ledger.now();
            let Some(finalists) = self.finalists() else {
                *lock(&self.status) = Status::default();
                thread::sleep(WATCH_INTERVAL);
                continue;
            };
            if finalists != lock(&self.status).finalists {
                last_change = Instant::now();
                *lock(&self.status) = Status {
                    finalists: finalists.clone(),
                    ..Status::default()
                };
            }
            let may_begin =
                finalists.in_doubt.is_empty() || last_change.elapsed() > PATIENCE_WITH_CHECKS;
            if !self.is_whole(INSPECTION_INTERVAL)
                && may_begin
                && let Err(error) = self.play(&finalists)
                && self.finalists() == Some(finalists)
            {
                self.note_failure(error);
            }
            thread::sleep(WATCH_INTERVAL);
        }
    }

    /// Whether it has been played, and its folder was whole within this long. Damaged files are
    /// cleared away, to be made again.
    fn is_whole(&self, within: Duration) -> bool {
        let (played, sound_at) = match &lock(&self.status).state {
            State::Done(played, sound_at) => (played.clone(), *sound_at),
            _ => return false,
        };
        if sound_at.elapsed().is_ok_and(|since| since < within) {
            return true;
        }
        // File systems keep coarser time than the clock does.
        let since = sound_at
            .checked_sub(INSPECTION_INTERVAL)
            .unwrap_or(sound_at);
        let now = SystemTime::now();
        let broken = played.seal.broken(&self.results_folder(), since);
        let mut status = lock(&self.status);
        if !matches!(&status.state, State::Done(same, _) if Arc::ptr_eq(same, &played)) {
            return false;
        }
        let Some(first) = broken.first() else {
            status.state = State::Done(played, now);
            return true;
        };
        let notice = "it was damaged or deleted, so the final's folder is being made again";
        self.ledger.problems.report(Error::in_file(first, notice));
        // The store may have sound games still.
        for path in broken.iter().filter(|path| !path.ends_with(STORE)) {
            std::fs::remove_file(path).ok();
        }
        status.state = State::Waiting;
        status.has_provisional_results = false;
        false
    }

    fn play(&self, finalists: &Finalists) -> Result<(), Error> {
        let folder = self.results_folder();
        if let Some(aside) = seal::set_aside_if_ruined(&folder)? {
            let notice = format!(
                "its store was damaged or deleted, so the final is being played again; the rest is in {}",
                aside.display()
            );
            self.ledger.problems.report(Error::in_file(&folder, notice));
        }
        let (ledger, these) = (self.ledger.clone(), Some(finalists.clone()));
        let claim = Claim::new(Priority::Essential, HOUSE);
        let pool = self
            .pool
            .under(claim.only_while(move || Finalists::of(&ledger.register()) == these));
        let contest = self.contest_among(finalists, &pool)?;
        let watcher = Watcher {
            finale: self,
            contest: &contest,
        };
        let sitting = Sitting::open(
            &contest,
            &Results::new(&folder),
            SittingOptions::default(),
            &pool,
            &watcher,
        )?;
        let mut status = lock(&self.status);
        status.state = State::Playing;
        status.progress = Progress {
            played: sitting.backlog.stored,
            games: contest.game_count(),
        };
        drop(status);
        let publisher = Publisher::new(&folder, &pool);
        let outcome =
            sitting.play(&|part, store, standings| publisher.publish(part, store, standings))?;
        self.tidy_and_write_packets(&contest, &pool)?;
        let played = Played {
            finalists: finalists.clone(),
            settings: self.settings(),
            games: outcome.games,
            twins: outcome.twins.iter().map(ToString::to_string).collect(),
            seal: Seal::of(&folder)?,
        };
        // What has been revealed stands, even if a timed game went otherwise this time.
        if !self.ledger.register().hours.is_revealed {
            let house_names = &self.ledger.policy.house_names;
            self.boards
                .set_final(Snapshot::new(&contest, &outcome.standings, house_names))?;
        }
        self.ledger.set_board(PLAYED, &played)?;
        self.note_done(played, SystemTime::now());
        Ok(())
    }

    /// Drops the games of entries that are out of the final, since its store is to be public.
    fn tidy_and_write_packets(&self, contest: &Contest, pool: &Pool) -> Result<(), Error> {
        let store = Store::write(&self.results_folder().join(STORE))?;
        let keys = contest.all_fixtures().map(|fixture| contest.key(&fixture));
        let keys: HashSet<_> = keys.collect();
        if store.game_count()? > keys.len() {
            store.keep_only(&|key| keys.contains(key))?;
        }
        let register = self.ledger.register();
        let folder = self.packets_folder(register.contest);
        let mut with_absentees = contest.clone();
        with_absentees.manifest.rejected = results::absentees(&register);
        drop(register);
        std::fs::remove_dir_all(&folder).ok();
        let packets = Packets {
            folder: &folder,
            contest: &with_absentees,
            playable: contest,
            store: &store,
            worst: DEFAULT_WORST,
        };
        packets.write(pool, &|_, _| {}).map(drop)
    }

    pub fn packets_folder(&self, contest: u32) -> PathBuf {
        self.setting
            .data_folder
            .join(PACKETS)
            .join(contest.to_string())
    }

    /// The staff's page shows a failure for only as long as it lasts.
    fn note_failure(&self, error: Error) {
        let cause = error.to_string();
        let before = std::mem::replace(&mut lock(&self.status).state, State::Failed(error));
        if !matches!(before, State::Failed(same) if same.to_string() == cause) {
            self.ledger
                .problems
                .show(&format!("the final cannot be played: {cause}"));
        }
        thread::sleep(INSPECTION_INTERVAL);
    }

    fn contest_among(&self, finalists: &Finalists, pool: &Pool) -> Result<Contest, Error> {
        let setting = &self.setting;
        let cover = Cover {
            seed: setting.drawn_seed.clone(),
            absent: results::absentees(&self.ledger.register()),
            ..Cover::default()
        };
        let maps = setting
            .contest
            .rules
            .team_maps()
            .map(|_| &finalists.maps[..]);
        let mut field = export::write(
            &self.ledger,
            &finalists.entries,
            maps,
            cover,
            &setting.data_folder,
        )?;
        field.players.extend_from_slice(&setting.house);
        field.sort();
        for (name, path) in &setting.house_maps {
            field.maps.insert(name.clone(), Node::find(path)?);
        }
        let (count, least) = (field.players.len(), setting.contest.kind().roles.len());
        if count < least {
            let cause = format!("there are too few entries: it has {count}, and needs {least}");
            return Err(Error::new(cause));
        }
        let mut contest = setting.contest.among(field.players)?;
        contest.manifest.rejected = field.rejected;
        contest.with_team_maps(&field.maps, &mut pool.worker())
    }

    fn note_done(&self, played: Played, sound_at: SystemTime) {
        *lock(&self.status) = Status {
            finalists: played.finalists.clone(),
            progress: Progress {
                played: played.games,
                games: played.games,
            },
            state: State::Done(played.into(), sound_at),
            held_by: Vec::new(),
            has_provisional_results: true,
        };
    }

    pub fn reveal(&self) -> Result<(), Refusal> {
        let is_whole = self.is_whole(Duration::ZERO);
        self.ledger.change_hours(|moment, register| {
            if !is_whole || self.overview(Finalists::of(register)).state != FinalState::Done {
                let message =
                    "the final can be revealed once the contest has closed and it has been played";
                return Err(Refusal::conflict(message));
            }
            moment.hours.is_revealed = true;
            moment.hours.frozen_since_ms = None;
            Ok("Staff revealed the final.".to_owned())
        })?;
        Ok(())
    }

    pub fn describe(&self) -> answers::Final {
        self.overview(self.finalists())
    }

    fn overview(&self, finalists: Option<Finalists>) -> answers::Final {
        let status = lock(&self.status);
        let nothing_yet = Status::default();
        let status = match &finalists {
            Some(finalists) if *finalists == status.finalists => &status,
            _ => &nothing_yet,
        };
        let in_doubt = finalists.unwrap_or_default().in_doubt;
        let state = match status.state {
            State::Playing => FinalState::Playing,
            _ if !in_doubt.is_empty() => FinalState::Waiting,
            State::Waiting => FinalState::Waiting,
            State::Done(..) => FinalState::Done,
            State::Failed(_) => FinalState::Failed,
        };
        let checks = in_doubt.into_iter().map(|entry| Hold {
            entry,
            reason: "its latest submission is still being checked".to_owned(),
        });
        answers::Final {
            state,
            progress: status.progress,
            problem: match &status.state {
                State::Failed(error) => Some(error.to_string()),
                _ => None,
            },
            url: status.has_provisional_results.then_some("api/final/"),
            held_by: status.held_by.iter().cloned().chain(checks).collect(),
            twins: match &status.state {
                State::Done(played, _) => played.twins.clone(),
                _ => Vec::new(),
            },
        }
    }
}

/// Keeps the status up to date while the final is played.
struct Watcher<'a> {
    finale: &'a Final,
    contest: &'a Contest,
}

impl Audience for Watcher<'_> {
    fn warn(&self, warning: &str) {
        // Staff were told of the rules at the start.
        if !self
            .finale
            .setting
            .contest
            .warnings()
            .iter()
            .any(|known| known == warning)
        {
            self.finale.ledger.problems.report(warning);
        }
    }

    fn games_saved(&self, more: u64, paces: &Paces) {
        let entries = self.contest.manifest.entries.iter().enumerate();
        let outlooks = entries.map(|(position, entry)| paces.outlook(position, &entry.name));
        let mut slow: Vec<_> = outlooks
            .filter(|outlook| outlook.time_left >= NOTICEABLE)
            .collect();
        slow.sort_by_key(|outlook| std::cmp::Reverse(outlook.time_left));
        let workers = self.finale.pool.size();
        let hold = |outlook: Outlook| {
            let at_once = workers.min(outlook.games_left) as u32;
            let about = if outlook.is_at_least {
                "at least"
            } else {
                "about"
            };
            let games = text::counted(outlook.games_left, "game");
            let time = text::duration(outlook.time_left / at_once);
            Hold {
                entry: outlook.name,
                reason: format!("{games} left, which need {about} {time}"),
            }
        };
        let mut status = lock(&self.finale.status);
        status.progress.played += more as usize;
        status.held_by = slow.into_iter().take(MOST_HOLDS).map(hold).collect();
    }

    fn provisional(&self, _: &[Outlook]) {
        lock(&self.finale.status).has_provisional_results = true;
    }
}

//! The ladder's one thread, which follows the register, hands out games, saves them and
//! makes the boards.

use super::entrant::{EntrantId, LadderEntrant};
use super::games::{LadderCast, LadderGames};
use super::pairing::{Pairing, PairingTask, UnsavedGame};
use crate::contest::{Line, Standings};
use crate::error::Error;
use crate::referee::Player;
use crate::server::board::{Boards, Snapshot};
use crate::server::clock;
use crate::server::crew::Crew;
use crate::server::ledger::{Ledger, Receipt};
use crate::server::problems::ProblemLog;
use crate::server::register::{LadderFigures, SubmissionId};
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How often the ladder moves. Games are saved in batches, since each save waits for the disk.
const TICK: Duration = Duration::from_millis(150);
/// Workers wait when this many games are unsaved.
const MOST_UNSAVED: usize = 2048;
/// After making a board, the ladder rests for this many times as long as that took, up to
/// [`LONGEST_REST`].
const REST_PER_WORK: u32 = 10;
const LONGEST_REST: Duration = Duration::from_secs(5);
/// A team whose games take this long, and so many times a newcomer's, gives up its seat until
/// they have met.
const SLOW_PACE: Duration = Duration::from_secs(3);
const SLOW_FACTOR: u32 = 10;

/// What other threads may know of the ladder.
#[derive(Default)]
pub struct LadderView {
    pub seated: Vec<Arc<LadderEntrant>>,
    /// The progress of each submission that waits for a seat or a score.
    pub progress: HashMap<SubmissionId, Progress>,
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Progress {
    pub played: usize,
    pub games: usize,
}

/// The state of the ladder's thread.
pub struct Seating {
    ledger: Arc<Ledger>,
    games: Arc<LadderGames>,
    boards: Arc<Boards>,
    crew: Arc<Crew>,
    pub view: Arc<Mutex<LadderView>>,
    house: Vec<Player>,
    entrants: HashMap<EntrantId, Arc<LadderEntrant>>,
    /// Those on the board, by name.
    seated: BTreeMap<String, Arc<LadderEntrant>>,
    pairings: HashMap<Vec<EntrantId>, Arc<Pairing>>,
    /// The two ends of the channel on which workers hand in their games.
    to_save: SyncSender<UnsavedGame>,
    unsaved: Receiver<UnsavedGame>,
    /// Who was seated and who had no seat, when the board was last made.
    on_the_board: Option<(Vec<EntrantId>, Vec<String>)>,
    rests_until: Instant,
}

impl Seating {
    pub fn new(
        ledger: Arc<Ledger>,
        games: Arc<LadderGames>,
        boards: Arc<Boards>,
        crew: Arc<Crew>,
        house: Vec<Player>,
    ) -> Self {
        let (to_save, unsaved) = mpsc::sync_channel(MOST_UNSAVED);
        Self {
            ledger,
            games,
            boards,
            crew,
            view: Arc::default(),
            house,
            entrants: HashMap::new(),
            seated: BTreeMap::new(),
            pairings: HashMap::new(),
            to_save,
            unsaved,
            on_the_board: None,
            rests_until: Instant::now(),
        }
    }

    pub fn run(mut self, problems: &ProblemLog) {
        loop {
            std::thread::sleep(TICK);
            if let Err(error) = self.save().and_then(|()| self.advance()) {
                problems.report(error);
                std::thread::sleep(LONGEST_REST);
            }
        }
    }

    fn save(&mut self) -> Result<(), Error> {
        let batch = self.unsaved.try_iter();
        let (pairings, games): (Vec<_>, Vec<_>) = batch
            .map(|each| (each.pairing, (each.key, each.game)))
            .unzip();
        if games.is_empty() {
            return Ok(());
        }
        let saved = self.games.store.save(games);
        match saved {
            Ok(()) => pairings.iter().for_each(|pairing| pairing.note_saved()),
            // Pairings that are forgotten are made again, with the games that the store lacks.
            Err(_) => self.pairings.retain(|_, each| each.games_left() == 0),
        }
        saved
    }

    /// Brings the seats and the boards up to date with the register and the store.
    pub fn advance(&mut self) -> Result<(), Error> {
        let (entries, trials) = self.wanted();
        let mut progress = HashMap::new();
        let entries = self.entrants_of(&entries)?;
        let names: HashSet<_> = entries.iter().map(|entrant| entrant.name()).collect();
        self.seated.retain(|name, _| names.contains(name.as_str()));
        for entrant in &entries {
            let seat = self.seated.get(entrant.name());
            if seat.is_none_or(|seated| seated.id != entrant.id) {
                let pairings = self.pairings_of(entrant)?;
                if !self.try_to_seat(entrant, &pairings) {
                    progress.extend(self.progress(entrant, &pairings));
                }
            }
        }
        let trials = self.entrants_of(&trials)?;
        for entrant in &trials {
            let pairings = self.pairings_of(entrant)?;
            progress.extend(self.progress(entrant, &pairings));
            if pairings.iter().all(|pairing| pairing.games_left() == 0) {
                self.score_trial(entrant)?;
            }
        }
        self.retire_all_but(entries.iter().chain(&trials));
        let seated: Vec<_> = self.seated.values().cloned().collect();
        *lock(&self.view) = LadderView {
            seated: seated.clone(),
            progress,
        };
        self.update_boards(&seated, &entries)
    }

    /// The entries, and the submissions that are scored without counting.
    fn wanted(&self) -> (Vec<EntrantId>, Vec<EntrantId>) {
        let mut entries: Vec<_> = (0..self.house.len()).map(EntrantId::House).collect();
        let mut trials = Vec::new();
        for team in self.ledger.register().teams.values() {
            let id = |submission| EntrantId::Team(Receipt::of(team, submission));
            entries.extend(team.entry().map(id));
            trials.extend(team.trial().map(id));
        }
        (entries, trials)
    }

    fn entrants_of(&mut self, ids: &[EntrantId]) -> Result<Vec<Arc<LadderEntrant>>, Error> {
        for &id in ids {
            if !self.entrants.contains_key(&id) {
                let player = match id {
                    EntrantId::House(position) => self.house[position].clone(),
                    EntrantId::Team(receipt) => Player::new(self.ledger.plugin(receipt)?),
                };
                let entrant = LadderEntrant::new(id, player);
                self.entrants.insert(id, entrant.into());
            }
        }
        let entrant = |id| self.entrants[id].clone();
        Ok(ids.iter().map(entrant).collect())
    }

    /// An entrant's pairings with the seated. The games that a new one lacks are queued as the work
    /// of the entrant's team.
    fn pairings_of(&mut self, entrant: &Arc<LadderEntrant>) -> Result<Vec<Arc<Pairing>>, Error> {
        let casts = self.games.casts(entrant, self.seated.values());
        let pairing = |cast: LadderCast| {
            let ids: Vec<_> = cast.iter().map(|each| each.id).collect();
            if let Some(known) = self.pairings.get(&ids) {
                return Ok(known.clone());
            }
            let task = PairingTask::new(cast, self.games.clone(), self.to_save.clone())?;
            let pairing = task.pairing.clone();
            self.pairings.insert(ids, pairing.clone());
            if pairing.games_left() > 0 {
                self.crew.add(entrant.team(), task);
            }
            Ok(pairing)
        };
        casts.into_iter().map(pairing).collect()
    }

    fn progress(
        &self,
        entrant: &LadderEntrant,
        pairings: &[Arc<Pairing>],
    ) -> Option<(SubmissionId, Progress)> {
        let games = pairings.len() * self.games.per_cast();
        let left: usize = pairings.iter().map(|pairing| pairing.games_left()).sum();
        let played = games - left;
        Some((entrant.receipt()?.submission, Progress { played, games }))
    }

    /// Seats an entrant whose only games left are with slow rivals, who lose their seats meanwhile.
    /// Otherwise one slow team on the board would hold up every team that came after it.
    fn try_to_seat(&mut self, entrant: &Arc<LadderEntrant>, pairings: &[Arc<Pairing>]) -> bool {
        let too_slow = SLOW_PACE.max(entrant.pace() * SLOW_FACTOR);
        let slow_rival = |pairing: &Arc<Pairing>| {
            let mut teams = pairing.cast.iter().filter(|each| each.receipt().is_some());
            let slow = teams.find(|each| each.name() != entrant.name() && each.pace() > too_slow);
            slow.map(|rival| rival.name().to_owned())
        };
        let unfinished = pairings.iter().filter(|pairing| pairing.games_left() > 0);
        let Some(slow_rivals) = unfinished.map(slow_rival).collect::<Option<Vec<_>>>() else {
            return false;
        };
        self.seated.retain(|name, _| !slow_rivals.contains(name));
        self.seated.insert(entrant.name().into(), entrant.clone());
        true
    }

    /// Gives a submission the figures that it would have in its team's seat.
    fn score_trial(&self, entrant: &Arc<LadderEntrant>) -> Result<(), Error> {
        let mut field = self.seated.clone();
        field.insert(entrant.name().into(), entrant.clone());
        let field: Vec<_> = field.into_values().collect();
        let (_, standings) = self.games.standings(&field)?;
        let mut figures = figures(&field, &standings);
        figures.retain(|(receipt, _)| Some(*receipt) == entrant.receipt());
        self.ledger.set_figures(figures)
    }

    fn retire_all_but<'a>(&mut self, wanted: impl Iterator<Item = &'a Arc<LadderEntrant>>) {
        let mut in_use: HashSet<_> = wanted.map(|entrant| entrant.id).collect();
        in_use.extend(self.seated.values().map(|entrant| entrant.id));
        if in_use.len() < self.entrants.len() {
            let unused = self.entrants.extract_if(|key, _| !in_use.contains(key));
            unused.for_each(|(_, entrant)| entrant.retire());
            self.pairings.retain(|_, pairing| !pairing.is_retired());
        }
    }

    fn update_boards(
        &mut self,
        seated: &[Arc<LadderEntrant>],
        entries: &[Arc<LadderEntrant>],
    ) -> Result<(), Error> {
        let names = entries.iter().map(|entrant| entrant.name().to_owned());
        let unseated: Vec<_> = names
            .filter(|name| !self.seated.contains_key(name))
            .collect();
        let ids = seated.iter().map(|entrant| entrant.id).collect();
        let to_show = Some((ids, unseated.clone()));
        let start = Instant::now();
        if to_show == self.on_the_board || start < self.rests_until {
            return self.boards.update(None, clock::now_ms());
        }
        let (contest, standings) = self.games.standings(seated)?;
        let house: Vec<_> = self.house.iter().map(|each| each.name.clone()).collect();
        let news = Snapshot::new(&contest, &standings, &house).waiting_for(&unseated);
        self.rests_until = Instant::now() + LONGEST_REST.min(start.elapsed() * REST_PER_WORK);
        self.boards.update(Some(news), clock::now_ms())?;
        // This comes last, so that a submission that is called ranked is on the board.
        self.ledger.set_figures(figures(seated, &standings))?;
        self.on_the_board = to_show;
        Ok(())
    }
}

/// The figures of each team in a field. One that has had nobody to play has an empty set.
fn figures(field: &[Arc<LadderEntrant>], standings: &Standings) -> Vec<(Receipt, LadderFigures)> {
    let of_line = |line: &Line| {
        let measures = standings.ranking.measures.iter();
        let figures = measures
            .filter(|_| !standings.marks.is_empty())
            .filter_map(|measure| Some((measure.key.to_owned(), line.figure(measure)?.value)));
        Some((field[line.entry?].receipt()?, figures.collect()))
    };
    standings.lines.iter().filter_map(of_line).collect()
}

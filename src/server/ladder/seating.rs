//! The ladder's one thread, which follows the register, hands out games, saves them and makes the boards.

use super::entrant::{Entrant, Origin};
use super::games::{Cast, LadderGames};
use super::pairing::{Pairing, PairingTask, Played};
use crate::contest::{Line, Standings};
use crate::error::Error;
use crate::referee::Player;
use crate::server::board::{Boards, Snapshot};
use crate::server::clock;
use crate::server::crew::Crew;
use crate::server::ledger::{Ledger, Receipt};
use crate::server::problems::Problems;
use crate::server::register::{Figures, SubmissionId};
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Games are saved in batches, since each save waits for the disk.
const TICK: Duration = Duration::from_millis(150);
/// Workers wait when this many games are unsaved.
const MOST_UNSAVED: usize = 2048;
/// Making a board may take this share of a core, until boards would be [`LONGEST_REST`] apart.
const REST_PER_WORK: u32 = 10;
const LONGEST_REST: Duration = Duration::from_secs(5);
/// A team whose games take this long, and so many times a newcomer's, gives up its seat until they have met.
const SLOW_PACE: Duration = Duration::from_secs(3);
const SLOW_FACTOR: u32 = 10;

/// What other threads may know of the ladder.
#[derive(Default)]
pub struct View {
    pub seated: Vec<Arc<Entrant>>,
    /// Of the submissions that wait for a seat or a score.
    pub progress: HashMap<SubmissionId, Progress>,
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Progress {
    pub played: usize,
    pub games: usize,
}

pub struct Seating {
    ledger: Arc<Ledger>,
    games: Arc<LadderGames>,
    boards: Arc<Boards>,
    crew: Arc<Crew>,
    pub view: Arc<Mutex<View>>,
    house: Vec<Player>,
    entrants: HashMap<Origin, Arc<Entrant>>,
    /// By name.
    seated: BTreeMap<String, Arc<Entrant>>,
    pairings: HashMap<Vec<Origin>, Arc<Pairing>>,
    results: (SyncSender<Played>, Receiver<Played>),
    /// Who was seated and who had no seat, when the board was last made.
    on_the_board: Option<(Vec<Origin>, Vec<String>)>,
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
            results: mpsc::sync_channel(MOST_UNSAVED),
            on_the_board: None,
            rests_until: Instant::now(),
        }
    }

    pub fn run(mut self, problems: &Problems) {
        loop {
            std::thread::sleep(TICK);
            if let Err(error) = self.save().and_then(|()| self.advance()) {
                problems.report(error);
                std::thread::sleep(LONGEST_REST);
            }
        }
    }

    fn save(&mut self) -> Result<(), Error> {
        let (pairings, games): (Vec<_>, Vec<_>) = self.results.1.try_iter().unzip();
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
            if seat.is_none_or(|seated| seated.origin != entrant.origin) {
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
        *lock(&self.view) = View {
            seated: seated.clone(),
            progress,
        };
        self.update_boards(&seated, &entries)
    }

    /// The entries, and the submissions that are scored without counting.
    fn wanted(&self) -> (Vec<Origin>, Vec<Origin>) {
        let mut entries: Vec<_> = (0..self.house.len()).map(Origin::House).collect();
        let mut trials = Vec::new();
        for team in self.ledger.register().teams.values() {
            let origin = |submission| Origin::Team(Receipt::of(team, submission));
            entries.extend(team.entry().map(origin));
            trials.extend(team.trial().map(origin));
        }
        (entries, trials)
    }

    fn entrants_of(&mut self, origins: &[Origin]) -> Result<Vec<Arc<Entrant>>, Error> {
        for &origin in origins {
            if !self.entrants.contains_key(&origin) {
                let player = match origin {
                    Origin::House(position) => self.house[position].clone(),
                    Origin::Team(receipt) => Player::new(self.ledger.plugin(receipt)?),
                };
                let entrant = Entrant::new(origin, player);
                self.entrants.insert(origin, entrant.into());
            }
        }
        let entrant = |origin| self.entrants[origin].clone();
        Ok(origins.iter().map(entrant).collect())
    }

    /// Those with the seated. The games that a new one lacks are queued as the entrant's team's work.
    fn pairings_of(&mut self, entrant: &Arc<Entrant>) -> Result<Vec<Arc<Pairing>>, Error> {
        let casts = self.games.casts(entrant, self.seated.values());
        let pairing = |cast: Cast| {
            let origins: Vec<_> = cast.iter().map(|each| each.origin).collect();
            if let Some(known) = self.pairings.get(&origins) {
                return Ok(known.clone());
            }
            let task = PairingTask::new(cast, self.games.clone(), self.results.0.clone())?;
            let pairing = task.pairing.clone();
            self.pairings.insert(origins, pairing.clone());
            if pairing.games_left() > 0 {
                self.crew.add(entrant.team(), task);
            }
            Ok(pairing)
        };
        casts.into_iter().map(pairing).collect()
    }

    fn progress(
        &self,
        entrant: &Entrant,
        pairings: &[Arc<Pairing>],
    ) -> Option<(SubmissionId, Progress)> {
        let games = pairings.len() * self.games.per_cast();
        let left: usize = pairings.iter().map(|pairing| pairing.games_left()).sum();
        let played = games - left;
        Some((entrant.receipt()?.submission, Progress { played, games }))
    }

    /// Without the rule for slow rivals, one of them on the board would hold up every team that came after it.
    fn try_to_seat(&mut self, entrant: &Arc<Entrant>, pairings: &[Arc<Pairing>]) -> bool {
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
    fn score_trial(&self, entrant: &Arc<Entrant>) -> Result<(), Error> {
        let mut field = self.seated.clone();
        field.insert(entrant.name().into(), entrant.clone());
        let field: Vec<_> = field.into_values().collect();
        let mut figures = figures(&field, &self.games.standings(&field)?.1);
        figures.retain(|(receipt, _)| Some(*receipt) == entrant.receipt());
        self.ledger.set_figures(figures)
    }

    fn retire_all_but<'a>(&mut self, wanted: impl Iterator<Item = &'a Arc<Entrant>>) {
        let mut in_use: HashSet<_> = wanted.map(|entrant| entrant.origin).collect();
        in_use.extend(self.seated.values().map(|entrant| entrant.origin));
        if in_use.len() < self.entrants.len() {
            let unused = self.entrants.extract_if(|key, _| !in_use.contains(key));
            unused.for_each(|(_, entrant)| entrant.retire());
            self.pairings.retain(|_, pairing| !pairing.is_retired());
        }
    }

    fn update_boards(
        &mut self,
        seated: &[Arc<Entrant>],
        entries: &[Arc<Entrant>],
    ) -> Result<(), Error> {
        let names = entries.iter().map(|entrant| entrant.name().to_owned());
        let unseated: Vec<_> = names
            .filter(|name| !self.seated.contains_key(name))
            .collect();
        let origins = seated.iter().map(|entrant| entrant.origin).collect();
        let to_show = Some((origins, unseated.clone()));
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

/// Those of the teams in a field. One that has had nobody to play has an empty set.
fn figures(field: &[Arc<Entrant>], standings: &Standings) -> Vec<(Receipt, Figures)> {
    let of_line = |line: &Line| {
        let measures = standings.ranking.measures.iter();
        let figures = measures
            .filter(|_| !standings.marks.is_empty())
            .filter_map(|measure| Some((measure.key.to_owned(), line.figure(measure)?.value)));
        Some((field[line.entry?].receipt()?, figures.collect()))
    };
    standings.lines.iter().filter_map(of_line).collect()
}

//! Standings, in one shape for every game: ranked measures, and grids that break them down.

use super::edition::Edition;
use super::entries::MAPS_ALONE;
use super::format::GameKind;
use super::manifest::Manifest;
use super::map_lines::MapLine;
use super::measures::{Grid, Mark, Measure, Ranking, Sheet, Working};
use super::numbering::Numbering;
use super::schedule::{Contest, Fixture};
use super::statistics::{self, Figure};
use super::store::Store;
use super::summary::{Ending, Summary};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::text::{self, counted};

pub struct Standings {
    /// A line for each entry, best first.
    pub lines: Vec<Line>,
    pub ranking: Ranking,
    /// A line for each map that an entry brought, best first.
    pub maps: Vec<MapLine>,
    /// The numbers of the games that ended in `crash` or `watchdog`.
    pub not_repeatable: Vec<usize>,
    /// Each game's result, by its number.
    pub marks: Vec<Mark>,
    unmet: Vec<Vec<usize>>,
    /// Whether every game has its result.
    pub is_complete: bool,
}

pub struct Line {
    pub rank: usize,
    pub name: String,
    /// Its position among the contest's entries, which indexes measures and grids. A rejected or
    /// unfinished entry has none.
    pub entry: Option<usize>,
    pub tally: GameCounts,
    /// Whether it is Python, whose fuel is a measure of time.
    pub is_timed: bool,
    /// Why it failed to load, or has no figures yet.
    pub reason: Option<String>,
    /// What went wrong for it, if anything did, for people.
    pub note: Option<String>,
}

#[derive(Clone, Default)]
pub struct GameCounts {
    /// Its games in the first role, less those in which a rival gave it nothing to play.
    pub games: usize,
    pub arrived: usize,
    pub faults: usize,
    pub not_repeatable: usize,
    /// Its first fault, with the role that made it.
    first_fault: Option<(usize, Fault)>,
    /// The first load fault of each role that has one.
    load_faults: Vec<(usize, Fault)>,
}

impl Line {
    pub fn figure(&self, measure: &Measure) -> Option<Figure> {
        measure.figures[self.entry?]
    }

    pub fn cell(&self, grid: &Grid, column: usize) -> Option<f64> {
        grid.rows[self.entry?][column].map(statistics::rounded)
    }
}

/// All that standings need of one game. A ladder keeps one in memory for every game.
#[derive(Clone)]
pub struct GameResult {
    mark: Mark,
    fault: Option<Box<Fault>>,
}

impl GameResult {
    pub fn new(contest: &Contest, summary: Summary) -> Self {
        let mark = Mark {
            value: contest.rules.format.mark(&summary),
            ending: summary.outcome.ending,
            is_load_fault: summary.has_load_fault(),
        };
        let without_stack = |fault| Fault {
            stack: Vec::new(),
            ..fault
        };
        let fault = summary.fault.map(without_stack).map(Box::new);
        Self { mark, fault }
    }

    fn blame(&self) -> Option<(usize, &Fault)> {
        match self.mark.ending {
            Ending::Fault(role) => Some((role.into(), self.fault.as_ref()?)),
            _ => None,
        }
    }
}

const NO_MARK: Mark = Mark {
    value: 0,
    ending: Ending::TurnLimit,
    is_load_fault: false,
};

impl Standings {
    /// Ranks a contest. The store must have every game, and each must be sound.
    pub fn new(contest: &Contest, store: &Store) -> Result<Self, Error> {
        Self::so_far(contest, &mut |fixture| {
            let summary = store.summary(&contest.key(fixture), contest.kind())?;
            Ok(Some(GameResult::new(contest, summary)))
        })
    }

    /// Ranks a contest in which some pairs of rivals have none of their results yet.
    pub fn so_far(
        contest: &Contest,
        result_of: &mut dyn FnMut(&Fixture) -> Result<Option<GameResult>, Error>,
    ) -> Result<Self, Error> {
        let format = &contest.rules.format;
        let mut tallies = vec![GameCounts::default(); contest.numbering.entries];
        let mut unmet = vec![Vec::new(); contest.numbering.entries];
        let mut marks = Vec::with_capacity(contest.game_count());
        let mut not_repeatable = Vec::new();
        let mut is_complete = true;
        for fixture in contest.all_fixtures() {
            let Some(result) = result_of(&fixture)? else {
                marks.push(NO_MARK);
                is_complete = false;
                if fixture.round.number == 0 {
                    unmet[fixture.cast[0]].extend(&fixture.cast[1..]);
                }
                continue;
            };
            marks.push(result.mark);
            if !format.is_void(fixture.round.number) {
                count(&mut tallies, &fixture, &result, contest.manifest.edition);
                if result.fault.is_some_and(|fault| !fault.repeatable) {
                    not_repeatable.push(fixture.number);
                }
            }
        }
        let sheet = sheet_of(&contest.manifest, contest.numbering, &marks, &unmet);
        let ranking = format.rank(&sheet);
        let maps = format.map_rules().map(|rules| rules.rank_maps(&sheet));
        let lines = ranked_lines(contest, &ranking.measures[0], tallies);
        Ok(Self {
            lines,
            ranking,
            maps: maps.unwrap_or_default(),
            not_repeatable,
            marks,
            unmet,
            is_complete,
        })
    }

    pub fn workings(&self, contest: &Contest, entry: usize) -> Vec<Working> {
        let sheet = sheet_of(
            &contest.manifest,
            contest.numbering,
            &self.marks,
            &self.unmet,
        );
        contest.rules.format.workings(&sheet, entry)
    }

    /// The names of the entries that are timed and not counted.
    pub fn timed_entries(&self) -> Vec<&str> {
        let timed = self.lines.iter().filter(|line| line.is_timed);
        timed.map(|line| line.name.as_str()).collect()
    }

    /// The games that ended in `crash` or `watchdog`, in words.
    pub fn describe_not_repeatable(&self, contest: &Contest) -> impl Iterator<Item = String> {
        let games = contest.fixtures(self.not_repeatable.iter().copied());
        games.map(|fixture| contest.describe(&fixture))
    }
}

fn count(tallies: &mut [GameCounts], fixture: &Fixture, result: &GameResult, edition: Edition) {
    let is_load_fault = |fault: &Fault| {
        fault.kind == FaultKind::Load && (edition == Edition::First || fault.turn == 0)
    };
    let prevents_the_game = |fault: &Fault| match edition {
        Edition::First => fault.kind == FaultKind::Load,
        _ => fault.turn == 0,
    };
    let was_prevented = result
        .blame()
        .is_some_and(|(role, fault)| role > 0 && prevents_the_game(fault));
    let own = &mut tallies[fixture.cast[0]];
    own.games += usize::from(!was_prevented);
    own.arrived += usize::from(result.mark.ending == Ending::Arrived);
    if let Some((role, fault)) = result.blame() {
        let culprit = &mut tallies[fixture.cast[role]];
        culprit.faults += 1;
        culprit.not_repeatable += usize::from(!fault.repeatable);
        culprit
            .first_fault
            .get_or_insert_with(|| (role, fault.clone()));
        if is_load_fault(fault) && culprit.load_faults.iter().all(|(other, _)| *other != role) {
            culprit.load_faults.push((role, fault.clone()));
            culprit.load_faults.sort_by_cached_key(|(role, _)| *role);
        }
    }
}

/// Makes a line for each entry, best first. Those with no figure share the last rank.
fn ranked_lines(contest: &Contest, measure: &Measure, tallies: Vec<GameCounts>) -> Vec<Line> {
    let last = measure.figures.iter().flatten().count() + 1;
    let played = contest
        .manifest
        .entries
        .iter()
        .zip(tallies)
        .enumerate()
        .map(|(index, (entry, tally))| Line {
            rank: measure.figures[index].map_or(last, |figure| figure.rank),
            name: entry.name.clone(),
            entry: Some(index),
            is_timed: entry.is_timed(),
            reason: tally.reason(contest),
            note: tally.note(contest.kind()),
            tally,
        });
    let without_games = |name: &String, reason: String, note: String| Line {
        rank: last,
        name: name.clone(),
        entry: None,
        is_timed: false,
        tally: GameCounts::default(),
        reason: Some(reason),
        note: Some(note),
    };
    let rejected = contest.manifest.rejected.iter().map(|entry| {
        let note = match entry.reason.as_str() {
            MAPS_ALONE => MAPS_ALONE.to_owned(),
            reason => format!("did not load: {reason}"),
        };
        without_games(&entry.name, entry.reason.clone(), note)
    });
    let unfinished = contest.unfinished.iter().map(|entry| {
        let reason = format!(
            "unfinished: {} still to play",
            counted(entry.games_left, "game")
        );
        without_games(&entry.name, reason.clone(), reason)
    });
    let mut lines: Vec<_> = played.chain(rejected).chain(unfinished).collect();
    lines.sort_by(|one, other| (one.rank, &one.name).cmp(&(other.rank, &other.name)));
    lines
}

impl GameCounts {
    /// The roles that did not load, as `runner and keeper`, and the first one's cause. A game with
    /// one role does not name it.
    fn unloaded(&self, kind: &GameKind) -> Option<(Option<String>, String)> {
        let roles = self.load_faults.iter();
        let roles: Option<Vec<_>> = roles.map(|(role, _)| kind.label_of(*role)).collect();
        let (_, first) = self.load_faults.first()?;
        Some((
            roles.map(|roles| roles.join(" and ")),
            describe_fault(first),
        ))
    }

    fn reason(&self, contest: &Contest) -> Option<String> {
        Some(match self.unloaded(contest.kind())? {
            (Some(roles), cause) if contest.manifest.edition > Edition::First => {
                format!("{roles}: {cause}")
            }
            (_, cause) => cause,
        })
    }

    fn note(&self, kind: &GameKind) -> Option<String> {
        if let Some((roles, cause)) = self.unloaded(kind) {
            let who = roles.map(|roles| format!("its {roles} "));
            return Some(format!("{}did not load: {cause}", who.unwrap_or_default()));
        }
        let (role, fault) = self.first_fault.as_ref()?;
        let who = kind
            .label_of(*role)
            .map(|role| format!("its {role} faulted: "));
        let who = who.unwrap_or_default();
        Some(format!("{who}{}: {}", fault.kind, describe_fault(fault)))
    }
}

/// The place and the message, on one short line.
pub fn describe_fault(fault: &Fault) -> String {
    let message = text::shortened(fault.message.lines().next().unwrap_or_default(), 200);
    let module = fault
        .file
        .as_deref()
        .filter(|file| !file.starts_with("main."));
    match (module, fault.line) {
        (Some(file), Some(line)) => format!("{file}, line {line}: {message}"),
        (None, Some(line)) => format!("line {line}: {message}"),
        (_, None) => message,
    }
}

fn sheet_of<'a>(
    manifest: &'a Manifest,
    numbering: Numbering,
    marks: &'a [Mark],
    unmet: &'a [Vec<usize>],
) -> Sheet<'a> {
    let names = manifest.entries.iter().map(|entry| entry.name.as_str());
    Sheet {
        edition: manifest.edition,
        numbering,
        names: names.collect(),
        marks,
        unmet,
    }
}

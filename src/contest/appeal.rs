//! One game of a results folder or of a replay, to be shown or played again.

use super::draft::Draft;
use super::format::GameKind;
use super::formats::game_named;
use super::inspection::inspect;
use super::manifest::Entry;
use super::python::{PrivatePlaces, PythonAccess, PythonTable};
use super::recognise::roles_of;
use super::results::Results;
use super::schedule::{Contest, Fixture, LOGS_MARK};
use super::store::Lookup;
use super::summary::Summary;
use crate::api::{Plugin, PluginId};
use crate::error::Error;
use crate::referee::difference::{Comparison, Difference};
use crate::referee::rematch::{self, ReadyGame, RecordedGame};
use crate::referee::{Player, builtin};
use crate::replay::{ENGINE_VERSION, PlayerId, Replay};
use crate::text;
use std::path::{Path, PathBuf};

/// How many games an error names, of those that a prefix fits.
const MOST_NAMED: usize = 5;
const MOST_NUMBERED: usize = 20;

/// One game that was played.
pub struct Appeal {
    /// There is none for a game of a replay.
    in_results: Option<InResults>,
    pub kind: &'static GameKind,
    pub title: String,
    /// Who played each role.
    cast: Vec<Entry>,
    /// Its key in a contest, or its number in a replay.
    pub key: String,
    pub digest: String,
    /// Whether it would end so on any machine.
    pub is_repeatable: bool,
    /// The game as it was stored. There is none if its moves were too long to keep.
    pub replay: Option<Replay>,
    /// Another game with the same key, in words. Entries with the same content share their games.
    pub shared_with: Option<String>,
}

struct InResults {
    folder: PathBuf,
    contest: Contest,
    fixture: Fixture,
    summary: Summary,
}

/// The stored game, ready to be played with other plugins.
pub struct Rematch {
    pub game: ReadyGame,
    /// Who plays each role.
    pub players: Vec<PlayerId>,
    /// The role whose stored moves take the place of its code.
    pub stand_in: Option<&'static str>,
    /// The given plugins that are not those of the contest: where each is, and the entry whose
    /// place it takes.
    pub changed: Vec<(String, String)>,
}

impl Appeal {
    /// Finds a game by its key. `key` may be only the start of that, or of the hash in it.
    pub fn open(folder: &Path, key: &str) -> Result<Self, Error> {
        let store = Results::new(folder).read()?;
        let contest = store.contest()?;
        let mut games = games_with_key(&contest, key)
            .map_err(|cause| Error::in_file(folder, cause))?
            .into_iter();
        let fixture = games.next().ok_or_else(|| {
            let cause = format!("no game has the key `{key}`; games.csv lists the keys");
            Error::in_file(folder, cause)
        })?;
        let title = contest.describe(&fixture);
        let unusable = |cause: String| Error::in_file(store.path(), format!("{title}: {cause}"));
        let game = match inspect(&contest, &store, &fixture)? {
            Lookup::Found(game) => game,
            Lookup::Missing => return Err(unusable("it is not played yet".into())),
            Lookup::Damaged(cause) => return Err(unusable(format!("it is damaged: {cause}"))),
        };
        let record = game.record(&fixture).map_err(unusable)?;
        Ok(Self {
            kind: contest.kind(),
            cast: fixture
                .cast
                .iter()
                .map(|&entry| contest.manifest.entries[entry].clone())
                .collect(),
            key: contest.key(&fixture),
            digest: game.summary.digest.clone(),
            is_repeatable: game.summary.is_repeatable(),
            replay: record.map(|record| contest.replay(&fixture, record)),
            shared_with: games
                .map(|other| contest.describe(&other))
                .find(|other| *other != title),
            title,
            in_results: Some(InResults {
                folder: folder.to_owned(),
                contest,
                fixture,
                summary: game.summary,
            }),
        })
    }

    /// Takes a game of a replay. Its number, from 1, is needed only if there are several.
    pub fn of_replay(path: &Path, number: Option<usize>) -> Result<Self, Error> {
        let replay = Replay::load(path)?;
        replay
            .verify()
            .map_err(|error| Error::in_file(path, format!("this is not a true game: {error}")))?;
        let mut games = RecordedGame::all_in(replay);
        let number = number.or((games.len() == 1).then_some(1));
        let Some(number) = number.filter(|number| (1..=games.len()).contains(number)) else {
            let line = |(number, game): (usize, &RecordedGame)| {
                format!("\n  {number}  {}", text::one_line(&game.title))
            };
            let lines: String = (1..).zip(&games).take(MOST_NUMBERED).map(line).collect();
            let cause = format!(
                "it has {}; put the number of one after the file's name:{lines}",
                text::counted(games.len(), "game")
            );
            return Err(Error::in_file(path, cause));
        };
        let RecordedGame {
            game,
            title,
            players,
            replay,
        } = games.swap_remove(number - 1);
        let (fault, digest) = replay.ending().unwrap_or_default();
        Ok(Self {
            in_results: None,
            kind: game_named(game).map_err(Error::new)?,
            title,
            cast: players.into_iter().map(Entry::of_id).collect(),
            key: number.to_string(),
            digest: digest.to_owned(),
            is_repeatable: fault.is_none_or(|fault| fault.repeatable),
            replay: Some(replay),
            shared_with: None,
        })
    }

    /// All that is known of a game whose moves were not kept.
    pub fn summary(&self) -> Option<&Summary> {
        Some(&self.in_results.as_ref()?.summary)
    }

    /// The engine that played it, if that is not this one. Then fuel and digests cannot be compared.
    pub fn other_engine(&self) -> Option<&str> {
        let engine = match &self.in_results {
            Some(stored) => &stored.contest.manifest.engine,
            None => self.replay.as_ref()?.engine(),
        };
        (engine != ENGINE_VERSION).then_some(engine)
    }

    /// Whether Python played in it. Then fuel cannot be compared either, and the moves may differ.
    pub fn is_timed(&self) -> bool {
        self.roles()
            .any(|role| self.entry(role).plugin_in(role).language.is_timed())
    }

    /// Makes a player's Python play as it did in the contest, whose file says where it imports
    /// from. Gives any warning about that.
    pub fn admit(
        &self,
        player: &mut Player,
        contest_file: Option<&Path>,
    ) -> Result<Option<String>, Error> {
        let is_as_given = self.in_results.is_none() && contest_file.is_none();
        if !player.is_timed() || is_as_given {
            return Ok(None);
        }
        let stored = self.in_results.as_ref();
        let limits = stored.and_then(|stored| stored.contest.rules.conditions.python);
        let draft = contest_file
            .map(Draft::read)
            .transpose()?
            .unwrap_or_default();
        // Only a contest with no file has no limits for Python.
        let table = match (draft.python.clone(), limits) {
            (Some(table), _) => table.confined_if_possible(),
            (None, Some(_)) => PythonTable::default().confined_if_possible(),
            (None, None) => PythonTable::without_a_file(),
        };
        let places = PrivatePlaces {
            contest_file,
            results: stored.map(|stored| &*stored.folder),
            ..PrivatePlaces::default()
        };
        let access = PythonAccess::new(&table, draft.folder(), places);
        access.admit(player);
        let now = access.stamp()?;
        let then = stored.and_then(|stored| stored.contest.manifest.python.as_ref());
        let advice = "--contest FILE plays it as the file's [python] table says";
        Ok(match then {
            _ if table.unconfined => access.warning(),
            Some(then) if then.interpreter != now.interpreter => Some(format!(
                "the contest was played by {}, and this is {}; {advice}",
                then.interpreter, now.interpreter
            )),
            Some(then) if *then != now && limits.is_some() => Some(format!(
                "Python has other packages or another `path` than in the contest; {advice}"
            )),
            _ => None,
        })
    }

    /// Casts `given` in its role, or in the one that is named, and finds what plays any other.
    pub fn rematch(&self, given: &Player, role: Option<&str>) -> Result<Rematch, Error> {
        let own_roles = self.roles_for(given, role)?;
        let mut plugins = Vec::new();
        let mut players = Vec::new();
        let mut changed = Vec::new();
        let mut stand_in = None;
        for role in self.roles() {
            let entry = self.entry(role);
            let stored = entry.plugin_in(role);
            let offered = given.plugin_in(role);
            let mut player = entry.id();
            if offered.hash() == stored.hash {
                plugins.push(offered.clone());
            } else if own_roles.contains(&role) {
                plugins.push(offered.clone());
                changed.push((offered.origin.clone(), entry.name.clone()));
                *player.plugin_ids_mut()[role] = offered.id.clone();
            } else if let Some(public) = self.public_plugin(stored) {
                plugins.push(public);
            } else {
                plugins.push(self.stand_in(role)?);
                stand_in = Some(self.kind.roles[role].name);
            }
            players.push(player);
        }
        let plugins: Vec<_> = plugins.iter().collect();
        let game = match (&self.in_results, &self.replay) {
            (
                Some(InResults {
                    contest, fixture, ..
                }),
                _,
            ) => fixture
                .round
                .stage
                .game(fixture.setting, &contest.rules.conditions, &plugins),
            (None, Some(replay)) => ReadyGame::like(replay, &plugins),
            (None, None) => return Err(Error::new("nothing of the game was kept")),
        };
        Ok(Rematch {
            game,
            players,
            stand_in,
            changed,
        })
    }

    /// Where a second playing parts from the stored game. Even a crash is compared, since it may be
    /// what is appealed.
    pub fn difference(&self, again: &Replay) -> Option<Difference> {
        let comparison = Comparison {
            counts_fuel: self.other_engine().is_none() && !self.is_timed(),
            end: usize::MAX,
        };
        match &self.replay {
            Some(stored) => comparison.of_replays([stored, again]),
            None => comparison.with_result(self.summary()?.turns, &self.digest, again),
        }
    }

    fn roles(&self) -> std::ops::Range<usize> {
        0..self.cast.len()
    }

    fn entry(&self, role: usize) -> &Entry {
        &self.cast[role]
    }

    /// The roles that `given` is to play. One plugin takes the role that it had. A pair takes both,
    /// unless it is one of the game's entries.
    fn roles_for(&self, given: &Player, named: Option<&str>) -> Result<Vec<usize>, Error> {
        let names: Vec<_> = self.kind.roles.iter().map(|role| role.name).collect();
        if let Some(named) = named {
            let role = names.iter().position(|name| *name == named);
            return role.map(|role| vec![role]).ok_or_else(|| {
                let suggestion = text::suggestion(named, &names);
                Error::new(format!("this game has no role `{named}`; {suggestion}"))
            });
        }
        let is_entry = |role: usize| {
            let has_part =
                |part| self.entry(role).plugin_in(part).hash == given.plugin_in(part).hash();
            self.roles().all(has_part)
        };
        let has_hash =
            |role: usize| self.entry(role).plugin_in(role).hash == given.plugin_in(0).hash();
        let has_name = |role: usize| {
            let entry = self.entry(role);
            entry.name == given.name || entry.plugin_in(role).name == given.name
        };
        let defined = roles_of(given, self.kind);
        let sole_role = |fits: &dyn Fn(usize) -> bool| {
            let fitting: Vec<_> = self.roles().filter(|&role| fits(role)).collect();
            (fitting.len() == 1).then_some(fitting)
        };
        if given.is_pair() || self.roles().all(has_hash) {
            return Ok(sole_role(&is_entry).unwrap_or_else(|| self.roles().collect()));
        }
        sole_role(&has_hash)
            .or_else(|| sole_role(&has_name))
            .or_else(|| sole_role(&|role| defined[role]))
            .ok_or_else(|| {
                Error::new(format!(
                    "{} could have either role in {}; add --role {}",
                    given.plugin_in(0).origin,
                    self.title,
                    names.join(" or --role ")
                ))
            })
    }

    /// A built-in, or published source, with this hash. A rival's Python is never run on the
    /// user's machine.
    fn public_plugin(&self, wanted: &PluginId) -> Option<Plugin> {
        if wanted.language.is_timed() {
            return None;
        }
        let built_ins = builtin::PLUGINS
            .iter()
            .filter_map(|each| builtin::plugin(each.name));
        let entries = self
            .in_results
            .iter()
            .flat_map(|stored| &stored.contest.manifest.entries);
        let published = entries.filter_map(|entry| entry.published_plugin(&wanted.hash));
        built_ins
            .chain(published)
            .find(|plugin| plugin.hash() == wanted.hash)
    }

    fn stand_in(&self, role: usize) -> Result<Plugin, Error> {
        let name = &self.entry(role).name;
        let stand_in = match &self.replay {
            Some(replay) => rematch::stand_in(replay, role, name)?,
            None => None,
        };
        stand_in.ok_or_else(|| {
            Error::new(format!(
                "the code of {name} is not published, and its moves were too long to keep; give \
                 both sides, as RUNNER+KEEPER"
            ))
        })
    }
}

/// The games whose key begins so, which must all have the same one. An error gives only the cause.
fn games_with_key(contest: &Contest, prefix: &str) -> Result<Vec<Fixture>, String> {
    // The same game has the mark or lacks it, as logs are published or not.
    let wanted = prefix.trim().to_ascii_lowercase();
    let wanted = wanted.trim_end_matches(LOGS_MARK);
    let mut found: Vec<(String, Vec<Fixture>)> = Vec::new();
    for fixture in contest.all_fixtures() {
        let key = contest.key(&fixture);
        let hash = key.split_once('-').map_or("", |(_, hash)| hash);
        if wanted.is_empty() || !(key.starts_with(wanted) || hash.starts_with(wanted)) {
            continue;
        }
        if let Some((_, games)) = found.iter_mut().find(|(known, _)| *known == key) {
            games.push(fixture);
        } else if found.len() == MOST_NAMED {
            break;
        } else {
            found.push((key, vec![fixture]));
        }
    }
    if found.len() > 1 {
        let line = |(key, games): &(String, Vec<Fixture>)| {
            format!(
                "\n  {key}  {}",
                text::one_line(&contest.describe(&games[0]))
            )
        };
        let lines: String = found.iter().map(line).collect();
        return Err(format!(
            "`{prefix}` begins the keys of several games, among them these; give more of it:{lines}"
        ));
    }
    Ok(found.pop().map(|(_, games)| games).unwrap_or_default())
}

//! Checking a results folder: its manifest against the contest file, its seeds against the secret,
//! its games against the rules and the entries, and its tables against its games.

use super::draft::Draft;
use super::edition::Edition;
use super::entries::Field;
use super::format::AnyRecord;
use super::inspection::inspect;
use super::manifest::{Entry, Manifest, Rejected};
use super::results::Results;
use super::schedule::{Contest, Fixture};
use super::served::Served;
use super::standings::Standings;
use super::store::{Lookup, Store};
use super::stored_game::{StoredGame, json_of};
use super::tables::Table;
use crate::error::Error;
use crate::referee::{Pool, Worker, builtin, files, rematch};
use crate::replay::ENGINE_VERSION;
use crate::text::counted;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::Path;

/// What is untrue, if anything.
type Untruth = Option<String>;

/// What an auditor has, beside the results.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    /// The secret seed, which overrides the contest file's.
    pub secret: Option<&'a str>,
    pub contest_file: Option<&'a Path>,
}

/// What an audit found.
pub struct AuditResult {
    pub problem: Untruth,
    pub games: usize,
    pub commitment: String,
    /// The engine that played the contest, if it is not this one. Then moves are
    /// compared, but not fuel.
    pub other_engine: Option<String>,
    /// The results' version, if that is not the newest. Their scores then follow its formulas.
    pub earlier_version: Option<u32>,
    pub trusted: Trusted,
}

/// The games that could not be checked in full.
#[derive(Default)]
pub struct Trusted {
    /// How many ended in a crash or a watchdog.
    pub unrepeatable: usize,
    /// Python played in them. Their moves obey the rules, but only Python itself could have shown
    /// them to be its own.
    pub timed: usize,
    /// Those whose moves were too long to keep, unless they were played again.
    pub unkept: usize,
}

/// Checks a results folder. `progress` is told how many games there are, and how many
/// more are checked.
pub fn audit(
    folder: &Path,
    evidence: Evidence,
    pool: &Pool,
    progress: &dyn Fn(u64, u64),
) -> Result<AuditResult, Error> {
    let store = Results::new(folder).read()?;
    let stored = store.contest()?;
    let mut secret = evidence.secret.map(str::to_owned);
    let mut given = None;
    if let Some(path) = evidence.contest_file {
        let (contest, seed) = read_like(&stored, &store, path, evidence.secret)?;
        given = Some(contest);
        secret = Some(seed);
    }
    let audit = Audit {
        stored: &stored,
        store: &store,
        given: given.as_ref(),
    };
    let mut trusted = Trusted::default();
    let mut problem = stored.manifest.contradiction();
    if problem.is_none() {
        problem = audit
            .check_manifest()?
            .or_else(|| check_secret(&stored, secret.as_ref()?));
    }
    if problem.is_none() {
        problem = audit.check_games(&mut trusted, pool, progress)?;
    }
    if problem.is_none() {
        problem = audit.check_tables(folder)?;
    }
    Ok(AuditResult {
        problem,
        games: stored.game_count(),
        commitment: stored.manifest.commitment.clone(),
        other_engine: (!audit.has_same_engine()).then(|| stored.manifest.engine.clone()),
        earlier_version: (stored.manifest.edition < Edition::NEWEST)
            .then(|| stored.manifest.edition.into()),
        trusted,
    })
}

/// The stored contest with its players, from its file. Any other contest's file is refused.
pub fn with_players(
    stored: &Contest,
    store: &Store,
    contest_file: &Path,
    secret: Option<&str>,
) -> Result<Contest, Error> {
    let (mut given, seed) = read_like(stored, store, contest_file, secret)?;
    // Built-ins change from one release to the next, which does not make the file
    // another contest's.
    for (now, then) in given
        .manifest
        .entries
        .iter_mut()
        .zip(&stored.manifest.entries)
    {
        let is_same_part = |role| {
            let now = now.plugin_in(role);
            let then = then.plugin_in(role);
            let is_built_in = builtin::plugin(&then.name).is_some_and(|plugin| plugin.id == *now);
            now == then || is_built_in
        };
        if now.name == then.name && (0..stored.numbering.roles).all(is_same_part) {
            now.clone_from(then);
        }
    }
    let audit = Audit {
        stored,
        store,
        given: Some(&given),
    };
    let untruth = audit.check_manifest()?;
    match untruth.or_else(|| check_secret(stored, &seed)) {
        Some(finding) => Err(Error::in_file(
            contest_file,
            format!(
                "this is not the contest in {}: {finding}",
                store.path().display()
            ),
        )),
        None => Ok(given),
    }
}

/// Reads a contest file as it was read when `stored` was played, and gives the contest and its
/// seed. `secret` overrides the file's.
fn read_like(
    stored: &Contest,
    store: &Store,
    path: &Path,
    secret: Option<&str>,
) -> Result<(Contest, String), Error> {
    let mut draft = Draft::read(path)?;
    let served = Served::around(files::folder_of(store.path()))?;
    let drawn = served
        .as_ref()
        .and_then(|served| served.cover.seed.as_deref());
    if let Some(secret) = secret.or(drawn) {
        secret.clone_into(&mut draft.seed);
    }
    // `--publish` may have overridden the file. It decides what is shown, and not how
    // anything went.
    draft.publish = stored.manifest.publish;
    draft.edition = stored.manifest.edition;
    draft.results = Some(files::folder_of(store.path()).to_owned());
    let field = match served {
        Some(served) => {
            let intake = draft.intake()?;
            let mut field = if intake.found.is_empty() {
                Field::default()
            } else {
                intake.into_field()?
            };
            served.add_teams(&mut field)?;
            field
        }
        None => draft.field()?,
    };
    Ok((draft.unstamped_contest(field)?, draft.seed))
}

fn check_secret(stored: &Contest, secret: &str) -> Untruth {
    if stored.rules.commitment(secret) != stored.manifest.commitment {
        return Some("that seed and these rules do not give the contest's commitment".into());
    }
    let is_wrong = |&round: &usize| stored.rules.round_seed(secret, round) != stored.seed(round);
    let round = (0..stored.numbering.rounds).find(is_wrong)?;
    Some(format!(
        "the seed of round {} does not come from the secret",
        round + 1
    ))
}

struct Audit<'a> {
    stored: &'a Contest,
    store: &'a Store,
    /// What the contest file gives, with its plugins.
    given: Option<&'a Contest>,
}

enum GameCheck {
    True,
    Missing,
    Unrepeatable,
    Timed,
    Unkept,
    Untrue(String),
}

impl Audit<'_> {
    fn has_same_engine(&self) -> bool {
        self.stored.manifest.engine == ENGINE_VERSION
    }

    /// Passes a finding on, unless another engine played the contest. Built-ins and fuel may then
    /// differ, so the finding shows nothing either way, and is an error.
    fn depending_on_engine(&self, finding: String) -> Result<String, Error> {
        if self.has_same_engine() {
            return Ok(finding);
        }
        let engine = &self.stored.manifest.engine;
        Err(Error::new(format!(
            "{finding}. Only engine {engine} can tell whether that is wrong; with this one, use \
             --seed and no contest file"
        )))
    }

    /// Passes on a finding about who the entries are, unless an earlier release found them. This
    /// one reads a class's files otherwise, so the finding shows nothing either way.
    fn depending_on_intake(&self, finding: String) -> Result<Untruth, Error> {
        let finding = self.depending_on_engine(finding)?;
        match self.stored.manifest.edition {
            Edition::NEWEST => Ok(Some(finding)),
            edition => Err(Error::new(format!(
                "{finding}. These are results of version {}, whose release had other built-ins \
                 and found entries in another way, so only that can tell whether this is wrong; \
                 with this one, use --seed and no contest file",
                u32::from(edition)
            ))),
        }
    }

    /// Checks that everything in the manifest follows from the contest file.
    fn check_manifest(&self) -> Result<Untruth, Error> {
        let Some(given) = self.given else {
            return Ok(None);
        };
        // The edition and `publish` were taken from the store, and the secret checks
        // the commitment.
        let Manifest {
            edition: _,
            engine: _,
            commitment: _,
            publish: _,
            name,
            rules: _,
            entries,
            rejected,
            python,
        } = &self.stored.manifest;
        let path_now = given.python.as_ref().map(|python| &python.path_hash);
        let has_same_path = python
            .as_ref()
            .is_none_or(|then| Some(&then.path) == path_now);
        let given = &given.manifest;
        // Rules are written out anew, so that one added since the contest was stored has its
        // default on both sides.
        if self.stored.rules.stored() != given.rules {
            return Ok(Some(
                "the contest file's rules or maps are not those that were played".into(),
            ));
        }
        let content = |entry: &Entry| {
            (
                entry.name.clone(),
                [0, 1].map(|role| entry.plugin_in(role).hash.clone()),
            )
        };
        if let Some((name, _)) = odd_one_out(entries, &given.entries, content) {
            let finding =
                format!("the entry {name} is new, gone or changed since the contest was played");
            return self.depending_on_intake(finding);
        }
        let mut side_by_side = entries.iter().zip(&given.entries);
        if let Some((entry, _)) = side_by_side.find(|(one, other)| one != other) {
            return Ok(Some(format!(
                "the entry {} is out of order, or its source is not its own",
                entry.name
            )));
        }
        // Another release may word a reason otherwise.
        let row = |entry: &Rejected| {
            (
                entry.name.clone(),
                self.has_same_engine().then(|| entry.reason.clone()),
            )
        };
        // Release 0.1.0 also gave a row to each file that is now left out as junk.
        let mut rejected = rejected.clone();
        if self.stored.manifest.edition == Edition::First {
            rejected.retain(|then| given.rejected.iter().any(|now| now.name == then.name));
        }
        if let Some((name, _)) = odd_one_out(&rejected, &given.rejected, row) {
            return self.depending_on_intake(format!(
                "the rejection of {name} does not follow from the contest file"
            ));
        }
        if !has_same_path {
            return Ok(Some(
                "a file in Python's `path` is new, gone or changed since the contest was played"
                    .into(),
            ));
        }
        Ok((*name != given.name).then(|| "the contest's name is not the file's".into()))
    }

    fn check_games(
        &self,
        trusted: &mut Trusted,
        pool: &Pool,
        progress: &dyn Fn(u64, u64),
    ) -> Result<Untruth, Error> {
        let games = self.stored.game_count();
        let check = |worker: &mut Worker, fixture: Fixture| {
            Ok((fixture.number, self.check_game(&fixture, worker)?))
        };
        let mut missing = 0;
        let mut untrue = Vec::new();
        pool.map(self.stored.all_fixtures(), check, |batch| {
            progress(games as u64, batch.len() as u64);
            for (number, check) in batch {
                match check {
                    GameCheck::True => {}
                    GameCheck::Missing => missing += 1,
                    GameCheck::Unrepeatable => trusted.unrepeatable += 1,
                    GameCheck::Timed => trusted.timed += 1,
                    GameCheck::Unkept => trusted.unkept += 1,
                    GameCheck::Untrue(finding) => untrue.push((number, finding)),
                }
            }
            Ok(if untrue.is_empty() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        let lack = (missing > 0).then(|| {
            format!(
                "the store lacks {missing} of the {}",
                counted(games, "game")
            )
        });
        Ok(untrue
            .into_iter()
            .min()
            .map(|(_, finding)| finding)
            .or(lack))
    }

    fn check_game(&self, fixture: &Fixture, worker: &mut Worker) -> Result<GameCheck, Error> {
        let in_game = |finding: &str| format!("{}: {finding}", self.stored.describe(fixture));
        let game = match inspect(self.stored, self.store, fixture)? {
            Lookup::Missing => return Ok(GameCheck::Missing),
            Lookup::Damaged(cause) => return Ok(GameCheck::Untrue(in_game(&cause))),
            Lookup::Found(game) => game,
        };
        if !game.summary.is_repeatable() {
            return Ok(GameCheck::Unrepeatable);
        }
        if self.stored.is_timed(fixture) {
            return Ok(match self.metered_roles_agree(fixture, &game, worker)? {
                true => GameCheck::Timed,
                false => GameCheck::Untrue(in_game(
                    "playing it again against Python's moves gives another game",
                )),
            });
        }
        let Some(given) = self.given else {
            return Ok(if game.has_record() {
                GameCheck::True
            } else {
                GameCheck::Unkept
            });
        };
        let again = given.play_game(fixture, worker)?;
        let whole_message = again.summary().fault.map(|fault| fault.message);
        let mut again = given.as_published(fixture, again);
        // Release 0.2.0 stored messages with the source that they quote.
        if let Some((fault, stored)) = again.fault().zip(game.summary.fault.as_ref())
            && whole_message.as_ref() == Some(&stored.message)
        {
            fault.message.clone_from(&stored.message);
        }
        if self.is_same_game(fixture, &game, &*again) {
            return Ok(GameCheck::True);
        }
        self.depending_on_engine(in_game("playing it again gives another game"))
            .map(GameCheck::Untrue)
    }

    /// Python is never run again. A metered rival is, against Python's stored moves, so its part is
    /// checked in full.
    fn metered_roles_agree(
        &self,
        fixture: &Fixture,
        game: &StoredGame,
        worker: &mut Worker,
    ) -> Result<bool, Error> {
        let given = self.given.filter(|_| self.has_same_engine());
        let Some((given, record)) = given.zip(game.record(fixture).unwrap_or_default()) else {
            return Ok(true);
        };
        let mut plugins = given.plugins(fixture);
        let Some(timed_role) = plugins
            .iter()
            .position(|plugin| plugin.language().is_timed())
        else {
            return Ok(true);
        };
        let stand_in = rematch::stand_in(&self.stored.replay(fixture, record), timed_role, "")?;
        let Some(stand_in) = &stand_in else {
            return Ok(true);
        };
        plugins[timed_role] = stand_in;
        if plugins.iter().any(|plugin| plugin.language().is_timed()) {
            return Ok(true);
        }
        let again = fixture
            .round
            .stage
            .play(fixture.setting, &given.rules.conditions, &plugins, worker)?
            .summary();
        Ok(again.outcome == game.summary.outcome && again.digest == game.summary.digest)
    }

    fn is_same_game(&self, fixture: &Fixture, game: &StoredGame, again: &dyn AnyRecord) -> bool {
        let record = game.record(fixture).unwrap_or_default();
        let summary = again.summary();
        if self.has_same_engine() {
            return summary == game.summary
                && record.is_none_or(|record| json_of(&*record) == json_of(again));
        }
        let has_same_moves = |record: Box<dyn AnyRecord>| {
            (0..fixture.cast.len()).all(|role| record.moves(role) == again.moves(role))
        };
        summary.outcome == game.summary.outcome && record.is_some_and(has_same_moves)
    }

    /// Makes the tables again, and compares them with those in the folder.
    fn check_tables(&self, folder: &Path) -> Result<Untruth, Error> {
        let standings = Standings::new(self.stored, self.store)?;
        for table in Table::all_of(self.stored) {
            let path = folder.join(table.file_name());
            let mut made = blake3::Hasher::new();
            table
                .write(self.stored, self.store, &standings, &mut made)
                .map_err(Error::new)?;
            let found = hash_of_lines(&path).map_err(|error| files::io_error(&path, &error))?;
            if made.finalize() != found {
                return Ok(Some(format!(
                    "{} does not follow from the games",
                    table.file_name()
                )));
            }
        }
        Ok(None)
    }
}

/// Something that one list has and the other lacks, going by `key`.
fn odd_one_out<T, K: Ord + Clone>(one: &[T], other: &[T], key: impl Fn(&T) -> K) -> Option<K> {
    let [one, other] = [one, other].map(|list| list.iter().map(&key).collect::<BTreeSet<_>>());
    one.symmetric_difference(&other).next().cloned()
}

/// Hashes a table without its line ends, which git or Windows may have changed.
fn hash_of_lines(path: &Path) -> io::Result<blake3::Hash> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("this is not a file"));
    }
    let mut hasher = blake3::Hasher::new();
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        let line = line?;
        hasher
            .update(line.strip_suffix(b"\r").unwrap_or(&line))
            .update(b"\n");
    }
    Ok(hasher.finalize())
}

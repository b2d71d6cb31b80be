//! The editor's Run: one game of the entrant's choosing, which is stored nowhere.

use super::answers::{Choice, DropDown, Kit, PracticeGame, SourceFile, Watched};
use super::check::{fuel_line, unreadable};
use super::refusal::Refusal;
use super::secrecy::{self, Side};
use super::team::SubmissionId;
use super::upload::Upload;
use crate::api::{Language, PythonSetup};
use crate::catalog;
use crate::contest::{AnyRecord, GameKind, Rulebook, Summary, Trial};
use crate::error::Error;
use crate::practice::Arena;
use crate::practice::check::Usage;
use crate::referee::{Player, Pool, Worker, builtin};
use crate::text::{self, counted};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// The most CPU time that a game may take while someone is waiting for it. Under the default budgets
/// an endless move of Python faults after 40 s, and its author needs to see that fault.
const LONGEST_GAME: Duration = Duration::from_secs(45);
const OWN_NAME: &str = "you";

/// All that can be chosen for a practice game.
pub struct PracticeGround {
    /// The rules, with their maps or the built-in rivals.
    pub arena: Arc<Arena>,
    opponents: Vec<(String, Opponent)>,
    python: Option<Arc<PythonSetup>>,
}

#[derive(Clone)]
enum Opponent {
    /// The map or the built-in with this number in the arena.
    InArena(usize),
    House(Box<Player>),
    Oneself,
}

/// What the editor sends when Run is pressed.
#[derive(Deserialize)]
pub struct PracticeOrder {
    pub game: Option<String>,
    files: Vec<SourceFile>,
    /// A submission of the team's, to play in place of the files.
    pub submission: Option<SubmissionId>,
    /// A built-in, likewise.
    built_in: Option<String>,
    /// The text of a map file, to play in place of the chosen opponent.
    map: Option<String>,
    /// One of a comparison's trials, in place of the seed and of every choice but the role.
    trial: Option<Trial>,
    #[serde(default)]
    choices: BTreeMap<String, String>,
    /// The seed, as text or a number.
    #[serde(default)]
    seed: Value,
}

impl PracticeOrder {
    /// The position of the chosen option, which is the first unless the order says otherwise.
    fn chosen(&self, list: &DropDown) -> Result<usize, Refusal> {
        let Some(value) = self.choices.get(list.key) else {
            return Ok(0);
        };
        let options: Vec<_> = list
            .options
            .iter()
            .map(|option| option.value.as_str())
            .collect();
        options
            .iter()
            .position(|option| option == value)
            .ok_or_else(|| {
                let value = text::shortened(value, 100);
                let suggestion = text::suggestion(&value, &options);
                Refusal::malformed(format!("there is no {} `{value}`; {suggestion}", list.key))
            })
    }
}

impl PracticeGround {
    pub fn new(
        rules: Rulebook,
        house: &[Player],
        python: Option<Arc<PythonSetup>>,
        pool: &Pool,
    ) -> Result<Self, Error> {
        let kind = rules.kind();
        let roles = vec![true; kind.roles.len()];
        let arena = Arena::new(rules, roles, Vec::new(), &[], pool)?;
        let mut opponents = Vec::new();
        let has_rivals = kind.rivals_in_a_game() > 0;
        if has_rivals {
            let named =
                |player: &Player| (player.name.clone(), Opponent::House(player.clone().into()));
            opponents.extend(house.iter().map(named));
        }
        for number in 0..arena.sparring.distinct_opponents() {
            let name = arena.sparring.opponent_name(number);
            if opponents.iter().all(|(other, _)| *other != name) {
                opponents.push((name, Opponent::InArena(number)));
            }
        }
        if has_rivals {
            opponents.push(("yourself".to_owned(), Opponent::Oneself));
        }
        Ok(Self {
            arena: arena.into(),
            opponents,
            python,
        })
    }

    pub fn kind(&self) -> &'static GameKind {
        self.arena.rules.kind()
    }

    fn choices(&self) -> [DropDown; 3] {
        let kind = self.kind();
        let format = &self.arena.rules.format;
        let settings = (0..format.setting_count()).filter_map(|each| format.setting_name(each));
        let list = |key, title: &str, options: Vec<String>| {
            let choice = |title: String| Choice {
                value: title.clone(),
                title,
            };
            DropDown {
                key,
                title: title[..1].to_uppercase() + &title[1..],
                options: options.into_iter().map(choice).collect(),
            }
        };
        let opponents = self.opponents.iter().map(|(name, _)| name.clone());
        let roles = kind.roles.iter().map(|role| role.name.to_owned());
        [
            list("opponent", kind.opponent, opponents.collect()),
            list("role", "your role", roles.collect()),
            list("setting", "setting", settings.collect()),
        ]
    }

    pub fn kit(&self) -> Kit {
        let mut starters = BTreeMap::new();
        for &(language, text) in self.kind().starters {
            if language != Language::Python || self.python.is_some() {
                let suffix = language.main_file().trim_start_matches("main.");
                let text = catalog::as_handed_out(text);
                starters.insert(suffix, vec![SourceFile::main(language, &text)]);
            }
        }
        let lists = self.choices().into_iter();
        Kit {
            starters,
            rules: self.arena.rules.announced(),
            reference: (self.kind().catalog)().to_json(),
            choices: lists.filter(|list| list.options.len() > 1).collect(),
        }
    }

    pub fn read_player(&self, files: Vec<SourceFile>, name: &str) -> Result<Player, Error> {
        self.player_of(&Upload::of_draft(files)?, name)
    }

    fn player_of(&self, upload: &Upload, name: &str) -> Result<Player, Error> {
        let mut plugin = upload.plugin(name, self.python.as_ref())?;
        if !upload.is_zip() {
            plugin.origin.clone_from(&upload.file_name);
        }
        Ok(Player::new(plugin))
    }

    /// The trial that an order asks for, with its opponent and that one's name.
    fn trial_of(&self, order: &PracticeOrder) -> Result<(Trial, String, Opponent), Refusal> {
        let sparring = &self.arena.sparring;
        if let Some(trial) = order.trial.clone() {
            if trial.opponent >= sparring.opponent_count()
                || trial.setting >= self.arena.rules.format.setting_count()
            {
                return Err(Refusal::not_found("trial"));
            }
            let (name, opponent) = (
                sparring.opponent_name(trial.opponent),
                Opponent::InArena(trial.opponent),
            );
            return Ok((trial, name, opponent));
        }
        let [opponents, _, settings] = self.choices();
        let (name, opponent) = self.opponents[order.chosen(&opponents)?].clone();
        let trial = Trial {
            seed: seed_text(&order.seed),
            opponent: match opponent {
                Opponent::InArena(number) => number,
                _ => 0,
            },
            setting: order.chosen(&settings)?,
        };
        Ok((trial, name, opponent))
    }

    /// Plays the order's files, or else this upload.
    pub fn play(
        &self,
        order: PracticeOrder,
        upload: Option<Upload>,
        worker: &mut Worker,
    ) -> Result<PracticeGame, Refusal> {
        let (trial, name, opponent) = self.trial_of(&order)?;
        let [_, roles, _] = self.choices();
        let role = order.chosen(&roles)?;
        let own = match (upload, &order.built_in) {
            (Some(upload), _) => self.player_of(&upload, OWN_NAME),
            (_, Some(name)) => Ok(Player::new(
                builtin::plugin(name).ok_or_else(|| Refusal::not_found("built-in"))?,
            )),
            _ => self.read_player(order.files, OWN_NAME),
        };
        let own = match own {
            Ok(own) => own,
            Err(error) => return Ok(not_a_strategy(&error)),
        };
        let cast = &self.arena.sparring.games(&trial, &own)[role];
        let place = |(other, role_name): (usize, &str)| match &opponent {
            Opponent::Oneself => (renamed(&own, &format!("your {role_name}")), Side::Own),
            _ if other == role && order.built_in.is_some() => (own.clone(), Side::House),
            _ if other == role => (own.clone(), Side::Own),
            Opponent::House(player) => ((**player).clone(), Side::House),
            Opponent::InArena(_) => {
                let rival = Player::new(cast.plugins[other].clone());
                (renamed(&rival, &name), Side::House)
            }
        };
        let role_names = self.kind().roles.iter().map(|role| role.name);
        let (players, sides): (Vec<_>, Vec<_>) = role_names.enumerate().map(place).unzip();
        let mut rules = self.arena.rules.clone();
        let mut round = self.arena.sparring.round(&trial);
        if let Some(json) = &order.map {
            let maps = rules
                .format
                .map_rules()
                .ok_or_else(|| Refusal::conflict("this game has no maps"))?;
            let invalid = |error| {
                Refusal::new(
                    StatusCode::UNPROCESSABLE_ENTITY,
                    format!("the map is not valid: {error}"),
                )
            };
            (rules.format, round) = (maps.on_one_map(json.as_bytes()).map_err(invalid)?, 0);
        }
        let stage = rules.format.clone().stage(round, &trial.seed);
        let plugins: Vec<_> = (0..players.len())
            .map(|role| players[role].plugin_in(role))
            .collect();
        let record = while_someone_waits(worker, |worker| {
            stage.play(trial.setting, &rules.conditions, &plugins, worker)
        })?;
        Ok(report(&rules, record, &players, &sides)?)
    }
}

/// A seed may be sent as text or as a number.
pub fn seed_text(seed: &Value) -> String {
    match seed {
        Value::Null => "0".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Plays a game, unless it takes longer than anyone would wait.
pub fn while_someone_waits<T>(
    worker: &mut Worker,
    play: impl FnOnce(&mut Worker) -> Result<T, Error>,
) -> Result<T, Refusal> {
    worker.within(LONGEST_GAME, play)?.result.ok_or_else(|| {
        let longest = text::duration(LONGEST_GAME);
        let message = format!("a game that is played to be watched may take {longest} of CPU time, and this one takes more");
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    })
}

pub fn not_a_strategy(error: &Error) -> PracticeGame {
    PracticeGame {
        summary: "These files are not a strategy.".to_owned(),
        faults: vec![unreadable(error)],
        fuel: Vec::new(),
        watched: Watched::default(),
    }
}

fn renamed(player: &Player, name: &str) -> Player {
    Player {
        name: name.to_owned(),
        ..player.clone()
    }
}

/// What the editor shows of a game. `players` and `sides` are by role.
pub fn report(
    rules: &Rulebook,
    record: Box<dyn AnyRecord>,
    players: &[Player],
    sides: &[Side],
) -> Result<PracticeGame, Error> {
    let kind = rules.kind();
    let summary = record.summary();
    let own_roles = (0..sides.len()).filter(|&role| sides[role] == Side::Own);
    let usage = own_roles.map(|role| Usage::of(kind.roles[role].name, &record.spending(role)));
    let fuel: Vec<_> = usage
        .map(|usage| fuel_line(&usage, &rules.conditions.budgets))
        .collect();
    Ok(PracticeGame {
        summary: describe(rules, &summary, players, sides),
        faults: Vec::from_iter(secrecy::own_fault(kind, &summary, sides)),
        fuel,
        watched: secrecy::watched(rules, record, players, sides)?,
    })
}

fn describe(rules: &Rulebook, summary: &Summary, players: &[Player], sides: &[Side]) -> String {
    let who = |role: usize| {
        let role_name = rules.kind().roles[role].name;
        match sides[role] {
            Side::Own => format!("Your {role_name}"),
            _ if sides.contains(&Side::Own) => format!("The rival's {role_name}"),
            _ => format!("The {role_name} {}", players[role].name),
        }
    };
    let ending = match summary.blame() {
        Some((role, fault)) if fault.turn == 0 => {
            format!("{} faulted before the game", who(role))
        }
        Some((role, fault)) => format!("{} faulted on turn {}", who(role), fault.turn),
        None if summary.arrived() => format!("{} arrived on turn {}", who(0), summary.turns),
        None => {
            let turns = counted(summary.turns, "turn");
            format!("{} did not arrive in {turns}", who(0))
        }
    };
    match summary.par.zip(rules.format.score(summary)) {
        Some((par, score)) => format!("{ending}. Par is {par}, so the score is {score:.3}."),
        None => format!("{ending}."),
    }
}

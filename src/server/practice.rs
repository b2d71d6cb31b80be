//! The editor's Run: one game of the entrant's choosing, which is stored nowhere.

use super::check::{fuel_line, unreadable};
use super::crew::{Step, Task};
use super::refusal::Refusal;
use super::secrecy::{self, Side};
use super::upload::Upload;
use crate::api::PythonSetup;
use crate::contest::{AnyRecord, GameKind, Pool, Rulebook, Summary, Trial};
use crate::error::Error;
use crate::practice::Arena;
use crate::practice::check::Usage;
use crate::referee::{Player, Worker};
use crate::text::{self, counted};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;

/// The most CPU time that a practice game may take, since someone is waiting for it.
const LONGEST_GAME: Duration = Duration::from_secs(30);
const OWN_NAME: &str = "you";

/// All that can be chosen for a practice game.
pub struct PracticeGround {
    /// The rules, with their maps or the built-in rivals.
    pub arena: Arc<Arena>,
    opponents: Vec<(String, Opponent)>,
    python: Option<Arc<PythonSetup>>,
}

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
    #[serde(default)]
    choices: BTreeMap<String, String>,
    /// The seed, as text or a number.
    #[serde(default)]
    seed: Value,
}

#[derive(Deserialize)]
struct SourceFile {
    name: String,
    text: String,
}

/// One of the editor's drop-down lists. An option's title is also its value.
struct DropDown {
    key: &'static str,
    title: &'static str,
    options: Vec<String>,
}

impl DropDown {
    /// The position of the chosen option, which is the first unless the order says otherwise.
    fn in_order(&self, order: &PracticeOrder) -> Result<usize, Refusal> {
        let Some(value) = order.choices.get(self.key) else {
            return Ok(0);
        };
        let position = self.options.iter().position(|option| option == value);
        position.ok_or_else(|| {
            let options: Vec<_> = self.options.iter().map(String::as_str).collect();
            let value = text::shortened(value, 100);
            let suggestion = text::suggestion(&value, &options);
            Refusal::malformed(format!("there is no {} `{value}`; {suggestion}", self.key))
        })
    }
}

impl PracticeGround {
    pub fn new(
        rules: Rulebook,
        house: &[Player],
        python: Option<Arc<PythonSetup>>,
    ) -> Result<Self, Error> {
        let kind = rules.kind();
        let roles = vec![true; kind.roles.len()];
        let arena = Arena::new(rules, roles, Vec::new(), &[], &mut Pool::new(1))?;
        let mut opponents = Vec::new();
        for player in house.iter().filter(|_| kind.has_rivals()) {
            opponents.push((player.name.clone(), Opponent::House(player.clone().into())));
        }
        for number in 0..arena.sparring.distinct_opponents() {
            let name = arena.sparring.opponent_name(number);
            if opponents.iter().all(|(other, _)| *other != name) {
                opponents.push((name, Opponent::InArena(number)));
            }
        }
        if kind.has_rivals() {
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
        [
            DropDown {
                key: "opponent",
                title: if kind.has_rivals() { "Rival" } else { "Map" },
                options: self
                    .opponents
                    .iter()
                    .map(|(name, _)| name.clone())
                    .collect(),
            },
            DropDown {
                key: "role",
                title: "Your role",
                options: kind.roles.iter().map(|role| role.name.into()).collect(),
            },
            DropDown {
                key: "setting",
                title: "Setting",
                options: settings.collect(),
            },
        ]
    }

    /// All that the editor needs to know of the game.
    pub fn kit(&self) -> Value {
        let mut starters = Map::new();
        for (language, text) in self.kind().starters {
            let main = language.main_file();
            let files = json!([{"name": main, "text": text}]);
            starters.insert(main.trim_start_matches("main.").to_owned(), files);
        }
        let choice = |choice: DropDown| {
            let option = |title| json!({"value": title, "title": title});
            let options: Vec<_> = choice.options.iter().map(option).collect();
            (options.len() > 1)
                .then(|| json!({"key": choice.key, "title": choice.title, "options": options}))
        };
        json!({
            "starters": starters,
            "reference": (self.kind().catalog)().to_json(),
            "choices": self.choices().into_iter().filter_map(choice).collect::<Vec<_>>(),
        })
    }

    /// The game that an order asks for, or the answer if its files are no strategy.
    fn game(&self, order: PracticeOrder) -> Result<Result<PracticeGame, Value>, Refusal> {
        let [opponent, role, setting] = self.choices().map(|choice| choice.in_order(&order));
        let (name, opponent) = &self.opponents[opponent?];
        let role = role?;
        let trial = Trial {
            seed: match order.seed {
                Value::Null => "0".to_owned(),
                Value::String(text) => text,
                other => other.to_string(),
            },
            opponent: match opponent {
                Opponent::InArena(number) => *number,
                _ => 0,
            },
            setting: setting?,
        };
        let own = match read_player(order.files, self.python.as_ref()) {
            Ok(own) => own,
            Err(error) => {
                return Ok(Err(json!({
                    "summary": "These files are not a strategy.",
                    "faults": [unreadable(&error)],
                    "log": [],
                    "fuel": [],
                    "replay": null,
                })));
            }
        };
        let cast = &self.arena.sparring.games(&trial, &own)[role];
        let seat = |(other, role_name): (usize, &str)| match opponent {
            Opponent::Oneself => (renamed(&own, &format!("your {role_name}")), Side::Own),
            _ if other == role => (own.clone(), Side::Own),
            Opponent::House(player) => ((**player).clone(), Side::House),
            Opponent::InArena(_) => {
                let rival = Player::new(cast.plugins[other].clone());
                (renamed(&rival, name), Side::House)
            }
        };
        let role_names = self.kind().roles.iter().map(|role| role.name);
        let (players, sides) = role_names.enumerate().map(seat).unzip();
        Ok(Ok(PracticeGame {
            trial,
            players,
            sides,
        }))
    }
}

fn read_player(files: Vec<SourceFile>, python: Option<&Arc<PythonSetup>>) -> Result<Player, Error> {
    let files = files.into_iter().map(|file| (file.name, file.text.into()));
    let upload = Upload::of_files(files.collect())?;
    let mut plugin = upload.plugin(OWN_NAME, python)?;
    if !upload.is_zip() {
        plugin.origin = upload.file_name;
    }
    Ok(Player::new(plugin))
}

fn renamed(player: &Player, name: &str) -> Player {
    Player {
        name: name.to_owned(),
        ..player.clone()
    }
}

struct PracticeGame {
    trial: Trial,
    /// The player in each role.
    players: Vec<Player>,
    sides: Vec<Side>,
}

impl PracticeGame {
    fn play(&self, arena: &Arena, worker: &mut Worker) -> Result<Box<dyn AnyRecord>, Error> {
        let round = arena.sparring.round(&self.trial);
        let stage = arena.rules.format.clone().stage(round, &self.trial.seed);
        let players = self.players.iter().enumerate();
        let plugins: Vec<_> = players.map(|(role, each)| each.plugin_in(role)).collect();
        stage.play(
            self.trial.setting,
            &arena.rules.conditions,
            &plugins,
            worker,
        )
    }

    fn answer(&self, rules: &Rulebook, record: Box<dyn AnyRecord>) -> Result<Value, Error> {
        let kind = rules.kind();
        let summary = record.summary();
        let own_roles = (0..self.sides.len()).filter(|&role| self.sides[role] == Side::Own);
        let usage = own_roles.map(|role| Usage::of(kind.roles[role].name, &record.spending(role)));
        let fuel: Vec<_> = usage
            .map(|usage| fuel_line(&usage, &rules.conditions.budgets))
            .collect();
        let mut answer = secrecy::watched(rules, record, &self.players, &self.sides)?;
        answer["summary"] = self.describe(rules, &summary).into();
        answer["faults"] = json!(secrecy::own_fault(kind, &summary, &self.sides).as_slice());
        answer["fuel"] = fuel.into();
        Ok(answer)
    }

    fn describe(&self, rules: &Rulebook, summary: &Summary) -> String {
        let who = |role: usize| {
            let whose = match self.sides[role] {
                Side::Own => "Your",
                _ => "The rival's",
            };
            format!("{whose} {}", rules.kind().roles[role].name)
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
}

pub type Answer = Result<Value, Refusal>;

pub struct PracticeTask {
    arena: Arc<Arena>,
    game: PracticeGame,
    asker: Option<oneshot::Sender<Answer>>,
}

impl PracticeTask {
    /// Makes the task for an order. There is none if the asker could be answered at once.
    pub fn new(
        ground: &PracticeGround,
        order: PracticeOrder,
        asker: oneshot::Sender<Answer>,
    ) -> Option<Self> {
        let answer = match ground.game(order) {
            Ok(Ok(game)) => {
                return Some(Self {
                    arena: ground.arena.clone(),
                    game,
                    asker: Some(asker),
                });
            }
            Ok(Err(answer)) => Ok(answer),
            Err(refusal) => Err(refusal),
        };
        asker.send(answer).ok();
        None
    }
}

impl Task for PracticeTask {
    fn step(&mut self, worker: &mut Worker, slice: Duration) -> Result<Step, Error> {
        let Some(asker) = self.asker.take().filter(|asker| !asker.is_closed()) else {
            return Ok(Step::Done);
        };
        let play = |worker: &mut Worker| self.game.play(&self.arena, worker);
        let played = worker.within(slice.min(LONGEST_GAME), play);
        let answer = match played.map(|timed| timed.result) {
            Ok(Some(record)) => self
                .game
                .answer(&self.arena.rules, record)
                .map_err(Into::into),
            Ok(None) if slice < LONGEST_GAME => {
                self.asker = Some(asker);
                return Ok(Step::NeedsLonger);
            }
            Ok(None) => Err(Refusal::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                format!(
                    "a practice game may take {} of CPU time, and this one takes more",
                    text::duration(LONGEST_GAME)
                ),
            )),
            Err(error) => Err(error.into()),
        };
        asker.send(answer).ok();
        Ok(Step::Done)
    }
}

//! The people, their lobby and their running score.

use super::heat::{Entrant, Heat, Locked};
use super::keepers::KeeperChoice;
use super::terms::Terms;
use super::views::{RaceKit, RaceState, Racer};
use crate::error::Error;
use crate::referee::builtin::{self, BuiltIn, Grade};
use crate::referee::distinct_names;
use crate::seed::{self, Stream};
use serde::Deserialize;

const MOST_PEOPLE: usize = 8;
/// A page asks for news several times a second, so one that has been silent this long is gone.
const AWAY_MS: i64 = 15_000;

pub enum Refused {
    /// It does not fit how things stand, and has changed nothing.
    NotNow(&'static str),
    Malformed(Error),
    /// The machine failed.
    Failed(Error),
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Whom a person alone races.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rival {
    #[default]
    Easy,
    Hard,
}

struct Person {
    /// What proves who they are.
    key: String,
    name: String,
    seen_ms: i64,
    points: f64,
    keeper: Option<Locked>,
    /// From the start of a race until they ask for a rematch, or the next one starts.
    is_in_race: bool,
}

pub struct Room {
    terms: Terms,
    built_ins: Vec<&'static BuiltIn>,
    now_ms: fn() -> i64,
    /// Seeds and salts are drawn from this. None of them tells anything of it.
    secret: String,
    draws: u64,
    people: Vec<Person>,
    lobby_ends_ms: Option<i64>,
    races_begun: u32,
    heat: Option<Heat>,
}

impl Room {
    pub fn new(terms: Terms, secret: String, now_ms: fn() -> i64) -> Result<Self, Error> {
        terms.check()?;
        let built_ins = terms.usable_built_ins()?;
        Ok(Self {
            terms,
            built_ins,
            now_ms,
            secret,
            draws: 0,
            people: Vec::new(),
            lobby_ends_ms: None,
            races_begun: 0,
            heat: None,
        })
    }

    pub fn kit(&self) -> RaceKit {
        self.terms.kit(&self.built_ins)
    }

    fn draw(&mut self) -> String {
        self.draws += 1;
        seed::hash_of(&[self.secret.as_bytes(), &self.draws.to_le_bytes()]).to_hex()[..20]
            .to_owned()
    }

    fn is_racing(&self) -> bool {
        self.heat.as_ref().is_some_and(|heat| heat.ending.is_none())
    }

    fn is_away(&self, person: &Person) -> bool {
        (self.now_ms)() - person.seen_ms > AWAY_MS
    }

    /// Finds who holds a key, and notes that they are here.
    pub fn greet(&mut self, key: &str) -> Option<usize> {
        let who = self.people.iter().position(|person| person.key == key)?;
        self.people[who].seen_ms = (self.now_ms)();
        Some(who)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.people.iter().map(|person| person.name.as_str())
    }

    pub fn join(&mut self, name: String, key: String) -> Result<(), Refused> {
        if self.people.len() == MOST_PEOPLE {
            let has_left =
                |person: &Person| self.is_away(person) && !(person.is_in_race && self.is_racing());
            let vacant = self.people.iter().position(has_left);
            self.people
                .remove(vacant.ok_or(Refused::NotNow("the race is full: it takes eight people"))?);
        }
        let seen_ms = (self.now_ms)();
        self.people.push(Person {
            key,
            name,
            seen_ms,
            points: 0.0,
            keeper: None,
            is_in_race: false,
        });
        Ok(())
    }

    /// Locks a keeper that has passed its trial, or with none, unlocks.
    pub fn set_ready(&mut self, who: usize, choice: Option<KeeperChoice>) -> Result<(), Refused> {
        self.leave_result(who)?;
        self.people[who].keeper = choice.map(|choice| self.lock(choice)).transpose()?;
        Ok(())
    }

    fn lock(&mut self, choice: KeeperChoice) -> Result<Locked, Error> {
        Ok(Locked {
            plugin: choice.plugin()?,
            choice,
            salt: self.draw(),
        })
    }

    /// A built-in that nobody is told, and of this grade if the rules leave one.
    fn secret_keeper(&mut self, grade: Grade) -> Result<Option<Locked>, Error> {
        let mut choices = self.built_ins.clone();
        Stream::new(&self.draw(), "keeper").shuffle(&mut choices);
        let chosen = choices
            .iter()
            .find(|each| each.grade == Some(grade))
            .or(choices.first());
        chosen
            .map(|each| self.lock(KeeperChoice::BuiltIn(each.name.to_owned())))
            .transpose()
    }

    /// Takes a person back to the lobby.
    pub fn leave_result(&mut self, who: usize) -> Result<(), Refused> {
        if self.is_racing() && self.people[who].is_in_race {
            return Err(Refused::NotNow("the race is not over"));
        }
        self.people[who].is_in_race = false;
        Ok(())
    }

    /// Starts with those who are ready, and without waiting for the rest.
    pub fn start(&mut self, who: usize, rival: Rival) -> Result<(), Refused> {
        if self.is_racing() || self.people[who].keeper.is_none() {
            return Err(Refused::NotNow(
                "only someone who is ready can start a race, and only between races",
            ));
        }
        let entrant = |person: &Person| {
            Some(Entrant {
                name: person.name.clone(),
                keeper: person.keeper.clone()?,
                runner: None,
            })
        };
        let mut entrants: Vec<_> = self.people.iter().filter_map(entrant).collect();
        if entrants.len() == 1 {
            entrants.push(self.built_in_rival(rival)?);
        }
        // A seed is shown when its race ends, so a given one cannot serve again.
        let given = self.terms.seed.clone().filter(|_| self.races_begun == 0);
        let seed = given.unwrap_or_else(|| self.draw());
        self.heat = Some(Heat::begin(
            self.races_begun + 1,
            seed,
            entrants,
            &self.terms,
            self.now_ms,
        )?);
        self.races_begun += 1;
        self.lobby_ends_ms = None;
        for person in &mut self.people {
            person.is_in_race = person.keeper.is_some();
        }
        self.settle();
        Ok(())
    }

    fn built_in_rival(&mut self, rival: Rival) -> Result<Entrant, Refused> {
        let (runner, grade) = match rival {
            Rival::Easy => ("odds", Grade::Plain),
            Rival::Hard => ("sleuth", Grade::Medium),
        };
        let no_keeper = Refused::NotNow(
            "no built-in keeper can move its walls under these rules, so invite a friend",
        );
        let keeper = self.secret_keeper(grade)?.ok_or(no_keeper)?;
        let name = distinct_names(self.names().chain(["Minos"]))
            .pop()
            .unwrap_or_default();
        Ok(Entrant {
            name,
            keeper,
            runner: builtin::plugin(runner),
        })
    }

    /// `turn` is the race's number and then the turn's.
    pub fn commit(&mut self, who: usize, turn: [u32; 2], route: Vec<u8>) -> Result<(), Refused> {
        self.terms
            .rules
            .check_route(&route)
            .map_err(Refused::Malformed)?;
        let heat = self.heat.as_mut().filter(|_| self.people[who].is_in_race);
        let heat = heat.ok_or(Refused::NotNow("you are not in this race"))?;
        heat.commit(&self.people[who].name, turn, route)
            .map_err(Refused::NotNow)
    }

    /// Does whatever is due: a turn, or the start of a race.
    pub fn catch_up(&mut self) -> Result<(), Refused> {
        if self.is_racing() {
            let away: Vec<_> = self
                .people
                .iter()
                .filter(|person| self.is_away(person))
                .map(|person| person.name.clone())
                .collect();
            if let Some(heat) = &mut self.heat {
                heat.catch_up(&self.terms, self.now_ms, |name| {
                    away.iter().any(|each| each == name)
                })?;
            }
            self.settle();
            return Ok(());
        }
        let is_time_up = self.run_lobby_clock()?;
        let is_ready = |who: &usize| self.people[*who].keeper.is_some();
        match Vec::from_iter((0..self.people.len()).filter(is_ready))[..] {
            ref ready @ [first, _, ..] if is_time_up || ready.len() == self.people.len() => {
                self.start(first, Rival::default())
            }
            _ => Ok(()),
        }
    }

    /// It runs once two people are in the lobby. Returns whether it has just run out.
    fn run_lobby_clock(&mut self) -> Result<bool, Error> {
        let now_ms = (self.now_ms)();
        let is_waiting =
            |who: &usize| !self.people[*who].is_in_race && !self.is_away(&self.people[*who]);
        let waiting: Vec<_> = (0..self.people.len()).filter(is_waiting).collect();
        if self
            .lobby_ends_ms
            .take_if(|ends_ms| now_ms >= *ends_ms)
            .is_none()
        {
            let allowed = self.terms.prepare.filter(|_| waiting.len() > 1);
            let ends_ms = allowed
                .map(|time| now_ms.saturating_add(time.as_millis().try_into().unwrap_or(i64::MAX)));
            self.lobby_ends_ms = self.lobby_ends_ms.or(ends_ms);
            return Ok(false);
        }
        for who in waiting {
            if self.people[who].keeper.is_none() {
                self.people[who].keeper = self.secret_keeper(Grade::Plain)?;
            }
        }
        Ok(true)
    }

    /// Scores a race that has just ended, and unlocks its keepers.
    fn settle(&mut self) {
        let Some((ending, _)) = self.heat.as_ref().and_then(|heat| heat.ending.as_ref()) else {
            return;
        };
        for person in self.people.iter_mut().filter(|person| person.is_in_race) {
            person.keeper = None;
            person.points += match &ending.winners[..] {
                [winner] if *winner == person.name => 1.0,
                winners if winners.is_empty() || winners.contains(&person.name) => 0.5,
                _ => 0.0,
            };
        }
    }

    pub fn state(&self, who: Option<usize>) -> RaceState {
        let you = who.map(|who| &self.people[who]);
        let racer = |person: &Person| Racer {
            name: person.name.clone(),
            points: person.points,
            seal: person.keeper.as_ref().map(Locked::seal),
            is_away: self.is_away(person),
            is_in_race: person.is_in_race,
            has_committed: self
                .heat
                .as_ref()
                .is_some_and(|heat| heat.has_committed(&person.name)),
        };
        RaceState {
            now_ms: (self.now_ms)(),
            you: you.map(|you| you.name.clone()),
            keeper: you.and_then(|you| Some(you.keeper.as_ref()?.choice.clone())),
            people: self.people.iter().map(racer).collect(),
            lobby_ends_ms: self.lobby_ends_ms,
            is_racing: self.is_racing(),
            race: you
                .filter(|you| you.is_in_race)
                .and_then(|you| self.heat.as_ref()?.view(&you.name, &self.terms)),
        }
    }

    /// The file of the last race, once it is over.
    pub fn replay(&self) -> Option<&[u8]> {
        self.heat
            .as_ref()?
            .ending
            .as_ref()
            .map(|(_, replay)| &replay[..])
    }
}

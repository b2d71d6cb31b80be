//! Where a second playing of a game parts from its record.

use crate::dynalab::{self, Turn};
use crate::fault::Fault;
use crate::replay::Replay;
use crate::text::{self, counted};
use crate::timing::{self, Direction};

pub struct Difference {
    /// From 0 for the pre-game. It is unknown if the recorded moves were not kept.
    pub turn: Option<usize>,
    pub message: String,
    pub is_only_in_fuel: bool,
}

/// How much of two games is compared.
#[derive(Clone, Copy)]
pub struct Comparison {
    /// Fuel repeats only within one engine version.
    pub counts_fuel: bool,
    /// The first turn that is not compared.
    pub end: usize,
}

/// One turn, in words.
struct Played {
    action: String,
    fuel: String,
}

impl Comparison {
    pub fn of_walks(self, records: [&timing::Record; 2]) -> Option<Difference> {
        self.first_difference(records.map(timing_turns))
    }

    pub fn of_labyrinths(self, records: [&dynalab::Record; 2]) -> Option<Difference> {
        self.first_difference(records.map(labyrinth_turns))
    }

    /// For two playings of one game of a contest. The recorded one comes first, as in the others.
    pub fn of_replays(self, replays: [&Replay; 2]) -> Option<Difference> {
        match replays {
            [Replay::Timing(was), Replay::Timing(is)] => self.of_walks([&was.record, &is.record]),
            [Replay::Dynalab(was), Replay::Dynalab(is)] => {
                let mut pairs = was.labyrinths.iter().zip(&is.labyrinths);
                pairs.find_map(|(was, is)| self.of_labyrinths([&was.record, &is.record]))
            }
            _ => Some(Difference {
                turn: None,
                message: "the replays are of different games".into(),
                is_only_in_fuel: false,
            }),
        }
    }

    /// For a game of which only the length and the digest were kept. The digest covers fuel as
    /// well as moves.
    pub fn with_result(self, turns: u32, digest: &str, again: &Replay) -> Option<Difference> {
        let (turns_again, digest_again) = match again {
            Replay::Timing(walk) => (walk.record.turns(), &walk.record.digest),
            Replay::Dynalab(duel) => {
                let record = &duel.labyrinths.first()?.record;
                (record.turns.len() as u32, &record.digest)
            }
        };
        let message = if turns != turns_again {
            format!(
                "it took {}, and playing again takes {turns_again}",
                counted(turns, "turn")
            )
        } else if self.counts_fuel && digest != digest_again {
            format!("its digest is {digest}, and playing again gives {digest_again}")
        } else {
            return None;
        };
        Some(Difference {
            turn: None,
            message,
            is_only_in_fuel: false,
        })
    }

    fn first_difference(
        self,
        [mut recorded, mut again]: [impl Iterator<Item = Played>; 2],
    ) -> Option<Difference> {
        let mut in_fuel: Option<Difference> = None;
        for turn in 0..self.end {
            let differs = |was: &str, is: &str| {
                let [was, is] = [was, is].map(|words| text::shortened(words, 200));
                let message = format!(
                    "turn {turn} differs: the replay has {was}, and playing again gives {is}"
                );
                Difference {
                    turn: Some(turn),
                    message,
                    is_only_in_fuel: false,
                }
            };
            match [recorded.next(), again.next()] {
                [None, None] => break,
                [Some(was), Some(is)] if was.action == is.action => {
                    if self.counts_fuel && was.fuel != is.fuel && in_fuel.is_none() {
                        in_fuel = Some(differs(&format!("{} fuel", was.fuel), &is.fuel));
                    }
                }
                pair => {
                    let [was, is] = pair
                        .map(|played| played.map_or("the end".to_owned(), |played| played.action));
                    let in_play = differs(&was, &is);
                    // Almost any edit to a script changes its fuel at once, so the first change in
                    // play is named too.
                    return Some(match in_fuel {
                        Some(first) => Difference {
                            message: format!("{}; {}", first.message, in_play.message),
                            ..first
                        },
                        None => in_play,
                    });
                }
            }
        }
        in_fuel.map(|first| Difference {
            message: format!("{}; only fuel differs", first.message),
            is_only_in_fuel: true,
            ..first
        })
    }
}

fn timing_turns(record: &timing::Record) -> impl Iterator<Item = Played> {
    let moves = record.moves.chars().map(move_in_words);
    let fuel = [&record.setup_fuel]
        .into_iter()
        .chain(&record.fuel)
        .map(u64::to_string);
    played(
        ["a pre-game".to_owned()].into_iter().chain(moves).zip(fuel),
        record.fault.as_ref(),
    )
}

fn move_in_words(letter: char) -> String {
    match Direction::ALL
        .into_iter()
        .find(|side| side.letter() == letter.to_ascii_uppercase())
    {
        Some(side) if letter.is_uppercase() => format!("a move {}", side.name()),
        Some(side) => format!("a blocked move {}", side.name()),
        None if letter == '.' => "a wait".into(),
        None if letter == '~' => "an overdraft".into(),
        None => "no move".into(),
    }
}

fn labyrinth_turns(record: &dynalab::Record) -> impl Iterator<Item = Played> {
    let fuel = |runner: u64, keeper: u64| format!("{runner} and {keeper}");
    let walls: Vec<_> = record
        .initial
        .match_indices('1')
        .map(|(cell, _)| cell)
        .collect();
    let first = (
        format!("walls {walls:?}"),
        fuel(record.runner_setup_fuel, record.keeper_setup_fuel),
    );
    let turns = record.turns.iter().map(
        move |Turn {
                  route,
                  changes,
                  refused,
                  runner_fuel,
                  keeper_fuel,
                  ..
              }| {
            let changes = if *refused > 0 {
                counted(*refused, "refused change")
            } else {
                format!("changes {changes:?}")
            };
            (
                format!("route {route:?} and {changes}"),
                fuel(*runner_fuel, *keeper_fuel),
            )
        },
    );
    played([first].into_iter().chain(turns), record.fault.as_ref())
}

/// Takes each turn's action and fuel, from the pre-game on, and adds the fault to its turn.
fn played(
    turns: impl Iterator<Item = (String, String)>,
    fault: Option<&Fault>,
) -> impl Iterator<Item = Played> {
    (0..)
        .zip(turns)
        .map(move |(turn, (action, fuel))| match fault {
            Some(fault) if fault.turn == turn => Played {
                action: format!("{action} and a fault ({})", fault.kind),
                fuel,
            },
            _ => Played { action, fuel },
        })
}

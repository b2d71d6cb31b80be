//! A duel's result, for people.

use crate::cli::terminal::{self, BOLD, GOOD};
use crate::dynalab::{Outcome, Record, Scoring, Standing};
use crate::replay::{DuelReplay, LabyrinthReplay};
use crate::text::{self, counted};
use std::collections::BTreeMap;

/// With more labyrinths than this, people get a table of pairs and not a line for each.
const MOST_LISTED: usize = 12;

/// How one labyrinth ended, in a few words.
pub fn ending(record: &Record) -> String {
    let turn = record.turns.len();
    let when = if turn == 0 {
        "before the game".to_owned()
    } else {
        format!("on turn {turn}")
    };
    match record.outcome {
        Outcome::Escaped => format!("escaped {when}"),
        Outcome::TurnLimit => format!("still inside after {}", counted(turn, "turn")),
        Outcome::KeeperFault => format!("the keeper faulted {when}"),
        Outcome::RunnerFault => format!("the runner faulted {when}"),
    }
}

pub fn describe_labyrinths(replay: &DuelReplay) {
    if replay.labyrinths.len() <= MOST_LISTED {
        let row = |each: &LabyrinthReplay| {
            vec![
                each.runner.clone(),
                each.keeper.clone(),
                each.seed.clone(),
                each.record.time.to_string(),
                ending(&each.record),
            ]
        };
        terminal::say_table(
            &["Runner", "Keeper", "Seed", ">Time", "Ending"],
            replay.labyrinths.iter().map(row),
        );
    } else {
        describe_pairs(replay);
    }
    say!("");
}

pub fn describe_standings(replay: &DuelReplay) {
    if replay.scoring() == Scoring::Eleusis {
        return describe_eleusis(&replay.standings);
    }
    let row = |standing: &Standing| vec![standing.player.clone(), standing.points.to_string()];
    terminal::say_table(&["Player", ">Points"], replay.standings.iter().map(row));
    say!("");
    let races = counted(replay.labyrinths.len() / replay.players.len(), "race");
    let (names, points) = leaders(&replay.standings, |standing| standing.points);
    let score = format!(
        "{points} point{} from {races}",
        if points == 1.0 { "" } else { "s" }
    );
    match (&names[..], &replay.labyrinths[..]) {
        ([winner], [one, other]) => {
            let (won, lost) = if one.record.time < other.record.time {
                (one, other)
            } else {
                (other, one)
            };
            let [fast, slow] =
                [won, lost].map(|each| format!("{} ({})", each.record.time, ending(&each.record)));
            say!("{GOOD}{winner} wins{GOOD:#} with a time of {fast} against {slow}.");
        }
        ([winner], _) => say!("{GOOD}{winner} wins{GOOD:#}, with {score}."),
        (_, [one, _]) => say!(
            "{BOLD}A draw{BOLD:#}: both runners have a time of {}.",
            one.record.time
        ),
        _ => say!(
            "{BOLD}A draw{BOLD:#}: {} each have {score}.",
            names.join(" and ")
        ),
    }
}

fn describe_eleusis(standings: &[Standing]) {
    let figure = |figure: Option<f64>, decimals: usize| {
        figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"))
    };
    let row = |standing: &Standing| {
        vec![
            standing.player.clone(),
            standing.points.to_string(),
            figure(standing.runner_placing, 3),
            figure(standing.runner_mean_time, 2),
            figure(standing.keeper_score, 3),
        ]
    };
    let headings = [
        "Player",
        ">Points",
        ">Runner's placing",
        ">Runner's mean time",
        ">Keeper's score",
    ];
    terminal::say_table(&headings, standings.iter().map(row));
    let (runners, placing) = leaders(standings, |standing| {
        standing.runner_placing.unwrap_or_default()
    });
    say!(
        "\n{GOOD}Best runner: {}{GOOD:#}, with the highest placing, {placing:.3}.",
        runners.join(" and ")
    );
    let (keepers, score) = leaders(standings, |standing| {
        standing.keeper_score.unwrap_or(f64::NEG_INFINITY)
    });
    say!(
        "{GOOD}Best keeper: {}{GOOD:#}, which sorted the runners best, {score:.3} on a scale \
         from -1 to 1.",
        keepers.join(" and ")
    );
}

fn describe_pairs(replay: &DuelReplay) {
    let mut pairs: BTreeMap<_, Vec<&Record>> = BTreeMap::new();
    for each in &replay.labyrinths {
        pairs
            .entry((&each.runner, &each.keeper))
            .or_default()
            .push(&each.record);
    }
    let row = |((runner, keeper), mut records): ((&String, &String), Vec<&Record>)| {
        records.sort_by(|a, b| a.time.total_cmp(&b.time));
        let median =
            (records[(records.len() - 1) / 2].time + records[records.len() / 2].time) / 2.0;
        let count = |outcome| {
            records
                .iter()
                .filter(|record| record.outcome == outcome)
                .count()
                .to_string()
        };
        let counts = [
            Outcome::Escaped,
            Outcome::TurnLimit,
            Outcome::RunnerFault,
            Outcome::KeeperFault,
        ]
        .map(count);
        [runner.clone(), keeper.clone(), median.to_string()]
            .into_iter()
            .chain(counts)
            .collect()
    };
    let headings = [
        "Runner",
        "Keeper",
        ">Median time",
        ">Escaped",
        ">Timed out",
        ">Runner faults",
        ">Keeper faults",
    ];
    terminal::say_table(&headings, pairs.into_iter().map(row));
}

/// The players with the highest merit, and that merit.
fn leaders(standings: &[Standing], merit: impl Fn(&Standing) -> f64) -> (Vec<String>, f64) {
    let best = standings.iter().map(&merit).fold(f64::MIN, f64::max);
    (
        standings
            .iter()
            .filter(|standing| merit(standing) == best)
            .map(|standing| text::one_line(&standing.player))
            .collect(),
        best,
    )
}

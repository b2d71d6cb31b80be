//! The scorer's figures, with their intervals and ranks.

use super::labyrinth;
use crate::contest::edition::Edition;
use crate::contest::measures::{Grid, Measure, Ranking, Sheet};
use crate::contest::statistics::{self, Better};
use crate::dynalab::scoring::{Formula, Scorer};
use crate::dynalab::{Rules, Scoring};

/// All of a [`Measure`] but its figures.
struct MeasureHeading {
    key: &'static str,
    title: &'static str,
    decimals: usize,
    better: Better,
    since: Edition,
}

const POINTS: MeasureHeading = MeasureHeading {
    key: "points",
    title: "Points",
    decimals: 1,
    better: Better::Higher,
    since: Edition::First,
};
const PLACING: MeasureHeading = MeasureHeading {
    key: "runner_placing",
    title: "Runner's placing",
    decimals: 3,
    better: Better::Higher,
    since: Edition::Second,
};
const MEAN_TIME: MeasureHeading = MeasureHeading {
    key: "runner_mean_time",
    title: "Runner's time",
    decimals: 2,
    better: Better::Lower,
    since: Edition::First,
};
const KEEPER_SCORE: MeasureHeading = MeasureHeading {
    key: "keeper_score",
    title: "Keeper's score",
    decimals: 3,
    better: Better::Higher,
    since: Edition::First,
};

pub fn rank(rules: &Rules, sheet: &Sheet) -> Ranking {
    let formula = match sheet.edition {
        Edition::First => Formula::MeanTime,
        Edition::Second => Formula::Halves,
        Edition::Third => Formula::Sorting,
    };
    let run = |round, runner, keeper| {
        let mark = sheet.marks[sheet.numbering.number(round, &[runner, keeper], 0)];
        labyrinth::run(mark.value, mark.ending, mark.is_load_fault)
    };
    let scorer = Scorer::so_far(
        formula,
        sheet.names.len(),
        sheet.numbering.rounds,
        &run,
        sheet.unmet,
    );
    let scoring = rules.scoring_for(scorer.ranked().len());
    let measures = measures(&scorer, sheet, scoring);
    Ranking {
        grids: grids(&scorer, sheet, rules, &measures[0]),
        measures,
        scoring: Some(scoring.to_string()),
        explanation: match (scoring, formula) {
            (Scoring::Race, _) => {
                "Ranked by points: in each race, the quicker runner takes 1, and equals ½ each."
            }
            (Scoring::Eleusis, Formula::MeanTime) => {
                "Runners rank by mean time. Keepers rank apart, by their rivals' mean time over \
                 the best rival's."
            }
            (Scoring::Eleusis, Formula::Halves) => {
                "Runners rank by placing: the share of the other runners that they beat in the \
                 same labyrinth on the same seed. Keepers rank apart, by how much longer they hold \
                 the worse half of the runners than the better half, which rewards a rule that is \
                 hard but can be found."
            }
            (Scoring::Eleusis, Formula::Sorting) => {
                "Runners rank by placing: the share of the other runners that they beat in the \
                 same labyrinth on the same seed. Keepers rank apart, from −1 to 1, by how often \
                 the runner that places better elsewhere is also the quicker in their labyrinth."
            }
        },
    }
}

/// The measures of this edition, starting with the one that decides the order.
fn measures(scorer: &Scorer, sheet: &Sheet, scoring: Scoring) -> Vec<Measure> {
    let measure = |heading: MeasureHeading, figure: &dyn Fn(&[u32]) -> Vec<f64>| {
        let ranked = statistics::figures(sheet.numbering.rounds, heading.better, figure);
        let mut figures = vec![None; sheet.names.len()];
        for (&entry, figure) in scorer.ranked().iter().zip(ranked) {
            figures[entry] = Some(figure);
        }
        let MeasureHeading {
            key,
            title,
            decimals,
            better,
            since,
        } = heading;
        Measure {
            key,
            title,
            decimals,
            better,
            since,
            figures,
        }
    };
    let points = measure(POINTS, &|weights| scorer.points(weights));
    let placing = measure(PLACING, &|weights| scorer.placings(weights));
    let mean_time = measure(MEAN_TIME, &|weights| scorer.mean_times(weights));
    let keeper_score = measure(KEEPER_SCORE, &|weights| scorer.keeper_scores(weights));
    let mut measures = match scoring {
        Scoring::Race => vec![points, placing, mean_time, keeper_score],
        Scoring::Eleusis => vec![placing, mean_time, keeper_score, points],
    };
    measures.retain(|measure| measure.since <= sheet.edition);
    measures
}

fn grids(scorer: &Scorer, sheet: &Sheet, rules: &Rules, order: &Measure) -> Vec<Grid> {
    // Columns are in the order of the standings, as the rows will be.
    let mut rivals = scorer.ranked().to_vec();
    rivals.sort_by_cached_key(|&entry| order.figures[entry].map(|figure| figure.rank));
    let columns: Vec<_> = rivals
        .iter()
        .map(|&entry| sheet.names[entry].to_owned())
        .collect();
    let rows = |value: &dyn Fn(usize, usize) -> f64| {
        let cell = |own: usize, rival| {
            (sheet.have_met(own, rival) && order.figures[own].is_some()).then(|| value(own, rival))
        };
        let row = |own| rivals.iter().map(|&rival| cell(own, rival)).collect();
        (0..sheet.names.len()).map(row).collect()
    };
    let share_of_points = |own, rival| {
        let [wins, draws, _] = scorer.races(own, rival).map(f64::from);
        (wins + draws / 2.0) / sheet.numbering.rounds as f64
    };
    let races = |own: usize| {
        let against = |&rival: &usize| {
            if sheet.have_met(own, rival) {
                scorer.races(own, rival)
            } else {
                [0; 3]
            }
        };
        rivals.iter().map(against).collect()
    };
    vec![
        Grid {
            key: "head_to_head",
            title: "Head to head",
            caption: "Wins, draws and losses in the races with each rival.",
            decimals: 2,
            scale: [0.0, 1.0],
            columns: columns.clone(),
            is_redundant: false,
            rows: rows(&share_of_points),
            races: Some((0..sheet.names.len()).map(races).collect()),
        },
        Grid {
            key: "by_keeper",
            title: "Runners against keepers",
            caption: "The runner's mean time in each rival's labyrinth. Lower is better for the runner.",
            decimals: 1,
            scale: [f64::from(rules.max_turns + 1), 1.0],
            columns,
            is_redundant: false,
            rows: rows(&|runner, keeper| scorer.mean_time_in(runner, keeper)),
            races: None,
        },
    ]
}

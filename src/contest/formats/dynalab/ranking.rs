//! The scorer's figures, with their intervals and ranks.

use super::labyrinth;
use crate::contest::edition::Edition;
use crate::contest::measures::{Grid, Measure, Ranking, Sheet, Working};
use crate::contest::statistics::{self, Better};
use crate::dynalab::scoring::{Formula, Run, Scorer};
use crate::dynalab::{Rules, Scoring};

/// All of a [`Measure`] but its figures.
struct MeasureHeading {
    key: &'static str,
    title: &'static str,
    meaning: &'static str,
    decimals: usize,
    better: Better,
    since: Edition,
}

const POINTS: MeasureHeading = MeasureHeading {
    key: "points",
    title: "Points",
    meaning: "You race each rival, each in the other's labyrinth. The quicker runner takes 1, and equals ½ each.",
    decimals: 1,
    better: Better::Higher,
    since: Edition::First,
};
const PLACING: MeasureHeading = MeasureHeading {
    key: "runner_placing",
    title: "Runner's placing",
    meaning: "The share of the other runners that yours beats in the same labyrinth. 1 is best.",
    decimals: 3,
    better: Better::Higher,
    since: Edition::Second,
};
const MEAN_TIME: MeasureHeading = MeasureHeading {
    key: "runner_mean_time",
    title: "Runner's time",
    meaning: "How many turns your runner takes to get out, on average.",
    decimals: 2,
    better: Better::Lower,
    since: Edition::First,
};
const KEEPER_SCORE: MeasureHeading = MeasureHeading {
    key: "keeper_score",
    title: "Keeper's score",
    meaning: "From −1 to 1: how often the better of two runners is also the quicker in your labyrinth.",
    decimals: 3,
    better: Better::Higher,
    since: Edition::First,
};

fn runs_of<'a>(sheet: &'a Sheet) -> impl Fn(usize, usize, usize) -> Run + Sync + 'a {
    |round, runner, keeper| {
        let mark = sheet.marks[sheet.numbering.number(round, &[runner, keeper], 0)];
        labyrinth::run(mark.value, mark.ending, mark.is_load_fault)
    }
}

fn scorer_of<'a>(
    sheet: &'a Sheet,
    run: &'a (dyn Fn(usize, usize, usize) -> Run + Sync),
) -> Scorer<'a> {
    let formula = match sheet.edition {
        Edition::First => Formula::MeanTime,
        Edition::Second => Formula::Halves,
        Edition::Third => Formula::Sorting,
    };
    Scorer::so_far(
        formula,
        sheet.names.len(),
        sheet.numbering.rounds,
        run,
        sheet.unmet,
    )
}

pub fn rank(rules: &Rules, sheet: &Sheet) -> Ranking {
    let run = runs_of(sheet);
    let scorer = scorer_of(sheet, &run);
    let scoring = rules.scoring_for(scorer.ranked().len());
    let measures = measures(&scorer, sheet, scoring);
    Ranking {
        grids: grids(&scorer, sheet, rules, &measures[0]),
        measures,
        scoring: Some(scoring.to_string()),
        explanation: match (scoring, scorer.formula()) {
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
            meaning,
            decimals,
            better,
            since,
        } = heading;
        Measure {
            key,
            title,
            meaning,
            decides: false,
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
    for (position, measure) in measures.iter_mut().enumerate() {
        let is_keepers_prize = scoring == Scoring::Eleusis && measure.key == KEEPER_SCORE.key;
        measure.decides = position == 0 || is_keepers_prize;
    }
    measures
}

/// Each of an entry's figures, rival by rival.
pub fn workings(sheet: &Sheet, own: usize) -> Vec<Working> {
    let run = runs_of(sheet);
    let scorer = scorer_of(sheet, &run);
    let rivals = || {
        scorer
            .ranked()
            .iter()
            .copied()
            .filter(|&rival| sheet.have_met(own, rival))
    };
    let name = |rival: usize| sheet.names[rival].to_owned();
    let time = |runner, keeper| format!("{:.1}", scorer.mean_time_in(runner, keeper));
    let share = |share: Option<f64>| share.map_or("–".to_owned(), |share| format!("{share:.3}"));

    let as_runner = |rival| {
        vec![
            name(rival),
            time(own, rival),
            share(scorer.placing_in(own, rival)),
        ]
    };
    let mut visitors = scorer.rated_visitors(own);
    visitors.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let as_keeper = |&(rival, rating): &(usize, f64)| {
        let times = (0..sheet.numbering.rounds)
            .map(|round| (f64::from(run(round, rival, own).half_turns) / 2.0).to_string());
        vec![
            name(rival),
            share(Some(rating)),
            time(rival, own),
            times.collect::<Vec<_>>().join(", "),
        ]
    };
    let mut sorted: Vec<_> = visitors.iter().map(as_keeper).collect();
    let by_seed =
        (0..sheet.numbering.rounds).map(|round| format!("{:.2}", scorer.sorting_score(round, own)));
    if sheet.edition >= Edition::Third {
        let by_seed = by_seed.collect::<Vec<_>>().join(", ");
        sorted.push(vec![
            "Score of each seed".to_owned(),
            String::new(),
            String::new(),
            by_seed,
        ]);
    }
    let raced = |rival| {
        let counts = scorer.races(own, rival).map(|count| count.to_string());
        [name(rival)].into_iter().chain(counts).collect()
    };
    vec![
        Working {
            measure: PLACING.key,
            caption: "In each labyrinth, your runner is set against every other runner on the same seed.",
            headings: &["Labyrinth of", "Your mean time", "Your placing"],
            rows: rivals().map(as_runner).collect(),
        },
        Working {
            measure: KEEPER_SCORE.key,
            caption: "The best runners elsewhere come first, so your keeper does well if the times grow \
                down the table. Runners that never arrive anywhere are left out, and a keeper that faults \
                gets the lowest score.",
            headings: &[
                "Runner of",
                "Its placing elsewhere",
                "Its mean time here",
                "On each seed",
            ],
            rows: sorted,
        },
        Working {
            measure: POINTS.key,
            caption: "There is a race with each rival on each seed.",
            headings: &["Rival", "Won", "Drawn", "Lost"],
            rows: rivals().map(raced).collect(),
        },
    ]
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

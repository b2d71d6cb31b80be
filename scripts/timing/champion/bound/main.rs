//! An upper bound on the mean score of any walker on random maps. It is a program of its own, and
//! no part of the walker. docs/champion.md gives the argument and the commands.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const SIDE: usize = 100;
const CELLS: usize = SIDE * SIDE;
const RADII: [usize; 3] = [5, 20, 40];
/// Each of these turns gives a bound, and the least is kept.
const CHECKPOINTS: [i32; 4] = [80, 130, 200, 300];
/// The walker's place at a checkpoint is taken to be a square of this side. That loosens the bound
/// a little, and saves much time.
const BLOCK: usize = 5;
const NEVER: i32 = i32::MAX;

struct Map {
    /// For each cell, the neighbours that it can reach and the periods of those crossings.
    crossings: Vec<Vec<(usize, i32)>>,
    start: usize,
}

impl Map {
    /// Reads a 100×100 map as `minos map new` writes it. A cell's index is `x * SIDE + y`.
    fn read(path: &str) -> Self {
        let text = std::fs::read_to_string(path).expect("a readable map");
        let numbers_after = |key| {
            let (_, rest) = text.split_once(key).expect("a map's key");
            rest.split(|letter: char| !letter.is_ascii_digit())
                .filter_map(|digits| digits.parse::<usize>().ok())
        };
        let doors: Vec<_> = numbers_after("\"frequencies\"").take(4 * CELLS).collect();
        let start: Vec<_> = numbers_after("\"start_pos\"").take(2).collect();
        let crossing = |cell: usize, way: usize| {
            let near = doors[4 * cell + way];
            let beyond = cell.wrapping_add_signed([-(SIDE as isize), -1, SIDE as isize, 1][way]);
            let far = (near != 0).then(|| doors[4 * beyond + (way ^ 2)])?;
            let period = (1..=far)
                .map(|times| times * near)
                .find(|turn| turn % far == 0)?;
            Some((beyond, period as i32))
        };
        Self {
            crossings: (0..CELLS)
                .map(|cell| (0..4).filter_map(|way| crossing(cell, way)).collect())
                .collect(),
            start: start[0] * SIDE + start[1],
        }
    }

    /// The earliest arrival at each cell, for a walker in any of `sources` at the end of `turn`.
    fn arrivals(&self, sources: &[usize], turn: i32) -> Vec<i32> {
        let mut arrivals = vec![NEVER; CELLS];
        let mut queue: BinaryHeap<_> = sources.iter().map(|&cell| Reverse((turn, cell))).collect();
        sources.iter().for_each(|&cell| arrivals[cell] = turn);
        while let Some(Reverse((turn, cell))) = queue.pop() {
            for &(beyond, period) in &self.crossings[cell] {
                let opening = (turn.div_euclid(period) + 1) * period;
                if opening < arrivals[beyond] {
                    arrivals[beyond] = opening;
                    queue.push(Reverse((opening, beyond)));
                }
            }
        }
        arrivals
    }

    /// For each radius, the most that a walker can score on average over all targets.
    fn bounds(&self) -> [f64; 3] {
        let pars = self.arrivals(&[self.start], 0);
        let mut least = [1.0_f64; 3];
        for turn in CHECKPOINTS {
            let mut most = [0.0_f64; 3];
            for block in blocks() {
                let ends: Vec<_> = block.filter(|&cell| pars[cell] <= turn).collect();
                if ends.is_empty() {
                    continue;
                }
                let onward = self.arrivals(&ends, turn);
                // Doors open on the same turns when time runs backwards, so this search gives the
                // last turn, negated, on which the walker can leave each cell for the block.
                let backward = self.arrivals(&ends, -turn - 1);
                let passed: Vec<_> = (0..CELLS)
                    .filter(|&cell| pars[cell] < -backward[cell])
                    .collect();
                for (most, radius) in most.iter_mut().zip(RADII) {
                    *most = most.max(mean_score(&pars, &onward, &passed, radius, turn));
                }
            }
            least = std::array::from_fn(|index| least[index].min(most[index]));
        }
        least
    }
}

fn blocks() -> impl Iterator<Item = impl Iterator<Item = usize>> {
    let corners = (0..CELLS)
        .step_by(BLOCK)
        .filter(|cell| (cell / SIDE).is_multiple_of(BLOCK));
    corners.map(|corner| (0..BLOCK * BLOCK).map(move |at| corner + at / BLOCK * SIDE + at % BLOCK))
}

/// A target that may have been seen by `turn` scores 1. Any other is reached no sooner than `onward`.
fn mean_score(pars: &[i32], onward: &[i32], passed: &[usize], radius: usize, turn: i32) -> f64 {
    let late_score = |cell: usize| f64::from(pars[cell]) / f64::from(onward[cell]);
    let mut gains: Vec<_> = in_sight(passed, radius)
        .map(|cell| 1.0 - late_score(cell))
        .collect();
    // The first view fits in a square, and each move adds at most one of its sides.
    let most_seen = (2 * radius + 1) * (2 * radius + 1 + turn as usize);
    if gains.len() > most_seen {
        gains.select_nth_unstable_by(most_seen, |one, other| other.total_cmp(one));
        gains.truncate(most_seen);
    }
    // The start is never the target, but to count its gain can only raise the bound.
    ((0..CELLS).map(late_score).sum::<f64>() + gains.iter().sum::<f64>()) / (CELLS - 1) as f64
}

/// Every cell in sight of one that was passed, and any gaps between them in a column.
fn in_sight(passed: &[usize], radius: usize) -> impl Iterator<Item = usize> + use<> {
    let mut spans = [(SIDE, 0); SIDE];
    for column in passed.chunk_by(|one, other| one / SIDE == other / SIDE) {
        let (x, top, bottom) = (
            column[0] / SIDE,
            column[0] % SIDE,
            column[column.len() - 1] % SIDE,
        );
        for (other, span) in spans
            .iter_mut()
            .enumerate()
            .filter(|(other, _)| other.abs_diff(x) <= radius)
        {
            // In half cells, the nearest point of a cell n away is 2n - 1 away.
            let gap = (2 * other.abs_diff(x)).saturating_sub(1);
            let reach = (4 * radius * radius - gap * gap).isqrt().div_ceil(2);
            *span = (
                span.0.min(top.saturating_sub(reach)),
                span.1.max(bottom + reach).min(SIDE - 1),
            );
        }
    }
    (0..SIDE).flat_map(move |x| (spans[x].0..=spans[x].1).map(move |y| x * SIDE + y))
}

fn main() {
    let bounds: Vec<_> = std::env::args()
        .skip(1)
        .map(|path| Map::read(&path).bounds())
        .collect();
    let count = bounds.len() as f64;
    for (index, radius) in RADII.iter().enumerate() {
        let mean = bounds.iter().map(|map| map[index]).sum::<f64>() / count;
        let squares: f64 = bounds.iter().map(|map| (map[index] - mean).powi(2)).sum();
        let error = (squares / (count - 1.0) / count).sqrt();
        println!("r = {radius}: at most {mean:.3}, with a standard error of {error:.3}");
    }
}

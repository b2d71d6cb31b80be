//! Where a walk lost its turns: in the search for the target, or in the approach to it.

use super::drone::View;
use super::maze::{Cell, Direction, Maze};
use super::record::Record;
use serde::Serialize;

/// A turn is lost when the best arrival that is still possible gets later. For a walk that arrives,
/// the two losses add up to its turns over par.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Split {
    /// The turn on which the target was first seen.
    pub sighting: Option<u32>,
    /// The turns lost until then.
    pub search: u64,
    /// The turns lost from then on.
    pub approach: u64,
    /// The share of the maze's cells that had been seen by then, or else by the end.
    pub seen: f64,
}

impl Split {
    /// There is none if an arrival is too late to count.
    pub fn of(maze: &Maze, radius: u32, record: &Record) -> Option<Self> {
        let mut is_seen = vec![false; maze.cell_count()];
        let mut was_visited = is_seen.clone();
        let mut sighting = None;
        for (turn, cell @ [x, y]) in (1..).zip(record.trail(maze.start)) {
            if std::mem::replace(&mut was_visited[maze.index(cell)], true) {
                continue;
            }
            let view = View::new(maze, cell, turn, radius);
            for (dy, run) in view.seen_rows().filter(|(_, run)| !run.is_empty()) {
                is_seen[maze.index([x + run.start, y + dy])..][..run.len()].fill(true);
            }
            if view.target().is_some() {
                sighting = Some((turn, cell));
                break;
            }
        }
        let at_the_end = maze.best_arrival(record.position, record.turns().into())?;
        let at_the_sighting = match sighting {
            Some((turn, cell)) => maze.best_arrival(cell, u64::from(turn) - 1)?,
            None => at_the_end,
        };
        Some(Self {
            sighting: sighting.map(|(turn, _)| turn),
            search: at_the_sighting.checked_sub(maze.par()?)?,
            approach: at_the_end.checked_sub(at_the_sighting)?,
            seen: is_seen.iter().filter(|&&is_seen| is_seen).count() as f64 / is_seen.len() as f64,
        })
    }
}

impl Record {
    /// The cell from which the walker looked on each turn.
    pub(crate) fn trail(&self, start: Cell) -> impl Iterator<Item = Cell> {
        self.moves.chars().scan(start, |cell, letter| {
            let next = Direction::of_letter(letter).map_or(*cell, |side| side.from(*cell));
            Some(std::mem::replace(cell, next))
        })
    }
}

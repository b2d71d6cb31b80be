//! The runner's past grids. Only changes are kept, which takes at most 8 bytes for each in the
//! game's own record.

const CELLS_PER_WORD: usize = 32;

#[derive(Default)]
pub struct History {
    /// The versions of each run of 32 cells. A version is the turn on which it began, and the run's
    /// walls as bits.
    words: Vec<Vec<(u32, u32)>>,
}

impl History {
    /// Adds a turn's grid. Turns must come in order.
    pub fn add(&mut self, turn: u32, walls: &[bool]) {
        self.words
            .resize(walls.len().div_ceil(CELLS_PER_WORD), Vec::new());
        for (versions, cells) in self.words.iter_mut().zip(walls.chunks(CELLS_PER_WORD)) {
            let bits = cells
                .iter()
                .rev()
                .fold(0, |bits, &wall| bits << 1 | u32::from(wall));
            if bits != versions.last().map_or(0, |&(_, bits)| bits) {
                versions.push((turn, bits));
            }
        }
    }

    /// Whether a cell was a wall on a turn that has been added.
    pub fn was_wall(&self, turn: u32, cell: usize) -> bool {
        let versions = &self.words[cell / CELLS_PER_WORD];
        let so_far = &versions[..versions.partition_point(|&(since, _)| since <= turn)];
        so_far
            .last()
            .is_some_and(|(_, bits)| bits >> (cell % CELLS_PER_WORD) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_back_every_grid_and_keeps_one_version_for_each_change() {
        let (mut history, mut walls, mut grids) =
            (History::default(), vec![false; 1001], Vec::new());
        for turn in 1..=300 {
            walls[turn as usize * turn as usize * 7 % 1001] ^= true;
            history.add(turn, &walls);
            grids.push(walls.clone());
        }
        for (turn, grid) in (1..).zip(grids) {
            assert!(
                (0..1001).all(|cell| history.was_wall(turn, cell) == grid[cell]),
                "turn {turn}"
            );
        }
        assert_eq!(history.words.iter().map(Vec::len).sum::<usize>(), 300);
    }
}

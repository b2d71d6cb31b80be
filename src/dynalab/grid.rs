//! The grid's geometry, and the searches over it. Each takes time linear in the cells.

use std::collections::VecDeque;

pub const START: u32 = 0;
pub const UNREACHED: u32 = u32::MAX;

/// A cube of cells. Walls are kept apart, as one `bool` a cell.
pub struct Geometry {
    pub size: u32,
    pub dimensions: u32,
    /// What each direction adds to an index, wrapping.
    steps: Vec<u32>,
    /// For each cell, a bit for each direction that stays on the grid.
    exits: Vec<u16>,
}

impl Geometry {
    pub fn new(size: u32, dimensions: u32) -> Self {
        let mut steps = vec![0; 2 * dimensions as usize];
        let mut exits = vec![0u16];
        for axis in 0..dimensions as usize {
            // The first two axes keep the Timing maze's codes: left, up, right, down.
            let (back, forward) = if axis < 2 {
                (axis, axis + 2)
            } else {
                (2 * axis, 2 * axis + 1)
            };
            // `exits` covers the axes so far, so its length is one step along this one.
            let step = exits.len() as u32;
            steps[back] = step.wrapping_neg();
            steps[forward] = step;
            let layer = |at: u32| u16::from(at > 0) << back | u16::from(at + 1 < size) << forward;
            exits = (0..size)
                .flat_map(|at| exits.iter().map(move |mask| mask | layer(at)))
                .collect();
        }
        Self {
            size,
            dimensions,
            steps,
            exits,
        }
    }

    pub fn cell_count(&self) -> u32 {
        self.exits.len() as u32
    }

    pub fn exit(&self) -> u32 {
        self.cell_count() - 1
    }

    pub fn direction_count(&self) -> u8 {
        self.steps.len() as u8
    }

    /// The axis along which a direction goes, and whether it goes forwards.
    pub fn axis_of(direction: u8) -> (usize, bool) {
        let code = usize::from(direction);
        if code < 4 {
            (code % 2, code >= 2)
        } else {
            (code / 2, code % 2 == 1)
        }
    }

    pub fn coord(&self, cell: u32, axis: u32) -> u32 {
        cell / self.size.pow(axis) % self.size
    }

    /// The next cell in a direction. There is none off the grid, or in a direction that
    /// does not exist.
    #[inline]
    pub fn neighbor(&self, cell: u32, direction: u8) -> Option<u32> {
        let step = *self.steps.get(direction as usize)?;
        (self.exits[cell as usize] >> direction & 1 == 1).then_some(cell.wrapping_add(step))
    }

    #[inline]
    fn neighbors(&self, cell: u32) -> impl Iterator<Item = u32> {
        (0..self.direction_count()).filter_map(move |direction| self.neighbor(cell, direction))
    }

    /// Counts the steps from `origin` to each cell, going only where `passable(from, to)`.
    fn spread(&self, origin: u32, passable: impl Fn(usize, usize) -> bool) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.exits.len()];
        distances[origin as usize] = 0;
        let mut pending = VecDeque::from([origin]);
        while let Some(cell) = pending.pop_front() {
            for next in self.neighbors(cell) {
                if distances[next as usize] == UNREACHED && passable(cell as usize, next as usize) {
                    distances[next as usize] = distances[cell as usize] + 1;
                    pending.push_back(next);
                }
            }
        }
        distances
    }

    /// The shortest walk from each cell to `goal`. Nothing reaches a wall.
    pub fn distances(&self, walls: &[bool], goal: u32) -> Vec<u32> {
        if walls[goal as usize] {
            vec![UNREACHED; walls.len()]
        } else {
            self.spread(goal, |_, to| !walls[to])
        }
    }

    /// The directions of a shortest walk, preferring the lowest at each cell.
    pub fn shortest_route(&self, walls: &[bool], mut from: u32, to: u32) -> Option<Vec<u8>> {
        let distances = self.distances(walls, to);
        if distances[from as usize] == UNREACHED {
            return None;
        }
        let mut route = Vec::with_capacity(distances[from as usize] as usize);
        for steps_left in (0..distances[from as usize]).rev() {
            let (direction, next) = (0..self.direction_count())
                .filter_map(|direction| Some((direction, self.neighbor(from, direction)?)))
                .find(|&(_, next)| distances[next as usize] == steps_left)?;
            route.push(direction);
            from = next;
        }
        Some(route)
    }

    /// Where a runner in `cell` stands once the walls have moved, given the distances to the exit.
    pub fn landing(&self, to_exit: &[u32], cell: u32) -> u32 {
        if to_exit[cell as usize] != UNREACHED {
            return cell;
        }
        // The distance from `cell` to every other is built up an axis at a time.
        let mut manhattan = vec![0];
        for axis in 0..self.dimensions {
            let own = self.coord(cell, axis);
            manhattan = (0..self.size)
                .flat_map(|at| manhattan.iter().map(move |sum| sum + at.abs_diff(own)))
                .collect();
        }
        let joined = (0..self.exit()).filter(|&other| to_exit[other as usize] != UNREACHED);
        joined
            .min_by_key(|&other| (manhattan[other as usize], to_exit[other as usize]))
            .unwrap_or(START)
    }

    /// The walls on the start-exit path with the fewest walls, then fewest steps, then the
    /// lowest indices.
    pub fn holes(&self, walls: &[bool]) -> Vec<u32> {
        // For each cell, the fewest walls between it and the exit, its own included.
        let mut fewest = vec![UNREACHED; walls.len()];
        fewest[self.exit() as usize] = 0;
        let mut pending = VecDeque::from([self.exit()]);
        while let Some(cell) = pending.pop_front() {
            for next in self.neighbors(cell) {
                let is_wall = walls[next as usize];
                if fewest[next as usize] == UNREACHED {
                    fewest[next as usize] = fewest[cell as usize] + u32::from(is_wall);
                    if is_wall {
                        pending.push_back(next)
                    } else {
                        pending.push_front(next)
                    }
                }
            }
        }
        let on_best_path = |nearer: usize, farther: usize| {
            fewest[farther] == fewest[nearer] + u32::from(walls[farther])
        };
        let steps = self.spread(self.exit(), on_best_path);
        let onward = |&cell: &u32| {
            let nearer =
                |&next: &u32| steps[next as usize].checked_add(1) == Some(steps[cell as usize]);
            self.neighbors(cell)
                .filter(nearer)
                .filter(|&next| on_best_path(next as usize, cell as usize))
                .min()
        };
        std::iter::successors(Some(START), onward)
            .filter(|&cell| walls[cell as usize])
            .collect()
    }
}

/// The cells in which two grids differ, in order.
pub fn changed_cells(before: &[bool], after: &[bool]) -> Vec<u32> {
    let cells = (0..).zip(before.iter().zip(after));
    cells
        .filter(|(_, (before, after))| before != after)
        .map(|(cell, _)| cell)
        .collect()
}

/// A grid as results show it: `1` for a wall, in index order.
pub fn to_text(walls: &[bool]) -> String {
    walls
        .iter()
        .map(|&wall| if wall { '1' } else { '0' })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The best of all simple paths, as (walls, steps, cells).
    fn best_path(
        geometry: &Geometry,
        walls: &[bool],
        path: &mut Vec<u32>,
    ) -> Option<(usize, usize, Vec<u32>)> {
        let last = path[path.len() - 1];
        if last == geometry.exit() {
            return Some((
                path.iter().filter(|&&cell| walls[cell as usize]).count(),
                path.len(),
                path.clone(),
            ));
        }
        let onward: Vec<_> = geometry
            .neighbors(last)
            .filter(|next| !path.contains(next))
            .collect();
        let extend = |next| {
            path.push(next);
            let best = best_path(geometry, walls, path);
            path.pop();
            best
        };
        onward.into_iter().filter_map(extend).min()
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn holes_are_those_of_the_best_path_by_brute_force(bits: u16, flat: bool) {
            let geometry = if flat { Geometry::new(4, 2) } else { Geometry::new(2, 3) };
            let walls: Vec<_> = (0..=geometry.exit()).map(|cell| cell % geometry.exit() > 0 && bits >> cell & 1 == 1).collect();
            let (.., mut expected) = best_path(&geometry, &walls, &mut vec![START]).unwrap();
            expected.retain(|&cell| walls[cell as usize]);
            prop_assert_eq!(geometry.holes(&walls), expected);
        }
    }
}

//! A Timing maze walker that calls no helper. It roams until it has seen the target, then heads for it.
//! It searches depth first with its own feet. A better one plans over the doors that `door` shows.

#[macro_use]
#[path = "minos_timing.rs"]
mod minos;

use minos::*;
use std::collections::BTreeMap;

walker!(Walker);

/// The step that each direction makes.
const STEPS: [(i32, i32); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

/// Lasts for the whole game. Places here are offsets from the start.
#[derive(Default)]
struct Walker {
    goal_x: i32,
    goal_y: i32,
    has_seen_target: bool,
    /// For each cell visited on the way to this goal, the direction that leads back.
    way_back: BTreeMap<(i32, i32), i32>,
    /// For each side of this cell, whether our door and the other have been seen open.
    opened: [[bool; 2]; 4],
    waited: i32,
}

impl Walker {
    fn new() -> Self {
        Self::default()
    }

    /// Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT.
    fn step(&mut self) -> i32 {
        let (x, y) = (-start_dx(), -start_dy());
        self.choose_goal(x, y);
        draw_mark(self.goal_x - x, self.goal_y - y, 1); // Shown by --view, as is anything from println!.

        // This picks the crossing into a new cell that points most towards the goal, or else the way back.
        let mut best = self.way_back[&(x, y)];
        let mut best_gain = i32::MIN;
        for (dir, (dx, dy)) in (LEFT..).zip(STEPS) {
            let [ours, other] = &mut self.opened[dir as usize];
            *ours |= door(0, 0, dir) == OPEN;
            *other |= door(dx, dy, (dir + 2) % 4) == OPEN;
            // A door that stays closed for L turns never opens.
            let may_open = *ours && *other || self.waited + 1 < max_frequency();
            let gain = dx * (self.goal_x - x) + dy * (self.goal_y - y);
            if may_open && gain > best_gain && !self.way_back.contains_key(&(x + dx, y + dy)) {
                best = dir;
                best_gain = gain;
            }
        }

        if best == WAIT || !can_move(best) {
            self.waited += 1;
            return WAIT;
        }
        let (dx, dy) = STEPS[best as usize];
        self.way_back
            .entry((x + dx, y + dy))
            .or_insert((best + 2) % 4);
        self.opened = Default::default();
        self.waited = 0;
        best
    }

    fn choose_goal(&mut self, x: i32, y: i32) {
        if self.has_seen_target {
            return;
        } else if target_visible() {
            self.has_seen_target = true;
            self.goal_x = x + target_dx();
            self.goal_y = y + target_dy();
        } else if is_goal_spent(self.goal_x - x, self.goal_y - y) {
            self.goal_x = x + random(2 * maze_width()) - maze_width();
            self.goal_y = y + random(2 * maze_height()) - maze_height();
        } else {
            return;
        }
        self.way_back = [((x, y), WAIT)].into();
    }
}

/// Whether a goal at this offset is near, or lies beyond the perimeter.
fn is_goal_spent(dx: i32, dy: i32) -> bool {
    let distance = dx.abs() + dy.abs();
    let reach = radius() / 2;
    distance <= reach || door(dx * reach / distance, dy * reach / distance, LEFT) == UNSEEN
}

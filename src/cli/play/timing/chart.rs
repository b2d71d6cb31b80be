//! What the drone has reported so far, kept as a strategy might keep it. Places are offsets
//! from the start.

use crate::number::{gcd, lcm};
use crate::timing::{Direction, DoorState, View};
use std::collections::{HashMap, HashSet};

/// How far from the walker doors are charted. No terminal shows any that are farther away.
const REACH: i32 = 80;

/// An offset in cells, `[x, y]`.
pub type Spot = [i32; 2];

/// One turn's report. Places are offsets from the walker.
pub struct Sight {
    turn: u32,
    cells: Vec<(Spot, [DoorState; 4])>,
    target: Option<Spot>,
}

impl Sight {
    pub fn new(view: View, turn: u32) -> Self {
        let window = view.window();
        let span = |first: i32, length: i32| first.max(-REACH)..(first + length).min(REACH + 1);
        let places = span(window.top, window.height)
            .flat_map(|y| span(window.left, window.width).map(move |x| [x, y]));
        let cells = places.map(|[x, y]| ([x, y], Direction::ALL.map(|side| view.door(x, y, side))));
        Self {
            turn,
            cells: cells
                .filter(|(_, doors)| *doors != [DoorState::Unseen; 4])
                .collect(),
            target: view.target(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct ChartedDoor {
    /// The last turn on which it was in sight, or 0.
    pub seen: u32,
    /// The gcd of the turns on which it was seen open, and so a multiple of its period; 0 if
    /// there were none.
    pub beat: u32,
    pub is_perimeter: bool,
}

/// All that the person has been shown.
#[derive(Default)]
pub struct Chart {
    pub turn: u32,
    pub position: Spot,
    pub target: Option<Spot>,
    pub cells: HashMap<Spot, [ChartedDoor; 4]>,
    pub trail: HashSet<Spot>,
    /// The least and the greatest coordinates seen.
    pub corners: [Spot; 2],
}

impl Chart {
    /// Takes in a turn's report.
    pub fn add(&mut self, sight: Sight) {
        let [x, y] = self.position;
        let placed = |[dx, dy]: Spot| [x + dx, y + dy];
        let turn = sight.turn;
        self.turn = turn;
        self.target = sight.target.map(placed).or(self.target);
        for (offset, states) in sight.cells {
            let doors = self
                .cells
                .entry(placed(offset))
                .or_default()
                .iter_mut()
                .zip(states);
            for (door, state) in doors.filter(|(_, state)| *state != DoorState::Unseen) {
                door.seen = turn;
                door.is_perimeter = state == DoorState::Boundary;
                if state == DoorState::Open {
                    door.beat = gcd(door.beat.into(), turn.into()) as u32;
                }
            }
            let [x, y] = placed(offset);
            let [[left, top], [right, bottom]] = self.corners;
            self.corners = [[left.min(x), top.min(y)], [right.max(x), bottom.max(y)]];
        }
    }

    /// Moves as the referee will, and says whether the way was open.
    pub fn step(&mut self, side: Direction) -> bool {
        let is_open = self.is_open(side);
        if is_open {
            self.trail.insert(self.position);
            self.position = side.from(self.position);
        }
        is_open
    }

    /// A cell's own door on a side, and the one that touches it.
    pub fn crossing(&self, place: Spot, side: Direction) -> [ChartedDoor; 2] {
        let door = |place, side: Direction| {
            self.cells
                .get(&place)
                .map_or(ChartedDoor::default(), |doors| doors[side as usize])
        };
        [door(place, side), door(side.from(place), side.opposite())]
    }

    /// In how many turns these doors are sure to be open together; 0 is now.
    pub fn wait(&self, doors: [ChartedDoor; 2]) -> Option<u64> {
        let turn = u64::from(self.turn);
        let [near, far] = doors.map(|door| u64::from(door.beat));
        Some(turn.checked_next_multiple_of(lcm(near, far))? - turn)
    }

    pub fn is_open(&self, side: Direction) -> bool {
        self.wait(self.crossing(self.position, side)) == Some(0)
    }

    pub fn is_perimeter(&self, side: Direction) -> bool {
        self.crossing(self.position, side)[0].is_perimeter
    }
}

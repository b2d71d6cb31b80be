//! What the drone's reports prove about doors and the perimeter.
//!
//! Cells are kept by their true coordinates, but those are only ever compared with each other or
//! reported as offsets. Nothing here takes time or memory in proportion to L.

use crate::number::{gcd, lcm};
use crate::timing::drone::{DoorState, View};
use crate::timing::maze::{Cell, Direction, Maze};

/// The notebook's only way to the maze.
pub struct Reports<'a> {
    pub maze: &'a Maze,
    pub trail: &'a [Cell],
    pub radius: u32,
}

impl Reports<'_> {
    fn view(&self, turn: u32) -> View<'_> {
        View::new(self.maze, self.trail[turn as usize - 1], turn, self.radius)
    }

    fn was_closed(&self, turn: u32, cell: Cell, side: Direction) -> bool {
        let view = self.view(turn);
        let [dx, dy] = view.offset_of(cell);
        view.door(dx, dy, side) == DoorState::Closed
    }
}

/// What is known of one door. Its possible periods are the divisors of `multiple`, from `least` up,
/// that divide no turn on which it was seen closed.
#[derive(Clone, Copy)]
pub struct DoorNotes {
    /// The shortest period that is not ruled out. It is above L for a door that never opens.
    pub least: u32,
    /// A multiple of the period, or 0 until the door is seen open.
    pub multiple: u32,
    /// The turn on which the door was first seen, or 0 until then.
    first_seen: u32,
}

impl DoorNotes {
    const UNSEEN: Self = Self {
        least: 1,
        multiple: 0,
        first_seen: 0,
    };

    /// The period, once it is proved.
    pub fn period(&self) -> Option<u32> {
        (self.least == self.multiple).then_some(self.least)
    }

    /// Narrows the periods to the divisors of `multiple` that are still possible.
    fn keep_divisors_of(
        &mut self,
        multiple: u32,
        max_period: u32,
        is_possible: impl Fn(u32) -> bool,
    ) {
        let allowed = self.least..=max_period;
        let small_divisors =
            (1..=multiple.isqrt()).filter(|&divisor| multiple.is_multiple_of(divisor));
        let divisors = small_divisors.flat_map(|divisor| [divisor, multiple / divisor]);
        self.least = multiple;
        self.multiple = 1;
        for period in divisors.filter(|&period| allowed.contains(&period) && is_possible(period)) {
            self.least = self.least.min(period);
            self.multiple = lcm(self.multiple.into(), period.into()) as u32;
        }
    }
}

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy)]
pub struct Area {
    pub low: Cell,
    pub high: Cell,
}

impl Area {
    pub fn include(&mut self, cell: Cell) {
        self.low = [0, 1].map(|axis| self.low[axis].min(cell[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(cell[axis]));
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&cell[axis]))
    }

    /// The area grown by `margin` on each side, but not beyond `bounds`.
    pub fn grown(&self, margin: i32, bounds: &Self) -> Self {
        let low = [0, 1].map(|axis| (self.low[axis] - margin).max(bounds.low[axis]));
        Self {
            low,
            high: [0, 1].map(|axis| (self.high[axis] + margin).min(bounds.high[axis])),
        }
    }

    pub fn side(&self, axis: usize) -> usize {
        (self.high[axis] - self.low[axis] + 1) as usize
    }
}

/// All that the walker has seen, and its plan.
pub struct Notebook {
    size: [i32; 2],
    max_period: u32,
    /// The doors of each cell, row by row. A row is empty until some of it is seen.
    rows: Vec<Vec<[DoorNotes; 4]>>,
    turns_noted: u32,
    /// Room for one turn's view, kept so that each turn need not allocate it.
    states: Vec<u8>,
    perimeter_seen: [bool; 4],
    /// The smallest area that holds every seen cell.
    pub seen: Area,
    pub target: Option<Cell>,
    /// The planned moves, last first, each with the cell that it leaves.
    pub plan: Vec<(Cell, Direction)>,
}

impl Notebook {
    pub fn new(maze: &Maze, max_period: u32) -> Self {
        Self {
            size: [maze.width, maze.height],
            max_period,
            rows: vec![Vec::new(); maze.height as usize],
            turns_noted: 0,
            states: Vec::new(),
            perimeter_seen: [false; 4],
            seen: Area {
                low: maze.start,
                high: maze.start,
            },
            target: None,
            plan: Vec::new(),
        }
    }

    pub fn turns_noted(&self) -> usize {
        self.turns_noted as usize
    }

    /// Notes one more turn's view, and gives the price: the number of doors in it, or of looks back
    /// at earlier turns if that is more.
    pub fn note_next_turn(&mut self, reports: &Reports) -> u64 {
        self.turns_noted += 1;
        let turn = self.turns_noted;
        let view = reports.view(turn);
        let [x, y] = reports.trail[turn as usize - 1];
        let window = view.window();
        let left = x + window.left;
        let top = y + window.top;
        self.seen.include([left, top]);
        self.seen
            .include([left + window.width - 1, top + window.height - 1]);
        self.target = self
            .target
            .or(view.target().map(|[dx, dy]| [x + dx, y + dy]));
        self.states.resize(window.side_count(), 0);
        view.read(&mut self.states);
        let looks_back = std::cell::Cell::new(0);

        let (cells, _) = self.states.as_chunks::<4>();
        for (y, states) in (top..).zip(cells.chunks(window.width as usize)) {
            let row = &mut self.rows[y as usize];
            row.resize(self.size[0] as usize, [DoorNotes::UNSEEN; 4]);
            for ((x, doors), states) in (left..).zip(&mut row[left as usize..]).zip(states) {
                for side in Direction::ALL {
                    let door = &mut doors[side as usize];
                    let state = states[side as usize];
                    let is_settled = door.least == door.multiple || door.least > self.max_period;
                    if state == DoorState::Unseen as u8 || is_settled {
                        continue;
                    }
                    self.perimeter_seen[side as usize] |= state == DoorState::Boundary as u8;
                    observe(door, state, turn, self.max_period, |turn| {
                        looks_back.update(|count| count + 1);
                        reports.was_closed(turn, [x, y], side)
                    });
                }
            }
        }
        looks_back.get().max(self.states.len() as u64)
    }

    pub fn door(&self, [x, y]: Cell, side: Direction) -> DoorNotes {
        let doors = self
            .rows
            .get(y as usize)
            .and_then(|row| row.get(x as usize));
        doors.map_or(DoorNotes::UNSEEN, |doors| doors[side as usize])
    }

    pub fn crossing(&self, cell: Cell, side: Direction) -> [DoorNotes; 2] {
        [
            self.door(cell, side),
            self.door(side.from(cell), side.opposite()),
        ]
    }

    pub fn is_seen(&self, cell: Cell) -> bool {
        Direction::ALL
            .into_iter()
            .any(|side| self.door(cell, side).first_seen > 0)
    }

    pub fn is_shut(&self, cell: Cell, side: Direction) -> bool {
        self.rules_out(&self.door(cell, side))
    }

    /// A door's period once it is proved, which is 0 for one that never opens.
    pub fn proved_period(&self, cell: Cell, side: Direction) -> Option<u32> {
        let door = self.door(cell, side);
        if self.rules_out(&door) {
            Some(0)
        } else {
            door.period()
        }
    }

    pub fn rules_out(&self, door: &DoorNotes) -> bool {
        door.least > self.max_period
    }

    /// Where the maze could lie, given its size and what has been seen.
    pub fn possible(&self) -> Area {
        let Area { low, high } = self.seen;
        Area {
            low: [0, 1].map(|axis| {
                if self.perimeter_seen[axis] {
                    low[axis]
                } else {
                    high[axis] + 1 - self.size[axis]
                }
            }),
            high: [0, 1].map(|axis| {
                if self.perimeter_seen[axis + 2] {
                    high[axis]
                } else {
                    low[axis] - 1 + self.size[axis]
                }
            }),
        }
    }

    pub fn perimeter_distance(&self, from: Cell, side: Direction) -> Option<i32> {
        let possible = self.possible();
        let axis = side as usize % 2;
        let edge = match side {
            Direction::Left | Direction::Up => possible.low[axis],
            Direction::Right | Direction::Down => possible.high[axis],
        };
        (possible.side(axis) == self.size[axis] as usize).then_some((edge - from[axis]).abs())
    }
}

/// Narrows a door's periods by one sighting. `was_closed` says whether it was seen closed on
/// an earlier turn.
fn observe(
    door: &mut DoorNotes,
    state: u8,
    turn: u32,
    max_period: u32,
    was_closed: impl Fn(u32) -> bool,
) {
    if door.first_seen == 0 {
        door.first_seen = turn;
    }
    let since = door.first_seen;
    let is_possible = |period: u32| {
        !(since.div_ceil(period)..=turn / period)
            .rev()
            .any(|times| was_closed(times * period))
    };
    let common = || gcd(door.multiple.into(), turn.into()) as u32;

    if state == DoorState::Boundary as u8 {
        door.least = max_period + 1;
    } else if state == DoorState::Open as u8 {
        let multiple = common();
        if multiple != door.multiple {
            door.keep_divisors_of(multiple, max_period, is_possible);
        }
    } else if door.multiple > 0 {
        // Only a divisor of this turn can have been ruled out.
        if common() >= door.least {
            door.keep_divisors_of(door.multiple, max_period, is_possible);
        }
    } else if turn.is_multiple_of(door.least) {
        let mut longer = door.least + 1..=max_period;
        door.least = longer
            .find(|&period| is_possible(period))
            .unwrap_or(max_period + 1);
    }
}

//! The walker's state, and the host functions that need no helpers.

use super::drone::{Core, DoorState, View};
use super::maze::{Cell, Direction};
use super::notebook::Notebook;
use super::walk::Walk;
use crate::api::{
    AnswerTable, Arg, Binder, Bulk, EntryPoint, Host, Kind, LOOKUP, Meta, Reader, Role, Shape,
    Value,
};
use crate::fault::{Fallible, Fault};

pub const WAIT: i32 = -1;
pub const SETUP: EntryPoint = EntryPoint {
    index: 0,
    name: "setup",
    doc: "Optional. Runs once before turn 1, when nothing is visible.",
};
pub const STEP: EntryPoint = EntryPoint {
    index: 1,
    name: "step",
    doc: "Runs every turn, and returns a direction or WAIT.",
};

/// The permission to use the notebook and its routes.
pub(super) const HELPERS: u32 = 2;

/// An offset that is farther than every map, and near enough for sums not to overflow.
const FAR: i32 = 1_000_000;

/// The walker's place in the maze, which its host functions see.
pub struct Walker {
    pub(super) walk: Walk,
    /// The turn of the call in progress, or 0 in a pre-game.
    turn: u32,
    core: Core,
    /// Where the walker looked from on each turn: all that the notebook needs to catch up,
    /// should it be opened.
    pub(super) trail: Vec<Cell>,
    pub(super) notebook: Option<Box<Notebook>>,
}

impl Walker {
    pub(super) fn new(walk: Walk) -> Self {
        Self {
            walk,
            turn: 0,
            core: Core::default(),
            trail: Vec::new(),
            notebook: None,
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(
            &self.walk.maze,
            self.walk.position,
            self.turn,
            self.walk.rules.radius,
        )
    }

    /// Sets the turn of the next call.
    #[inline]
    pub(super) fn look(&mut self, turn: u32) {
        self.turn = turn;
        self.core = self.view().core();
    }

    #[inline(always)]
    fn door(&self, dx: i32, dy: i32, side: Direction) -> DoorState {
        self.core_door(dx, dy, side)
            .unwrap_or_else(|| self.outlying_door(dx, dy, side))
    }

    #[inline(always)]
    fn core_door(&self, dx: i32, dy: i32, side: Direction) -> Option<DoorState> {
        let period = self
            .walk
            .maze
            .doors
            .get(4 * self.core.index(dx, dy)? + side as usize)?;
        Some(DoorState::of(*period, self.turn))
    }

    #[cold]
    #[inline(never)]
    fn outlying_door(&self, dx: i32, dy: i32, side: Direction) -> DoorState {
        self.view().door(dx, dy, side)
    }

    pub(super) fn cell_at(&self, Offset(dx): Offset, Offset(dy): Offset) -> Cell {
        [
            self.walk.position[0] + dx.clamp(-FAR, FAR),
            self.walk.position[1] + dy.clamp(-FAR, FAR),
        ]
    }

    fn target(&self, axis: usize) -> Fallible<i32> {
        let hidden =
            || Fault::error("the target is not visible").with_hint("check target_visible() first");
        self.view()
            .target()
            .map(|offset| offset[axis])
            .ok_or_else(hidden)
    }
}

pub(super) fn declare_directions<R: Role>(api: &mut impl Binder<R>) {
    api.constant("LEFT", Direction::Left as i32, "Towards smaller x.");
    api.constant("UP", Direction::Up as i32, "Towards smaller y.");
    api.constant("RIGHT", Direction::Right as i32, "Towards larger x.");
    api.constant("DOWN", Direction::Down as i32, "Towards larger y.");
}

pub(super) fn declare_constants(api: &mut impl Binder<Walker>) {
    api.constant("WAIT", WAIT, "Stay for a turn.");
    declare_directions(api);
    api.constant(
        "UNSEEN",
        DoorState::Unseen as i32,
        "A door beyond the radius or outside the maze.",
    );
    api.constant(
        "CLOSED",
        DoorState::Closed as i32,
        "A door that is closed on this turn.",
    );
    api.constant(
        "OPEN",
        DoorState::Open as i32,
        "A door that is open on this turn.",
    );
    api.constant(
        "BOUNDARY",
        DoorState::Boundary as i32,
        "A door on the perimeter, which never opens.",
    );
}

/// Declares a function of no arguments that looks something up.
fn fact(
    api: &mut impl Binder<Walker>,
    signature: &'static str,
    doc: &'static str,
    read: fn(&Walker) -> Fallible<i32>,
) {
    api.function(
        Meta::new(signature, LOOKUP, doc),
        move |host: &mut Host<Walker>, ()| read(&host.role),
    );
}

pub(super) fn declare_drone(api: &mut impl Binder<Walker>) {
    api.section("The drone");
    let doc =
        "The state now of a door of the cell at this offset: UNSEEN, CLOSED, OPEN or BOUNDARY.";
    let door = Meta::new("door(dx, dy, dir)", LOOKUP, doc);
    api.with_short_cut(
        door,
        |walker: &Walker, [dx, dy, side]| {
            Some(walker.core_door(dx, dy, Direction::from_code(side.into())?)? as i32)
        },
        |host: &mut Host<Walker>, (Offset(dx), Offset(dy), side)| {
            Ok(host.role.door(dx, dy, side) as i32)
        },
    );
    let table = AnswerTable {
        nearest_cells: |walker: &Walker, most| {
            let reach = (most.isqrt() as i32 - 1) / 2;
            walker.view().window_within(reach)
        },
        fill: |walker, window, states| walker.view().read_part(window, states),
    };
    api.answer_table(door, table);
    let doc = "Whether your door and the neighbour's touching door are both open now.";
    api.function(
        Meta::new("can_move(dir)", LOOKUP, doc),
        |host: &mut Host<Walker>, (side,)| Ok(host.role.view().can_move(side)),
    );
    let doc = "Whether the drone sees the target now.";
    api.function(
        Meta::new("target_visible()", LOOKUP, doc),
        |host: &mut Host<Walker>, ()| Ok(host.role.view().target().is_some()),
    );
    fact(
        api,
        "target_dx()",
        "How far right the target is. A fault while it is not visible.",
        |walker| walker.target(0),
    );
    fact(
        api,
        "target_dy()",
        "How far down the target is. A fault while it is not visible.",
        |walker| walker.target(1),
    );
    fact(
        api,
        "start_dx()",
        "How far right the start cell is.",
        |walker| Ok(walker.walk.maze.start[0] - walker.walk.position[0]),
    );
    fact(
        api,
        "start_dy()",
        "How far down the start cell is.",
        |walker| Ok(walker.walk.maze.start[1] - walker.walk.position[1]),
    );
    fact(
        api,
        "turn()",
        "The turn, from 1; 0 in the pre-game.",
        |walker| Ok(walker.turn as i32),
    );
    fact(
        api,
        "radius()",
        "How far the drone sees, in cells.",
        |walker| Ok(walker.walk.rules.radius as i32),
    );
    fact(
        api,
        "max_frequency()",
        "L: no door's period is larger.",
        |walker| Ok(walker.walk.rules.max_frequency as i32),
    );
    fact(
        api,
        "maze_width()",
        "The maze's width in cells.",
        |walker| Ok(walker.walk.maze.width),
    );
    fact(
        api,
        "maze_height()",
        "The maze's height in cells.",
        |walker| Ok(walker.walk.maze.height),
    );
}

pub(super) fn declare_bulk_read(api: &mut impl Binder<Walker>) {
    api.section("The whole view at once");
    fact(
        api,
        "view_left()",
        "The dx of the first column with a seen door.",
        |walker| Ok(walker.view().window().left),
    );
    fact(
        api,
        "view_top()",
        "The dy of the first row with a seen door.",
        |walker| Ok(walker.view().window().top),
    );
    fact(
        api,
        "view_width()",
        "How many columns have a seen door.",
        |walker| Ok(walker.view().window().width),
    );
    fact(
        api,
        "view_height()",
        "How many rows have a seen door.",
        |walker| Ok(walker.view().window().height),
    );
    let doc = "The state of every door in that rectangle, at ((dy - top) * width + dx - left) * 4 \
        + dir; in Lua, add 1.";
    let measure = |host: &mut Host<Walker>| {
        let doors = host.role.view().window().side_count();
        host.charge(doors as u64 / 2).map(|()| doors)
    };
    let fill = |walker: &Walker, states: &mut [u8]| walker.view().read(states);
    api.bulk(
        Meta::new("read_view()", 50, doc).plus("1 for 2 doors"),
        Bulk { measure, fill },
    );
}

pub(super) fn declare_drawing(api: &mut impl Binder<Walker>) {
    api.section("Drawing for the viewer");
    let doc = "Marks a cell on this turn. Colours are 0 to 7.";
    api.function(
        Meta::new("draw_mark(dx, dy, colour)", 30, doc),
        |host: &mut Host<Walker>, (dx, dy, colour)| {
            host.draw(Shape::Mark {
                at: host.role.cell_at(dx, dy),
                colour,
            })
        },
    );
    let meta = Meta::new(
        "draw_line(dx1, dy1, dx2, dy2, colour)",
        30,
        "Draws a line between two cells on this turn.",
    );
    api.function(
        meta,
        |host: &mut Host<Walker>, (dx1, dy1, dx2, dy2, colour)| {
            host.draw(Shape::Line {
                from: host.role.cell_at(dx1, dy1),
                to: host.role.cell_at(dx2, dy2),
                colour,
            })
        },
    );
}

/// A distance in cells. Anything farther than every map is the same as any other, so it is
/// clamped, not refused.
#[derive(Clone, Copy)]
pub(super) struct Offset(pub i32);

impl Arg for Offset {
    const KIND: Kind = Kind::Int;

    #[inline(always)]
    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        Ok(Self(
            reader
                .whole(Kind::Int)?
                .clamp(i32::MIN.into(), i32::MAX.into()) as i32,
        ))
    }
}

impl Arg for Direction {
    const KIND: Kind = Kind::Int;

    #[inline(always)]
    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        let code = reader.whole(Kind::Int)?;
        Self::from_code(code)
            .ok_or_else(|| Value::Int(code).mismatch("LEFT, UP, RIGHT or DOWN (0 to 3)"))
    }
}

//! The player's role. Runner and keeper share one set of names, so that one module can be both; permissions tell
//! them apart.

mod history;
mod keeper;
mod runner;

use super::grid::{Geometry, UNREACHED};
use super::labyrinth::Labyrinth;
use super::rules::{Grant, OnMiss, Order, Rules};
use crate::api::{Binder, Bulk, Entry, Host, LOOKUP, MAY_DRAW, Meta, Role, Shape};
use crate::fault::{Fallible, Fault};
use crate::fuel::Amount;
use history::History;
use std::rc::Rc;

pub const SETUP: Entry = Entry {
    index: 0,
    name: "setup",
    doc: "Runner, optional. Runs once, and sees the first grid.",
};
pub const STEP: Entry = Entry {
    index: 1,
    name: "step",
    doc: "A runner commits each turn's route in `step`, with route_add.",
};
pub const INITIATE: Entry = Entry {
    index: 2,
    name: "initiate",
    doc: "Keeper, optional. Builds the first grid from an open one.",
};
pub const TRANSFORM: Entry = Entry {
    index: 3,
    name: "transform",
    doc: "A keeper moves the walls in `transform`, and builds the first grid in `initiate`.",
};

const RUNNER: u32 = 1 << 1;
const KEEPER: u32 = 1 << 2;
const HELPERS: u32 = 1 << 3;
const RUNNER_MEMORY: u32 = 1 << 4;
const SET_WALL: u32 = 1 << 5;
const TURN: u32 = 1 << 6;
const POSITION: u32 = 1 << 7;
const PATH: u32 = 1 << 8;

const SEARCH_PRICE: &str = "2 × dimensions for each cell of the grid";

/// What one role can see and has done during a call.
pub struct Player {
    rules: Rules,
    geometry: Rc<Geometry>,
    /// The runner's view, or the keeper's copy to edit.
    pub(super) walls: Vec<bool>,
    position: u32,
    turn: u32,
    /// The runner's route so far.
    pub(super) route: Vec<u8>,
    /// The runner's guess at the next grid; empty until it is first used in a call.
    predicted: Vec<bool>,
    /// The grids that the runner has been shown, if it may look back.
    history: History,
    /// The keeper's grid as the call began.
    before: Vec<bool>,
    /// In how many cells the keeper's copy differs, and in how many it may.
    changed: u32,
    allowance: Amount,
    runner_path: Vec<u32>,
}

impl Player {
    pub(super) fn new(labyrinth: &Labyrinth) -> Self {
        Self {
            rules: labyrinth.rules.clone(),
            geometry: labyrinth.geometry.clone(),
            walls: labyrinth.walls.clone(),
            position: labyrinth.position,
            turn: 0,
            route: Vec::new(),
            predicted: Vec::new(),
            history: History::default(),
            before: labyrinth.walls.clone(),
            changed: 0,
            allowance: labyrinth.rules.initial_walls,
            runner_path: Vec::new(),
        }
    }

    fn look(&mut self, labyrinth: &Labyrinth, turn: u32) {
        self.walls.copy_from_slice(&labyrinth.walls);
        (self.position, self.turn) = (labyrinth.position, turn);
    }

    /// The grid as this role sees it.
    pub fn walls(&self) -> &[bool] {
        &self.walls
    }

    /// The runner's cell.
    pub fn position(&self) -> u32 {
        self.position
    }

    /// The permission bits that a runner lacks.
    pub(super) fn denied_to_runner(rules: &Rules) -> u32 {
        KEEPER
            | if rules.helpers { 0 } else { HELPERS }
            | if rules.runner_memory {
                0
            } else {
                RUNNER_MEMORY
            }
    }

    /// The permission bits that a keeper lacks, before the game or in it.
    pub(super) fn denied_to_keeper(rules: &Rules, pre_game: bool) -> u32 {
        let bits = [
            (Grant::SetWall, SET_WALL),
            (Grant::Turn, TURN),
            (Grant::Position, POSITION),
            (Grant::Path, PATH),
            (Grant::Random, MAY_DRAW),
        ];
        let denied = bits
            .iter()
            .filter(|(grant, _)| !rules.keeper_may(*grant))
            .fold(RUNNER, |all, (_, bit)| all | bit);
        if pre_game {
            denied & !(SET_WALL | MAY_DRAW)
        } else {
            denied
        }
    }

    #[inline]
    fn cell(&self, cell: i32) -> Fallible<u32> {
        within("cell", cell, self.geometry.cell_count())
    }

    fn direction(&self, direction: i32) -> Fallible<u8> {
        within(
            "direction",
            direction,
            self.geometry.direction_count().into(),
        )
        .map(|direction| direction as u8)
    }

    fn is_fixed(&self, cell: u32) -> bool {
        cell == 0 || cell == self.geometry.exit()
    }

    /// The steps between two cells, or -1.
    fn distance(&self, walls: &[bool], from: i32, to: i32) -> Fallible<i32> {
        let steps = self.geometry.distances(walls, self.cell(to)?)[self.cell(from)? as usize];
        Ok(if steps == UNREACHED { -1 } else { steps as i32 })
    }
}

#[inline]
fn within(what: &str, value: i32, count: u32) -> Fallible<u32> {
    u32::try_from(value)
        .ok()
        .filter(|&value| value < count)
        .ok_or_else(|| {
            Fault::error(format!(
                "{what} {value} is out of range: it must be from 0 to {}",
                i64::from(count) - 1
            ))
        })
}

/// Pays for this many searches of the whole grid.
fn pay_for_searches(host: &mut Host<Player>, searches: u64) -> Fallible<()> {
    let geometry = &host.role.geometry;
    host.charge(searches * u64::from(geometry.cell_count()) * u64::from(geometry.direction_count()))
}

fn fact(api: &mut impl Binder<Player>, meta: Meta, read: fn(&Player) -> u32) {
    api.function(meta, move |host: &mut Host<Player>, ()| {
        Ok(read(&host.role) as i32)
    });
}

impl Role for Player {
    const ENTRIES: &'static [Entry] = &[SETUP, STEP, INITIATE, TRANSFORM];
    const PERMISSIONS: &'static [(u32, &'static str)] = &[
        (RUNNER, "the runner's role"),
        (KEEPER, "the keeper's role"),
        (HELPERS, "the rule `helpers`, for a runner"),
        (RUNNER_MEMORY, "the rule `runner_memory`, for a runner"),
        (
            SET_WALL,
            "`set_wall` in the rule `keeper_may`, for `transform`",
        ),
        (TURN, "`turn` in the rule `keeper_may`, for a keeper"),
        (POSITION, "`position` in the rule `keeper_may`"),
        (PATH, "`path` in the rule `keeper_may`"),
        (
            MAY_DRAW,
            "`random` in the rule `keeper_may`, for `transform`",
        ),
    ];

    fn declare(api: &mut impl Binder<Self>) {
        api.constant("LEFT", 0, "Towards smaller x.");
        api.constant("UP", 1, "Towards smaller y.");
        api.constant("RIGHT", 2, "Towards larger x.");
        api.constant(
            "DOWN",
            3,
            "Towards larger y. Then 4 and 5 are -z and +z, and so on.",
        );
        declare_grid(api);
        runner::declare(api);
        keeper::declare(api);
        declare_drawing(api);
    }
}

fn declare_grid(api: &mut impl Binder<Player>) {
    api.section("The grid");
    fact(
        api,
        Meta::new("size()", LOOKUP, "The cells on each axis."),
        |player| player.geometry.size,
    );
    fact(
        api,
        Meta::new("dimensions()", LOOKUP, "The number of axes."),
        |player| player.geometry.dimensions,
    );
    let meta = Meta::new(
        "cell_count()",
        LOOKUP,
        "Cell 0 is the start, and the last is the exit.",
    );
    fact(api, meta, |player| player.geometry.cell_count());
    fact(
        api,
        Meta::new(
            "stride()",
            LOOKUP,
            "The most directions that a route holds.",
        ),
        |player| player.rules.longest_route() as u32,
    );
    let meta = Meta::new(
        "walks_first()",
        LOOKUP,
        "Whether the runner walks before the walls move.",
    );
    api.function(meta, |host: &mut Host<Player>, ()| {
        Ok(host.role.rules.order == Order::WalkFirst)
    });
    let meta = Meta::new(
        "restarts_on_miss()",
        LOOKUP,
        "Whether a runner that has not escaped goes back to the start after each turn.",
    );
    api.function(meta, |host: &mut Host<Player>, ()| {
        Ok(host.role.rules.on_miss == OnMiss::Restart)
    });
    let meta = Meta::new("turn()", LOOKUP, "The turn, from 1; 0 in the pre-game.")
        .needs(RUNNER_MEMORY | TURN);
    fact(api, meta, |player| player.turn);
    let meta = Meta::new(
        "coord(cell, axis)",
        LOOKUP,
        "A cell's place on an axis; x is axis 0.",
    );
    api.function(
        meta,
        |Host { role, .. }: &mut Host<Player>, (cell, axis)| {
            Ok(role.geometry.coord(
                role.cell(cell)?,
                within("axis", axis, role.geometry.dimensions)?,
            ) as i32)
        },
    );
    let meta = Meta::new(
        "neighbor(cell, dir)",
        LOOKUP,
        "The next cell in a direction, or -1 off the grid.",
    );
    api.function(
        meta,
        |Host { role, .. }: &mut Host<Player>, (cell, direction)| {
            Ok(role
                .geometry
                .neighbor(role.cell(cell)?, role.direction(direction)?)
                .map_or(-1, |next| next as i32))
        },
    );
    let meta = Meta::new(
        "is_wall(cell)",
        LOOKUP,
        "Whether a cell is a wall; for a keeper, in the copy that it is editing.",
    );
    api.function(meta, |Host { role, .. }: &mut Host<Player>, (cell,)| {
        Ok(role.walls[role.cell(cell)? as usize])
    });
    let measure = |host: &mut Host<Player>| {
        host.charge(host.role.walls.len() as u64 / 2)
            .map(|()| host.role.walls.len())
    };
    let fill = |player: &Player, out: &mut [u8]| {
        out.iter_mut()
            .zip(&player.walls)
            .for_each(|(out, &wall)| *out = wall.into())
    };
    let meta = Meta::new(
        "read_grid()",
        50,
        "1 for each wall and 0 for each open cell, by index; in Lua, add 1 to the index.",
    );
    api.bulk(meta.plus("1 for 2 cells"), Bulk { measure, fill });

    let search = |signature, doc| {
        Meta::new(signature, LOOKUP, doc)
            .plus(SEARCH_PRICE)
            .needs(HELPERS)
    };
    api.function(
        search("path_exists(a, b)", "Whether open cells join two cells."),
        |host: &mut Host<Player>, (from, to)| {
            pay_for_searches(host, 1)?;
            Ok(host.role.distance(&host.role.walls, from, to)? >= 0)
        },
    );
    api.function(
        search("distance(a, b)", "The steps of a shortest walk, or -1."),
        |host: &mut Host<Player>, (from, to)| {
            pay_for_searches(host, 1)?;
            host.role.distance(&host.role.walls, from, to)
        },
    );
}

fn declare_drawing(api: &mut impl Binder<Player>) {
    api.section("Drawing for the viewer");
    let place = |player: &Player, cell| player.cell(cell).map(|_| [cell, 0]);
    let meta = Meta::new(
        "draw_mark(cell, colour)",
        30,
        "Marks a cell on this turn. Colours are 0 to 7.",
    );
    api.function(meta, move |host: &mut Host<Player>, (cell, colour)| {
        host.draw(Shape::Mark {
            at: place(&host.role, cell)?,
            colour,
        })
    });
    let meta = Meta::new(
        "draw_line(a, b, colour)",
        30,
        "Draws a line between two cells on this turn.",
    );
    api.function(meta, move |host: &mut Host<Player>, (from, to, colour)| {
        host.draw(Shape::Line {
            from: place(&host.role, from)?,
            to: place(&host.role, to)?,
            colour,
        })
    });
}

//! The designer's role: a map as a short script.

use super::maze::{Cell, Direction, MAX_PERIOD, Maze, Size, door_name};
use super::random::RandomMap;
use super::walker::declare_directions;
use crate::api::{
    Binder, Entrant, EntryPoint, GameContext, Host, LOOKUP, Meta, Params, Plugin, Role, Seat,
};
use crate::fault::{Fallible, Fault};
use crate::seed::Stream;
use crate::text;

pub const DESIGN: EntryPoint = EntryPoint {
    index: 0,
    name: "design",
    doc: "Edits a map whose inner doors all have period 1.",
};
const MAX_DESCRIPTION_BYTES: usize = 2000;

/// The map that a script is editing.
pub struct Designer {
    maze: Maze,
    /// The largest period allowed.
    ceiling: u32,
}

/// Runs a design script on the pre-game budget. The map that it leaves has not been checked.
/// Without an L, the script is told the default but may exceed it.
pub fn design(
    size: Size,
    max_frequency: Option<u32>,
    context: &GameContext,
    entrant: Entrant<Designer>,
) -> Fallible<Maze> {
    let mut maze = Maze::shut(
        size,
        max_frequency.unwrap_or(RandomMap::DEFAULT_MAX_FREQUENCY),
    );
    for (cell, side) in maze.all_doors() {
        maze.set_period(cell, side, u32::from(!maze.on_perimeter(cell, side)));
    }
    maze.name = designed_name(entrant.plugin.name(), &entrant.plugin, &context.params);
    let designer = Designer {
        maze,
        ceiling: max_frequency.unwrap_or(MAX_PERIOD),
    };
    let mut seat = Seat::new(entrant, Host::new(designer, "designer", context), true);
    seat.prepare(Some(&DESIGN), &DESIGN).answer?;
    let mut maze = seat.host.role.maze;
    maze.max_frequency = max_frequency
        .or(maze.doors.iter().copied().max())
        .unwrap_or(1)
        .max(1);
    Ok(maze)
}

/// One script can make many maps, which their params tell apart: `river-kind=hard`.
pub fn designed_name(stem: &str, designer: &Plugin, params: &Params) -> String {
    let used = params.iter().filter(|(name, _)| designer.mentions(name));
    used.fold(stem.to_owned(), |so_far, (name, value)| {
        format!("{so_far}-{name}={value}")
    })
}

impl Designer {
    fn cell(&self, x: i32, y: i32) -> Fallible<Cell> {
        let outside = || {
            Fault::error(format!(
                "cell ({x}, {y}) is outside the {}x{} map",
                self.maze.width, self.maze.height
            ))
        };
        self.maze
            .contains([x, y])
            .then_some([x, y])
            .ok_or_else(outside)
    }

    fn set_door(&mut self, cell: Cell, side: Direction, period: i64) -> Fallible<()> {
        let most = self.ceiling;
        let period = u32::try_from(period)
            .ok()
            .filter(|&period| period <= most)
            .ok_or_else(|| {
                let message = format!(
                    "{} cannot have period {period}: periods run from 0 to L = {most}",
                    door_name(cell, side)
                );
                Fault::error(message).with_hint("-m sets L")
            })?;
        if !self.maze.on_perimeter(cell, side) {
            self.maze.set_period(cell, side, period);
        }
        Ok(())
    }
}

impl Role for Designer {
    const ENTRIES: &'static [EntryPoint] = &[DESIGN];
    const PERMISSIONS: &'static [(u32, &'static str)] = &[];

    fn declare(api: &mut impl Binder<Self>) {
        declare_directions(api);
        api.section("Designing");
        api.function(
            Meta::new("maze_width()", LOOKUP, "From --size."),
            |host: &mut Host<Self>, ()| Ok(host.role.maze.width),
        );
        api.function(
            Meta::new("maze_height()", LOOKUP, "From --size."),
            |host: &mut Host<Self>, ()| Ok(host.role.maze.height),
        );
        api.function(
            Meta::new(
                "max_frequency()",
                LOOKUP,
                "L, from -m. Without -m it is 5, and larger periods are allowed.",
            ),
            |host: &mut Host<Self>, ()| Ok(host.role.maze.max_frequency as i32),
        );
        api.function(
            Meta::new("get_door(x, y, dir)", LOOKUP, "A door's period."),
            |host: &mut Host<Self>, (x, y, side)| {
                let cell = host.role.cell(x, y)?;
                Ok(i64::from(host.role.maze.period(cell, side)))
            },
        );
        let meta = Meta::new(
            "set_door(x, y, dir, period)",
            LOOKUP,
            "Sets one door; 0 shuts it. The perimeter stays shut.",
        );
        api.function(meta, |host: &mut Host<Self>, (x, y, side, period)| {
            host.role.set_door(host.role.cell(x, y)?, side, period)
        });
        let meta = Meta::new(
            "set_crossing(x, y, dir, period)",
            LOOKUP,
            "Sets a door and the one that touches it.",
        );
        api.function(
            meta,
            |Host { role, .. }: &mut Host<Self>, (x, y, side, period): (_, _, Direction, _)| {
                role.set_door(role.cell(x, y)?, side, period)?;
                if role.maze.on_perimeter([x, y], side) {
                    Ok(())
                } else {
                    role.set_door(side.from([x, y]), side.opposite(), period)
                }
            },
        );
        let meta = Meta::new(
            "set_start(x, y)",
            LOOKUP,
            "Moves the start from the top left corner.",
        );
        api.function(meta, |host: &mut Host<Self>, (x, y)| {
            host.role.maze.start = host.role.cell(x, y)?;
            Ok(())
        });
        let meta = Meta::new(
            "set_target(x, y)",
            LOOKUP,
            "Moves the target from the bottom right corner.",
        );
        api.function(meta, |host: &mut Host<Self>, (x, y)| {
            host.role.maze.target = host.role.cell(x, y)?;
            Ok(())
        });
        api.function(
            Meta::new("describe(text)", 100, "Sets the map's description.").plus("1 a byte"),
            describe,
        );
        let doc =
            "Redraws the fewest shut crossings that join all sealed regions, and returns how many.";
        api.function(
            Meta::new("join_regions()", 100, doc).plus("10 a cell"),
            |host: &mut Host<Self>, ()| {
                host.charge(10 * host.role.maze.cell_count() as u64)?;
                let seed = host.stream("join_regions")?.bits().to_string();
                let mut stream = Stream::new(&seed, "join");
                Ok(host.role.maze.join_regions(&mut stream) as i32)
            },
        );
    }
}

fn describe(host: &mut Host<Designer>, (description,): (String,)) -> Fallible<()> {
    host.role.maze.description = text::shortened(&description, MAX_DESCRIPTION_BYTES);
    host.charge(description.len() as u64)
}

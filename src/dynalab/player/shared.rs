//! What both a runner and a keeper may call.

use super::state::{
    HELPERS, RUNNER_MEMORY, RunnerOrKeeper, SEARCH_PRICE, TURN, fact, pay_for_searches, within,
};
use crate::api::{Binder, Bulk, Host, LOOKUP, Meta, Shape};
use crate::dynalab::rules::{OnMiss, Order};

pub(super) fn declare_grid(api: &mut impl Binder<RunnerOrKeeper>) {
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
    api.function(meta, |host: &mut Host<RunnerOrKeeper>, ()| {
        Ok(host.role.rules.order == Order::WalkFirst)
    });
    let meta = Meta::new(
        "restarts_on_miss()",
        LOOKUP,
        "Whether a runner that has not escaped goes back to the start after each turn.",
    );
    api.function(meta, |host: &mut Host<RunnerOrKeeper>, ()| {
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
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell, axis)| {
            let cell = role.cell(cell)?;
            let axis = within("axis", axis, role.geometry.dimensions)?;
            Ok(role.geometry.coord(cell, axis) as i32)
        },
    );
    let meta = Meta::new(
        "neighbor(cell, dir)",
        LOOKUP,
        "The next cell in a direction, or -1 off the grid.",
    );
    api.function(
        meta,
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell, direction)| {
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
    api.function(
        meta,
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell,)| {
            Ok(role.walls[role.cell(cell)? as usize])
        },
    );
    let measure = |host: &mut Host<RunnerOrKeeper>| {
        let cells = host.role.walls.len();
        host.charge(cells as u64 / 2)?;
        Ok(cells)
    };
    let fill = |player: &RunnerOrKeeper, out: &mut [u8]| {
        for (byte, &wall) in out.iter_mut().zip(&player.walls) {
            *byte = wall.into();
        }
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
        |host: &mut Host<RunnerOrKeeper>, (from, to)| {
            pay_for_searches(host, 1)?;
            Ok(host.role.distance(&host.role.walls, from, to)? >= 0)
        },
    );
    api.function(
        search("distance(a, b)", "The steps of a shortest walk, or -1."),
        |host: &mut Host<RunnerOrKeeper>, (from, to)| {
            pay_for_searches(host, 1)?;
            host.role.distance(&host.role.walls, from, to)
        },
    );
}

pub(super) fn declare_drawing(api: &mut impl Binder<RunnerOrKeeper>) {
    api.section("Drawing for the viewer");
    let place = |player: &RunnerOrKeeper, cell| player.cell(cell).map(|_| [cell, 0]);
    let meta = Meta::new(
        "draw_mark(cell, colour)",
        30,
        "Marks a cell on this turn. Colours are 0 to 7.",
    );
    api.function(
        meta,
        move |host: &mut Host<RunnerOrKeeper>, (cell, colour)| {
            host.draw(Shape::Mark {
                at: place(&host.role, cell)?,
                colour,
            })
        },
    );
    let meta = Meta::new(
        "draw_line(a, b, colour)",
        30,
        "Draws a line between two cells on this turn.",
    );
    api.function(
        meta,
        move |host: &mut Host<RunnerOrKeeper>, (from, to, colour)| {
            host.draw(Shape::Line {
                from: place(&host.role, from)?,
                to: place(&host.role, to)?,
                colour,
            })
        },
    );
}

//! What only a runner may call.

use super::state::{
    HELPERS, RUNNER, RUNNER_MEMORY, RunnerOrKeeper, SEARCH_PRICE, fact, pay_for_searches, within,
};
use crate::api::{Binder, Host, LOOKUP, Meta};
use crate::dynalab::grid::{START, UNREACHED};
use crate::dynalab::labyrinth::Labyrinth;
use crate::fault::Fallible;

impl RunnerOrKeeper {
    /// Shows the runner a new turn, also one on which it idles.
    pub(in crate::dynalab) fn begin_step(&mut self, labyrinth: &Labyrinth, turn: u32) {
        self.look(labyrinth, turn);
        self.route.clear();
        self.predicted.clear();
        if self.rules.helpers && self.rules.runner_memory {
            self.history.add(turn, &self.walls);
        }
    }

    /// Adds directions to this turn's route, and drops any beyond the stride.
    fn extend_route(&mut self, directions: &[u8]) {
        let room = self.rules.longest_route().saturating_sub(self.route.len());
        self.route.extend(directions.iter().take(room));
    }

    /// Adds a shortest walk to the route. Gives its length, or -1 if there is none.
    fn add_shortest(&mut self, on_prediction: bool, from: i32, to: i32) -> Fallible<i32> {
        let walls = if on_prediction {
            self.prediction()
        } else {
            &self.walls
        };
        let Some(route) = self
            .geometry
            .shortest_route(walls, self.cell(from)?, self.cell(to)?)
        else {
            return Ok(-1);
        };
        self.extend_route(&route);
        Ok(route.len() as i32)
    }

    fn prediction(&self) -> &[bool] {
        if self.predicted.is_empty() {
            &self.walls
        } else {
            &self.predicted
        }
    }
}

/// The predicted grid, to edit. Copying it is paid for here.
fn edit_prediction(host: &mut Host<RunnerOrKeeper>) -> Fallible<&mut [bool]> {
    if host.role.predicted.is_empty() {
        host.charge(host.role.walls.len() as u64 / 16)?;
        host.role.predicted.extend_from_slice(&host.role.walls);
    }
    Ok(&mut host.role.predicted)
}

const fn helper(signature: &'static str, doc: &'static str) -> Meta {
    Meta::new(signature, LOOKUP, doc).needs(RUNNER | HELPERS)
}

pub(super) fn declare(api: &mut impl Binder<RunnerOrKeeper>) {
    api.section("Runner");
    fact(
        api,
        Meta::new("position()", LOOKUP, "Your cell.").needs(RUNNER),
        |player| player.position,
    );
    let meta = Meta::new(
        "route_add(dir)",
        LOOKUP,
        "Adds a direction to this turn's route. Beyond the stride it is ignored.",
    );
    api.function(
        meta.needs(RUNNER),
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (direction,)| {
            role.extend_route(&[role.direction(direction)?]);
            Ok(())
        },
    );

    api.section("Runner's helpers");
    let doc = "Adds a shortest walk between two cells on the present grid to the route. Returns \
        its length, or -1.";
    api.function(
        helper("route_shortest(a, b)", doc).plus(SEARCH_PRICE),
        |host: &mut Host<RunnerOrKeeper>, (from, to)| {
            pay_for_searches(host, 1)?;
            host.role.add_shortest(false, from, to)
        },
    );
    let doc = "Whether a cell was a wall that many turns ago, from 0 (now) to turn() - 1.";
    api.function(
        helper("past_wall(ago, cell)", doc).needs(RUNNER_MEMORY),
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (ago, cell)| {
            let ago = within("`ago`", ago, role.turn.max(1))?;
            let cell = role.cell(cell)? as usize;
            Ok(match ago {
                0 => role.walls[cell],
                _ => role.history.was_wall(role.turn - ago, cell),
            })
        },
    );
    declare_prediction(api);
}

fn declare_prediction(api: &mut impl Binder<RunnerOrKeeper>) {
    let doc = "Sets a cell of your predicted grid, which begins each call as the present one.";
    api.function(
        helper("predict_wall(cell, wall)", doc).plus("1 for 16 cells, at first"),
        |host: &mut Host<RunnerOrKeeper>, (cell, wall): (_, bool)| {
            let cell = host.role.cell(cell)?;
            let wall = wall && !host.role.is_fixed(cell);
            edit_prediction(host)?[cell as usize] = wall;
            Ok(())
        },
    );
    let doc = "Mends the predicted grid as a keeper's fill_holes would.";
    api.function(
        helper("predict_fill_holes()", doc).plus("two searches"),
        |host: &mut Host<RunnerOrKeeper>, ()| {
            pay_for_searches(host, 2)?;
            let holes = host.role.geometry.holes(host.role.prediction());
            let walls = edit_prediction(host)?;
            for cell in holes {
                walls[cell as usize] = false;
            }
            Ok(())
        },
    );
    let meta = helper(
        "predicted_wall(cell)",
        "Whether a cell of the predicted grid is a wall.",
    );
    api.function(
        meta,
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell,)| {
            Ok(role.prediction()[role.cell(cell)? as usize])
        },
    );
    let meta = helper(
        "predicted_distance(a, b)",
        "The steps of a shortest walk on the predicted grid, or -1.",
    );
    api.function(
        meta.plus(SEARCH_PRICE),
        |host: &mut Host<RunnerOrKeeper>, (from, to)| {
            pay_for_searches(host, 1)?;
            host.role.distance(host.role.prediction(), from, to)
        },
    );
    let doc = "Where you would stand on the predicted grid, after any bump; -1 if it has no path \
        from start to exit.";
    api.function(
        helper("predicted_position()", doc).plus("two searches"),
        |host: &mut Host<RunnerOrKeeper>, ()| {
            pay_for_searches(host, 2)?;
            let RunnerOrKeeper {
                geometry, position, ..
            } = &host.role;
            let to_exit = geometry.distances(host.role.prediction(), geometry.exit());
            Ok(if to_exit[START as usize] == UNREACHED {
                -1
            } else {
                geometry.landing(&to_exit, *position) as i32
            })
        },
    );
    let meta = helper(
        "route_predicted(a, b)",
        "As route_shortest, on the predicted grid.",
    );
    api.function(
        meta.plus(SEARCH_PRICE),
        |host: &mut Host<RunnerOrKeeper>, (from, to)| {
            pay_for_searches(host, 1)?;
            host.role.add_shortest(true, from, to)
        },
    );
}

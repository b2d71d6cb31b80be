//! What only a keeper may call.

use super::state::{
    KEEPER, PATH, POSITION, RunnerOrKeeper, SEARCH_PRICE, SET_WALL, fact, pay_for_searches, within,
};
use crate::api::{Binder, Host, LOOKUP, Meta};
use crate::dynalab::grid::{self, START};
use crate::dynalab::labyrinth::Labyrinth;
use crate::dynalab::rules::Grant;
use crate::fault::Fallible;

impl RunnerOrKeeper {
    /// Gives the keeper a fresh copy of the grid to edit; turn 0 is the pre-game.
    pub(in crate::dynalab) fn begin_edit(&mut self, labyrinth: &mut Labyrinth, turn: u32) {
        self.look(labyrinth, turn);
        self.before.copy_from_slice(&labyrinth.walls);
        self.runner_path.append(&mut labyrinth.new_path);
        self.changed = 0;
        self.allowance = match turn {
            0 => self.rules.initial_walls,
            _ if self.rules.keeper_may(Grant::Memory) => labyrinth.allowance(),
            // The stock would tell a keeper without memory what turn it is.
            _ => self.rules.changes_per_turn,
        };
    }

    /// The cells in which the keeper's copy differs.
    pub(in crate::dynalab) fn edits(&self) -> Vec<u32> {
        grid::changed_cells(&self.before, &self.walls)
    }

    #[inline]
    fn set_wall(&mut self, cell: u32, wall: bool) {
        let index = cell as usize;
        if self.is_fixed(cell) || self.walls[index] == wall {
            return;
        }
        self.walls[index] = wall;
        if wall == self.before[index] {
            self.changed -= 1;
        } else {
            self.changed += 1;
        }
    }
}

fn exit_path_exists(host: &mut Host<RunnerOrKeeper>, (): ()) -> Fallible<bool> {
    pay_for_searches(host, 1)?;
    let keeper = &host.role;
    let exit = keeper.geometry.exit();
    Ok(keeper.distance(&keeper.walls, START as i32, exit as i32)? >= 0)
}

const fn keeper(signature: &'static str, doc: &'static str) -> Meta {
    Meta::new(signature, LOOKUP, doc).needs(KEEPER)
}

pub(super) fn declare(api: &mut impl Binder<RunnerOrKeeper>) {
    api.section("Keeper");
    let doc = "Makes a wall of an open cell, or opens a wall. The start and the exit never change.";
    api.function(
        keeper("switch_wall(cell)", doc),
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell,)| {
            let cell = role.cell(cell)?;
            role.set_wall(cell, !role.walls[cell as usize]);
            Ok(())
        },
    );
    for (signature, doc, wall) in [
        ("set_wall_on(cell)", "Makes a cell a wall.", true),
        ("set_wall_off(cell)", "Opens a cell.", false),
    ] {
        api.function(
            keeper(signature, doc).needs(SET_WALL),
            move |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell,)| {
                role.set_wall(role.cell(cell)?, wall);
                Ok(())
            },
        );
    }
    let meta = keeper(
        "was_wall(cell)",
        "Whether a cell was a wall as this call began.",
    );
    api.function(
        meta,
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (cell,)| {
            Ok(role.before[role.cell(cell)? as usize])
        },
    );
    let meta = keeper(
        "exit_path_exists()",
        "Whether open cells join the start and the exit.",
    );
    api.function(meta.plus(SEARCH_PRICE), exit_path_exists);
    let doc =
        "If no path joins the start and the exit, opens the walls on the path that has fewest.";
    api.function(
        keeper("fill_holes()", doc).plus("one search, or three if it mends"),
        |host: &mut Host<RunnerOrKeeper>, ()| {
            if !exit_path_exists(host, ())? {
                pay_for_searches(host, 2)?;
                for cell in host.role.geometry.holes(&host.role.walls) {
                    host.role.set_wall(cell, false);
                }
            }
            Ok(())
        },
    );
    let doc = "How many more cells may change in this call (in `initiate`, become walls): negative \
        if too many have, 2^31 - 1 if there is no limit.";
    api.function(
        keeper("changes_left()", doc),
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, ()| {
            let left = role.allowance.ceiling() as i64 - i64::from(role.changed);
            Ok(i32::try_from(left).unwrap_or(i32::MAX))
        },
    );
    fact(
        api,
        keeper("runner_position()", "The runner's cell.").needs(POSITION),
        |player| player.position,
    );
    let meta = keeper(
        "runner_path_len()",
        "How many cells the runner has occupied, counting the start, bumps and restarts.",
    );
    fact(api, meta.needs(PATH), |player| {
        player.runner_path.len() as u32
    });
    let meta = keeper("runner_path(index)", "One of those cells, counting from 0.").needs(PATH);
    api.function(
        meta,
        |Host { role, .. }: &mut Host<RunnerOrKeeper>, (index,)| {
            let index = within("path index", index, role.runner_path.len() as u32)?;
            Ok(role.runner_path[index as usize] as i32)
        },
    );
}

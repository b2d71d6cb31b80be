//! The player's role. Runner and keeper share one set of names, so that one module can be both;
//! permissions tell them apart.

mod history;
mod keeper;
mod runner;
mod shared;
mod state;

pub use state::RunnerOrKeeper;

use crate::api::{Binder, EntryPoint, MAY_DRAW, Role};
use state::{HELPERS, KEEPER, PATH, POSITION, RUNNER, RUNNER_MEMORY, SET_WALL, TURN};

pub const SETUP: EntryPoint = EntryPoint {
    index: 0,
    name: "setup",
    doc: "Runner, optional. Runs once, and sees the first grid.",
};
pub const STEP: EntryPoint = EntryPoint {
    index: 1,
    name: "step",
    doc: "A runner commits each turn's route in `step`, with route_add.",
};
pub const INITIATE: EntryPoint = EntryPoint {
    index: 2,
    name: "initiate",
    doc: "Keeper, optional. Builds the first grid from an open one.",
};
pub const TRANSFORM: EntryPoint = EntryPoint {
    index: 3,
    name: "transform",
    doc: "A keeper moves the walls in `transform`, and builds the first grid in `initiate`.",
};

impl Role for RunnerOrKeeper {
    const ENTRIES: &'static [EntryPoint] = &[SETUP, STEP, INITIATE, TRANSFORM];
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
        shared::declare_grid(api);
        runner::declare(api);
        keeper::declare(api);
        shared::declare_drawing(api);
    }
}

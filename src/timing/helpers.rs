//! The helpers: the host functions that read the notebook, and plan routes over it.

use super::maze::{Cell, Direction};
use super::notebook::{Notebook, Reports, Search};
use super::walk::Walk;
use super::walker::{HELPERS, WAIT, Walker};
use crate::api::{Binder, Host, LOOKUP, Meta};
use crate::fault::{Fallible, Fault};
use crate::number::lcm;

const UNKNOWN: i64 = -1;
const SEARCH_PRICE: &str = "40 a cell reached, 1 a cell in the area";

/// Brings the notebook up to date, paying with `pay` as it goes.
fn catch_up(
    walker: &mut Walker,
    mut pay: impl FnMut(u64) -> Fallible<()>,
) -> Fallible<&mut Notebook> {
    let Walker {
        walk: Walk { maze, rules, .. },
        trail,
        notebook,
        ..
    } = walker;
    let notebook =
        notebook.get_or_insert_with(|| Box::new(Notebook::new(maze, rules.max_frequency)));
    let reports = Reports {
        maze,
        trail,
        radius: rules.radius,
    };
    while notebook.turns_noted() < trail.len() {
        pay(notebook.note_next_turn(&reports))?;
    }
    Ok(notebook)
}

/// Brings the notebook up to date for nothing, since a strategy that takes over does not pay for
/// the turns before it.
pub(super) fn hand_over(walker: &mut Walker) {
    catch_up(walker, |_| Ok(())).ok();
}

/// Gives the notebook, and charges the walker for bringing it up to date.
fn open(host: &mut Host<Walker>) -> Fallible<&mut Notebook> {
    let fuel = &mut host.fuel;
    catch_up(&mut host.role, |work| {
        *fuel -= work as i64;
        if *fuel < 0 {
            Err(Fault::out_of_fuel())
        } else {
            Ok(())
        }
    })
}

const fn helper(signature: &'static str, price: u32, doc: &'static str) -> Meta {
    Meta::new(signature, price, doc).needs(HELPERS)
}

pub(super) fn declare(api: &mut impl Binder<Walker>) {
    declare_knowledge(api);
    declare_places(api);
    declare_routes(api);
}

fn declare_knowledge(api: &mut impl Binder<Walker>) {
    api.section("The notebook");
    let doc = "Whether a door of this cell has ever been seen. The first helper called also pays 1 \
        for each door in view on each turn since the last, or 1 for each earlier sighting that it \
        must look up, if that is more.";
    api.function(
        helper("cell_seen(dx, dy)", LOOKUP, doc),
        |host: &mut Host<Walker>, (dx, dy)| {
            let cell = host.role.cell_at(dx, dy);
            Ok(open(host)?.is_seen(cell))
        },
    );
    let mut about_door = |signature, doc, read: fn(&Notebook, Cell, Direction) -> i64| {
        api.function(
            helper(signature, LOOKUP, doc),
            move |host: &mut Host<Walker>, (dx, dy, side)| {
                let cell = host.role.cell_at(dx, dy);
                Ok(read(open(host)?, cell, side))
            },
        );
    };
    about_door(
        "door_period(dx, dy, dir)",
        "A door's period if proved, 0 if proved shut, else -1.",
        |notebook, cell, side| {
            notebook
                .proved_period(cell, side)
                .map_or(UNKNOWN, i64::from)
        },
    );
    about_door(
        "door_period_min(dx, dy, dir)",
        "The smallest period not yet ruled out.",
        |notebook, cell, side| notebook.door(cell, side).least.into(),
    );
    let doc = "The smallest number known to be a multiple of the period; 0 if the door was never \
        seen open.";
    about_door(
        "door_period_multiple(dx, dy, dir)",
        doc,
        |notebook, cell, side| notebook.door(cell, side).multiple.into(),
    );
    let doc = "Whether a door is proved never to open: on the perimeter, or with every period up \
        to L ruled out.";
    api.function(
        helper("door_shut(dx, dy, dir)", LOOKUP, doc),
        |host: &mut Host<Walker>, (dx, dy, side)| {
            let cell = host.role.cell_at(dx, dy);
            Ok(open(host)?.is_shut(cell, side))
        },
    );
    let doc = "The first turn from `earliest` on which both doors of a crossing are sure to be \
        open, or -1.";
    let meta = helper("next_crossing(dx, dy, dir, earliest)", 30, doc);
    api.function(
        meta,
        |host: &mut Host<Walker>, (dx, dy, side, earliest): (_, _, _, i64)| {
            let cell = host.role.cell_at(dx, dy);
            let [near, far] = open(host)?.crossing(cell, side);
            let turn = (earliest.max(1) as u64)
                .checked_next_multiple_of(lcm(near.multiple.into(), far.multiple.into()));
            Ok(turn
                .and_then(|turn| i64::try_from(turn).ok())
                .unwrap_or(UNKNOWN))
        },
    );
}

fn declare_places(api: &mut impl Binder<Walker>) {
    let doc = "How many cells lie between you and the perimeter in this direction, or -1 while \
        that is unknown.";
    api.function(
        helper("perimeter_distance(dir)", LOOKUP, doc),
        |host: &mut Host<Walker>, (side,)| {
            let position = host.role.walk.position;
            Ok(open(host)?.perimeter_distance(position, side).unwrap_or(-1))
        },
    );
    api.function(
        helper(
            "target_known()",
            LOOKUP,
            "Whether the target has ever been seen.",
        ),
        |host: &mut Host<Walker>, ()| Ok(open(host)?.target.is_some()),
    );
    let axes = [
        (
            "known_target_dx()",
            "How far right the target is. A fault if it was never seen.",
        ),
        (
            "known_target_dy()",
            "How far down the target is. A fault if it was never seen.",
        ),
    ];
    for (axis, (signature, doc)) in axes.into_iter().enumerate() {
        api.function(
            helper(signature, LOOKUP, doc),
            move |host: &mut Host<Walker>, ()| {
                let unseen = || {
                    Fault::error("the target has not been seen")
                        .with_hint("check target_known() first")
                };
                Ok(open(host)?.target.ok_or_else(unseen)?[axis] - host.role.walk.position[axis])
            },
        );
    }
}

fn declare_routes(api: &mut impl Binder<Walker>) {
    api.section("Routes");
    let doc = "Plans the earliest arrival at a cell and returns its turn, or -1. A crossing that \
        is not fully known counts as `unknown_cost` turns, times the least period it could have; \
        at 0 only sure openings are used.";
    let meta = helper("plan_route(dx, dy, unknown_cost)", 100, doc).plus(SEARCH_PRICE);
    api.function(meta, |host: &mut Host<Walker>, (dx, dy, unknown_cost)| {
        plan(host, Some(host.role.cell_at(dx, dy)), unknown_cost)
    });
    let doc = "Plans a route to the cell that shows most unseen ground for the turns spent, and \
        returns its turn, or -1.";
    let meta = helper("plan_explore(unknown_cost)", 100, doc).plus(SEARCH_PRICE);
    api.function(meta, |host: &mut Host<Walker>, (unknown_cost,)| {
        plan(host, None, unknown_cost)
    });

    let doc =
        "The plan's next direction if that crossing is open now, else WAIT. Return it from `step`.";
    api.function(
        helper("plan_move()", 20, doc),
        |host: &mut Host<Walker>, ()| {
            let next = remaining(host)?.last().map(|&(_, side)| side);
            Ok(next
                .filter(|&side| host.role.view().can_move(side))
                .map_or(WAIT, |side| side as i32))
        },
    );
    let doc =
        "How many moves of the plan are left: 0 once you have arrived, or have stepped off it.";
    api.function(
        helper("plan_length()", LOOKUP, doc),
        |host: &mut Host<Walker>, ()| Ok(remaining(host)?.len() as i32),
    );
    let doc =
        "The direction of one of the moves that are left, counting from 0; WAIT beyond the last.";
    api.function(
        helper("plan_direction(index)", LOOKUP, doc),
        |host: &mut Host<Walker>, (index,): (i32,)| {
            Ok(remaining(host)?
                .iter()
                .rev()
                .nth(index as usize)
                .map_or(WAIT, |&(_, side)| side as i32))
        },
    );
    let axes = [
        ("plan_dx()", "How far right the plan ends."),
        ("plan_dy()", "How far down the plan ends."),
    ];
    for (axis, (signature, doc)) in axes.into_iter().enumerate() {
        api.function(
            helper(signature, LOOKUP, doc),
            move |host: &mut Host<Walker>, ()| {
                let end = remaining(host)?
                    .first()
                    .map(|&(cell, side)| side.from(cell));
                Ok(end.map_or(0, |end| end[axis] - host.role.walk.position[axis]))
            },
        );
    }
}

/// Plans a route to `goal`, or else to unseen ground.
fn plan(host: &mut Host<Walker>, goal: Option<Cell>, unknown_cost: i64) -> Fallible<i64> {
    let unknown_cost = u64::try_from(unknown_cost)
        .map_err(|_| Fault::error("`unknown_cost` must not be negative"))?;
    let from = host.role.walk.position;
    let now = host.role.trail.len() as u64;
    let radius = host.role.walk.rules.radius;
    let notebook = open(host)?;
    let mut search = Search::new(notebook, from, now.saturating_sub(1), goal, unknown_cost);
    let end = match goal {
        Some(goal) => search.reach(goal),
        None => search.explore(radius),
    };
    let (moves, arrival) = end.map_or((Vec::new(), UNKNOWN), |end| search.route_to(end));
    let price = search.price();
    notebook.plan = moves;
    host.charge(price).map(|()| arrival)
}

/// The moves of the plan from the walker's cell on, last first.
fn remaining(host: &mut Host<Walker>) -> Fallible<&[(Cell, Direction)]> {
    let position = host.role.walk.position;
    let plan = &mut open(host)?.plan;
    while plan.pop_if(|(from, _)| *from != position).is_some() {}
    Ok(plan)
}

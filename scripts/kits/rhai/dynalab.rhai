// A Dynalab player: a runner for your rivals' labyrinths, and a keeper
// for your own.
// The two run as separate instances.
// This one is legal in every preset but hardcore, which has no helpers.
// It is written for the preset `deduction`, where a runner that misses
// the exit goes back to the start.

const LAST = cell_count() - 1;

// Runner: commits a route. The walls move before it is walked, so the
// way to win is to predict them.
fn step() {
    // This trusts today's walls.
    // past_wall, predict_wall and route_predicted can do better.
    route_shortest(position(), LAST);
}

// Keeper: builds the first grid.
// fill_holes opens a path if none is left.
fn initiate() {
    for attempt in 0..cell_count() / 3 {
        if changes_left() > 0 { set_wall_on(random(cell_count())); }
    }
    fill_holes();
}

// Keeper: moves the walls. Here each cell copies the one before it,
// while the rules allow more changes.
fn transform() {
    for cell in 1..LAST {
        let before = (cell + LAST - 3) % (LAST - 1) + 1;
        if changes_left() > 2 && was_wall(cell) != was_wall(before) { switch_wall(cell); }
    }
    fill_holes();
}

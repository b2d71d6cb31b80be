// A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.
// The two run as separate instances. This runner calls no helper, and finds its own way.
// It is written for the preset `deduction`, where a runner that misses the exit goes back to the start.

const LAST = cell_count() - 1;

// Searches breadth first from the exit. Gives the direction to take from each cell, or -1 if none leads there.
fn ways_to_exit() {
    let onward = [];
    onward.pad(cell_count(), -1);
    let queue = [LAST];
    while !queue.is_empty() {
        let cell = queue.shift();
        for dir in 0..2 * dimensions() {
            let other = neighbor(cell, dir);
            if other >= 0 && other != LAST && onward[other] < 0 && !is_wall(other) {
                onward[other] = if dir < 4 { (dir + 2) % 4 } else { dir ^ 1 }; // This is the opposite direction.
                queue.push(other);
            }
        }
    }
    onward
}

// Runner: commits a route. The walls move before it is walked, so the way to win is to predict them.
fn step() {
    // This trusts today's walls. A runner that remembers earlier grids can do better.
    let onward = ways_to_exit();
    let cell = position();
    while onward[cell] >= 0 {
        route_add(onward[cell]);
        cell = neighbor(cell, onward[cell]);
    }
}

// Keeper: builds the first grid. fill_holes opens a path if none is left.
fn initiate() {
    for attempt in 0..cell_count() / 3 {
        if changes_left() > 0 { set_wall_on(random(cell_count())); }
    }
    fill_holes();
}

// Keeper: moves the walls. Here each cell copies the one before it, while the rules allow more changes.
fn transform() {
    for cell in 1..LAST {
        let before = (cell + LAST - 3) % (LAST - 1) + 1;
        if changes_left() > 2 && was_wall(cell) != was_wall(before) { switch_wall(cell); }
    }
    fill_holes();
}

// Keeper: learns from the runner's past path which directions it favours, and walls its likely way two steps ahead.
// Legal in hardcore: it needs set_wall, memory and path.

const EXIT = cell_count() - 1;

let uses = []; // how often the runner has stepped in each direction
uses.pad(2 * dimensions(), 0);
let studied = 1; // how much of the path has been counted
let ambush = 0; // the wall that was put up on the last turn

fn initiate() {
    for throws in 0..cell_count() / 2 {
        if changes_left() > 0 { set_wall_on(random(cell_count())); }
    }
    fill_holes();
}

fn study() {
    for index in studied..runner_path_len() {
        for dir in 0..uses.len() {
            if neighbor(runner_path(index - 1), dir) == runner_path(index) { uses[dir] += 1; }
        }
    }
    studied = runner_path_len();
}

// Of the steps from a cell that lead nearer to the exit, the one in the runner's favourite direction.
fn likely_step(cell) {
    let nearer = distance(cell, EXIT) - 1;
    let favourite = -1;
    for dir in 0..uses.len() {
        let side = neighbor(cell, dir);
        if side < 0 || distance(side, EXIT) != nearer { continue; }
        if favourite < 0 || uses[dir] > uses[favourite] { favourite = dir; }
    }
    neighbor(cell, favourite)
}

fn transform() {
    study();
    let ahead = likely_step(runner_path(studied - 1));
    if ahead != EXIT { ahead = likely_step(ahead); }
    set_wall_off(ambush);
    ambush = ahead;
    set_wall_on(ambush);
    fill_holes();
}

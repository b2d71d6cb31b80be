// Keeper: learns the runner's habits from its past path, and shuts every side of its cell but the one it uses least.
// Legal in hardcore: it needs set_wall, memory and path.

let uses = []; // how often the runner has stepped in each direction
uses.pad(2 * dimensions(), 0);
let studied = 1; // how much of the path has been counted
let ambush = []; // the walls that were put up on the last turn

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

fn transform() {
    study();
    for cell in ambush { set_wall_off(cell); }
    ambush.clear();

    let here = runner_path(studied - 1);
    let rarest = -1;
    for dir in 0..uses.len() {
        let side = neighbor(here, dir);
        if side < 0 { continue; }
        if rarest < 0 || uses[dir] < uses[rarest] { rarest = dir; }
        if !is_wall(side) { ambush.push(side); }
        set_wall_on(side);
    }
    set_wall_off(neighbor(here, rarest));
    fill_holes();
}

// Runner: counts how often each cell has been a wall, and takes the route most likely to be open.
// Legal in every preset.

const ROUTES = 0; // the number of the queue that the search uses

let looks = 0;
let times_open = [];
times_open.pad(cell_count(), 0);

// Chances multiply, so their logarithms add up along a route.
fn risk(cell) {
    if walks_first() { return if is_wall(cell) { 1 << 30 } else { 1 }; }
    1 + to_int(-100.0 * ln((times_open[cell] + 0.1) / (looks + 0.2)))
}

// For each cell, the first direction of its safest route: Dijkstra's search, from the exit.
fn signposts(goal) {
    let ways = [];
    ways.pad(cell_count(), -1);
    queue_push(ROUTES, 0, goal);
    while queue_len(ROUTES) > 0 {
        let total = queue_priority(ROUTES);
        let cell = queue_pop(ROUTES);
        for dir in 0..2 * dimensions() {
            let next = neighbor(cell, dir);
            if next < 0 || ways[next] >= 0 { continue; }
            ways[next] = if dir < 4 { dir ^ 2 } else { dir ^ 1 }; // the way back
            // A little chance, so that a route that has failed is not tried for ever.
            queue_push(ROUTES, total + risk(next) + if walks_first() { 0 } else { random(40) }, next);
        }
    }
    ways
}

fn step() {
    looks += 1;
    for cell in 0..cell_count() {
        if !is_wall(cell) { times_open[cell] += 1; }
    }

    let goal = cell_count() - 1;
    let ways = signposts(goal);
    let cell = position();
    while cell != goal {
        route_add(ways[cell]);
        cell = neighbor(cell, ways[cell]);
    }
}

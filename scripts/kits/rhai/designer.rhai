// A Timing maze map. A river of slow doors has one quick ford,
// and a fast road lures walkers to the wrong end of it.

// "easy", "medium" or "difficult": how slow the river is.
const KIND = param("kind", "medium");
const RIVER_PERIODS = #{ easy: 3, medium: 7, difficult: 13 };

// Called once, on a map whose inner doors are always open.
fn design() {
    describe("A slow river with one ford, far from the road.");
    let width = maze_width();
    let height = maze_height();
    for x in 0..width {
        for y in 0..height {
            for dir in LEFT..=DOWN { set_door(x, y, dir, 1 + random(3)); }
        }
    }

    // Doors of periods n and n - 1 open together once in n(n - 1) turns.
    let period = RIVER_PERIODS[KIND];
    if period == () { throw "there is no such kind"; }
    let ford = height - 1;
    for x in width / 2 - 1..=min(width * 5 / 8, width - 2) {
        for y in 0..height {
            set_door(x, y, RIGHT, period);
            set_door(x + 1, y, LEFT, period - 1);
        }
        set_crossing(x, ford, RIGHT, 1);
    }

    let road = height / 4;
    for x in 0..width / 2 - 1 { set_crossing(x, road, RIGHT, 1); }
    set_start(0, road);
    set_target(width - 1, road);
    join_regions(); // Every cell must be able to reach every other.
}

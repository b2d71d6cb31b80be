// A Timing maze walker that calls no helper. It roams until it has seen the target, then heads for it.
// It searches depth first with its own feet. A better one plans over the doors that door(dx, dy, dir) shows.

const DX = [-1, 0, 1, 0];
const DY = [0, -1, 0, 1];

// Top-level variables last for the whole game, and functions can see them. Places here are offsets from the start.
let goal_x = 0;
let goal_y = 0;
let has_seen_target = false;
let way_back = #{}; // For each cell visited on the way to this goal, the direction that leads back.
let opened = [0, 0, 0, 0]; // For each side of this cell: 1 once our door has opened, plus 2 once the other has.
let waited = 0;

fn key(x, y) {
    `${x},${y}`
}

// Whether a goal at this offset is near, or lies beyond the perimeter.
fn is_goal_spent(dx, dy) {
    let distance = abs(dx) + abs(dy);
    let reach = radius() / 2;
    distance <= reach || door(dx * reach / distance, dy * reach / distance, LEFT) == UNSEEN
}

// Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT.
fn step() {
    let x = -start_dx();
    let y = -start_dy();
    if !has_seen_target && (target_visible() || is_goal_spent(goal_x - x, goal_y - y)) {
        has_seen_target = target_visible();
        goal_x = x + if has_seen_target { target_dx() } else { random(2 * maze_width()) - maze_width() };
        goal_y = y + if has_seen_target { target_dy() } else { random(2 * maze_height()) - maze_height() };
        way_back.clear();
        way_back[key(x, y)] = WAIT;
    }
    draw_mark(goal_x - x, goal_y - y, 1); // The viewer shows this.

    // This picks the crossing into a new cell that points most towards the goal, or else the way back.
    let best = way_back[key(x, y)];
    let best_gain = -1_000_000;
    for dir in LEFT..=DOWN {
        if waited == 0 { opened[dir] = 0; }
        if door(0, 0, dir) == OPEN { opened[dir] |= 1; }
        if door(DX[dir], DY[dir], (dir + 2) % 4) == OPEN { opened[dir] |= 2; }
        // A door that stays closed for L turns never opens.
        let may_open = opened[dir] == 3 || waited + 1 < max_frequency();
        let gain = DX[dir] * (goal_x - x) + DY[dir] * (goal_y - y);
        if may_open && gain > best_gain && !way_back.contains(key(x + DX[dir], y + DY[dir])) {
            best = dir;
            best_gain = gain;
        }
    }

    if best == WAIT || !can_move(best) {
        waited += 1;
        return WAIT;
    }
    let next = key(x + DX[best], y + DY[best]);
    if !way_back.contains(next) { way_back[next] = (best + 2) % 4; }
    waited = 0;
    best
}

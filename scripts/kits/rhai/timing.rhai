// A Timing maze walker.
// It explores until it has seen the target, then heads for it.

// How many turns to expect at a crossing whose doors are not known yet.
// Try 8.
const UNKNOWN_COST = param("unknown_cost", 4);

// Top-level variables last for the whole game, and functions can see
// them.
let next_plan = 0;

// Called every turn.
// Returns LEFT, UP, RIGHT, DOWN or WAIT.
// All places are offsets from your own cell.
fn step() {
    // The host's notebook remembers all that the drone has seen, and
    // plans routes over it.
    if plan_length() == 0 || turn() >= next_plan {
        next_plan = turn() + 10;
        if target_known() {
            plan_route(known_target_dx(), known_target_dy(), UNKNOWN_COST);
        } else {
            plan_explore(UNKNOWN_COST);
        }
    }
    draw_mark(plan_dx(), plan_dy(), 1); // The viewer shows this.

    // The plan's next direction if both doors are open now, and
    // otherwise WAIT.
    plan_move()
}

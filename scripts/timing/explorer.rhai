// Explores until it has seen the target, then takes the earliest route that the notebook can find.
// explorer.lua is its twin.

// The turns to expect at a crossing that is not known yet. Too low, and the walker is lured into the unknown
// for ever; too high, and it goes far round to keep to doors that it knows.
const FIRST_GUESS = param("unknown_cost", 3);
// A plan is kept for this many turns, since the drone learns little in one.
const PATIENCE = param("patience", 4);

let moves_made = 0;
let next_plan = 0;
let chasing = false;

// The maze's own pace so far is the best guide to the part that is not known.
fn unknown_cost() {
    min((turn() + 10 * FIRST_GUESS) / (moves_made + 10) + 1, 4 * FIRST_GUESS)
}

fn plan() {
    chasing = target_known();
    if chasing {
        plan_route(known_target_dx(), known_target_dy(), unknown_cost());
        next_plan = turn() + PATIENCE;
    } else {
        plan_explore(unknown_cost());
        // Changing goal too often would leave it dithering between two.
        next_plan = turn() + 4 * PATIENCE;
    }
}

// Shows the goal in the viewer.
fn draw_plan() {
    draw_mark(plan_dx(), plan_dy(), if chasing { 2 } else { 1 });
}

fn step() {
    if plan_length() == 0 || turn() >= next_plan || target_known() != chasing { plan(); }
    draw_plan();

    let move = plan_move();
    if move != WAIT { moves_made += 1; }
    move
}

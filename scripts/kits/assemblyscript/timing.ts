// A Timing maze walker. It explores until it has seen the target, then heads for it.
import * as minos from "./minos_timing";

// How many turns to expect at a crossing whose doors are not known yet. Try --param unknown_cost=8.
const unknownCost = i64(minos.param("unknown_cost", 4));

// Top-level variables last for the whole game.
let nextPlan = 0;

// Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT. All places are offsets from your own cell.
export function step(): i32 {
  // The host's notebook remembers all that the drone has seen, and plans routes over it.
  if (minos.plan_length() == 0 || minos.turn() >= nextPlan) {
    nextPlan = minos.turn() + 10;
    if (minos.target_known()) {
      minos.plan_route(minos.known_target_dx(), minos.known_target_dy(), unknownCost);
    } else {
      minos.plan_explore(unknownCost);
    }
  }
  minos.draw_mark(minos.plan_dx(), minos.plan_dy(), 1); // Shown by --view, as is anything from console.log.

  // The plan's next direction if both doors are open now, and otherwise WAIT.
  return minos.plan_move();
}

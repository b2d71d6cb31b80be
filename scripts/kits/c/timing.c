// A Timing maze walker. It explores until it has seen the target, then heads for it.
#include "minos_timing.h"

// How many turns to expect at a crossing whose doors are not known yet. Try --param unknown_cost=8.
static int64_t unknown_cost;

// Static variables last for the whole game.
static int32_t next_plan;

MINOS_EXPORT(setup) void setup(void) { unknown_cost = minos_param("unknown_cost", 4); }

// Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT. All places are offsets from your own cell.
MINOS_EXPORT(step) int32_t step(void) {
  // The host's notebook remembers all that the drone has seen, and plans routes over it.
  if (minos_plan_length() == 0 || minos_turn() >= next_plan) {
    next_plan = minos_turn() + 10;
    if (minos_target_known()) {
      minos_plan_route(minos_known_target_dx(), minos_known_target_dy(), unknown_cost);
    } else {
      minos_plan_explore(unknown_cost);
    }
  }
  minos_draw_mark(minos_plan_dx(), minos_plan_dy(), 1);  // Shown by --view, as is anything from printf.

  // The plan's next direction if both doors are open now, and otherwise WAIT.
  return minos_plan_move();
}

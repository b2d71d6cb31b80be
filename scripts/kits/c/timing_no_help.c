// A Timing maze walker that calls no helper. It roams until it has seen the target, then heads for it.
// It searches depth first with its own feet. A better one plans over the doors that minos_door shows.
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

#include "minos_timing.h"

static const int DX[] = {-1, 0, 1, 0};
static const int DY[] = {0, -1, 0, 1};

typedef struct {
  int goal_number;  // The cell has been visited on the way to the goal with this number.
  int way_back;
} Cell;

// Static variables last for the whole game. Places here are offsets from the start.
static int goal_x, goal_y, goal_number;
static bool has_seen_target;
static Cell cells[256][256];
static int opened[4];  // For each side of this cell: 1 once our door has opened, plus 2 once the other has.
static int waited;

// Folds the maze onto 256 x 256 cells.
static Cell *cell_at(int x, int y) { return &cells[x & 255][y & 255]; }

// Whether a goal at this offset is near, or lies beyond the perimeter.
static bool is_goal_spent(int dx, int dy) {
  int distance = abs(dx) + abs(dy), reach = minos_radius() / 2;
  return distance <= reach || minos_door(dx * reach / distance, dy * reach / distance, MINOS_LEFT) == MINOS_UNSEEN;
}

// Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT.
MINOS_EXPORT(step) int32_t step(void) {
  int x = -minos_start_dx(), y = -minos_start_dy();
  if (!has_seen_target && (minos_target_visible() || is_goal_spent(goal_x - x, goal_y - y))) {
    has_seen_target = minos_target_visible();
    goal_x = x + (has_seen_target ? minos_target_dx() : minos_random(2 * minos_maze_width()) - minos_maze_width());
    goal_y = y + (has_seen_target ? minos_target_dy() : minos_random(2 * minos_maze_height()) - minos_maze_height());
    *cell_at(x, y) = (Cell){++goal_number, MINOS_WAIT};
  }
  minos_draw_mark(goal_x - x, goal_y - y, 1);  // Shown by --view, as is anything from printf.

  // This picks the crossing into a new cell that points most towards the goal, or else the way back.
  int best = cell_at(x, y)->way_back, best_gain = INT_MIN;
  for (int dir = MINOS_LEFT; dir <= MINOS_DOWN; dir++) {
    if (waited == 0) opened[dir] = 0;
    if (minos_door(0, 0, dir) == MINOS_OPEN) opened[dir] |= 1;
    if (minos_door(DX[dir], DY[dir], (dir + 2) % 4) == MINOS_OPEN) opened[dir] |= 2;
    // A door that stays closed for L turns never opens.
    bool may_open = opened[dir] == 3 || waited + 1 < minos_max_frequency();
    int gain = DX[dir] * (goal_x - x) + DY[dir] * (goal_y - y);
    if (may_open && gain > best_gain && cell_at(x + DX[dir], y + DY[dir])->goal_number != goal_number) {
      best = dir;
      best_gain = gain;
    }
  }

  if (best == MINOS_WAIT || !minos_can_move(best)) {
    waited++;
    return MINOS_WAIT;
  }
  Cell *next = cell_at(x + DX[best], y + DY[best]);
  if (next->goal_number != goal_number) *next = (Cell){goal_number, (best + 2) % 4};
  waited = 0;
  return best;
}

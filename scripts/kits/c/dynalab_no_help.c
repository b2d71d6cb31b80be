// A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.
// The two run as separate instances. This runner calls no helper, and finds its own way.
// Play it with `--preset deduction`, where a runner that misses the exit goes back to the start.
#include <stdlib.h>

#include "minos_dynalab.h"

// Searches breadth first from the exit. Gives the direction to take from each cell, or -1 if none leads there.
static int *ways_to_exit(void) {
  int count = minos_cell_count(), last = count - 1, queued = 0;
  int *onward = malloc(count * sizeof(int)), *queue = malloc(count * sizeof(int));
  for (int cell = 0; cell < count; cell++) onward[cell] = -1;
  queue[queued++] = last;
  for (int next = 0; next < queued; next++) {
    for (int dir = 0; dir < 2 * minos_dimensions(); dir++) {
      int other = minos_neighbor(queue[next], dir);
      if (other >= 0 && other != last && onward[other] < 0 && !minos_is_wall(other)) {
        onward[other] = dir < 4 ? (dir + 2) % 4 : dir ^ 1;  // This is the opposite direction.
        queue[queued++] = other;
      }
    }
  }
  free(queue);
  return onward;
}

// Runner: commits a route. The walls move before it is walked, so the way to win is to predict them.
MINOS_EXPORT(step) void step(void) {
  // This trusts today's walls. A runner that remembers earlier grids can do better.
  int *onward = ways_to_exit();
  for (int cell = minos_position(); onward[cell] >= 0; cell = minos_neighbor(cell, onward[cell])) {
    minos_route_add(onward[cell]);
  }
  free(onward);
}

// Keeper: builds the first grid. fill_holes opens a path if none is left.
MINOS_EXPORT(initiate) void initiate(void) {
  for (int attempt = 0; attempt < minos_cell_count() / 3; attempt++) {
    if (minos_changes_left() > 0) minos_set_wall_on(minos_random(minos_cell_count()));
  }
  minos_fill_holes();
}

// Keeper: moves the walls. Here each cell copies the one before it, while the rules allow more changes.
MINOS_EXPORT(transform) void transform(void) {
  int last = minos_cell_count() - 1;
  for (int cell = 1; cell < last; cell++) {
    int before = (cell + last - 3) % (last - 1) + 1;
    if (minos_changes_left() > 2 && minos_was_wall(cell) != minos_was_wall(before)) minos_switch_wall(cell);
  }
  minos_fill_holes();
}

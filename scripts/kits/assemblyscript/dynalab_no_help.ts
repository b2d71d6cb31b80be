// A Dynalab player: a runner for your rivals' labyrinths, and a keeper for your own.
// The two run as separate instances. This runner calls no helper, and finds its own way.
// Play it with `--preset deduction`, where a runner that misses the exit goes back to the start.
import * as minos from "./minos_dynalab";

const last = minos.cell_count() - 1;

// Searches breadth first from the exit. Gives the direction to take from each cell, or -1 if none leads there.
function waysToExit(): Int32Array {
  const onward = new Int32Array(minos.cell_count()).fill(-1);
  const queue = [last];
  for (let next = 0; next < queue.length; next++) {
    for (let dir = 0; dir < 2 * minos.dimensions(); dir++) {
      const other = minos.neighbor(queue[next], dir);
      if (other >= 0 && other != last && onward[other] < 0 && !minos.is_wall(other)) {
        onward[other] = dir < 4 ? (dir + 2) % 4 : dir ^ 1; // This is the opposite direction.
        queue.push(other);
      }
    }
  }
  return onward;
}

// Runner: commits a route. The walls move before it is walked, so the way to win is to predict them.
export function step(): void {
  // This trusts today's walls. A runner that remembers earlier grids can do better.
  const onward = waysToExit();
  for (let cell = minos.position(); onward[cell] >= 0; cell = minos.neighbor(cell, onward[cell])) {
    minos.route_add(onward[cell]);
  }
}

// Keeper: builds the first grid. fill_holes opens a path if none is left.
export function initiate(): void {
  for (let attempt = 0; attempt < minos.cell_count() / 3; attempt++) {
    if (minos.changes_left() > 0) minos.set_wall_on(minos.random(minos.cell_count()));
  }
  minos.fill_holes();
}

// Keeper: moves the walls. Here each cell copies the one before it, while the rules allow more changes.
export function transform(): void {
  for (let cell = 1; cell < last; cell++) {
    const before = (cell + last - 3) % (last - 1) + 1;
    if (minos.changes_left() > 2 && minos.was_wall(cell) != minos.was_wall(before)) minos.switch_wall(cell);
  }
  minos.fill_holes();
}

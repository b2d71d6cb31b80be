// A Timing maze walker that calls no helper. It roams until it has seen the target, then heads for it.
// It searches depth first with its own feet. A better one plans over the doors that door(dx, dy, dir) shows.
import * as minos from "./minos_timing";

const DX = [-1, 0, 1, 0];
const DY = [0, -1, 0, 1];

// Top-level variables last for the whole game. Places here are offsets from the start.
let goalX = 0;
let goalY = 0;
let hasSeenTarget = false;
const wayBack = new Map<i32, i32>(); // For each cell visited on the way to this goal, the direction that leads back.
const opened = [0, 0, 0, 0]; // For each side of this cell: 1 once our door has opened, plus 2 once the other has.
let waited = 0;

function key(x: i32, y: i32): i32 {
  return x * 65536 + y;
}

// Whether a goal at this offset is near, or lies beyond the perimeter.
function isGoalSpent(dx: i32, dy: i32): bool {
  const distance = abs(dx) + abs(dy);
  const reach = minos.radius() / 2;
  return distance <= reach || minos.door((dx * reach) / distance, (dy * reach) / distance, minos.LEFT) == minos.UNSEEN;
}

// Called every turn. Returns LEFT, UP, RIGHT, DOWN or WAIT.
export function step(): i32 {
  const x = -minos.start_dx();
  const y = -minos.start_dy();
  if (!hasSeenTarget && (minos.target_visible() || isGoalSpent(goalX - x, goalY - y))) {
    hasSeenTarget = minos.target_visible();
    goalX = x + (hasSeenTarget ? minos.target_dx() : minos.random(2 * minos.maze_width()) - minos.maze_width());
    goalY = y + (hasSeenTarget ? minos.target_dy() : minos.random(2 * minos.maze_height()) - minos.maze_height());
    wayBack.clear();
    wayBack.set(key(x, y), minos.WAIT);
  }
  minos.draw_mark(goalX - x, goalY - y, 1); // Shown by --view, as is anything from console.log.

  // This picks the crossing into a new cell that points most towards the goal, or else the way back.
  let best = wayBack.get(key(x, y));
  let bestGain = i32.MIN_VALUE;
  for (let dir = minos.LEFT; dir <= minos.DOWN; dir++) {
    if (waited == 0) opened[dir] = 0;
    if (minos.door(0, 0, dir) == minos.OPEN) opened[dir] |= 1;
    if (minos.door(DX[dir], DY[dir], (dir + 2) % 4) == minos.OPEN) opened[dir] |= 2;
    // A door that stays closed for L turns never opens.
    const mayOpen = opened[dir] == 3 || waited + 1 < minos.max_frequency();
    const gain = DX[dir] * (goalX - x) + DY[dir] * (goalY - y);
    if (mayOpen && gain > bestGain && !wayBack.has(key(x + DX[dir], y + DY[dir]))) {
      best = dir;
      bestGain = gain;
    }
  }

  if (best == minos.WAIT || !minos.can_move(best)) {
    waited++;
    return minos.WAIT;
  }
  const next = key(x + DX[best], y + DY[best]);
  if (!wayBack.has(next)) wayBack.set(next, (best + 2) % 4);
  waited = 0;
  return best;
}

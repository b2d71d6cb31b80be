// Why turns were lost: in the search or in the approach, and at which door.

import { countUpTo, formatNumber, plural } from '../numbers.js';
import { nextOpening, SIDE_NAMES } from './maze.js';

/**
 * @import { Task } from '../tasks.js'
 * @import { Router } from './router.js'
 * @import { Walk } from './walk.js'
 */

/**
 * Splits the turns lost where the target was first seen. The walk's outlook must be complete.
 * @param {Walk} walk
 */
export function describeSplit({ maze, sight, outlook: { best }, lastTurn }) {
  const sighting = sight.cells[maze.target];
  const seenCells = sight.totals[countUpTo(sight.turns, sighting || lastTurn) - 1] ?? 0;
  const seen = `${Math.floor((1000 * seenCells) / sight.cells.length) / 10}% of the maze`;
  if (!sighting) return `All in the search: it saw ${seen}, but never the target.`;
  const [search, approach] = [best[sighting - 1] - best[0], best[lastTurn] - best[sighting - 1]].map(formatNumber);
  return `${search} in the search and ${approach} in the approach. `
    + `It saw the target on turn ${formatNumber(sighting)}, with ${seen}.`;
}

/**
 * Names the door that made a turn dear: the one on the best route until then at which a small delay grows most.
 * @param {Walk} walk
 * @param {Router} router
 * @param {number} turn
 * @returns {Task<string>} It is empty if no door did.
 */
export function* findMissedDoor(walk, router, turn) {
  const { maze } = walk;
  yield* router.arrival(walk.cell(turn - 1), turn - 1);
  const route = router.route().reverse();
  // A wrong step must also be taken back.
  let delay = walk.moved(turn) ? 2 : 1;
  let worst = { growth: 0, words: '' };
  for (let at = 1; at < route.length; at++) {
    const [from, to] = [route[at - 1], route[at]];
    const side = router.enteredBy[to];
    const period = maze.period(from, side);
    const laterDelay = nextOpening(period, router.earliest[from] + delay) - router.earliest[to];
    if (laterDelay - delay > worst.growth) {
      const door = `the ${SIDE_NAMES[side]} door of (${maze.coordinates(from).join(', ')})`;
      const words = `missed ${door} on turn ${formatNumber(router.earliest[to])}; `
        + `it can be crossed every ${plural(period, 'turn')}`;
      worst = { growth: laterDelay - delay, words };
    }
    delay = laterDelay;
  }
  return worst.words;
}

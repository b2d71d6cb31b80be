// The door under the pointer: its period and its next opening.

import { element, table } from '../dom.js';
import { formatNumber } from '../numbers.js';
import { isOpen, nextOpening, SIDE_NAMES, STEP_X, STEP_Y } from './maze.js';
import { seenBy } from './sight.js';

/**
 * @import { Point } from '../replay.js'
 * @import { Surface } from '../surface.js'
 * @import { Walk } from './walk.js'
 */

/**
 * @param {Surface} surface
 * @param {Walk} walk
 * @param {Point} place
 * @param {number} turn
 */
export function inspectDoor(surface, { maze, sight }, place, turn) {
  const [x, y] = place.map(Math.floor);
  if (!maze.contains(x, y)) return [];
  const nearness = STEP_X.map((dx, side) => dx * (place[0] - x - 0.5) + STEP_Y[side] * (place[1] - y - 0.5));
  const side = nearness.indexOf(Math.max(...nearness));
  const cell = y * maze.width + x;
  const door = 4 * cell + side;

  /** @type {Point[]} In this order, side n runs from corner n to the next. */
  const corners = [[x, y + 1], [x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
  surface.paint(surface.line(corners), 'ink', 0.12);
  surface.stroke(surface.line(corners.slice(side, side + 2)), { colour: 'blocked', width: surface.length(0.08, 3) });

  const rows = [timetable('This door', maze.doors[door], turn)];
  if (maze.contains(x + STEP_X[side], y + STEP_Y[side])) {
    const facing = 4 * (cell + maze.offsets[side]) + ((side + 2) % 4);
    rows.push(timetable('Facing door', maze.doors[facing], turn), timetable('Both', maze.period(cell, side), turn));
  }
  const seen = sight.doors[door];
  return [
    element('strong', '', `${x}, ${y} · ${SIDE_NAMES[side]}`),
    table(['', 'Period', 'Now', 'Next opens'], rows),
    element('p', 'muted', seenBy(seen, turn) ? `First seen on turn ${formatNumber(seen)}` : 'Not seen yet'),
  ];
}

/**
 * @param {string} name
 * @param {number} period
 * @param {number} turn
 */
function timetable(name, period, turn) {
  if (period === 0) return [name, '–', 'shut', 'never'];
  const exact = period <= Number.MAX_SAFE_INTEGER ? period : Infinity;
  return [name, formatNumber(exact), isOpen(period, turn) ? 'open' : 'shut', formatNumber(nextOpening(period, turn))];
}

// The door that is inspected: its period and its next opening.

import { element, table } from '../dom.js';
import { formatNumber } from '../numbers.js';
import { isOpen, nextOpening, SIDE_NAMES, STEP_X, STEP_Y } from './maze.js';
import { seenBy } from './sight.js';

/**
 * @import { Point } from '../replay.js'
 * @import { Surface } from '../surface.js'
 * @import { Maze } from './maze.js'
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
  const side = nearestSide(place);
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
 * Gives a place at the door that faces a heading: this cell's, or the next cell's if the place is already there.
 * @param {Maze} maze
 * @param {Point} place
 * @param {Point} heading
 * @returns {Point}
 */
export function nextDoor(maze, place, [right, down]) {
  const [x, y] = place.map(Math.floor);
  const side = nearestSide(place);
  const isFacing = STEP_X[side] === right && STEP_Y[side] === down;
  const cells = isFacing && maze.contains(x + right, y + down) ? 1 : 0;
  const reach = cells + 0.4;
  return [x + 0.5 + right * reach, y + 0.5 + down * reach];
}

/**
 * Gives a place at the door that the walker tried on a turn. On a wait, that is the next one that it tries.
 * @param {Walk} walk
 * @param {number} turn
 * @returns {Point}
 */
export function triedDoor(walk, turn) {
  let tried = Math.max(1, turn);
  while (tried < walk.lastTurn && walk.side(tried) < 0) tried++;
  const [x, y] = walk.maze.centre(walk.cell(tried - 1));
  const side = Math.max(0, walk.side(tried));
  return [x + 0.4 * STEP_X[side], y + 0.4 * STEP_Y[side]];
}

/** @param {Point} place */
function nearestSide([x, y]) {
  const nearness = STEP_X.map((_, side) => STEP_X[side] * ((x % 1) - 0.5) + STEP_Y[side] * ((y % 1) - 0.5));
  return nearness.indexOf(Math.max(...nearness));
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

// Paints what lies on the maze: routes, trails, the drone's circle and the walkers.

import { blend, pixel } from '../theme.js';
import { STEP_X, STEP_Y } from './maze.js';

/**
 * @import { Surface } from '../surface.js'
 * @import { Maze } from './maze.js'
 * @import { Walk } from './walk.js'
 */

/** These are in the order of the replays. The trails run side by side, at these offsets from the middle of a cell. */
export const WALKER_STYLES = /** @type {const} */ ([
  { colour: 'first', shape: 'disc', lane: 0 },
  { colour: 'second', shape: 'diamond', lane: -1 },
]);
const PAR_LANE = 1;

/** @param {Surface} surface */
function trailThickness(surface) {
  return Math.round(Math.min(surface.length(0.14, surface.shows(5) ? 3 : 2), 7 * surface.ratio));
}

/**
 * @param {Surface} surface
 * @param {Maze} maze
 * @param {number} lane How many trails' widths it lies beside the middle.
 * @param {number} value
 * @returns {(from: number, to: number) => void} Paints the step between two cells.
 */
function stepPainter(surface, { width }, lane, value) {
  const thickness = trailThickness(surface);
  const shift = 0.5 + (lane * (thickness + (surface.shows(12) ? surface.ratio : 0))) / surface.scale;
  return (from, to) => {
    const fromY = Math.floor(from / width);
    const toY = Math.floor(to / width);
    surface.bar(from - fromY * width + shift, fromY + shift, to - toY * width + shift, toY + shift, thickness, value);
  };
}

/**
 * Paints the trails still to come, faintly; then par's route; then the trails so far.
 * @param {Surface} surface
 * @param {Walk[]} walks
 * @param {number[]} parRoute
 * @param {number} turn The last turn whose step is finished.
 */
export function paintRoutes(surface, walks, parRoute, turn) {
  const paintTrails = (/** @type {boolean} */ walked) => walks.forEach(({ maze, cells, trailTurns }, index) => {
    const { colour, lane } = WALKER_STYLES[index];
    const paintStep = stepPainter(surface, maze, lane, blend(pixel('fog'), pixel(colour), walked ? 1 : 0.4));
    for (const step of trailTurns) if ((step <= turn) === walked) paintStep(cells[step - 1], cells[step]);
  });
  paintTrails(false);
  const paintStep = stepPainter(surface, walks[0].maze, PAR_LANE, pixel('par'));
  for (let at = 1; at < parRoute.length; at++) paintStep(parRoute[at - 1], parRoute[at]);
  paintTrails(true);
}

/**
 * Paints the drone's circle, about the cell from which the walker looked on this turn.
 * @param {Surface} surface
 * @param {Walk} walk
 * @param {number} index
 * @param {number} turn
 * @param {number} progress
 */
export function paintDrone(surface, walk, index, turn, progress) {
  if (turn > walk.lastTurn) return;
  const { context } = surface;
  const { colour } = WALKER_STYLES[index];
  const circle = surface.circle(walk.place(turn - 1, progress), walk.sight.radius * surface.scale);
  context.save();
  context.beginPath();
  context.rect(...surface.project([0, 0]), walk.maze.width * surface.scale, walk.maze.height * surface.scale);
  context.clip();
  surface.paint(circle, colour, 0.06);
  surface.stroke(circle, { colour, width: 1.5 * surface.ratio, alpha: 0.85 });
  context.restore();
}

/**
 * @param {Surface} surface
 * @param {Walk} walk
 * @param {number} index
 * @param {number} turn
 * @param {number} progress
 */
export function paintWalker(surface, walk, index, turn, progress) {
  const { colour, shape } = WALKER_STYLES[index];
  const place = walk.place(turn, progress);
  const radius = surface.length(0.2, 5.5);
  const side = walk.side(turn);
  const moved = walk.moved(turn);
  if (moved) surface.stroke(surface.line([walk.place(turn, 0), place]), { colour, width: trailThickness(surface) });
  surface.token(shape === 'disc' ? surface.circle(place, radius) : surface.diamond(place, radius * 0.9), colour);
  if (side >= 0 && !moved) {
    const reach = surface.length(0.5, 11) / surface.scale;
    surface.cross([place[0] + STEP_X[side] * reach, place[1] + STEP_Y[side] * reach], surface.length(0.1, 3.5));
  }
}

/**
 * @param {Surface} surface
 * @param {Maze} maze
 * @param {boolean} targetKnown
 */
export function paintEnds(surface, maze, targetKnown) {
  const start = surface.circle(maze.centre(maze.start), surface.length(0.16, 4.5));
  surface.paint(start, 'floor');
  surface.stroke(start, { colour: 'ink', width: surface.length(0.05, 2) });
  surface.goal(maze.centre(maze.target), surface.length(0.3, 8.5), targetKnown ? 1 : 0.35);
}

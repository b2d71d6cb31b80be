// Paints what lies on the maze: routes, trails, the drone's circle and the walkers.

import { blend, pixel } from '../theme.js';
import { STEP_X, STEP_Y } from './maze.js';

/**
 * @import { Surface } from '../surface.js'
 * @import { Maze } from './maze.js'
 * @import { Walk } from './walk.js'
 */

/** By the order of the replays. The trails run side by side, at these offsets from the middle of a cell. */
export const WALKER_STYLES = /** @type {const} */ ([
  { colour: 'first', shape: 'disc', lane: 0 },
  { colour: 'second', shape: 'diamond', lane: -1 },
]);

/** @param {Surface} surface */
function trailThickness(surface) {
  return Math.round(Math.min(surface.length(0.14, 2.4), 7 * surface.ratio));
}

/**
 * @param {Surface} surface
 * @param {Maze} maze
 * @param {number} lane How many trails' widths it lies beside the middle.
 * @returns {(from: number, to: number, value: number) => void} Paints the step between two cells.
 */
function stepPainter(surface, { width }, lane) {
  const thickness = trailThickness(surface);
  const shift = 0.5 + (lane * (thickness + (surface.shows(12) ? surface.ratio : 0))) / surface.scale;
  return (from, to, value) => {
    const fromY = Math.floor(from / width);
    const toY = Math.floor(to / width);
    surface.bar(from - fromY * width + shift, fromY + shift, to - toY * width + shift, toY + shift, thickness, value);
  };
}

/**
 * @param {Surface} surface
 * @param {Maze} maze
 * @param {number[]} cells
 * @param {{colour: string, lane: number}} style
 */
export function paintRoute(surface, maze, cells, { colour, lane }) {
  const paintStep = stepPainter(surface, maze, lane);
  const value = pixel(colour);
  for (let at = 1; at < cells.length; at++) paintStep(cells[at - 1], cells[at], value);
}

/**
 * The whole trail, faint where it is still to come.
 * @param {Surface} surface
 * @param {Walk} walk
 * @param {number} index
 * @param {number} turn The last turn whose step is finished.
 */
export function paintTrail(surface, { maze, cells, trailTurns }, index, turn) {
  const { colour, lane } = WALKER_STYLES[index];
  const paintStep = stepPainter(surface, maze, lane);
  const walked = pixel(colour);
  const ahead = blend(pixel('fog'), walked, 0.33);
  for (let at = trailTurns.length - 1; at >= 0; at--) {
    const step = trailTurns[at];
    paintStep(cells[step - 1], cells[step], step <= turn ? walked : ahead);
  }
}

/**
 * The drone's circle, about the cell from which the walker looked on this turn.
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
  const moved = walk.cell(turn) !== walk.cell(turn - 1);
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

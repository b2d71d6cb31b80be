// Cells and directions, numbered as they are for scripts, and what a lane looked like on each turn.

/**
 * @import { Lane } from '../common/answers.js'
 * @typedef {{walls: boolean[], position: number, changes: number[]}} Frame A labyrinth as a turn begins.
 */

export class Geometry {
  /** @param {{size: number, dimensions: number}} rules */
  constructor({ size, dimensions }) {
    this.size = size;
    this.dimensions = dimensions;
    this.cellCount = size ** dimensions;
    this.exit = this.cellCount - 1;
  }

  /** @param {number} cell */
  coordinates(cell) {
    return Array.from({ length: this.dimensions }, (_, axis) => Math.floor(cell / this.size ** axis) % this.size);
  }

  /**
   * @param {number} axis
   * @param {boolean} isForward
   */
  direction(axis, isForward) {
    return axis < 2 ? axis + (isForward ? 2 : 0) : 2 * axis + Number(isForward);
  }

  /**
   * There is none beyond the edge.
   * @param {number} cell
   * @param {number} direction
   */
  neighbour(cell, direction) {
    const [axis, isForward] = direction < 4 ? [direction % 2, direction > 1] : [direction >> 1, direction % 2 === 1];
    if (axis >= this.dimensions || this.coordinates(cell)[axis] === (isForward ? this.size - 1 : 0)) return null;
    return cell + (isForward ? 1 : -1) * this.size ** axis;
  }

  /**
   * The cells of a route, from its first, as far as it stays in the grid.
   * @param {number} from
   * @param {number[]} route
   */
  cellsOf(from, route) {
    const cells = [from];
    for (const direction of route) {
      const next = this.neighbour(cells[cells.length - 1], direction);
      if (next === null) break;
      cells.push(next);
    }
    return cells;
  }

  /**
   * Steps in straight lines, which take no notice of walls.
   * @param {number} from
   * @param {number} to
   */
  routeBetween(from, to) {
    const [start, end] = [this.coordinates(from), this.coordinates(to)];
    return start.flatMap((at, axis) => Array(Math.abs(end[axis] - at)).fill(this.direction(axis, end[axis] > at)));
  }
}

/**
 * @param {Lane} lane
 * @returns {Frame[]} One more than it has turns.
 */
export function framesOf({ grid, position, turns }) {
  /** @type {Frame[]} */
  const frames = [{ walls: [...grid].map((cell) => cell === '1'), position, changes: [] }];
  for (const turn of turns) {
    const walls = [...frames[frames.length - 1].walls];
    for (const cell of turn.changes) walls[cell] = !walls[cell];
    frames.push({ walls, position: turn.position, changes: turn.changes });
  }
  return frames;
}

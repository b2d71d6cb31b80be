// Searches over arrival times, for a walker that knows the whole map.

import { nextOpening } from './maze.js';
import { CellQueue } from './queue.js';

/**
 * @import { Task } from '../tasks.js'
 * @import { Maze } from './maze.js'
 */

const CELLS_BETWEEN_YIELDS = 4096;

export class Router {
  /** @param {Maze} maze */
  constructor(maze) {
    const cells = maze.width * maze.height;
    this.maze = maze;
    this.queue = new CellQueue();
    /** The first turn after which the walker can be in each cell. */
    this.earliest = new Float64Array(cells);
    /** The last turn after which it can be there and still lose nothing; -1 if there is none. */
    this.latest = new Float64Array(cells);
    this.enteredBy = new Uint8Array(cells);
    this.origin = 0;
  }

  /**
   * The best arrival for a walker that is in `cell` after `turn`.
   * @param {number} cell
   * @param {number} turn
   * @returns {Task<number>}
   */
  *arrival(cell, turn) {
    this.origin = cell;
    this.earliest.fill(Infinity);
    this.earliest[cell] = turn;
    this.queue.size = 0;
    this.queue.push(turn, cell);
    do yield;
    while (this.spreadForward());
    return this.earliest[this.maze.target];
  }

  /** Gives whether there is more to do. */
  spreadForward() {
    const { maze, queue, earliest, enteredBy } = this;
    for (let budget = CELLS_BETWEEN_YIELDS; budget > 0; budget--) {
      const turn = queue.keys[0];
      const cell = queue.cells[0];
      if (queue.size === 0 || cell === maze.target) return false;
      queue.pop();
      if (turn > earliest[cell]) continue;
      for (let side = 0; side < 4; side++) {
        const period = maze.period(cell, side);
        const next = cell + maze.offsets[side];
        if (period === 0 || earliest[next] <= turn) continue;
        const opening = nextOpening(period, turn);
        if (opening >= earliest[next]) continue;
        earliest[next] = opening;
        enteredBy[next] = side;
        queue.push(opening, next);
      }
    }
    return true;
  }

  /** The cells of the route that `arrival` found, from the target back; none if it arrives too late to count. */
  route() {
    const { maze } = this;
    if (this.earliest[maze.target] === Infinity) return [];
    const cells = [maze.target];
    let cell = maze.target;
    while (cell !== this.origin) {
      cell -= maze.offsets[this.enteredBy[cell]];
      cells.push(cell);
    }
    return cells;
  }

  /**
   * Fills `latest` for the arrival just found. Only cells that can be reached in time are searched, which is a
   * narrow band around the route.
   * @returns {Task}
   */
  *findSlack() {
    const { target } = this.maze;
    this.latest.fill(-1);
    this.latest[target] = this.earliest[target];
    this.queue.size = 0;
    this.queue.push(-this.latest[target], target);
    do yield;
    while (this.spreadBackward());
  }

  /** Gives whether there is more to do. */
  spreadBackward() {
    const { maze, queue, earliest, latest } = this;
    for (let budget = CELLS_BETWEEN_YIELDS; budget > 0; budget--) {
      if (queue.size === 0) return false;
      const turn = -queue.keys[0];
      const cell = queue.cells[0];
      queue.pop();
      if (turn < latest[cell]) continue;
      for (let side = 0; side < 4; side++) {
        const period = maze.period(cell, side);
        if (period === 0) continue;
        const previous = cell + maze.offsets[side];
        const ready = Math.floor(turn / period) * period - 1;
        if (ready <= latest[previous] || ready < earliest[previous]) continue;
        latest[previous] = ready;
        queue.push(-ready, previous);
      }
    }
    return true;
  }
}

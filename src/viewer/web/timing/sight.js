// When the drone first reported each door.

import { STEP_X, STEP_Y } from './maze.js';

/**
 * @import { Task } from '../tasks.js'
 * @import { Maze } from './maze.js'
 */

export class Sight {
  /**
   * @param {Maze} maze
   * @param {number} radius
   */
  constructor(maze, radius) {
    this.maze = maze;
    this.radius = Math.min(radius, maze.width + maze.height);
    /** The turn on which each door, and the first door of each cell, was seen; 0 for never. */
    this.doors = new Uint32Array(4 * maze.width * maze.height);
    this.cells = new Uint32Array(maze.width * maze.height);
    /** @type {number[]} The turns on which the drone looked from a new cell, and the cells seen by each. */
    this.turns = [];
    /** @type {number[]} */
    this.totals = [];
    this.seenCells = 0;
    this.surveyedTurn = 0;
    this.spans = [0, 1, 2, 3].map((side) => spansInView(side, this.radius));
  }

  /**
   * @param {Int32Array} cells The walker's cell after each turn, from which it looks on the next.
   * @returns {Task}
   */
  *survey(cells) {
    const visited = new Uint8Array(this.cells.length);
    for (let turn = 1; turn < cells.length; turn++) {
      const cell = cells[turn - 1];
      this.surveyedTurn = turn - 1;
      if (visited[cell]) continue;
      visited[cell] = 1;
      const [x, y] = this.maze.coordinates(cell);
      const top = Math.max(0, y - this.radius);
      const bottom = Math.min(this.maze.height - 1, y + this.radius);
      const before = turn > 1 ? this.maze.coordinates(cells[turn - 2]) : null;
      for (let row = top; row <= bottom; row++) {
        this.lookAlong(row, x, y, before, turn);
        if (!before) yield;
      }
      this.turns.push(turn);
      this.totals.push(this.seenCells);
      yield;
    }
    this.surveyedTurn = cells.length - 1;
  }

  /**
   * Marks the doors of one row that are in view, skipping those that were in view from the cell before.
   * @param {number} row
   * @param {number} x
   * @param {number} y
   * @param {[number, number] | null} before
   * @param {number} turn
   */
  lookAlong(row, x, y, before, turn) {
    for (let side = 0; side < 4; side++) {
      const { first, last } = this.spans[side];
      const at = row - y + this.radius;
      const was = before ? row - before[1] + this.radius : -1;
      if (before && first[was] <= last[was]) {
        this.mark(row, x + first[at], Math.min(x + last[at], before[0] + first[was] - 1), side, turn);
        this.mark(row, Math.max(x + first[at], before[0] + last[was] + 1), x + last[at], side, turn);
      } else {
        this.mark(row, x + first[at], x + last[at], side, turn);
      }
    }
  }

  /**
   * @param {number} row
   * @param {number} fromX
   * @param {number} toX
   * @param {number} side
   * @param {number} turn
   */
  mark(row, fromX, toX, side, turn) {
    const { width } = this.maze;
    const end = row * width + Math.min(toX, width - 1);
    for (let cell = row * width + Math.max(fromX, 0); cell <= end; cell++) {
      this.doors[4 * cell + side] ||= turn;
      if (this.cells[cell] > 0) continue;
      this.cells[cell] = turn;
      this.seenCells++;
    }
  }
}

/**
 * Whether something first seen on turn `first` (0 for never) has been seen by `turn`.
 * @param {number} first
 * @param {number} turn
 */
export function seenBy(first, turn) {
  return first > 0 && first <= turn;
}

/**
 * For each row from -radius to radius, the first and last column whose door on `side` is in view.
 * @param {number} side
 * @param {number} radius
 */
function spansInView(side, radius) {
  const first = new Int32Array(2 * radius + 1).fill(1);
  const last = new Int32Array(2 * radius + 1);
  for (let dy = -radius; dy <= radius; dy++) {
    // In half cells, to the nearest of the door's middle and ends: a door reaches 1 each way along its length.
    const upright = STEP_X[side] !== 0;
    const down = upright ? Math.max(0, Math.abs(2 * dy) - 1) : 2 * dy + STEP_Y[side];
    const room = 4 * radius * radius - down * down;
    if (room < 0) continue;
    const reach = Math.floor(Math.sqrt(room)) + (upright ? 0 : 1);
    first[dy + radius] = Math.ceil((-reach - STEP_X[side]) / 2);
    last[dy + radius] = Math.floor((reach - STEP_X[side]) / 2);
  }
  return { first, last };
}

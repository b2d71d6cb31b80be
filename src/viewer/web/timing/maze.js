// A Timing map: its doors, and the crossings that pairs of them make.

/**
 * @import { Point, TimingMap } from '../replay.js'
 * @import { Task } from '../tasks.js'
 */

/** Left, up, right and down. */
export const STEP_X = [-1, 0, 1, 0];
export const STEP_Y = [0, -1, 0, 1];
export const SIDE_NAMES = ['left', 'up', 'right', 'down'];

/** Periods are sorted into this many shades, from quick to slow. The shade after the last is for what never opens. */
export const SHADES = 12;

export class Maze {
  /**
   * @param {TimingMap} map
   * @returns {Task<Maze>}
   */
  static *build(map) {
    const maze = new Maze(map);
    for (let y = 0; y < maze.height; y++) yield maze.pairDoors(y);
    for (let y = 0; y < maze.height; y++) yield maze.shadeCrossings(y);
    return maze;
  }

  /** @param {TimingMap} map */
  constructor({ width, height, start, target, doors }) {
    this.width = width;
    this.height = height;
    this.doors = doors;
    this.start = start[1] * width + start[0];
    this.target = target[1] * width + target[0];
    /** What a step in each direction adds to a cell's index. */
    this.offsets = [-1, -width, 1, width];
    /** Two for each cell, to the right and downward: the period with which both doors are open, or 0. */
    this.periods = new Float64Array(2 * width * height);
    this.shades = new Uint8Array(this.periods.length);
    this.slowestPeriod = 2;
    this.slowestDoor = 2;
  }

  /** @param {number} y */
  pairDoors(y) {
    const { width, doors, periods } = this;
    for (let x = 0, cell = y * width; x < width; x++, cell++) {
      if (x + 1 < width) periods[2 * cell] = lcm(doors[4 * cell + 2], doors[4 * (cell + 1)]);
      if (y + 1 < this.height) periods[2 * cell + 1] = lcm(doors[4 * cell + 3], doors[4 * (cell + width) + 1]);
      this.slowestPeriod = Math.max(this.slowestPeriod, periods[2 * cell], periods[2 * cell + 1]);
      for (let side = 0; side < 4; side++) this.slowestDoor = Math.max(this.slowestDoor, doors[4 * cell + side]);
    }
  }

  /** @param {number} y */
  shadeCrossings(y) {
    for (let at = 2 * y * this.width; at < 2 * (y + 1) * this.width; at++) {
      this.shades[at] = shadeOf(this.periods[at], this.slowestPeriod);
    }
  }

  /**
   * The period of the crossing on one side of a cell; 0 if it never opens.
   * @param {number} cell
   * @param {number} side
   */
  period(cell, side) {
    // Left of the first column is the last column's right side, which is shut as well.
    const at = side < 2 ? 2 * (cell + this.offsets[side]) + side : 2 * cell + side - 2;
    return at < 0 ? 0 : this.periods[at];
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  coordinates(cell) {
    return [cell % this.width, Math.floor(cell / this.width)];
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  centre(cell) {
    return [(cell % this.width) + 0.5, Math.floor(cell / this.width) + 0.5];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  contains(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }
}

/**
 * @param {number} period
 * @param {number} turn
 */
export function isOpen(period, turn) {
  return period > 0 && period <= turn && turn % period === 0;
}

/**
 * The first turn after `turn` on which something of this period is open; Infinity if too late to count exactly.
 * @param {number} period
 * @param {number} turn
 */
export function nextOpening(period, turn) {
  const opening = (Math.floor(turn / period) + 1) * period;
  return opening <= Number.MAX_SAFE_INTEGER ? opening : Infinity;
}

/**
 * @param {number} period
 * @param {number} slowest
 */
export function shadeOf(period, slowest) {
  return period === 0 ? SHADES : Math.round(((SHADES - 1) * Math.log(period)) / Math.log(slowest));
}

/**
 * @param {number} first
 * @param {number} second
 */
function lcm(first, second) {
  if (first === 0 || second === 0) return 0;
  let divisor = first;
  for (let rest = second; rest > 0; ) {
    const remainder = divisor % rest;
    divisor = rest;
    rest = remainder;
  }
  return (first / divisor) * second;
}

// A map that is being drawn, and the strokes that change it.

/**
 * @typedef {[x: number, y: number]} Point A cell, or for a wall the corner at a cell's top left.
 * @typedef {() => number} Periods Gives the period of the next door that is painted.
 *
 * @typedef {object} MapFile
 * @property {string} [description]
 * @property {number} [max_frequency]
 * @property {Point} start_pos
 * @property {Point} end_pos
 * @property {number[][][]} frequencies
 */

/** Left, up, right and down. */
export const STEPS = [[-1, 0], [0, -1], [1, 0], [0, 1]];
const [LEFT, UP, RIGHT, DOWN] = [0, 1, 2, 3];

export class Design {
  description = '';
  /** An L that its file gave, which may be above its periods. */
  declaredMost = 1;

  /**
   * Makes a map whose inner doors are always open.
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    /** @type {Point} */
    this.start = [0, 0];
    /** @type {Point} */
    this.target = [width - 1, height - 1];
    this.doors = new Uint32Array(4 * width * height);
    this.fillRegion(this.start, this.target, () => 1);
  }

  /** @param {MapFile} file */
  static of({ frequencies, start_pos: start, end_pos: target, description = '', max_frequency: most = 1 }) {
    const design = new Design(frequencies.length, frequencies[0].length);
    frequencies.forEach((column, x) => column.forEach((doors, y) => design.doors.set(doors, design.#door([x, y], 0))));
    return Object.assign(design, { start, target, description, declaredMost: most > design.largestPeriod ? most : 1 });
  }

  /** @returns {Design} */
  copy() {
    return Object.assign(new Design(1, 1), structuredClone({ ...this }));
  }

  get largestPeriod() {
    return this.doors.reduce((most, period) => Math.max(most, period), 1);
  }

  /** @param {string} name */
  toFile(name) {
    const column = (/** @type {number} */ x) => Array.from({ length: this.height }, (_, y) => this.doorsOf([x, y]));
    return JSON.stringify({
      minos_map: 1,
      name,
      description: this.description,
      max_frequency: Math.max(this.declaredMost, this.largestPeriod),
      start_pos: this.start,
      end_pos: this.target,
      frequencies: Array.from({ length: this.width }, (_, x) => column(x)),
    });
  }

  /** @param {Point} cell */
  contains([x, y]) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  /**
   * @param {Point} cell
   * @param {number} side
   */
  #door([x, y], side) {
    return 4 * (y * this.width + x) + side;
  }

  /** @param {Point} cell */
  doorsOf(cell) {
    return [...this.doors.subarray(this.#door(cell, 0), this.#door(cell, 4))];
  }

  /**
   * How often both doors on one side of a cell are open, or 0 for never.
   * @param {Point} cell
   * @param {number} side
   */
  crossing(cell, side) {
    const neighbour = beside(cell, side);
    if (!this.contains(neighbour)) return 0;
    const [near, far] = [this.doors[this.#door(cell, side)], this.doors[this.#door(neighbour, side ^ 2)]];
    let [divisor, rest] = [near, far];
    while (rest > 0) [divisor, rest] = [rest, divisor % rest];
    return near && far && (near / divisor) * far;
  }

  /**
   * The perimeter stays shut.
   * @param {Point} cell
   * @param {number} side
   * @param {Periods} periods
   */
  #setCrossing(cell, side, periods) {
    const neighbour = beside(cell, side);
    if (!this.contains(cell) || !this.contains(neighbour)) return;
    this.doors[this.#door(cell, side)] = periods();
    this.doors[this.#door(neighbour, side ^ 2)] = periods();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Periods} periods
   */
  layCorridor(from, to, periods) {
    for (const [cell, side] of stepsBetween(from, to)) this.#setCrossing(cell, side, periods);
  }

  /**
   * @param {Point} from A corner.
   * @param {Point} to
   */
  buildWall(from, to) {
    for (const [corner, side] of stepsBetween(from, to)) {
      const isLevel = side === LEFT || side === RIGHT;
      this.#setCrossing(side < RIGHT ? beside(corner, side) : corner, isLevel ? UP : LEFT, () => 0);
    }
  }

  /**
   * Paints the crossings between the cells of a rectangle.
   * @param {Point} one
   * @param {Point} other
   * @param {Periods} periods
   */
  fillRegion(one, other, periods) {
    const [left, top] = [0, 1].map((axis) => Math.min(one[axis], other[axis]));
    const [right, bottom] = [0, 1].map((axis) => Math.max(one[axis], other[axis]));
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        if (x < right) this.#setCrossing([x, y], RIGHT, periods);
        if (y < bottom) this.#setCrossing([x, y], DOWN, periods);
      }
    }
  }
}

/**
 * @param {Point} place
 * @param {number} side
 * @returns {Point}
 */
export function beside([x, y], side) {
  return [x + STEPS[side][0], y + STEPS[side][1]];
}

/**
 * Each place on the straightest way, with the side by which it is left.
 * @param {Point} from
 * @param {Point} to
 * @returns {Generator<[Point, number]>}
 */
function* stepsBetween(from, to) {
  const [wide, tall] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
  for (let place = from, across = 0, down = 0; across < wide || down < tall;) {
    const goesAcross = down === tall || across < wide && (across + 0.5) / wide < (down + 0.5) / tall;
    const side = goesAcross ? [LEFT, RIGHT][Number(to[0] > from[0])] : [UP, DOWN][Number(to[1] > from[1])];
    yield [place, side];
    place = beside(place, side);
    if (goesAcross) across++;
    else down++;
  }
}

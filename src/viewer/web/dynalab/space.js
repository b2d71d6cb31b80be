// A Dynalab grid's shape, and how its slices lie side by side on a flat screen.

/** @import { Point } from '../replay.js' */

const AXIS_NAMES = ['x', 'y', 'z', 'w', 'v', 'u'];

export class Space {
  /**
   * @param {number} size
   * @param {number} dimensions
   */
  constructor(size, dimensions) {
    this.size = size;
    this.dimensions = dimensions;
    this.cellCount = size ** dimensions;
    /** What a step along each axis adds to a cell's index. */
    this.strides = Array.from({ length: dimensions }, (_, axis) => size ** axis);
    this.gap = Math.max(1, Math.round(size / 8));
    /** @type {Point[]} The top left corner of each x–y slice. */
    this.corners = Array.from({ length: size ** (dimensions - 2) }, (_, slice) => this.cornerOf(slice));
    this.width = Math.max(...this.corners.map(([x]) => x)) + size;
    this.height = Math.max(...this.corners.map(([, y]) => y)) + size;
  }

  /**
   * In three dimensions the slices wrap like text. In more, z runs across and w down, and v and u repeat that block.
   * @param {number} slice
   * @returns {Point}
   */
  cornerOf(slice) {
    const { size, gap } = this;
    const pitch = size + gap;
    if (this.dimensions === 3) {
      const columns = Math.ceil(Math.sqrt(size));
      return [(slice % columns) * pitch, Math.floor(slice / columns) * pitch];
    }
    const [, , z = 0, w = 0, v = 0, u = 0] = this.coordinates(slice * size * size);
    const block = size * pitch + 2 * gap;
    return [z * pitch + v * block, w * pitch + u * block];
  }

  /** @param {number} cell */
  coordinates(cell) {
    return this.strides.map((stride) => Math.floor(cell / stride) % this.size);
  }

  /** @param {number} cell */
  describe(cell) {
    return `${cell} (${this.coordinates(cell).join(', ')})`;
  }

  /** @param {number} cell */
  sliceOf(cell) {
    return Math.floor(cell / (this.size * this.size));
  }

  /** @param {number} slice */
  sliceName(slice) {
    const coordinates = this.coordinates(slice * this.size * this.size);
    return coordinates.map((value, axis) => `${AXIS_NAMES[axis]} ${value}`).slice(2).join('  ');
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  centre(cell) {
    const { size } = this;
    const [left, top] = this.corners[this.sliceOf(cell)];
    return [left + (cell % size) + 0.5, top + (Math.floor(cell / size) % size) + 0.5];
  }

  /**
   * The cell at a place, or -1.
   * @param {Point} place
   */
  cellAt([x, y]) {
    const { size, corners } = this;
    const slice = corners.findIndex(([left, top]) => x >= left && y >= top && x < left + size && y < top + size);
    if (slice < 0) return -1;
    return (slice * size + Math.floor(y - corners[slice][1])) * size + Math.floor(x - corners[slice][0]);
  }

  /**
   * The next cell in a direction, or -1 off the grid.
   * @param {number} cell
   * @param {number} direction
   */
  neighbour(cell, direction) {
    const { axis, sign } = headingOf(direction);
    const coordinate = (Math.floor(cell / this.strides[axis]) % this.size) + sign;
    return coordinate >= 0 && coordinate < this.size ? cell + sign * this.strides[axis] : -1;
  }
}

/** @param {number} direction */
export function headingOf(direction) {
  if (direction < 4) return { axis: direction % 2, sign: direction < 2 ? -1 : 1 };
  return { axis: direction >> 1, sign: direction % 2 ? 1 : -1 };
}

/** @param {number} direction */
export function directionSymbol(direction) {
  const { axis, sign } = headingOf(direction);
  return '←↑→↓'[direction] ?? ` ${sign > 0 ? '+' : '−'}${AXIS_NAMES[axis]} `;
}

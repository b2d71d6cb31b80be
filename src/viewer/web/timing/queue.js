/** A binary heap of cells, lowest key first. */
export class CellQueue {
  constructor() {
    this.keys = new Float64Array(1024);
    this.cells = new Int32Array(1024);
    this.size = 0;
  }

  /**
   * @param {number} key
   * @param {number} cell
   */
  push(key, cell) {
    if (this.size === this.keys.length) this.grow();
    const { keys, cells } = this;
    let at = this.size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (keys[parent] <= key) break;
      keys[at] = keys[parent];
      cells[at] = cells[parent];
      at = parent;
    }
    keys[at] = key;
    cells[at] = cell;
  }

  /** Removes `keys[0]` and `cells[0]`. */
  pop() {
    const { keys, cells } = this;
    const size = --this.size;
    const key = keys[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (key <= keys[child]) break;
      keys[at] = keys[child];
      cells[at] = cells[child];
      at = child;
    }
    keys[at] = key;
    cells[at] = cells[size];
  }

  grow() {
    const { keys, cells } = this;
    this.keys = new Float64Array(2 * keys.length);
    this.cells = new Int32Array(2 * cells.length);
    this.keys.set(keys);
    this.cells.set(cells);
  }
}

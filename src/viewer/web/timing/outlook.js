// The best arrival still possible after each turn of a walk, and so where turns were lost.
//
// It never falls. One search forward gives its value on a turn, and one backward shows how long the walker kept it.

import { countUpTo } from '../numbers.js';

/**
 * @import { Task } from '../tasks.js'
 * @import { Router } from './router.js'
 * @typedef {{from: number, to: number}} Gap Turns not worked out yet.
 */

/** The game is first sampled in about this many places, so that the chart has its shape long before it is exact. */
const SKETCH_SAMPLES = 128;

export class Outlook {
  /** @param {Int32Array} cells The walker's cell after each turn. */
  constructor(cells) {
    this.cells = cells;
    /** A turn's value is NaN until it is known. */
    this.best = new Float64Array(cells.length).fill(NaN);
    /** @type {number[]} The turns on which it rose, ascending. */
    this.rises = [];
    /** @type {Gap[]} */
    this.gaps = [{ from: 0, to: cells.length - 1 }];
    this.knownTurns = 0;
  }

  get complete() {
    return this.gaps.length === 0;
  }

  /** It is NaN until the first and the last turn are known, and they are worked out early. */
  get totalLoss() {
    return this.best[this.best.length - 1] - this.best[0];
  }

  /**
   * How many turns were lost on a turn; NaN until known.
   * @param {number} turn
   */
  loss(turn) {
    return turn === 0 || this.best[turn - 1] === Infinity ? 0 : this.best[turn] - this.best[turn - 1];
  }

  /**
   * Works out some more turns.
   * @param {Router} router
   * @param {number} wanted A turn to do before the others.
   * @returns {Task}
   */
  *advance(router, wanted) {
    const { cells, best } = this;
    const turn = this.nextTurn(Math.min(wanted, cells.length - 1));
    const at = this.gaps.findIndex(({ to }) => to >= turn);
    const gap = this.gaps[at];
    const arrival = yield* router.arrival(cells[turn], turn);
    // The best arrival never falls, so it is the same on all the turns between two that agree.
    const from = best[gap.from - 1] === arrival ? gap.from : turn;
    let to = gap.to;
    if (arrival !== Infinity && turn < to && best[to + 1] !== arrival) {
      yield* router.findSlack();
      const isOnTime = (/** @type {number} */ later) => later <= router.latest[cells[later]];
      to = turn;
      while (to < gap.to && isOnTime(to + 1)) to++;
    }
    best.fill(arrival, from, to + 1);
    this.knownTurns += to + 1 - from;
    const rest = [{ from: gap.from, to: from - 1 }, { from: to + 1, to: gap.to }];
    this.gaps.splice(at, 1, ...rest.filter((part) => part.from <= part.to));
    for (const edge of [from, to + 1]) {
      if (this.loss(edge) > 0) this.rises.splice(countUpTo(this.rises, edge), 0, edge);
    }
  }

  /** @param {number} wanted */
  nextTurn(wanted) {
    const { best, gaps } = this;
    const urgent = [0, wanted - 1, wanted, best.length - 1].find((turn) => Number.isNaN(best[turn]));
    if (urgent !== undefined) return urgent;
    const { from, to } = gaps.reduce((widest, gap) => (gap.to - gap.from > widest.to - widest.from ? gap : widest));
    return to - from > best.length / SKETCH_SAMPLES ? (from + to) >>> 1 : gaps[0].from;
  }
}

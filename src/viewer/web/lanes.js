// The kinds of lane that the timeline is made of.

import { formatBrief, formatNumber } from './numbers.js';
import { colour } from './theme.js';

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {number} height In CSS pixels.
 * @property {(chart: Chart) => string} paint Gives the range of what it painted, as a caption.
 * @property {(turn: number) => string} describe
 * @property {(from: number, to: number) => number | undefined} [snap] The turn that a click on these turns means.
 */

const WIDEST_BAR_PX = 44;
/** Narrower columns of moves and waits look like a bar code. */
const KIND_COLUMN_PX = 5;

/** One lane's part of the timeline, in CSS pixels. */
export class Chart {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   * @param {number} height
   * @param {number} lastTurn
   */
  constructor(context, width, height, lastTurn) {
    this.context = context;
    this.width = width;
    this.height = height;
    this.lastTurn = lastTurn;
  }

  /**
   * The middle of a turn's column.
   * @param {number} turn
   */
  x(turn) {
    return ((turn + 0.5) / (this.lastTurn + 1)) * this.width;
  }

  /** Gives a column for each turn or, in a long game, for each run of turns that share `sharedPx` pixels. */
  columns(sharedPx = 2) {
    const turns = this.lastTurn + 1;
    const isOneEach = 2 * turns <= this.width;
    const count = isOneEach ? turns : Math.max(1, Math.floor(this.width / sharedPx));
    const pitch = this.width / count;
    const hasGaps = isOneEach && pitch >= 6;
    const gap = hasGaps ? Math.max(Math.ceil(pitch / 8), Math.round(pitch) - WIDEST_BAR_PX) : 0;
    const edgeOf = (/** @type {number} */ index) => Math.round((index * this.width) / count);
    const firstTurnOf = (/** @type {number} */ index) => Math.floor((index * turns) / count);
    return Array.from({ length: count }, (_, index) => ({
      left: edgeOf(index) + Math.floor(gap / 2),
      width: edgeOf(index + 1) - edgeOf(index) - gap,
      from: firstTurnOf(index),
      to: firstTurnOf(index + 1) - 1,
    }));
  }

  /**
   * @param {{left: number, width: number}} column
   * @param {number} base In pixels from the bottom.
   * @param {number} height
   * @param {string} name
   */
  bar({ left, width }, base, height, name) {
    this.context.fillStyle = colour(name);
    this.context.fillRect(left, this.height - base - height, width, height);
  }

  /**
   * A line that holds each value until the next, shaded below.
   * @param {{x: number, share: number}[]} points
   * @param {string} name
   */
  steps(points, name) {
    if (points.length === 0) return;
    const { context } = this;
    const path = new Path2D();
    let y = this.y(points[0].share);
    for (const { x, share } of points) {
      path.lineTo(x, y);
      y = this.y(share);
      path.lineTo(x, y);
    }
    context.strokeStyle = context.fillStyle = colour(name);
    context.lineWidth = 1.5;
    context.stroke(path);
    path.lineTo(points[points.length - 1].x, this.height);
    path.lineTo(points[0].x, this.height);
    context.globalAlpha = 0.13;
    context.fill(path);
    context.globalAlpha = 1;
  }

  /**
   * @param {number} x
   * @param {number} share
   * @param {string} name
   */
  dot(x, share, name, radius = 2.5) {
    const { context } = this;
    context.beginPath();
    context.arc(x, this.y(share), radius, 0, 2 * Math.PI);
    context.fillStyle = colour(name);
    context.fill();
  }

  /** @param {number} share */
  y(share) {
    return this.height - 4 - share * (this.height - 8);
  }
}

/**
 * Bars of the largest value in each column. Later series stand in front, or with `stacked` in a row of their own.
 * @param {string} name
 * @param {{colour: string, label: string, value: (turn: number) => number}[]} series
 * @returns {Lane}
 */
export function barLane(name, series, stacked = false) {
  return {
    name,
    height: 30,
    paint(chart) {
      const columns = chart.columns();
      const peaks = series.map(({ value }) =>
        columns.map(({ from, to }) => {
          let peak = 0;
          for (let turn = Math.max(1, from); turn <= to; turn++) peak = Math.max(peak, value(turn));
          return peak;
        }),
      );
      const top = Math.max(...peaks.flat());
      const height = chart.height / (stacked ? series.length : 1);
      peaks.forEach((values, index) => {
        const base = stacked ? chart.height - (index + 1) * height : 0;
        values.forEach((peak, at) => {
          if (peak > 0) chart.bar(columns[at], base, Math.max(1, (peak / top) * (height - 2)), series[index].colour);
        });
      });
      return top > 0 ? `up to ${formatBrief(top)}` : 'none';
    },
    describe: (turn) => series.map(({ label, value }) => `${formatNumber(value(turn))} ${label}`.trim()).join(', '),
  };
}

/**
 * What kind each turn was; a column of many turns is shared out among their kinds.
 * @param {string} name
 * @param {{colour: string, label: string}[]} kinds
 * @param {(turn: number) => number} kindOf An index into `kinds`, or -1.
 * @returns {Lane}
 */
export function kindLane(name, kinds, kindOf) {
  return {
    name,
    height: 18,
    paint(chart) {
      for (const column of chart.columns(KIND_COLUMN_PX)) {
        const counts = kinds.map(() => 0);
        for (let turn = column.from; turn <= column.to; turn++) {
          const kind = kindOf(turn);
          if (kind >= 0) counts[kind]++;
        }
        // Two pixels each come first, so that one blocked turn in a hundred still shows.
        const spare = chart.height - 2 * counts.filter(Boolean).length;
        let base = 0;
        counts.forEach((count, kind) => {
          if (count === 0) return;
          const height = 2 + (spare * count) / (column.to - column.from + 1);
          chart.bar(column, base, height, kinds[kind].colour);
          base += height;
        });
      }
      return '';
    },
    describe: (turn) => kinds[kindOf(turn)]?.label ?? '',
  };
}

/**
 * A value that a script plotted.
 * @param {string} name
 * @param {{turns: number[], values: number[]}} plot
 * @param {(turn: number) => string} describe
 * @returns {Lane}
 */
export function plotLane(name, { turns, values }, describe) {
  return {
    name,
    height: 30,
    paint(chart) {
      const low = values.reduce((a, b) => Math.min(a, b));
      const high = values.reduce((a, b) => Math.max(a, b));
      const points = turns.map((turn, at) => ({
        x: chart.x(turn),
        share: high > low ? (values[at] - low) / (high - low) : 0.5,
      }));
      chart.steps(points, 'goal');
      if (points.length * 12 < chart.width) for (const { x, share } of points) chart.dot(x, share, 'goal');
      return `${formatBrief(low)} to ${formatBrief(high)}`;
    },
    describe,
  };
}

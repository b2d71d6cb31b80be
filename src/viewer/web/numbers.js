// Numbers as text, and small sums on turns and points.

const GROUPED = new Intl.NumberFormat('en-GB', { maximumFractionDigits: 2 });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/**
 * Infinity stands for a turn too late to count exactly.
 * @param {number | bigint} value
 */
export function formatNumber(value) {
  return value === Infinity ? 'beyond 2⁵³' : GROUPED.format(value);
}

/** @param {number} value */
export function formatBrief(value) {
  if (Math.abs(value) >= 1e15) return value.toExponential(1);
  return Math.abs(value) >= 1 && Math.abs(value) < 1e5 ? GROUPED.format(value) : COMPACT.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * How many of the ascending `values` are at most `limit`.
 * @param {ArrayLike<number>} values
 * @param {number} limit
 */
export function countUpTo(values, limit) {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The nearest of the ascending `turns` after `turn` (direction 1) or before it (-1).
 * @param {number[]} turns
 * @param {number} turn
 * @param {number} direction
 * @returns {number | undefined}
 */
export function adjacentTurn(turns, turn, direction) {
  return direction > 0 ? turns[countUpTo(turns, turn)] : turns[countUpTo(turns, turn - 1) - 1];
}

/**
 * The point a `share` of the way from one to another.
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {number} share
 * @returns {[number, number]}
 */
export function between([x1, y1], [x2, y2], share) {
  return [x1 + (x2 - x1) * share, y1 + (y2 - y1) * share];
}

/**
 * @param {[number, number]} from
 * @param {[number, number]} to
 */
export function distance([x1, y1], [x2, y2]) {
  return Math.hypot(x2 - x1, y2 - y1);
}

// Numbers and times, as people read them.

/** @import { Measure } from './answers.js' */

/**
 * The server words its errors as fragments, for terminals.
 * @param {string} text
 */
export function sentence(text) {
  const ended = /[.?!]$/.test(text) ? text : `${text}.`;
  const beginsWithFile = /^\S+[./]\w/.test(text);
  return beginsWithFile ? ended : capitalised(ended);
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString('en-GB')} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Rounds as the terminal and the results site do. They take an exact half to the even digit, where `toFixed` goes up.
 * @param {number} value
 * @param {number} decimals
 */
export function rounded(value, decimals) {
  const isExactHalf = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  const scale = 10 ** decimals;
  return (isExactHalf ? 2 * Math.round(value * scale / 2) / scale : value).toFixed(decimals);
}

/**
 * @param {unknown} value
 * @param {Measure} measure
 */
export function figure(value, { decimals }) {
  return typeof value === 'number' ? rounded(value, decimals) : '–';
}

/** @param {number} bytes */
export function fileSize(bytes) {
  const power = [2 ** 20, 2 ** 30].filter((least) => bytes >= least).length;
  return `${Number((bytes / 2 ** (10 + 10 * power)).toFixed(1))} ${['KiB', 'MiB', 'GiB'][power]}`;
}

/**
 * Gives text such as `1:05:09`, or `2 days 1:05:09`.
 * @param {number} ms
 */
export function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0/, '');
  return days > 0 ? `${counted(days, 'day')} ${clock}` : clock;
}

/**
 * Gives a time in the reader's zone, with the day unless it is today.
 * @param {number} ms
 * @param {Intl.DateTimeFormatOptions} options
 */
export function moment(ms, options = {}) {
  const date = new Date(ms);
  /** @type {Intl.DateTimeFormatOptions} */
  const day = date.toDateString() === new Date().toDateString() ? {} : { day: 'numeric', month: 'short' };
  return date.toLocaleString('en-GB', { ...day, hour: '2-digit', minute: '2-digit', ...options });
}

/**
 * The server gives times in UTC, for terminals.
 * @param {string} text
 */
export function withLocalTimes(text) {
  return text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => moment(Date.parse(time), { timeZoneName: 'short' }));
}

/** @param {number} rank */
export function ordinal(rank) {
  const suffixes = /** @type {Record<string, string>} */ ({ one: 'st', two: 'nd', few: 'rd' });
  return `${rank}${suffixes[new Intl.PluralRules('en', { type: 'ordinal' }).select(rank)] ?? 'th'}`;
}

/**
 * @param {number} value
 * @param {number} decimals
 */
export function signed(value, decimals) {
  const size = rounded(Math.abs(value), decimals);
  return Number(size) === 0 ? size : `${value > 0 ? '+' : '−'}${size}`;
}

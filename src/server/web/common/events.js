// What staff did, with its time.

import { make, showRows } from './dom.js';
import { moment } from './words.js';

/** @import { Event } from './answers.js' */

/**
 * Fills a list, newest first, and hides its section while there is nothing in it.
 * @param {HTMLElement} list
 * @param {Event[]} events
 */
export function showEvents(list, events) {
  const rows = events.map((event, number) => ({ ...event, number })).reverse();
  showRows(list, rows, ({ number }) => number, ({ time_ms: time, text }) =>
    make('li', {}, make('span', 'muted', `${moment(time)} `), text));
  list.closest('section')?.toggleAttribute('hidden', events.length === 0);
}

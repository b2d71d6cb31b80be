// How an entry's figures come about, rival by rival.

import { openDialog } from '../common/dialogs.js';
import { make } from '../common/dom.js';
import { get } from '../common/server.js';
import { figure } from '../common/words.js';

/** @import { Measure, Submission, Working, Workings } from '../common/answers.js' */

/**
 * @param {Submission} submission
 * @param {Measure[]} measures
 * @param {string} query Names the team, for staff.
 */
export async function showWorkings({ id, number, figures }, measures, query) {
  /** @type {Workings} */
  const { workings } = await get(`submissions/${id}/workings${query}`);
  const sections = measures.flatMap((measure) => workings.filter((each) => each.measure === measure.key).map(
    (working) => make('section', 'column',
      make('h3', {}, `${measure.title}: ${figure(figures?.[measure.key], measure)}`),
      make('p', 'muted', `${measure.meaning} ${working.caption}`),
      table(working))));
  openDialog(`The figures of #${number}`, 'workings', ...sections);
}

/** @param {Working} working */
function table({ headings, rows }) {
  const row = (/** @type {string[]} */ [name, ...cells]) => make('tr', {},
    make('th', { scope: 'row' }, make('bdi', {}, name)), ...cells.map((cell) => make('td', 'number', cell)));
  return make('div', 'scroll', make('table', {},
    make('thead', {}, make('tr', {}, ...headings.map((text, column) => make('th', column ? 'number' : '', text)))),
    make('tbody', {}, ...rows.map(row))));
}

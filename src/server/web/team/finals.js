// A team's results over the term.

import { find, make, showRows } from '../common/dom.js';
import { figure, sentence } from '../common/words.js';

/** @import { TeamFinal } from '../common/answers.js' */

/** @param {TeamFinal[]} finals */
export function showFinals(finals) {
  find('finals').hidden = finals.length === 0;
  showRows(find('finals'), finals, ({ contest }) => contest, finalCard);
}

/** @param {TeamFinal} final */
function finalCard({ contest, name, field, measures, grade, page_url: page, packet_url: packet }) {
  const facts = [
    ['Place', `${grade.rank} of ${field}`],
    ...measures.map((measure) => [measure.title, figure(grade.figures[measure.key], measure)]),
    ['Games', String(grade.games)],
    ['Faults', String(grade.faults)],
  ];
  const pair = (/** @type {string[]} */ [title, value]) =>
    make('div', {}, make('dt', {}, title), make('dd', {}, make('b', {}, value)));
  return make('section', { className: 'card', ariaLabel: `Final ${contest}` },
    make('div', 'row',
      make('h2', {}, `Final ${contest}: `, make('bdi', {}, name)),
      make('span', 'spacer'),
      page && make('a', { className: 'button', href: page }, 'Your games'),
      packet && make('a', { className: 'button', href: packet }, 'Your private packet, with logs')),
    grade.reason ? make('p', {}, sentence(`your team has no rank, since ${grade.reason}`))
      : make('dl', 'figures', ...facts.map(pair)));
}

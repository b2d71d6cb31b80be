// The standings, and the podium of the final.

import { find, make, showOne, showRows } from '../common/dom.js';
import { figure } from '../common/words.js';
import { assignPens, penClass } from './pens.js';

/** @import { Measure, Standing, Standings } from '../common/answers.js' */

const SLIDE = { duration: 600, easing: 'ease-in-out' };
const PODIUM_PLACES = 3;
/** The reveal uncovers this many places one by one, from the last to the first. */
const SUSPENSEFUL_PLACES = 8;

/**
 * @param {Standings} board
 * @param {string | null} ownTeam
 */
export function showTable({ standings, measures, house }, ownTeam) {
  find('table').hidden = standings.length === 0;
  find('nobody').hidden = standings.length > 0;
  if (standings.length === 0) return;

  const pens = assignPens(standings, ownTeam);
  const values = standings.map((line) => line[measures[0].key]).filter((value) => typeof value === 'number');
  const tagOf = (/** @type {Standing} */ { entry }) => {
    if (entry === ownTeam) return 'you';
    return house.includes(entry) ? 'house' : null;
  };
  const rows = standings.map((line) => ({
    line,
    measures,
    pen: pens.get(line.entry),
    share: shareOfBest(line[measures[0].key], values, measures[0]),
    tag: tagOf(line),
    suspense: suspense(line, standings),
  }));
  showOne(find('headings'), measures, headingRow);
  slidingRows(() => showRows(find('lines'), rows, ({ line }) => line.entry, tableRow));
}

/** @param {Standings} board */
export function showPodium({ phase, standings, measures: [measure] }) {
  const isWinner = (/** @type {Standing} */ line) => line.rank <= PODIUM_PLACES && line[measure.key] !== null;
  const winners = phase === 'revealed' ? standings.filter(isWinner) : [];
  find('podium').hidden = winners.length === 0;
  showRows(find('podium'), winners, ({ entry }) => entry, (line) => {
    const place = make('li', `card place-${line.rank}`,
      make('span', 'medal', String(line.rank)),
      make('bdi', {}, line.entry),
      make('span', 'muted', `${measure.title} ${figure(line[measure.key], measure)}`));
    place.style.setProperty('--suspense', String(suspense(line, standings)));
    return place;
  });
}

/**
 * How many beats of the reveal pass before a line is uncovered.
 * @param {Standing} line
 * @param {Standing[]} standings
 */
function suspense({ rank }, standings) {
  return Math.max(0, Math.min(SUSPENSEFUL_PLACES, standings.length) + 1 - rank);
}

/**
 * @param {unknown} value
 * @param {number[]} values
 * @param {Measure} measure
 */
function shareOfBest(value, values, measure) {
  if (typeof value !== 'number' || value <= 0) return 0;
  return measure.lower_is_better ? Math.min(...values) / value : value / Math.max(...values);
}

/** @param {Measure[]} measures */
function headingRow([first, ...others]) {
  const heading = (/** @type {string} */ className, /** @type {string} */ title) =>
    make('th', { className, scope: 'col' }, title);
  return make('tr', {},
    heading('rank', '#'),
    heading('team', 'Team'),
    heading('number', first.title),
    ...others.map(({ title }) => heading('number minor', title)),
    heading('number minor tally', 'Arrived'),
    heading('number minor tally', 'Faults'));
}

/**
 * @param {{line: Standing, measures: Measure[], pen?: number, share: number, tag: string | null, suspense: number}} row
 */
function tableRow({ line, measures: [first, ...others], pen, share, tag, suspense }) {
  const row = make('tr', `${penClass(pen)} ${tag ?? ''}`,
    make('td', 'rank', String(line.rank)),
    make('th', { className: 'team', scope: 'row' },
      make('bdi', {}, line.entry),
      tag && make('span', tag === 'you' ? 'badge info' : 'badge', tag),
      line.timed && make('span', { className: 'badge', title: 'Python is timed, not counted' }, 'timed'),
      make('i', 'bar'),
      ...others.map((measure) => make('small', 'folded', `${measure.title} ${figure(line[measure.key], measure)}`))),
    make('td', 'number score', figure(line[first.key], first)),
    ...others.map((measure) => make('td', 'number minor', figure(line[measure.key], measure))),
    make('td', 'number minor tally', `${line.arrived} of ${line.games}`),
    make('td', `number minor tally ${line.faults > 0 ? 'worse' : ''}`, String(line.faults)));
  row.dataset.entry = line.entry;
  row.style.setProperty('--share', String(share));
  row.style.setProperty('--suspense', String(suspense));
  return row;
}

/**
 * Slides rows from where they stood to where `change` puts them, so that the eye can follow an overtaking.
 * @param {() => void} change
 */
function slidingRows(change) {
  const rows = () => [...find('lines').querySelectorAll('tr')];
  const before = new Map(rows().map((row) => [row.dataset.entry, row.offsetTop]));
  change();
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
  const moves = rows().map((row) => ({ row, by: (before.get(row.dataset.entry) ?? row.offsetTop) - row.offsetTop }));
  for (const { row, by } of moves) {
    if (by !== 0) row.animate({ translate: [`0 ${by}px`, '0 0'] }, SLIDE);
  }
}

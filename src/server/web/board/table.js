// The standings, and the podium of the final.

import { find, make, showOne, showRows } from '../common/dom.js';
import { figure } from '../common/words.js';
import { assignPens, penClass } from './pens.js';

/** @import { Measure, Standing, Standings } from '../common/answers.js' */

const SLIDE = { duration: 600, easing: 'ease-in-out' };
const PODIUM_PLACES = [1, 2, 3];
/** Teams that tie share a step, which names only so many of them. */
const MOST_ON_A_STEP = 2;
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
export function showPodium({ phase, standings, measures }) {
  const [first] = measures;
  const cardFor = (/** @type {Measure} */ measure, /** @type {number} */ rank, /** @type {string} */ medal) => {
    const rankOf = (/** @type {Standing} */ line) => (measure === first ? line.rank : line[`${measure.key}_rank`]);
    const lines = standings.filter((line) => rankOf(line) === rank && line[measure.key] !== null);
    return { measure, rank, medal, lines };
  };
  // Keepers rank apart from runners, and so have a winner of their own, unless none of them scored.
  const apart = measures
    .filter(({ key }) => key === 'keeper_score' && standings.some((line) => line[key]))
    .map((measure) => cardFor(measure, 1, '★'));
  const cards = [...PODIUM_PLACES.map((rank) => cardFor(first, rank, String(rank))), ...apart]
    .filter(({ lines }) => phase === 'revealed' && lines.length > 0);
  find('podium').hidden = cards.length === 0;
  showRows(find('podium'), cards, ({ medal }) => medal, ({ measure, rank, medal, lines }) => {
    const others = lines.length - MOST_ON_A_STEP;
    const place = make('li', `card place-${rank}`,
      make('span', 'medal', medal),
      ...lines.slice(0, MOST_ON_A_STEP).map(({ entry }) => make('bdi', {}, entry)),
      others > 0 && make('span', {}, `and ${others} more`),
      make('span', 'muted', `${measure.title} ${figure(lines[0][measure.key], measure)}`));
    place.style.setProperty('--suspense', String(suspense({ rank }, standings)));
    return place;
  });
}

/**
 * How many beats of the reveal pass before a line is uncovered.
 * @param {{rank: number}} line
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
      line.timed && make('span', { className: 'badge', title: 'Python is timed: its games may not repeat' }, 'timed'),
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

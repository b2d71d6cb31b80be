// Scores over time: a stepped line for each entry.

import { fill, find, make, showRows } from '../common/dom.js';
import { figure, moment } from '../common/words.js';
import { penClass } from './pens.js';

/** @import { Measure, Series } from '../common/answers.js' */

const MINUTE_MS = 60_000;
const TIME_STEPS_MS = [1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440].map((minutes) => minutes * MINUTE_MS);
const VALUE_TICKS = 5;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} content
 */
function shape(tag, attributes, ...content) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...content);
  return node;
}

/**
 * @param {number} step
 * @param {number} from
 * @param {number} to
 */
function multiples(step, from, to) {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * Gives round values from 0, of which the last is at least `highest`.
 * @param {number} highest
 */
function valueTicks(highest) {
  const roughStep = (highest || 1) / VALUE_TICKS;
  const magnitude = 10 ** Math.floor(Math.log10(roughStep));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= roughStep) ?? 10);
  return Array.from({ length: Math.ceil((highest || 1) / step) + 1 }, (_, index) => index * step);
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} most
 */
function timeTicks(from, to, most) {
  const longest = TIME_STEPS_MS[TIME_STEPS_MS.length - 1];
  const roughStep = (to - from) / most;
  const step = TIME_STEPS_MS.find((each) => each >= roughStep) ?? Math.ceil(roughStep / longest) * longest;
  return multiples(step, from, to);
}

/**
 * @param {Series[]} history
 * @param {Measure} measure
 * @param {ReadonlyMap<string, number>} pens
 * @param {number} endMs Where the lines stop.
 */
export function showChart(history, measure, pens, endMs) {
  const series = history.filter(({ points }) => points.length > 0);
  const points = series.flatMap((each) => each.points);
  const to = points.reduce((latest, [time]) => Math.max(latest, time), endMs);
  const from = points.reduce((earliest, [time]) => Math.min(earliest, time), to - MINUTE_MS);
  const values = valueTicks(points.reduce((highest, [, value]) => Math.max(highest, value), 0));

  const holder = find('chart');
  const { clientWidth: width, clientHeight: height } = holder;
  const em = parseFloat(getComputedStyle(holder).fontSize);
  const plot = { left: 3 * em, right: width - 1.6 * em, top: em, bottom: height - 2 * em };
  const x = (/** @type {number} */ time) => plot.left + ((time - from) / (to - from)) * (plot.right - plot.left);
  const y = (/** @type {number} */ value) =>
    plot.bottom - (value / values[values.length - 1]) * (plot.bottom - plot.top);

  const axes = [
    ...values.flatMap((value) => [
      shape('line', { x1: plot.left, x2: plot.right, y1: y(value), y2: y(value) }),
      shape('text', { x: plot.left - em / 2, y: y(value), class: 'value' }, String(Number(value.toPrecision(6)))),
    ]),
    ...timeTicks(from, to, Math.max(2, width / (9 * em)))
      .map((time) => shape('text', { x: x(time), y: height - em / 2, class: 'time' }, moment(time))),
  ];
  const line = (/** @type {Series} */ { entry, points: [first, ...later] }) => {
    const [, last] = later.at(-1) ?? first;
    const steps = later.map(([time, value]) => `H${x(time)}V${y(value)}`).join('');
    return shape('g', { class: `series ${penClass(pens.get(entry))}` },
      shape('title', {}, `${entry}: ${figure(last, measure)}`),
      shape('path', { d: `M${x(first[0])} ${y(first[1])}${steps}H${x(to)}` }),
      shape('circle', { cx: x(to), cy: y(last), r: em / 3 }));
  };
  const coloured = series.filter(({ entry }) => pens.has(entry));
  const grey = series.filter(({ entry }) => !pens.has(entry));
  const label = `${measure.title} of each entry over time. The table has the latest figures.`;
  fill(holder, shape('svg', { width, height, 'role': 'img', 'aria-label': label },
    ...axes, ...grey.map(line), ...coloured.map(line)));

  const keys = coloured.map(({ entry }) => ({ entry, pen: pens.get(entry) }));
  showRows(find('legend'), keys, ({ entry }) => entry,
    ({ entry, pen }) => make('li', penClass(pen), make('bdi', {}, entry)));
}

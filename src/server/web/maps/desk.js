// The map on the desk: its undo history, its copy in the browser, and what the server finds of it.

import { fill, find, make, setText } from '../common/dom.js';
import { post, reasonFor } from '../common/server.js';
import { recall, remember } from '../common/storage.js';
import { counted, sentence } from '../common/words.js';
import { Design } from './design.js';
import { Painter } from './painter.js';

/**
 * @import { MapLimits, MapReport } from '../common/answers.js'
 * @import { Point } from './design.js'
 */

/** The history holds this many doors, in all its copies of the map. */
const MOST_DOORS_REMEMBERED = 10_000_000;
const PAUSE_MS = 150;
const RETRY_MS = 3000;

export class Desk {
  painter = new Painter();
  /** @type {{place: Point, isCorner: boolean} | null} */
  cursor = null;
  /** @type {MapReport | null} There is none from a change until the server has answered. */
  report = null;
  /** @type {HTMLInputElement} */
  nameField = find('map-name');

  /** @type {Design[]} */
  #undone = [];
  /** @type {Design[]} */
  #past = [];
  #frame = 0;
  #timer = 0;
  #changes = 0;
  #storageName;

  /**
   * @param {MapLimits} limits
   * @param {string} storageName
   */
  constructor(limits, storageName) {
    this.limits = limits;
    this.#storageName = storageName;
    const stored = recall(storageName);
    this.design = stored ? Design.of(JSON.parse(stored)) : new Design(...drawableSize(limits));
    this.nameField.value = stored ? JSON.parse(stored).name : 'my-map';
    this.nameField.oninput = () => this.#store();
    new ResizeObserver(() => this.repaint()).observe(this.painter.canvas);
    this.changed();
  }

  get name() {
    return this.nameField.value.trim().replaceAll(/[/\\]/g, '-') || 'my-map';
  }

  get file() {
    return this.design.toFile(this.name);
  }

  /** Makes all that changes from here on one step, to be undone. */
  beginStep() {
    this.#past.push(this.design.copy());
    this.#past = this.#past.slice(-Math.ceil(MOST_DOORS_REMEMBERED / this.design.doors.length));
    this.#undone = [];
  }

  /** Takes back the step so far, for a stroke that is drawn anew as it goes. */
  restartStep() {
    this.design = this.#past[this.#past.length - 1].copy();
  }

  /** @param {Design} design */
  replace(design) {
    this.beginStep();
    this.#show(design);
  }

  undo() {
    this.#travel(this.#past, this.#undone);
  }

  redo() {
    this.#travel(this.#undone, this.#past);
  }

  /**
   * @param {Design[]} from
   * @param {Design[]} to
   */
  #travel(from, to) {
    const design = from.pop();
    if (!design) return;
    to.push(this.design);
    this.#show(design);
  }

  /** @param {Design} design */
  #show(design) {
    if (design.width !== this.design.width || design.height !== this.design.height) {
      this.painter.fit();
      this.cursor = null;
    }
    this.design = design;
    this.changed();
  }

  changed() {
    this.report = null;
    this.#changes++;
    find('findings').ariaBusy = 'true';
    find('undo').toggleAttribute('disabled', this.#past.length === 0);
    find('redo').toggleAttribute('disabled', this.#undone.length === 0);
    this.repaint();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), PAUSE_MS);
  }

  repaint() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.painter.paint(this.design, this.report, this.cursor));
  }

  #store() {
    const isKept = remember(this.#storageName, this.file);
    onbeforeunload = isKept ? null : (event) => event.preventDefault();
  }

  async #check() {
    this.#store();
    const changes = this.#changes;
    try {
      /** @type {MapReport} */
      const report = await post('map/report', { map: this.file });
      if (changes !== this.#changes) return;
      this.report = report;
      this.#showReport(report);
      this.repaint();
    } catch (error) {
      setText(find('verdict'), `The map cannot be checked. ${reasonFor(error)}`);
      if (changes === this.#changes) this.#timer = setTimeout(() => this.#check(), RETRY_MS);
    }
  }

  /** @param {MapReport} report */
  #showReport({ problems, problem_count: count, par, route }) {
    const { width, height, largestPeriod, declaredMost } = this.design;
    const { limits } = this;
    const objections = [];
    if (limits.count > 0 && (width !== limits.width || height !== limits.height)) {
      objections.push(`The contest’s maps are ${limits.width}×${limits.height}.`);
    }
    if (count === 0 && (par ?? Infinity) > limits.max_turns) {
      objections.push(`No walker can arrive within the limit of ${counted(limits.max_turns, 'turn')}.`);
    }
    const total = count + objections.length;
    fill(find('verdict'),
      make('span', total ? 'badge bad' : 'badge good', total ? counted(total, 'problem') : 'Valid'),
      ` ${width}×${height}, L = ${Math.max(largestPeriod, declaredMost)}`,
      ...par ? [', ', make('b', {}, `par ${par}`), ` in ${counted(route.length, 'move')}`] : []);
    const show = (/** @type {Point} */ place) => {
      this.cursor = { place, isCorner: false };
      this.painter.reveal(place);
      this.repaint();
    };
    fill(find('problems'),
      ...objections.map((words) => make('li', {}, words)),
      ...problems.map(({ message, cell }) =>
        make('li', {}, make('button', { className: 'link', onclick: () => show(cell) }, sentence(message)))));
    find('mend').hidden = count === 0;
    find('findings').ariaBusy = 'false';
  }
}

export const LONGEST_SIDE = 400;

/**
 * @param {MapLimits} limits
 * @returns {[number, number]}
 */
function drawableSize({ width, height }) {
  return [Math.min(width, LONGEST_SIDE), Math.min(height, LONGEST_SIDE)];
}

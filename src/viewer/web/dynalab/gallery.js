// Chooses which of a duel's labyrinths are on show: by runner, keeper and seed, a page at a time.

import { button, element } from '../dom.js';
import { labeller } from '../names.js';
import { formatNumber } from '../numbers.js';

/** @import { Labyrinth } from './labyrinth.js' */

const FILTER_KEYS = /** @type {const} */ (['runner', 'keeper', 'seed']);
const OPTION_LENGTH = 20;

/** A drop-down that lets through the labyrinths with one runner, keeper or seed. */
class Filter {
  /**
   * @param {typeof FILTER_KEYS[number]} key
   * @param {Labyrinth[]} all
   */
  constructor(key, all) {
    this.key = key;
    this.values = [...new Set(all.map((labyrinth) => labyrinth[key]))];
    const labelOf = labeller(this.values, OPTION_LENGTH);
    const options = this.values.map((value) => new Option(labelOf(value), value));
    this.select = element('select', '', new Option(`Every ${key}`), ...options);
    this.select.ariaLabel = key;
    this.select.hidden = this.values.length < 2 || all.length <= 2;
  }

  /** It is null while every value is let through. */
  get value() {
    return this.values[this.select.selectedIndex - 1] ?? null;
  }

  set value(/** @type {string | null} */ value) {
    this.select.selectedIndex = value === null || this.select.hidden ? 0 : this.values.indexOf(value) + 1;
  }

  /** @param {Labyrinth} labyrinth */
  passes(labyrinth) {
    return this.value === null || labyrinth[this.key] === this.value;
  }
}

export class Gallery {
  /**
   * @param {Labyrinth[]} all
   * @param {number} pageSize
   * @param {(isNewPage: boolean) => void} changed
   */
  constructor(all, pageSize, changed) {
    this.all = all;
    this.pageSize = pageSize;
    this.changed = changed;
    this.matching = all;
    /** @type {Labyrinth[]} */
    this.shown = [];
    /** The panel, the timeline and the clock are this labyrinth's. */
    this.chosen = this.longestOnPage(0);
    this.filters = FILTER_KEYS.map((key) => new Filter(key, all));
    for (const filter of this.filters) filter.select.onchange = () => this.filterChanged(filter);
    this.count = element('span', 'muted');
    const back = button('', () => this.turnPage(-1), '‹');
    const on = button('', () => this.turnPage(1), '›');
    back.ariaLabel = 'Previous page';
    on.ariaLabel = 'Next page';
    this.pager = element('div', 'group', back, on);
    this.nodes = [...this.filters.map(({ select }) => select), this.pager, this.count];
    this.openPage();
  }

  get page() {
    return Math.floor(this.matching.indexOf(this.chosen) / this.pageSize);
  }

  /** @param {number} page */
  onPage(page) {
    return this.matching.slice(page * this.pageSize, (page + 1) * this.pageSize);
  }

  /**
   * A new page opens on this one, so that all its boards can be watched to their ends.
   * @param {number} page
   */
  longestOnPage(page) {
    return this.onPage(page).reduce((longest, next) => (next.lastTurn > longest.lastTurn ? next : longest));
  }

  /** @param {Labyrinth} labyrinth */
  passesFilters(labyrinth) {
    return this.filters.every((filter) => filter.passes(labyrinth));
  }

  /** @param {Filter} latest The others are cleared if together they would let nothing through. */
  filterChanged(latest) {
    if (!this.all.some((labyrinth) => this.passesFilters(labyrinth))) {
      for (const filter of this.filters) if (filter !== latest) filter.value = null;
    }
    this.applyFilters(this.chosen);
  }

  /** @param {Labyrinth | undefined} wanted It is chosen if the filters let it through. */
  applyFilters(wanted) {
    this.matching = this.all.filter((labyrinth) => this.passesFilters(labyrinth));
    this.chosen = wanted && this.passesFilters(wanted) ? wanted : this.longestOnPage(0);
    this.openPage();
    this.changed(true);
  }

  link() {
    /** @type {Record<string, string>} */
    const link = { labyrinth: String(this.all.indexOf(this.chosen) + 1) };
    for (const { key, value } of this.filters) if (value !== null) link[key] = value;
    return link;
  }

  /**
   * The link's filters are ignored if they would hide its labyrinth, or every one.
   * @param {URLSearchParams} link
   */
  open(link) {
    const wanted = this.all[Number(link.get('labyrinth')) - 1];
    for (const filter of this.filters) filter.value = link.get(filter.key);
    const candidates = wanted ? [wanted] : this.all;
    if (!candidates.some((labyrinth) => this.passesFilters(labyrinth))) {
      for (const filter of this.filters) filter.value = null;
    }
    this.applyFilters(wanted);
  }

  /** @param {Labyrinth} labyrinth It must pass the filters. */
  choose(labyrinth) {
    this.chosen = labyrinth;
    const isNewPage = !this.shown.includes(labyrinth);
    if (isNewPage) this.openPage();
    this.changed(isNewPage);
  }

  /** @param {number} direction */
  step(direction) {
    const { matching } = this;
    const next = matching.indexOf(this.chosen) + direction;
    this.choose(matching[(next + matching.length) % matching.length]);
  }

  /** @param {number} direction */
  turnPage(direction) {
    const pages = Math.ceil(this.matching.length / this.pageSize);
    this.choose(this.longestOnPage((this.page + direction + pages) % pages));
  }

  openPage() {
    const { matching, pageSize, page } = this;
    const shown = this.onPage(page);
    for (const labyrinth of this.shown) if (!shown.includes(labyrinth)) labyrinth.release();
    this.shown = shown;
    this.pager.hidden = this.count.hidden = matching.length <= pageSize;
    const before = page * pageSize;
    const range = `${formatNumber(before + 1)}–${formatNumber(before + shown.length)}`;
    this.count.textContent = `${range} of ${formatNumber(matching.length)}`;
  }
}

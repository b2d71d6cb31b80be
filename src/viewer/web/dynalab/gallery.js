// Chooses which of a duel's labyrinths are on show: by runner, keeper and seed, a page at a time.

import { button, element } from '../dom.js';
import { formatNumber } from '../numbers.js';

/** @import { Labyrinth } from './labyrinth.js' */

const FILTER_KEYS = /** @type {const} */ (['runner', 'keeper', 'seed']);

export class Gallery {
  /**
   * @param {Labyrinth[]} all
   * @param {number} pageSize
   * @param {(newPage: boolean) => void} changed
   */
  constructor(all, pageSize, changed) {
    this.all = all;
    this.pageSize = pageSize;
    this.changed = changed;
    /** The one that the panel and the timeline describe. A page opens at its last turn, so at first the longest. */
    this.chosen = all.slice(0, pageSize).reduce((longest, next) => (next.lastTurn > longest.lastTurn ? next : longest));
    this.matching = all;
    /** @type {Labyrinth[]} */
    this.shown = [];
    this.filters = FILTER_KEYS.map((key) => {
      const values = [...new Set(all.map((labyrinth) => labyrinth[key]))];
      const select = element('select', '', new Option(`Every ${key}`), ...values.map((value) => new Option(value)));
      select.ariaLabel = key;
      select.hidden = values.length < 2 || all.length <= 2;
      select.onchange = () => this.filter(select);
      return { key, values, select };
    });
    this.count = element('span', 'muted');
    const [back, on] = [button('', () => this.turnPage(-1), '‹'), button('', () => this.turnPage(1), '›')];
    back.ariaLabel = 'Previous page';
    on.ariaLabel = 'Next page';
    this.pager = element('div', 'group', back, on);
    this.nodes = [...this.filters.map(({ select }) => select), this.pager, this.count];
    this.openPage();
  }

  /** @param {HTMLSelectElement} [latest] The filter to keep if they match nothing together. */
  filter(latest) {
    const matches = (/** @type {Labyrinth} */ labyrinth) =>
      this.filters.every(({ key, values, select: { selectedIndex } }) => {
        return selectedIndex === 0 || labyrinth[key] === values[selectedIndex - 1];
      });
    if (!latest || !this.all.some(matches)) {
      for (const { select } of this.filters) if (select !== latest) select.selectedIndex = 0;
    }
    this.matching = this.all.filter(matches);
    if (!matches(this.chosen)) this.chosen = this.matching[0];
    this.openPage();
    this.changed(true);
  }

  /** @param {Labyrinth} labyrinth */
  choose(labyrinth) {
    this.chosen = labyrinth;
    if (!this.matching.includes(labyrinth)) return this.filter();
    const newPage = !this.shown.includes(labyrinth);
    if (newPage) this.openPage();
    this.changed(newPage);
  }

  /** @param {number} direction */
  step(direction) {
    const { matching } = this;
    this.choose(matching[(matching.indexOf(this.chosen) + direction + matching.length) % matching.length]);
  }

  /** @param {number} direction */
  turnPage(direction) {
    const { matching, pageSize } = this;
    const pages = Math.ceil(matching.length / pageSize);
    this.choose(matching[((matching.indexOf(this.shown[0]) / pageSize + direction + pages) % pages) * pageSize]);
  }

  openPage() {
    const { matching, pageSize } = this;
    const first = Math.floor(matching.indexOf(this.chosen) / pageSize) * pageSize;
    const shown = matching.slice(first, first + pageSize);
    for (const labyrinth of this.shown) if (!shown.includes(labyrinth)) labyrinth.release();
    this.shown = shown;
    this.pager.hidden = this.count.hidden = matching.length <= pageSize;
    const [from, to, total] = [first + 1, first + shown.length, matching.length].map(formatNumber);
    this.count.textContent = `${from}–${to} of ${total}`;
  }
}

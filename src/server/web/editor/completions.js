// Offers the API's names while one is being typed.

import { fill, find, make } from '../common/dom.js';

/** @import { Topic } from './reference.js' */

const MOST_OFFERS = 7;
const FEWEST_LETTERS = 2;

export class Completions {
  /** @type {Topic[]} */
  topics = [];
  /** @type {Topic[]} */
  #offers = [];
  #typed = '';
  #chosen = 0;
  /** Until an arrow key has been used, Enter starts a new line as usual. */
  #hasBrowsed = false;
  #list = find('completions');

  /** @param {(rest: string) => void} type Types the rest of a name. */
  constructor(type) {
    this.type = type;
    // A click on the list must leave the focus in the code.
    this.#list.onmousedown = (event) => event.preventDefault();
  }

  /**
   * @param {{before: string, after: string}} around The line, cut at the caret.
   * @param {DOMRect} letter Where the letter just typed is.
   */
  offer({ before, after }, letter) {
    const [typed = ''] = /(?<![\w.:])\w+$/.exec(before) ?? [];
    if (typed.length < FEWEST_LETTERS || /^\w/.test(after)) return;
    this.#offers = this.topics.filter(({ name }) => name.startsWith(typed) && name !== typed).slice(0, MOST_OFFERS);
    this.#typed = typed;
    this.#chosen = 0;
    this.#hasBrowsed = false;
    this.#show();

    const sheet = find('sheet').getBoundingClientRect();
    const view = find('scroller').getBoundingClientRect();
    const list = this.#list.getBoundingClientRect();
    const goesAbove = letter.bottom + list.height > view.bottom && letter.top - list.height >= view.top;
    const left = Math.min(letter.right - typed.length * letter.width, sheet.right - list.width);
    this.#list.style.top = `${(goesAbove ? letter.top - list.height : letter.bottom) - sheet.top}px`;
    this.#list.style.left = `${Math.max(0, left - sheet.left)}px`;
  }

  close() {
    this.#offers = [];
    this.#show();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was meant for the list.
   */
  takesKey({ key, shiftKey, ctrlKey, metaKey }) {
    const count = this.#offers.length;
    if (count === 0) return false;
    const isPlain = !shiftKey && !ctrlKey && !metaKey;
    if (isPlain && (key === 'ArrowDown' || key === 'ArrowUp')) {
      this.#chosen = (this.#chosen + (key === 'ArrowDown' ? 1 : count - 1)) % count;
      this.#hasBrowsed = true;
      this.#show();
      return true;
    }
    const accepts = isPlain && (key === 'Tab' || (key === 'Enter' && this.#hasBrowsed));
    if (accepts) this.#accept(this.#offers[this.#chosen]);
    else this.close();
    return accepts;
  }

  /** @param {Topic} topic */
  #accept({ name, signature }) {
    let brackets = '';
    if (signature.endsWith('()')) brackets = '()';
    else if (signature.endsWith(')')) brackets = '(';
    this.type(name.slice(this.#typed.length) + brackets);
  }

  #show() {
    this.#list.hidden = this.#offers.length === 0;
    fill(this.#list, ...this.#offers.map((topic, index) => make('li', {
      id: `completion-${index}`,
      role: 'option',
      ariaSelected: String(index === this.#chosen),
      onclick: () => this.#accept(topic),
    }, topic.signature)));
    find('code').setAttribute('aria-activedescendant', this.#list.hidden ? '' : `completion-${this.#chosen}`);
  }
}

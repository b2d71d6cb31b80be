// The coloured, numbered lines that lie under the editor's transparent text area.

import { colouredLine, colourLines } from '../common/colouring.js';

/** @import { Language } from '../common/colouring.js' */

export class Painter {
  /** @type {string[]} What each line was painted from. */
  #painted = [];

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
  }

  /**
   * Replaces only the lines that differ, so that typing in a long file stays quick.
   * @param {string} text
   * @param {Language} language
   */
  paint(text, language) {
    const lines = colourLines(text, language);
    const before = this.#painted;
    const after = lines.map((line) => JSON.stringify(line));
    const shorter = Math.min(before.length, after.length);
    let sameAbove = 0;
    while (sameAbove < shorter && before[sameAbove] === after[sameAbove]) sameAbove++;
    let sameBelow = 0;
    while (sameAbove + sameBelow < shorter && before.at(-1 - sameBelow) === after.at(-1 - sameBelow)) sameBelow++;

    const nodes = [...this.holder.children];
    for (const node of nodes.slice(sameAbove, before.length - sameBelow)) node.remove();
    const firstBelow = nodes[before.length - sameBelow] ?? null;
    for (const line of lines.slice(sameAbove, after.length - sameBelow)) {
      this.holder.insertBefore(colouredLine(line), firstBelow);
    }
    this.#painted = after;
  }

  /** @param {number} number From 1. */
  line(number) {
    return /** @type {HTMLElement | undefined} */ (this.holder.children[number - 1]);
  }

  /**
   * Where a letter is in the window, which only the browser knows once lines wrap, and whether it is in a comment or
   * a string.
   * @param {{line: number, column: number}} place At the start of a line, the whole line stands in for the letter.
   */
  letterBefore({ line, column }) {
    const node = this.line(line) ?? this.holder;
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    let offset = column;
    while (column > 0 && walker.nextNode()) {
      const piece = /** @type {Text} */ (walker.currentNode);
      if (offset <= piece.length) {
        const range = new Range();
        range.setStart(piece, offset - 1);
        range.setEnd(piece, offset);
        return { box: range.getBoundingClientRect(), isProse: piece.parentElement?.matches('.comment, .string') };
      }
      offset -= piece.length;
    }
    return { box: node.getBoundingClientRect(), isProse: false };
  }

  /** @param {Map<number, string>} messages By line. */
  markFaults(messages) {
    for (const line of this.holder.querySelectorAll('.faulty')) line.classList.remove('faulty');
    for (const [number, message] of messages) {
      // A fault at the very end of a file may be counted one line past it.
      const line = this.line(Math.min(number, this.#painted.length));
      line?.classList.add('faulty');
      line?.setAttribute('data-fault', message);
    }
  }
}

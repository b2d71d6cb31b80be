// The place where code is typed. It is a plain text area, so selecting, input methods and screen readers all work.

import { find } from '../common/dom.js';
import { Completions } from './completions.js';
import { alignCloser, indent, insert, lineStart, newLine, outdent, toggleComment } from './edits.js';
import { UndoHistory } from './history.js';
import { Painter } from './painter.js';

/**
 * @import { SourceFile } from '../common/answers.js'
 * @import { Language } from '../common/colouring.js'
 * @import { Snapshot } from './history.js'
 */

/** The kinds of input of which a run is undone at once. */
const RUNS = ['insertText', 'insertCompositionText', 'deleteContentBackward', 'deleteContentForward'];

export class CodeArea {
  /** @type {HTMLTextAreaElement} */
  #input = find('code');
  #scroller = find('scroller');
  #painter = new Painter(find('lines'));
  /** @type {WeakMap<SourceFile, {history: UndoHistory, caret: number, scrollTop: number}>} */
  #memories = new WeakMap();
  /** @type {SourceFile} */
  #file = { name: '', text: '' };
  /** @type {Language} */
  #language = 'lua';
  #selectionBeforeInput = { start: 0, end: 0 };
  /** After Escape, Tab moves the focus as it does elsewhere. */
  #isTabReleased = false;

  completions = new Completions((rest) => this.#edit(insert(this.#snapshot(), rest)));

  /** @param {() => void} changed Called after each edit of the open file. */
  constructor(changed) {
    this.changed = changed;
    const input = this.#input;
    input.addEventListener('keydown', (event) => this.#onKey(event));
    input.addEventListener('beforeinput', (event) => this.#beforeInput(event));
    input.addEventListener('input', (event) => this.#onInput(/** @type {InputEvent} */ (event)));
    input.addEventListener('pointerdown', () => this.completions.close());
    input.addEventListener('blur', () => {
      this.#isTabReleased = false;
      this.completions.close();
    });
    // The scroller around it does the scrolling; if the text area did too, it would slip off its colours.
    input.addEventListener('scroll', () => input.scrollTo(0, 0));
  }

  /**
   * Shows a file as it was left, and from now on writes edits into it.
   * @param {SourceFile} file
   * @param {Language} language
   */
  open(file, language) {
    Object.assign(this.#memory(), { caret: this.#input.selectionStart, scrollTop: this.#scroller.scrollTop });
    this.#file = file;
    this.#language = language;
    const { caret, scrollTop } = this.#memory();
    this.#input.value = file.text;
    // The text area has now turned every kind of line ending into its own.
    file.text = this.#input.value;
    this.#input.setSelectionRange(caret, caret);
    this.#input.ariaLabel = `Code of ${file.name}`;
    this.#painter.paint(file.text, language);
    this.#scroller.scrollTo(0, scrollTop);
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  /** @param {Map<number, string>} messages By line. */
  markFaults(messages) {
    this.#painter.markFaults(messages);
  }

  /**
   * Puts the caret at a line's first word, in the middle of the view.
   * @param {number} number From 1.
   */
  goToLine(number) {
    const lines = this.#input.value.split('\n').slice(0, number);
    const caret = lines.join('\n').length - lines[lines.length - 1].trimStart().length;
    this.#input.setSelectionRange(caret, caret);
    this.#scroller.scrollTo(0, (this.#painter.line(lines.length)?.offsetTop ?? 0) - this.#scroller.clientHeight / 2);
  }

  /** The caret's line, cut at the caret. */
  aroundCaret() {
    const { text, start } = this.#snapshot();
    return { before: text.slice(lineStart(text, start), start), after: text.slice(start).split('\n', 1)[0] };
  }

  #memory() {
    const memory = this.#memories.get(this.#file) ?? { history: new UndoHistory(), caret: 0, scrollTop: 0 };
    this.#memories.set(this.#file, memory);
    return memory;
  }

  /** @returns {Snapshot} */
  #snapshot() {
    return { text: this.#input.value, start: this.#input.selectionStart, end: this.#input.selectionEnd };
  }

  /** The caret's line, from 1, and how many letters stand before it there. */
  #caretPlace() {
    const { text, end } = this.#snapshot();
    return { line: text.slice(0, end).split('\n').length, column: end - lineStart(text, end) };
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing || event.key === 'Shift') return;
    if (this.completions.takesKey(event)) return event.preventDefault();
    const action = this.#actionFor(event);
    this.#isTabReleased = event.key === 'Escape';
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** @param {KeyboardEvent} event */
  #actionFor({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    const edit = (/** @type {typeof indent} */ change) => () => this.#edit(change(this.#snapshot(), this.#language));
    if (altKey) return null;
    if (!ctrlKey && !metaKey) {
      const indents = key === 'Tab' && !this.#isTabReleased;
      return indents ? edit(shiftKey ? outdent : indent) : null;
    }
    switch (key.toLowerCase()) {
      case 'z': return () => this.#travel(shiftKey ? 'redo' : 'undo');
      case 'y': return () => this.#travel('redo');
      case '/': return edit(toggleComment);
      default: return null;
    }
  }

  /**
   * Enter is caught here and not as a key, since a phone's keyboard sends no keys.
   * @param {InputEvent} event
   */
  #beforeInput(event) {
    const { inputType, data } = event;
    const now = this.#snapshot();
    this.#selectionBeforeInput = { start: now.start, end: now.end };
    const typesCloser = inputType === 'insertText' && data === '}' && !this.aroundCaret().before.trim();
    if (inputType === 'historyUndo') this.#travel('undo');
    else if (inputType === 'historyRedo') this.#travel('redo');
    else if (inputType === 'insertLineBreak') this.#edit(newLine(now, this.#language));
    else if (typesCloser) this.#edit(alignCloser(insert(now, data), this.#language));
    else return;
    event.preventDefault();
  }

  /** @param {InputEvent} event */
  #onInput({ inputType, data }) {
    const before = { text: this.#file.text, ...this.#selectionBeforeInput };
    this.#memory().history.record(before, this.#snapshot(), RUNS.includes(inputType) ? inputType : null);
    this.#afterChange();
    const { isProse, box } = this.#painter.letterBefore(this.#caretPlace());
    if (inputType === 'insertText' && data?.length === 1 && !isProse) this.completions.offer(this.aroundCaret(), box);
  }

  /** @param {Snapshot} next */
  #edit(next) {
    if (next.text === this.#input.value) return;
    this.#memory().history.record(this.#snapshot(), next, null);
    this.#restore(next);
  }

  /** @param {'undo' | 'redo'} direction */
  #travel(direction) {
    const snapshot = this.#memory().history[direction](this.#snapshot());
    if (snapshot) this.#restore(snapshot);
  }

  /** @param {Snapshot} snapshot */
  #restore({ text, start, end }) {
    this.#input.value = text;
    this.#input.setSelectionRange(start, end);
    this.#afterChange();
  }

  #afterChange() {
    this.completions.close();
    this.#file.text = this.#input.value;
    this.#painter.paint(this.#file.text, this.#language);
    this.#revealCaret();
    this.changed();
  }

  #revealCaret() {
    const { top, bottom, height } = this.#painter.letterBefore(this.#caretPlace()).box;
    const view = this.#scroller.getBoundingClientRect();
    // One more line stays in view on each side.
    const hiddenBelow = Math.max(0, bottom + height - view.bottom);
    const hiddenAbove = Math.max(0, view.top - (top - height));
    this.#scroller.scrollTop += hiddenBelow - hiddenAbove;
  }
}

// Offers the API's names while one is being typed.

import { make, withCode } from '../common/dom.js';
import {
  acceptCompletion, autocompletion, completionStatus, keymap, moveCompletionSelection, selectedCompletion, syntaxTree,
} from '../vendor/codemirror.js';

/**
 * @import { Completion, CompletionContext } from '@codemirror/autocomplete'
 * @import { EditorView } from '@codemirror/view'
 * @import { Topic } from './area.js'
 */

const FEWEST_LETTERS = 2;

/**
 * @param {string} fileName
 * @param {() => Topic[]} topics
 */
export function completions(fileName, topics) {
  if (!/\.(lua|rhai|py)$/.test(fileName)) return [];
  const source = (/** @type {CompletionContext} */ context) => {
    const word = context.matchBefore(/[\w.:]*/);
    const isProse = /comment|string/i.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    if (!word || isProse || /^\d|[.:]/.test(word.text)) return null;
    if (word.text.length < FEWEST_LETTERS && !context.explicit) return null;
    return { from: word.from, options: topics().map(offer), validFor: /^\w*$/ };
  };
  return [
    // With nothing chosen at first, Enter after a word such as `end` still starts a new line.
    autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: 'Tab', run: acceptFirst }]),
  ];
}

/** @param {EditorView} view */
function acceptFirst(view) {
  if (completionStatus(view.state) !== 'active') return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/**
 * @param {Topic} topic
 * @returns {Completion}
 */
function offer({ name, signature, doc }) {
  const parameters = signature.slice(name.length);
  return {
    label: name,
    detail: parameters,
    info: () => make('span', {}, ...withCode(doc)),
    apply(view, _, from, to) {
      const needsBrackets = parameters !== '' && view.state.sliceDoc(to, to + 1) !== '(';
      const insert = needsBrackets ? `${name}()` : name;
      const anchor = from + insert.length - Number(needsBrackets && parameters !== '()');
      view.dispatch({ changes: { from, to, insert }, selection: { anchor }, userEvent: 'input.complete' });
    },
  };
}

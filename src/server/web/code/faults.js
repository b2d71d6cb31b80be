// A game's fault on its line, and syntax errors while they are being typed.

import { make } from '../common/dom.js';
import { post, reasonFor } from '../common/server.js';
import { capitalised } from '../common/words.js';
import {
  Decoration, EditorView, ensureSyntaxTree, linter, StateEffect, StateField, WidgetType,
} from '../vendor/codemirror.js';

/**
 * @import { Diagnostic } from '@codemirror/lint'
 * @import { EditorState, StateEffectType } from '@codemirror/state'
 * @import { Syntax } from '../common/answers.js'
 * @import { Fault } from '../common/faults.js'
 */

const PAUSE_MS = 700;
const PARSING_MS = 200;

class Message extends WidgetType {
  /** @param {string} text */
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return make('span', 'fault-message', this.text);
  }
}

/** @type {StateEffectType<Fault[]>} */
export const markFaults = StateEffect.define();

export const faultMarks = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const faults = effects.findLast((effect) => effect.is(markFaults))?.value;
    if (!faults) return docChanged ? Decoration.none : marks;
    return Decoration.set(faults.flatMap((/** @type {Fault} */ { line, message = '' }) => {
      const { from, to } = newDoc.line(Math.min(line ?? 1, newDoc.lines));
      const widget = new Message(message.split('\n')[0]);
      return [Decoration.line({ class: 'faulty' }).range(from), Decoration.widget({ widget, side: 1 }).range(to)];
    }), true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {string} name */
export function syntaxErrors(name) {
  if (name.endsWith('.py')) return linter(({ state }) => pythonErrors(state), { delay: PAUSE_MS });
  return /\.(lua|rhai)$/.test(name) ? linter(({ state }) => askTheServer(name, state), { delay: PAUSE_MS }) : [];
}

/**
 * Only the server has the languages' own parsers.
 * @param {string} name
 * @param {EditorState} state
 */
async function askTheServer(name, state) {
  try {
    /** @type {Syntax} */
    const { fault } = await post('syntax', { name, text: state.doc.toString() });
    if (!fault) return [];
    return [onLine(state, fault.line ?? 1, [fault.message, fault.hint ?? ''].map(capitalised).join('\n').trim())];
  } catch (error) {
    // The page says elsewhere that the server is away.
    reasonFor(error);
    return [];
  }
}

/** @param {EditorState} state */
function pythonErrors(state) {
  const cursor = ensureSyntaxTree(state, state.doc.length, PARSING_MS)?.cursor();
  while (cursor?.next()) {
    if (cursor.type.isError) return [onLine(state, state.doc.lineAt(cursor.from).number, 'This is not valid Python')];
  }
  return [];
}

/**
 * @param {EditorState} state
 * @param {number} number
 * @param {string} message
 * @returns {Diagnostic}
 */
function onLine({ doc }, number, message) {
  const { to, text } = doc.line(Math.min(number, doc.lines));
  const renderMessage = () => make('pre', 'syntax-error', message);
  return { from: to - text.trimStart().length, to, severity: 'error', message, renderMessage };
}

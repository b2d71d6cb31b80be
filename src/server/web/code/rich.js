// Code in CodeMirror: to edit, to read, and beside another version.

import { find, make } from '../common/dom.js';
import {
  bracketMatching, closeBrackets, closeBracketsKeymap, defaultKeymap, drawSelection, EditorState, EditorView,
  highlightActiveLine, highlightActiveLineGutter, highlightSelectionMatches, highlightSpecialChars, history,
  historyField, historyKeymap, indentOnInput, indentWithTab, isolateHistory, keymap, lineNumbers, lintKeymap,
  openSearchPanel, redo, search, searchKeymap, undo, unifiedMergeView,
} from '../vendor/codemirror.js';
import { completions } from './completions.js';
import { faultMarks, markFaults, syntaxErrors } from './faults.js';
import { languageFor } from './languages.js';

/**
 * @import { SourceFile } from '../common/answers.js'
 * @import { CodeArea, Owner } from './area.js'
 */

export const isPlain = false;

const REMEMBERED_FIELDS = { history: historyField };

/** @param {string} name */
function forReading(name) {
  return [
    EditorView.cspNonce.of(find('style-nonce').nonce),
    lineNumbers(),
    highlightSpecialChars(),
    languageFor(name),
    faultMarks,
  ];
}

/**
 * @param {string} name
 * @param {Owner} owner
 */
function forEditing(name, owner) {
  return [
    forReading(name),
    EditorView.contentAttributes.of({ id: 'code', 'aria-label': 'Code', 'aria-describedby': 'key-help' }),
    EditorState.allowMultipleSelections.of(true),
    history(),
    drawSelection(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    search({ top: true }),
    completions(name, owner.topics),
    syntaxErrors(name),
    keymap.of([
      // The page runs the code on this key, which would otherwise add a line.
      { key: 'Mod-Enter', run: () => true },
      ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap, indentWithTab,
    ]),
  ];
}

/** @type {(parent: HTMLElement, owner: Owner, memories?: Record<string, unknown>) => CodeArea} */
export function codeArea(parent, owner, memories = {}) {
  /** @type {SourceFile} */
  let openFile;
  let openKey = '';
  const view = new EditorView({
    parent,
    extensions: forReading(''),
    dispatchTransactions(transactions) {
      view.update(transactions);
      const { doc, selection } = view.state;
      if (transactions.some(({ docChanged }) => docChanged) && openFile.text !== doc.toString()) {
        openFile.text = doc.toString();
        owner.changed(openFile);
      }
      const { text, from } = doc.lineAt(selection.main.head);
      const column = selection.main.head - from;
      owner.caretMoved({ before: text.slice(0, column), after: text.slice(column) });
    },
  });
  const remember = () => openKey && (memories[openKey] = view.state.toJSON(REMEMBERED_FIELDS));
  const command = (/** @type {(view: EditorView) => unknown} */ run) => () => {
    view.focus();
    run(view);
  };
  return {
    open(file, key) {
      openFile = file;
      if (key !== openKey) {
        remember();
        openKey = key;
        const config = { doc: file.text, extensions: forEditing(file.name, owner) };
        const known = memories[key];
        view.setState(known ? EditorState.fromJSON(known, config, REMEMBERED_FIELDS) : EditorState.create(config));
        view.dispatch({ scrollIntoView: true });
      }
      replaceText(view, file.text);
    },
    markFaults: (faults) => view.dispatch({ effects: markFaults.of(faults) }),
    goToLine(number) {
      const { from, text } = view.state.doc.line(Math.min(number, view.state.doc.lines));
      const anchor = from + text.length - text.trimStart().length;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    },
    focus: () => view.focus(),
    commands: { 'Undo': command(undo), 'Redo': command(redo), 'Find and replace': command(openSearchPanel) },
    memories() {
      remember();
      return memories;
    },
  };
}

/**
 * Changes the text as one step that can be undone, and leaves the caret where it is if it can.
 * @param {EditorView} view
 * @param {string} text
 */
function replaceText(view, text) {
  const { doc, selection } = view.state;
  const insert = view.state.toText(text);
  if (doc.eq(insert)) return;
  view.dispatch({
    changes: { from: 0, to: doc.length, insert },
    selection: { anchor: Math.min(selection.main.head, insert.length) },
    annotations: isolateHistory.of('full'),
  });
}

/**
 * @param {SourceFile} file
 * @param {import('@codemirror/state').Extension} extension
 */
function reader({ name, text }, extension) {
  const label = EditorView.contentAttributes.of({ 'aria-label': name });
  const extensions = [forReading(name), EditorState.readOnly.of(true), EditorView.editable.of(false), label, extension];
  return new EditorView({ doc: text, extensions, root: document, parent: make('div', 'listing') });
}

/** @type {(file: SourceFile, faultyLine?: number | null) => HTMLElement} */
export function listing(file, faultyLine) {
  const view = reader(file, []);
  if (faultyLine && faultyLine <= view.state.doc.lines) {
    const scroll = EditorView.scrollIntoView(view.state.doc.line(faultyLine).from, { y: 'center' });
    view.dispatch({ effects: [markFaults.of([{ kind: 'error', line: faultyLine }]), scroll] });
  }
  return /** @type {HTMLElement} */ (view.dom.parentElement);
}

/**
 * Shows what has become of an original: its lost lines in red, and the file's new ones in green.
 * @param {SourceFile} file
 * @param {string} original
 */
export function difference(file, original) {
  const merge = unifiedMergeView({ original, mergeControls: false, collapseUnchanged: { margin: 3, minSize: 4 } });
  return /** @type {HTMLElement} */ (reader(file, merge).dom.parentElement);
}

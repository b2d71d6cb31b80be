// What stands in for CodeMirror in a build without it.

import { make } from '../common/dom.js';

/**
 * @import { SourceFile } from '../common/answers.js'
 * @import { CodeArea, Owner } from './area.js'
 */

export const isPlain = true;

/** @type {(parent: HTMLElement, owner: Owner, memories?: Record<string, unknown>) => CodeArea} */
export function codeArea(parent, owner) {
  /** @type {SourceFile} */
  let openFile;
  const input = make('textarea', { id: 'code', ariaLabel: 'Code', spellcheck: false, autocapitalize: 'off' });
  input.wrap = 'off';
  input.oninput = () => {
    openFile.text = input.value;
    owner.changed(openFile);
  };
  parent.append(make('p', 'note warning', 'This is a plain text area, since the server was built without npm.'), input);
  return {
    open(file) {
      openFile = file;
      if (input.value !== file.text) input.value = file.text;
    },
    markFaults() {},
    goToLine(line) {
      const start = input.value.split('\n').slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
      input.setSelectionRange(start, start);
    },
    focus: () => input.focus(),
    commands: {},
    memories: () => ({}),
  };
}

/** @type {(file: SourceFile, faultyLine?: number | null) => HTMLElement} */
export function listing({ text }, faultyLine) {
  const lines = text.split('\n').map((line, index) => make('li', index + 1 === faultyLine ? 'faulty' : '', line));
  return make('ol', 'listing', ...lines);
}

/**
 * @param {SourceFile} file
 * @param {string} original
 */
export function difference(file, original) {
  return make('div', 'side-by-side', listing({ ...file, text: original }), listing(file));
}

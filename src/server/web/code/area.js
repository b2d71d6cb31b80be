// The place where code is typed or read: CodeMirror, or a plain text area if the build had no npm.

/**
 * @import { SourceFile } from '../common/answers.js'
 * @import { Fault } from '../common/faults.js'
 * @typedef {{name: string, signature: string, doc: string, note: string}} Topic One name of the API.
 *
 * @typedef {object} Owner What a code area asks of the page.
 * @property {(file: SourceFile) => void} changed Called after each edit, once the file has its new text.
 * @property {(around: {before: string, after: string}) => void} caretMoved It is given the line, cut at the caret.
 * @property {() => Topic[]} topics
 *
 * @typedef {object} CodeArea
 * @property {(file: SourceFile, key: string) => void} open Each key has its own undo history and caret.
 * @property {(faults: Fault[]) => void} markFaults
 * @property {(line: number) => void} goToLine
 * @property {() => void} focus
 * @property {Record<string, () => void>} commands Those that a phone has no keys for, by their labels.
 * @property {() => Record<string, unknown>} memories The histories and carets, as JSON.
 */

const implementation = await import('./rich.js').catch(() => import('./plain.js'));

export const { codeArea, difference, isPlain, listing } = implementation;

/**
 * @param {string} fileName
 * @returns {'lua' | 'rhai' | 'py' | null}
 */
export function languageOf(fileName) {
  return /** @type {const} */ (['lua', 'rhai', 'py']).find((suffix) => fileName.endsWith(`.${suffix}`)) ?? null;
}

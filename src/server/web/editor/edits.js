// What Tab, Enter and their kin do to the text. Each takes a snapshot and gives the next.

/**
 * @import { Language } from '../common/colouring.js'
 * @import { Snapshot } from './history.js'
 */

/** `opens` matches a line after which the text is indented, and `closes` one that steps back out. */
const STYLES = {
  lua: {
    unit: '  ',
    comment: '--',
    opens: /(\b(then|do|else|repeat)|\bfunction\b[^()]*\([^()]*\)|[{(])\s*$/,
    closes: /^\s*((end|else|elseif|until)\b|[})])/,
  },
  rhai: { unit: '    ', comment: '//', opens: /[{([]\s*$/, closes: /^\s*[})\]]/ },
};

/**
 * @param {string} text
 * @param {number} at
 */
export function lineStart(text, at) {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/**
 * @param {string} text
 * @param {number} at
 */
function lineEnd(text, at) {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** @param {string} line */
function indentOf(line) {
  return line.slice(0, line.length - line.trimStart().length);
}

/**
 * Types over the selection.
 * @param {Snapshot} snapshot
 * @param {string} typed
 * @returns {Snapshot}
 */
export function insert({ text, start, end }, typed) {
  const caret = start + typed.length;
  return { text: text.slice(0, start) + typed + text.slice(end), start: caret, end: caret };
}

/**
 * Changes the beginning of each line that the selection touches.
 * @param {Snapshot} snapshot
 * @param {(lines: string[]) => string[]} change
 * @returns {Snapshot}
 */
function changeLines({ text, start, end }, change) {
  const from = lineStart(text, start);
  // A selection that stops at the beginning of a line does not include that line.
  const to = lineEnd(text, end > start && text[end - 1] === '\n' ? end - 1 : end);
  const lines = text.slice(from, to).split('\n');
  const changed = change(lines);
  const block = changed.join('\n');
  return {
    text: text.slice(0, from) + block + text.slice(to),
    start: start === from && end > start ? from : Math.max(from, start + changed[0].length - lines[0].length),
    end: Math.max(from, end + block.length - (to - from)),
  };
}

/**
 * @param {Snapshot} snapshot
 * @param {Language} language
 */
export function indent(snapshot, language) {
  const { text, start, end } = snapshot;
  const { unit } = STYLES[language];
  if (start === end) return insert(snapshot, unit.slice((start - lineStart(text, start)) % unit.length));
  return changeLines(snapshot, (lines) => lines.map((line) => line && unit + line));
}

/**
 * @param {Snapshot} snapshot
 * @param {Language} language
 */
export function outdent(snapshot, language) {
  const oneLevel = new RegExp(`^(\t| {1,${STYLES[language].unit.length}})`);
  return changeLines(snapshot, (lines) => lines.map((line) => line.replace(oneLevel, '')));
}

/**
 * @param {Snapshot} snapshot
 * @param {Language} language
 */
export function toggleComment(snapshot, language) {
  const { comment } = STYLES[language];
  const commented = new RegExp(`^(\\s*)${comment} ?`);
  return changeLines(snapshot, (lines) => {
    const areComments = lines.every((line) => commented.test(line) || !line.trim());
    return lines.map((line) => (areComments ? line.replace(commented, '$1') : line.replace(/\S/, `${comment} $&`)));
  });
}

/**
 * @param {string} line
 * @param {Language} language
 */
function indentAfter(line, language) {
  const { unit, comment, opens } = STYLES[language];
  return indentOf(line) + (opens.test(line.split(comment)[0]) ? unit : '');
}

/**
 * Steps a line such as `end` or `}` back out of its block, unless the writer has moved it already.
 * @param {Snapshot} snapshot
 * @param {Language} language
 */
export function alignCloser(snapshot, language) {
  const { text, start, end } = snapshot;
  const from = lineStart(text, start);
  const line = text.slice(from, start);
  const above = text.slice(0, from).trimEnd();
  const isInside = indentOf(line) === indentAfter(above.slice(lineStart(above, above.length)), language);
  return start === end && isInside && STYLES[language].closes.test(line) ? outdent(snapshot, language) : snapshot;
}

/**
 * @param {Snapshot} snapshot
 * @param {Language} language
 * @returns {Snapshot}
 */
export function newLine(snapshot, language) {
  const aligned = alignCloser(snapshot, language);
  const { text, start, end } = aligned;
  const line = text.slice(lineStart(text, start), start);
  const inner = indentAfter(line, language);
  const next = insert(aligned, `\n${inner}`);
  // Between a pair of brackets, the closing one goes to a line of its own.
  const splitsPair = inner !== indentOf(line) && STYLES[language].closes.test(text.slice(end, lineEnd(text, end)));
  return splitsPair ? { ...next, text: insert(next, `\n${indentOf(line)}`).text } : next;
}

// Splits Lua and Rhai into coloured pieces. It only has to look right, so it does not parse.

import { make } from './dom.js';

/**
 * @typedef {'lua' | 'rhai'} Language What the editor can be used for.
 * @typedef {[kind: string, text: string]} Piece The kind is a class in colouring.css, or empty for plain text.
 */

const NUMBER = /\b0x[\da-fA-F_]+|\b\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?/;
const WORD = /[A-Za-z_]\w*/;
/** A string that is still being typed ends with its line. */
const QUOTED = /"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?/;

const GRAMMARS = {
  lua: grammar(
    /--\[(?<commentLevel>=*)\[[^]*?(?:\]\k<commentLevel>\]|$)|--.*/,
    /\[(?<stringLevel>=*)\[[^]*?(?:\]\k<stringLevel>\]|$)/,
    'and break do else elseif end false for function global goto if in local nil not or repeat return then true until '
      + 'while',
  ),
  rhai: grammar(
    /\/\*[^]*?(?:\*\/|$)|\/\/.*/,
    /`[^`]*`?/,
    'as break catch const continue do else export false fn for global if import in let loop private return switch this '
      + 'throw true try until while',
  ),
};

/**
 * @param {RegExp} comment
 * @param {RegExp} longString
 * @param {string} keywords
 */
function grammar(comment, longString, keywords) {
  const kinds = [
    `(?<comment>${comment.source})`,
    `(?<string>${longString.source}|${QUOTED.source})`,
    `(?<word>${WORD.source})`,
    `(?<constant>${NUMBER.source})`,
  ];
  return { pattern: new RegExp(kinds.join('|'), 'g'), keywords: new Set(keywords.split(' ')) };
}

/**
 * @param {string} fileName
 * @returns {Language | null}
 */
export function languageOf(fileName) {
  if (/\.lua$/i.test(fileName)) return 'lua';
  return /\.rhai$/i.test(fileName) ? 'rhai' : null;
}

/**
 * @param {string} text
 * @param {Language} language
 * @returns {Generator<Piece>}
 */
function* pieces(text, language) {
  const { pattern, keywords } = GRAMMARS[language];
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(pattern)) {
    yield ['', text.slice(end, index)];
    end = index + token.length;
    if (groups.comment) yield ['comment', token];
    else if (groups.string) yield ['string', token];
    else if (keywords.has(token)) yield ['keyword', token];
    else if (text[end] === '(') yield ['call', token];
    else yield [groups.constant || /^[A-Z][A-Z\d_]+$/.test(token) ? 'constant' : '', token];
  }
  yield ['', text.slice(end)];
}

/**
 * The pieces of each line.
 * @param {string} text
 * @param {Language | null} language
 */
export function colourLines(text, language) {
  /** @type {Piece[][]} */
  const lines = [[]];
  for (const [kind, token] of language ? pieces(text, language) : [['', text]]) {
    token.split(/\r?\n/).forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([kind, part]);
    });
  }
  return lines;
}

/** @param {Piece[]} line */
export function colouredLine(line) {
  const node = make('div', 'line', ...line.map(([kind, text]) => (kind ? make('span', kind, text) : text)));
  node.normalize();
  return node;
}

// How each language is coloured and indented. The colours are classes in code.css.

import {
  clike, HighlightStyle, indentUnit, lua, pythonLanguage, StreamLanguage, syntaxHighlighting, tags,
} from '../vendor/codemirror.js';

/** @param {string} words */
function setOf(words) {
  return Object.fromEntries(words.split(' ').map((word) => [word, true]));
}

const rhai = clike({
  name: 'rhai',
  keywords: setOf('as break catch const continue do else export fn for global if import in let loop private return '
    + 'switch this throw try until while'),
  atoms: setOf('false true'),
  types: {},
  indentStatements: false,
  hooks: {
    '`': (/** @type {import('@codemirror/language').StringStream} */ stream) => {
      stream.match(/[^`]*`?/);
      return 'string';
    },
  },
});

const LANGUAGES = {
  lua: [StreamLanguage.define(lua), indentUnit.of('  ')],
  rhai: [StreamLanguage.define(rhai), indentUnit.of('    ')],
  py: [pythonLanguage, indentUnit.of('    ')],
};

const COLOURS = syntaxHighlighting(HighlightStyle.define([
  { tag: tags.comment, class: 'comment' },
  { tag: tags.string, class: 'string' },
  { tag: tags.keyword, class: 'keyword' },
  { tag: [tags.number, tags.atom, tags.bool, tags.null], class: 'constant' },
  { tag: [tags.standard(tags.variableName), tags.function(tags.variableName)], class: 'call' },
]));

/**
 * A data file has none.
 * @param {string} fileName
 */
export function languageFor(fileName) {
  const found = Object.entries(LANGUAGES).find(([suffix]) => fileName.endsWith(`.${suffix}`));
  return found ? [found[1], COLOURS] : [];
}

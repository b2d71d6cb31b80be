// The API reference beside the code, and the line of it that fits the caret.

import { fill, find, make, withCode } from '../common/dom.js';

/**
 * @import { Reference } from '../common/answers.js'
 * @import { Topic } from '../code/area.js'
 */

/** @type {{title: string, topics: Topic[]}[]} */
let chapters = [];

/** @param {Reference} reference */
export function showReference({ entries, constants, sections }) {
  const defined = entries.map(({ name, doc }) => ({ name, signature: `${name}()`, doc, note: '' }));
  const given = [
    ...sections.map(({ title, functions }) => ({
      title,
      topics: functions.map(({ name, signature, doc, price }) => ({ name, signature, doc, note: `Fuel: ${price}` })),
    })),
    {
      title: 'Constants',
      topics: constants.map(({ name, value, doc }) => ({ name, signature: name, doc, note: `= ${value}` })),
    },
  ];
  chapters = [{ title: 'You define', topics: defined }, ...given];
  find('search').oninput = showMatches;
  showMatches();
}

/** The names that a script may use. */
export function knownTopics() {
  const given = chapters.slice(1).flatMap(({ topics }) => topics);
  // Two roles may have a function of the same name.
  return [...new Map(given.map((topic) => [topic.name, topic])).values()];
}

function showMatches() {
  const wanted = /** @type {HTMLInputElement} */ (find('search')).value.trim();
  const words = wanted.toLowerCase().split(/\s+/);
  const matches = (/** @type {Topic} */ { signature, doc }) =>
    words.every((word) => `${signature} ${doc}`.toLowerCase().includes(word));
  const found = chapters
    .map(({ title, topics }) => ({ title, topics: topics.filter(matches) }))
    .filter(({ topics }) => topics.length > 0);
  fill(find('reference'),
    ...found.flatMap(({ title, topics }) => [make('h2', {}, title), ...topics.map(topicView)]),
    found.length === 0 && make('p', 'empty', `Nothing matches “${wanted}”.`));
  find('reference').scrollTop = 0;
}

/** @param {Topic} topic */
function topicView({ name, signature, doc, note }) {
  return make('div', 'topic',
    make('p', 'row',
      make('code', {}, make('span', 'call', name), signature.slice(name.length)),
      make('span', 'spacer'),
      make('small', 'muted', note)),
    make('p', {}, ...withCode(doc)));
}

/**
 * Explains the name under the caret, or else the call whose brackets it is in.
 * @param {{before: string, after: string}} around The line, cut at the caret.
 */
export function explainAtCaret({ before, after }) {
  const word = `${/\w*$/.exec(before)?.[0]}${/^\w*/.exec(after)?.[0]}`;
  const openCall = /(\w+)\((?:[^()]|\([^()]*\))*$/.exec(before)?.[1];
  const topics = chapters.flatMap((chapter) => chapter.topics);
  const topic = topics.find(({ name }) => name === word) ?? topics.find(({ name }) => name === openCall);
  fill(find('caret-help'), ...topic ? [make('code', 'call', topic.signature), ' ', ...withCode(topic.doc)] : []);
}

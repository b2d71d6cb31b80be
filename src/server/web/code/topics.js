// The API's names, for completions and for the line that explains what is at the caret.

import { fill, find, make, withCode } from '../common/dom.js';

/**
 * @import { Reference } from '../common/answers.js'
 * @import { Topic } from './area.js'
 */

/** @type {{title: string, topics: Topic[]}[]} The first is what a script defines. */
export let chapters = [];

/** @param {Reference} reference */
export function learnTopics({ entries, constants, sections }) {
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
}

/** The names that a script may use. */
export function knownTopics() {
  const given = chapters.slice(1).flatMap(({ topics }) => topics);
  // Two roles may have a function of the same name.
  return [...new Map(given.map((topic) => [topic.name, topic])).values()];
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

// The API reference beside the code.

import { chapters, learnTopics } from '../code/topics.js';
import { fill, find, make, withCode } from '../common/dom.js';

/**
 * @import { Topic } from '../code/area.js'
 * @import { Reference } from '../common/answers.js'
 */

/** @param {Reference} reference */
export function showReference(reference) {
  learnTopics(reference);
  find('search').oninput = showMatches;
  showMatches();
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

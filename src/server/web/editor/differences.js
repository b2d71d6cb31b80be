// The difference between two versions, file by file.

import { difference, isPlain } from '../code/area.js';
import { make } from '../common/dom.js';

/** @import { SourceFile } from '../common/answers.js' */

/**
 * @param {SourceFile[]} other
 * @param {SourceFile[]} own
 * @param {string} otherName
 */
export function differences(other, own, otherName) {
  const names = new Set([...own, ...other].map(({ name }) => name));
  const sections = [...names].flatMap((name) => {
    const [before, after] = [other, own].map((files) => files.find((file) => file.name === name)?.text);
    if (before === after) return [];
    let heading = name;
    if (before === undefined) heading += ', which only your draft has';
    if (after === undefined) heading += ', which your draft lacks';
    return [make('h3', {}, heading), difference({ name, text: after ?? '' }, before ?? '')];
  });
  const legend = isPlain
    ? make('p', 'muted', `On the left is ${otherName}, and on the right your draft.`)
    : make('p', 'muted',
      make('span', 'worse', 'Red'), ` lines are only in ${otherName}, and `,
      make('span', 'better', 'green'), ' lines only in your draft.');
  return make('div', 'differences column',
    ...sections.length > 0 ? [legend, ...sections] : [make('p', 'empty', 'It is the same as your draft.')]);
}

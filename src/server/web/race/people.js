// Who is here, with the running score.

import { make, showRows } from '../common/dom.js';

/** @import { RaceState, Racer } from '../common/answers.js' */

/**
 * @param {HTMLElement} list
 * @param {RaceState} state
 */
export function showPeople(list, { people, you, is_racing: isRacing }) {
  const hasScores = people.some(({ points }) => points > 0);
  const rows = people.map((person) => ({ ...person, status: statusOf(person, isRacing), hasScores }));
  showRows(list, rows, ({ name }) => name, ({ name, points, seal, status: [tone, words] }) => make('li', {},
    make('b', {}, make('bdi', {}, name), name === you && make('span', 'muted', ' (you)')),
    hasScores && make('span', { className: 'points', title: 'Points so far' }, withHalves(points)),
    words && make('span', `badge ${tone}`, words),
    seal && make('code', { className: 'muted', title: `The sealed hash of the rule: ${seal}` }, seal.slice(0, 8))));
}

/** @param {number} points */
function withHalves(points) {
  return String(points).replace(/(^0)?\.5/, '½');
}

/**
 * @param {Racer} person
 * @param {boolean} isRacing
 */
function statusOf({ is_away: isAway, is_in_race: isInRace, has_committed: hasCommitted, seal }, isRacing) {
  if (isAway) return ['warning', 'Away'];
  if (isInRace && !isRacing) return ['', 'At the result'];
  if (isInRace) return hasCommitted ? ['good', 'Committed'] : ['', 'Thinking'];
  return seal ? ['good', 'Ready'] : ['', 'Choosing'];
}

/** @param {string[]} names */
export function listed(names) {
  // The marks keep a name in another script from turning the sentence round.
  return new Intl.ListFormat('en-GB').format(names.map((name) => `\u2068${name}\u2069`));
}

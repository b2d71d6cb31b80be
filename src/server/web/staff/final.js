// How far the final has got, and who is holding it up.

import { find, make, setText, showOne } from '../common/dom.js';
import { counted, sentence } from '../common/words.js';
import { teamLink } from './teams.js';

/** @import { Final } from '../common/answers.js' */

/** @param {Final} final */
export function describeFinal(final) {
  return {
    waiting: 'It is closed. The final is waiting for the last submissions to be checked.',
    playing: `It is closed, and the final is playing: ${final.played} of ${counted(final.games, 'game')}.`,
    done: 'It is closed, and the final has been played. Only staff can see its results until you reveal them.',
    failed: 'It is closed, but the final could not be played.',
  }[final.state];
}

/**
 * @param {Final} final
 * @param {string[]} teamNames The other entries are house players.
 */
export function showFinal(final, teamNames) {
  setText(find('final-problem'), final.problem ? sentence(final.problem) : '');
  const progress = { hidden: final.state !== 'playing', max: final.games || 1, value: final.played };
  Object.assign(find('final-progress'), progress);
  Object.assign(find('results'), { hidden: final.url === null, href: final.url ?? '' });
  setText(find('results'), final.state === 'done' ? 'Results of the final' : 'Provisional results');
  const holds = final.held_by.map((hold) => ({ ...hold, isTeam: teamNames.includes(hold.entry) }));
  find('final-notes').hidden = holds.length + final.twins.length === 0;
  showOne(find('final-notes'), { holds, twins: final.twins }, (notes) => make('div', 'column',
    ...notes.holds.map(({ entry, reason, isTeam }) =>
      make('p', 'note warning', 'Waiting for ', isTeam ? teamLink(entry) : entry, `: ${reason}.`)),
    notes.holds.length > 0 && make('p', 'muted', 'On a team’s page you can make an earlier submission count instead.'),
    ...notes.twins.map((twins) => make('p', 'note info', `The same moves in every game, ${twins}.`))));
}

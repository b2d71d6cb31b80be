// The list of teams: adding, finding and removing one.

import { askFor, askWhether, orSayWhyNot } from '../common/dialogs.js';
import { find, make, setText, showRows } from '../common/dom.js';
import { post } from '../common/server.js';
import { counted, moment } from '../common/words.js';
import { linkNewTeams, replaceLink, showLinks } from './links.js';

/** @import { Lookalikes, TeamLine } from '../common/answers.js' */

/** @type {TeamLine[]} */
let teams = [];
let updateNow = () => {};

/** @param {() => void} changed Called when the list should be read again. */
export function bindTeams(changed) {
  updateNow = changed;
  find('filter').oninput = () => showTeams(teams);
  find('add').onclick = () => orSayWhyNot(addTeam);
  find('links').onclick = () => orSayWhyNot(linkNewTeams);
}

/** @param {TeamLine[]} latest */
export function showTeams(latest) {
  teams = latest;
  const wanted = /** @type {HTMLInputElement} */ (find('filter')).value.trim().toLowerCase();
  const shown = teams.filter(({ name }) => name.toLowerCase().includes(wanted));
  setText(find('team-count'), `${wanted ? `${shown.length} of ` : ''}${counted(teams.length, 'team')}`);
  find('teams-table').hidden = shown.length === 0;
  showRows(find('teams'), shown, ({ name }) => name, teamRow);
}

/** @param {string} name */
export function teamLink(name) {
  return make('a', { href: `team?${new URLSearchParams({ team: name })}` }, make('bdi', {}, name));
}

/** @param {Lookalikes[]} groups */
export function showLookalikes(groups) {
  find('lookalikes-card').hidden = groups.length === 0;
  showRows(find('lookalikes'), groups, (group) => JSON.stringify(group), ({ teams: names, reason }) =>
    make('li', {}, make('b', {}, names.join(', ')), `. ${reason}`));
}

/** @param {TeamLine} team */
function teamRow(team) {
  const action = (/** @type {string} */ label, /** @type {(team: TeamLine) => Promise<void>} */ act) => make('button', {
    className: act === remove ? 'small danger' : 'small',
    ariaLabel: `${label}: ${team.name}`,
    onclick: () => orSayWhyNot(() => act(team)),
  }, label);
  return make('tr', {},
    make('th', { scope: 'row' }, teamLink(team.name)),
    make('td', {}, entryBadge(team)),
    make('td', 'number minor', String(team.submissions)),
    make('td', 'number minor', team.last_ms === null ? '–' : moment(team.last_ms)),
    make('td', {}, make('div', 'row actions',
      action('New link', replaceLink),
      team.is_removed ? action('Restore', restore) : action('Remove', remove))));
}

/** @param {TeamLine} team */
function entryBadge({ is_removed: isRemoved, has_signed_in: hasSignedIn, counts }) {
  if (isRemoved) return make('span', 'badge bad', 'Removed');
  if (counts !== null) return make('span', 'badge good', 'Entered');
  return make('span', 'badge', hasSignedIn ? 'None yet' : 'Not signed in');
}

async function addTeam() {
  const question = { title: 'Add a team', label: 'Team name', value: '', verb: 'Add' };
  const name = await askFor(question, (text) => (text ? null : 'Give the team a name.'));
  if (name === null) return;
  showLinks([await post('staff/teams', { name })]);
  updateNow();
}

/** @param {TeamLine} team */
async function remove({ name }) {
  const consequence = 'It leaves the board and the final. Its submissions are kept, and you can restore it.';
  if (!await askWhether(`Remove ${name}?`, consequence, 'Remove')) return;
  await post('staff/remove', { team: name, removed: true });
  updateNow();
}

/** @param {TeamLine} team */
async function restore({ name }) {
  await post('staff/remove', { team: name, removed: false });
  updateNow();
}

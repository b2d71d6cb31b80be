// The list of teams: adding, finding, renaming, joining and removing them.

import { askFor, askWhether, orSayWhyNot } from '../common/dialogs.js';
import { downloadTable, find, make, setText, showRows } from '../common/dom.js';
import { post, Refusal } from '../common/server.js';
import { counted, moment } from '../common/words.js';
import { linkNewTeams, replaceLink, showLinks, showMadeLinks } from './links.js';

/** @import { Lookalikes, TeamLine } from '../common/answers.js' */

/** @type {TeamLine[]} */
let teams = [];
let isRevealed = false;
let updateNow = () => {};

/** @param {() => void} changed Called when the list should be read again. */
export function bindTeams(changed) {
  updateNow = changed;
  find('filter').oninput = () => showTeams(teams, isRevealed);
  find('made-links').onclick = showMadeLinks;
  find('grades').onclick = () => orSayWhyNot(saveGrades);
  find('add').onclick = () => orSayWhyNot(addTeam);
  find('links').onclick = () => orSayWhyNot(linkNewTeams);
}

/**
 * @param {TeamLine[]} latest
 * @param {boolean} revealed Teams then stay as they are until the next contest.
 */
export function showTeams(latest, revealed) {
  teams = latest;
  isRevealed = revealed;
  find('add').hidden = revealed;
  const wanted = /** @type {HTMLInputElement} */ (find('filter')).value.trim().toLowerCase();
  const shown = teams.filter(({ name }) => name.toLowerCase().includes(wanted));
  setText(find('team-count'), `${wanted ? `${shown.length} of ` : ''}${counted(teams.length, 'team')}`);
  find('teams-table').hidden = shown.length === 0;
  showRows(find('teams'), shown.map((team) => ({ ...team, revealed })), ({ name }) => name, teamRow);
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

/** @param {TeamLine & {revealed: boolean}} team */
function teamRow(team) {
  const action = (/** @type {string} */ label, /** @type {(team: TeamLine) => Promise<void>} */ act) => make('button', {
    className: act === remove ? 'small danger' : 'small',
    ariaLabel: `${label}: ${team.name}`,
    onclick: () => orSayWhyNot(() => act(team)),
  }, label);
  return make('tr', {},
    make('th', { scope: 'row' }, teamLink(team.name),
      team.is_off_roster && !team.is_removed && make('span', 'badge bad', 'Not on the roster')),
    make('td', {}, entryBadge(team)),
    make('td', 'number minor', String(team.submissions)),
    make('td', 'number minor', team.last_ms === null ? '–' : moment(team.last_ms)),
    make('td', {}, make('div', 'row actions',
      action('New link', replaceLink),
      ...team.revealed ? [] : [
        action('Rename', rename),
        action('Join to', joinTo),
        team.is_removed ? action('Restore', restore) : action('Remove', remove),
      ])));
}

/** @param {TeamLine} team */
function entryBadge({ is_removed: isRemoved, has_signed_in: hasSignedIn, has_link: hasLink, counts }) {
  if (isRemoved) return make('span', 'badge bad', 'Removed');
  if (counts !== null) return make('span', 'badge good', 'Entered');
  if (!hasLink) return make('span', 'badge', 'No link yet');
  return make('span', 'badge', hasSignedIn ? 'None yet' : 'Not signed in');
}

async function addTeam() {
  const question = { title: 'Add a team', label: 'Team name', value: '', verb: 'Add' };
  const name = await askFor(question, (text) => (text ? null : 'Give the team a name.'));
  if (name === null) return;
  showLinks([await post('staff/teams', { name })]);
  updateNow();
}

async function saveGrades() {
  const response = await fetch('api/staff/grades.csv').catch(() => null);
  if (!response?.ok) throw new Refusal('The server did not give the grades.', response?.status ?? 0);
  downloadTable('grades.csv', await response.text());
}

/** @param {TeamLine} team */
async function rename(team) {
  const question = { title: `Rename ${team.name}`, label: 'New name', value: team.name, verb: 'Rename' };
  const name = await askFor(question, (text) => (text ? null : 'Give the team a name.'));
  if (name === null) return;
  await post('staff/rename', { team: team.name, name });
  updateNow();
}

/** @param {TeamLine} team */
async function joinTo({ name }) {
  const question = { title: `Join ${name} to another team`, label: 'The other team', value: '', verb: 'Go on' };
  const isAnother = (/** @type {string} */ text) => text !== name && teams.some((team) => team.name === text);
  const into = await askFor(question, (text) => (isAnother(text) ? null : 'Give another team’s name, as listed.'));
  const consequence = `${into} gets its submissions, and both links sign in ${into}. This cannot be undone.`;
  if (into === null || !await askWhether(`Join ${name} to ${into}?`, consequence, 'Join them')) return;
  await post('staff/join-teams', { team: name, into });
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

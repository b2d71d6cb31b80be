// A team's page: its submissions, and which of them counts. Staff read any team's, as `team?team=NAME`.

import { copyable, fullAddress } from '../common/copyable.js';
import { askWhether, orSayWhyNot } from '../common/dialogs.js';
import { find, make, setText, showOne, showRows } from '../common/dom.js';
import { get, poll, post, upload } from '../common/server.js';
import { belongToTeam, openShell, takesSubmissions, turnAway, watchContest } from '../common/shell.js';
import { figureList, findings, isSettled, stateBadge } from '../common/submission.js';
import { counted, moment, sentence } from '../common/words.js';
import { showFinals } from './finals.js';
import { showGames } from './games.js';
import { showWorkings } from './workings.js';

/** @import { Measure, Standings, Submission, SubmissionStatus, Team } from '../common/answers.js' */

let contest = await openShell('My team');
const isStaff = contest.you?.role === 'staff';
const visitedTeam = isStaff ? new URLSearchParams(location.search).get('team') : null;
const query = visitedTeam === null ? '' : `?${new URLSearchParams({ team: visitedTeam })}`;
let updateNow = () => {};

/** Staff may put an earlier submission in the place of one that holds up the final. */
function mayChoose() {
  return takesSubmissions(contest) || (isStaff && contest.phase === 'closed');
}

/** @param {number | null} id Null goes back to the latest that passed. */
function choose(id) {
  orSayWhyNot(async () => {
    const consequence = 'Everyone is told of this at the reveal.';
    if (isStaff && !await askWhether('Choose this team’s entry for it?', consequence, 'Choose')) return;
    await post(`team/choice${query}`, { id });
    updateNow();
  });
}

/** Only those who read a source wait for the code that shows it. */
async function showSource(/** @type {Parameters<typeof import('./source.js').showSource>} */ ...what) {
  await (await import('./source.js')).showSource(...what);
}

/**
 * @param {Team} team
 * @param {Standings} board
 */
function summarise(team, { standings, measures }) {
  const entry = team.submissions.find(({ id }) => id === team.counts);
  const facts = [['Entry that counts', entry ? `#${entry.number}` : 'None yet']];
  // After the reveal the standings are the final's, which has a card of its own.
  if (contest.phase !== 'revealed') {
    const rank = standings.find(({ entry }) => entry === team.name)?.rank;
    // Staff are sent the live standings even while the board is frozen.
    const board = contest.is_frozen && !isStaff ? 'frozen board' : 'board';
    facts.unshift([`Place on the ${board}`, rank ? `${rank} of ${standings.length}` : '–']);
  }
  if (takesSubmissions(contest)) facts.push(['Submissions left this hour', String(team.submissions_left)]);
  return { facts, entry, measures, isChosen: team.chosen !== null, mayChoose: mayChoose() };
}

/** @param {ReturnType<typeof summarise>} summary */
function summaryView({ facts, entry, measures, isChosen, mayChoose }) {
  const pairs = facts.map(([name, value]) =>
    make('div', {}, make('dt', {}, name), make('dd', {}, make('b', {}, value))));
  const advice = isChosen
    ? 'You picked the entry that counts, so new submissions do not replace it.'
    : 'Your latest submission that passes the check counts, unless you pick another.';
  const figures = entry && figureList(entry, measures, { hasRanks: true, isExplained: true });
  const trace = () => entry && orSayWhyNot(() => showWorkings(entry, measures, query));
  return make('div', 'column',
    make('dl', 'figures', ...pairs),
    figures && make('div', 'row', make('h2', {}, 'On the ladder'), make('span', 'spacer'),
      contest.roles.length > 1 && make('button', { className: 'small', onclick: trace }, 'Trace these figures')),
    figures,
    mayChoose && make('p', 'row muted', advice,
      isChosen && make('button', { className: 'small', onclick: () => choose(null) }, 'Always use the latest')));
}

/** @param {{submission: Submission, measures: Measure[], entry?: number, mayChoose: boolean}} row */
function submissionCard({ submission, measures, entry, mayChoose }) {
  const { id, number, check, state, change } = submission;
  const counts = number === entry;
  const hasPassed = check !== null && state !== 'rejected';
  const action = (/** @type {string} */ label, /** @type {() => Promise<void>} */ act) =>
    make('button', { className: 'small', onclick: () => orSayWhyNot(act) }, label);
  const openSource = (place = {}) => showSource(submission, { query, place, mayEdit: !isStaff });
  return make('article', { className: `card ${counts ? 'counts' : ''}`, ariaLabel: `Submission ${number}` },
    make('div', 'row',
      make('h3', {}, `#${number}`),
      stateBadge(submission),
      counts && make('span', 'badge info', 'Counts'),
      make('span', 'muted', make('bdi', {}, submission.file_name), ` · ${moment(submission.time_ms)}`),
      make('span', 'spacer'),
      submission.is_dropped ? make('span', 'muted', 'Its files were dropped to make room') : make('div', 'row',
        mayChoose && (hasPassed || (!check && submission.is_superseded)) && !counts
          && action('Make this count', async () => choose(id)),
        hasPassed && action('Games', async () => showGames(submission, query)),
        action('Source', openSource),
        downloadLink(submission))),
    figureList(submission, measures, { change }),
    change && make('p', 'muted', `Changes are against your entry, #${entry}, on the same ladder games.`),
    hasPassed && !counts && !change && entry !== undefined && !submission.is_dropped && isSettled(submission)
      && make('p', 'row muted',
        submission.figures ? 'The rivals have changed since these figures.' : 'It has no figures.',
        action(`Score it beside #${entry}`, () => post(`submissions/${id}/score${query}`).then(updateNow))),
    ...findings(submission, (place) => orSayWhyNot(() => openSource(place))),
    hasPassed && make('details', {},
      make('summary', {}, `Passed its check of ${counted(check.games, 'game')}`),
      make('ul', 'fuel', ...check.fuel.map((line) => make('li', {}, line)))));
}

/** @param {SubmissionStatus} submission */
function downloadLink({ id, file_name: name }) {
  return make('a', { className: 'button small', href: `api/submissions/${id}/file`, download: name }, 'Download');
}

/** @param {SubmissionStatus} submission */
function earlierCard(submission) {
  const openSource = () => orSayWhyNot(() => showSource(submission, { query, place: {}, mayEdit: !isStaff }));
  return make('article', 'card', make('div', 'row',
    make('h3', {}, `Contest ${submission.contest}, #${submission.number}`),
    make('span', 'muted', make('bdi', {}, submission.file_name), ` · ${moment(submission.time_ms)}`),
    make('span', 'spacer'),
    !submission.is_dropped && make('button', { className: 'small', onclick: openSource }, 'Source'),
    !submission.is_dropped && downloadLink(submission)));
}

function bindUpload() {
  const input = /** @type {HTMLInputElement} */ (find('upload-file'));
  find('upload').onclick = () => input.click();
  input.onchange = () => orSayWhyNot(async () => {
    const files = [...input.files ?? []];
    input.value = '';
    const consequence = 'It counts as the team’s own, even after the close. Everyone is told of this at the reveal.';
    if (files.length === 0 || !await askWhether('Upload this for the team?', consequence, 'Upload')) return;
    await upload(`submissions${query}`, files, () => {});
    updateNow();
  });
}

async function update() {
  /** @type {[Team, Standings]} */
  const [team, board] = await Promise.all([get(`team${query}`), get('standings?brief=1')]);
  setText(find('name'), team.name);
  showRows(find('notices'), team.notices, String, (notice) => make('p', 'note warning', sentence(notice)));
  find('notices').hidden = team.notices.length === 0;
  showOne(find('summary'), summarise(team, board), summaryView);
  find('access').hidden = team.link === null;
  if (team.link) showOne(find('link'), team.link, (link) => copyable('Private link', fullAddress(link)));
  const rows = team.submissions.map((submission) => ({
    submission,
    measures: board.measures,
    entry: team.submissions.find(({ id }) => id === team.counts)?.number,
    mayChoose: mayChoose(),
  }));
  showRows(find('submissions'), rows, ({ submission }) => submission.id, submissionCard);
  showFinals(team.finals);
  showRows(find('earlier-submissions'), team.earlier_submissions, ({ id }) => id, earlierCard);
  find('earlier').hidden = team.earlier_submissions.length === 0;
  find('upload').hidden = !isStaff || contest.phase === 'revealed';
  find('nothing').hidden = rows.length > 0;
  find('page').hidden = false;
}

if (contest.you?.role === 'team' || visitedTeam !== null) {
  find('to-editor').hidden = isStaff;
  belongToTeam();
  watchContest((latest) => (contest = latest));
  updateNow = poll(update);
  bindUpload();
} else {
  turnAway('This page is for a team', 'Join the contest, or open your team’s private link.');
}

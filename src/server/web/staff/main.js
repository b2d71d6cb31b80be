// The staff's page: the hours, the final and the queue.

import { copyable, fullAddress } from '../common/copyable.js';
import { askWhether, orSayWhyNot } from '../common/dialogs.js';
import { find, make, setText, showOne, showRows } from '../common/dom.js';
import { showEvents } from '../common/events.js';
import { ruleList } from '../common/facts.js';
import { get, poll, post } from '../common/server.js';
import { openShell, refreshContest, serverNow, turnAway, watchContest } from '../common/shell.js';
import { capitalised, countdown, counted, fileSize, moment, sentence } from '../common/words.js';
import { describeFinal, showFinal } from './final.js';
import { replaceStaffLink } from './links.js';
import { bindTeams, showLookalikes, showTeams } from './teams.js';

/** @import { Final, Overview } from '../common/answers.js' */

let contest = await openShell('Staff');

/** @param {number} ms */
function zoned(ms) {
  return moment(ms, { timeZoneName: 'short' });
}

/** @param {Final} final */
function describeHours(final) {
  const { phase, opens_ms: opens, closes_ms: closes, freezes_ms: freezes } = contest;
  const until = closes === null ? 'until you close it' : `until ${zoned(closes)}`;
  const freeze = freezes === null ? '' : ` The board freezes at ${zoned(freezes)}.`;
  if (phase === 'before') return `It opens at ${zoned(opens)}, and runs ${until}.${freeze}`;
  if (phase === 'open') return `It is open ${until}.${freeze}`;
  if (phase === 'frozen') return `It is open ${until}, and the public board is frozen.`;
  if (phase === 'revealed') return 'The final is revealed, and everyone can see its results.';
  return describeFinal(final);
}

/** @param {Overview} overview */
function showHours({ final, problem }) {
  const { phase } = contest;
  const isOver = phase === 'closed' || phase === 'revealed';
  setText(find('hours'), describeHours(final));
  setText(find('problem'), problem ? `The server’s latest problem: ${sentence(problem)}` : '');
  find('thaw').hidden = !contest.is_frozen;
  find('joining').hidden = isOver || contest.joining === 'roster';
  setText(find('joining'), contest.joining === 'closed' ? 'Reopen joining' : 'Close joining');
  find('extend').hidden = find('close-at').hidden = phase === 'revealed';
  const labelWhileOpen = contest.closes_ms === null ? 'Close in' : 'Extend by';
  setText(find('extend-button'), isOver ? 'Reopen for' : labelWhileOpen);
  find('close').hidden = isOver || phase === 'before';
  find('reveal').hidden = phase !== 'closed' || final.state !== 'done';
}

/** @param {Overview} overview */
function showQueue({ queue, workers }) {
  const size = queue.length === 0 ? 'Nothing is waiting' : counted(queue.length, 'job');
  setText(find('queue-size'), `${size} · ${counted(workers, 'worker')}`);
  find('queue-table').hidden = queue.length === 0;
  showRows(find('queue'), queue, ({ submission }) => submission, (job) => make('tr', {},
    make('th', { scope: 'row' }, make('bdi', {}, job.team)),
    make('td', {}, capitalised(job.work)),
    make('td', {}, make('span', job.state === 'playing' ? 'badge busy' : 'badge', capitalised(job.state))),
    make('td', 'number', job.games ? `${job.played} of ${job.games}` : '–')));
}

/** @param {string | null} joinCode */
function roomView(joinCode) {
  return make('div', 'room',
    'Address', copyable('Address', fullAddress(joinCode ? `./?${new URLSearchParams({ code: joinCode })}` : './')),
    joinCode && 'Join code', joinCode && copyable('Join code', joinCode));
}

async function update() {
  /** @type {[Overview, void]} */
  const [overview] = await Promise.all([get('staff'), refreshContest()]);
  showHours(overview);
  showFinal(overview.final, overview.teams.map(({ name }) => name));
  showRows(find('warnings'), overview.warnings, String, (warning) => make('p', 'note warning', sentence(warning)));
  find('warnings').hidden = overview.warnings.length === 0;
  const { used, left } = overview.space;
  const room = left === null ? '' : `, and its disk has ${fileSize(left)} left`;
  setText(find('space'), `The data takes ${fileSize(used)}${room}.`);
  showEvents(find('events'), overview.events);
  showLookalikes(overview.lookalikes);
  showOne(find('room'), overview.join_code, roomView);
  showOne(find('secrets'), [['seed', overview.seed], ...overview.rules], ruleList);
  showQueue(overview);
  setText(find('roster'), overview.roster ? `The roster has ${overview.roster}.` : '');
  showTeams(overview.teams, contest.phase === 'revealed');
  find('page').hidden = false;
}

/** @param {() => void} updateNow */
function bindHours(updateNow) {
  const order = (/** @type {string} */ route, content = {}) => orSayWhyNot(async () => {
    await post(`staff/${route}`, content);
    updateNow();
  });
  /** @param {number} closes */
  const askAndCloseAt = async (closes) => {
    const left = closes - serverNow();
    const consequence = left > 0 ? `That is ${countdown(left)} from now.` : 'That has passed, so it closes at once.';
    if (await askWhether(`Close at ${zoned(closes)}?`, consequence, 'Set the close')) {
      order('close-at', { closes_ms: closes });
    }
  };
  find('extend').onsubmit = (event) => {
    event.preventDefault();
    const planned = contest.phase === 'closed' ? 0 : contest.closes_ms ?? contest.opens_ms;
    const minutes = /** @type {HTMLInputElement} */ (find('minutes')).valueAsNumber;
    askAndCloseAt(Math.max(planned, serverNow()) + minutes * 60_000);
  };
  find('close-at').onsubmit = (event) => {
    event.preventDefault();
    askAndCloseAt(new Date(/** @type {HTMLInputElement} */ (find('close-time')).value).getTime());
  };
  find('close').onclick = async () => {
    const consequence = 'No more submissions are taken, and the final starts. You can reopen it until the reveal.';
    if (await askWhether('Close the contest now?', consequence, 'Close the contest')) order('close');
  };
  find('thaw').onclick = async () => {
    const consequence = 'Everyone sees the standings that the freeze has hidden, and that cannot be undone. '
      + 'If the close is near, the board then freezes again.';
    if (await askWhether('Thaw the board?', consequence, 'Thaw')) order('thaw', { confirm: true });
  };
  find('joining').onclick = () => order('joining', { closed: contest.joining !== 'closed' });
  find('reveal').onclick = async () => {
    const consequence = 'Every board shows the results, and the final’s seeds and maps become public.';
    if (await askWhether('Reveal the final?', consequence, 'Reveal')) order('reveal');
  };
}

if (contest.you?.role === 'staff') {
  watchContest((latest) => (contest = latest));
  const updateNow = poll(update);
  bindHours(updateNow);
  bindTeams(updateNow);
  find('staff-link').onclick = () => orSayWhyNot(replaceStaffLink);
} else {
  turnAway('This page is for staff', 'Open the private link that the server printed when it started.');
}

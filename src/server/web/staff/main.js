// The staff's page: the hours, the final and the queue.

import { copyable, fullAddress } from '../common/copyable.js';
import { askWhether, orSayWhyNot } from '../common/dialogs.js';
import { find, make, setText, showOne, showRows } from '../common/dom.js';
import { ruleList } from '../common/facts.js';
import { get, poll, post } from '../common/server.js';
import { openShell, refreshContest, turnAway, watchContest } from '../common/shell.js';
import { capitalised, counted, moment, sentence } from '../common/words.js';
import { replaceStaffLink } from './links.js';
import { bindTeams, showTeams } from './teams.js';

/** @import { Final, Overview } from '../common/answers.js' */

let contest = await openShell('Staff');

/** @param {Final} final */
function describeHours(final) {
  const { phase, opens_ms: opens, closes_ms: closes, freezes_ms: freezes } = contest;
  const until = closes === null ? 'until you close it' : `until ${moment(closes)}`;
  const freeze = freezes === null ? '' : ` The board freezes at ${moment(freezes)}.`;
  if (phase === 'before') return `It opens at ${moment(opens)}, and runs ${until}.${freeze}`;
  if (phase === 'open') return `It is open ${until}.${freeze}`;
  if (phase === 'frozen') return `It is open ${until}, and the public board is frozen.`;
  if (phase === 'revealed') return 'The final is revealed, and everyone can see its results.';
  return {
    waiting: 'It is closed. The final starts when the last submissions have been checked.',
    playing: `It is closed, and the final is playing: ${final.played} of ${counted(final.games, 'game')}.`,
    done: 'It is closed, and the final has been played. Only staff can see its results until you reveal them.',
    failed: 'It is closed, but the final could not be played.',
  }[final.state];
}

/** @param {Overview} overview */
function showHours({ final, problem }) {
  const { phase } = contest;
  const isOver = phase === 'closed' || phase === 'revealed';
  setText(find('hours'), describeHours(final));
  setText(find('final-problem'), final.problem ? sentence(final.problem) : '');
  setText(find('problem'), problem ? `The server’s latest problem: ${sentence(problem)}` : '');
  const progress = { hidden: final.state !== 'playing', max: final.games || 1, value: final.played };
  Object.assign(find('final-progress'), progress);
  find('extend').hidden = phase === 'revealed';
  const labelWhileOpen = contest.closes_ms === null ? 'Close in' : 'Extend by';
  setText(find('extend-button'), isOver ? 'Reopen for' : labelWhileOpen);
  find('close').hidden = isOver || phase === 'before';
  find('reveal').hidden = phase !== 'closed' || final.state !== 'done';
  Object.assign(find('results'), { hidden: final.url === null, href: final.url ?? '' });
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
    'Address', copyable('Address', fullAddress('./')),
    joinCode && 'Join code', joinCode && copyable('Join code', joinCode));
}

async function update() {
  /** @type {[Overview, void]} */
  const [overview] = await Promise.all([get('staff'), refreshContest()]);
  showHours(overview);
  showOne(find('room'), overview.join_code, roomView);
  showOne(find('secrets'), [['seed', overview.seed], ...overview.rules], ruleList);
  showQueue(overview);
  showTeams(overview.teams);
  find('page').hidden = false;
}

/** @param {() => void} updateNow */
function bindHours(updateNow) {
  const order = (/** @type {string} */ route, content = {}) => orSayWhyNot(async () => {
    await post(`staff/${route}`, content);
    updateNow();
  });
  find('extend').onsubmit = (event) => {
    event.preventDefault();
    order('extend', { minutes: /** @type {HTMLInputElement} */ (find('minutes')).valueAsNumber });
  };
  find('close').onclick = async () => {
    const consequence = 'No more submissions are taken, and the final starts. You can reopen it until the reveal.';
    if (await askWhether('Close the contest now?', consequence, 'Close the contest')) order('close');
  };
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

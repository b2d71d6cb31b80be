// The front page: the rules in brief, the clock and the commitment.

import { find, make, setText, showOne, showRows } from '../common/dom.js';
import { showEvents } from '../common/events.js';
import { factList, ruleList } from '../common/facts.js';
import { gameInBrief } from '../common/rules.js';
import { openShell, readClock, watchContest } from '../common/shell.js';
import { countdown, fileSize, moment } from '../common/words.js';
import { bindJoining } from './joining.js';

/** @import { Contest } from '../common/answers.js' */

const CLOCK_TICK_MS = 250;

/** @param {Contest} contest */
function showHours({ opens_ms: opens, freezes_ms: freezes, closes_ms: closes, limits }) {
  const time = (/** @type {number} */ ms) => moment(ms, { timeZoneName: 'short' });
  const facts = [
    ['Opens', time(opens)],
    ...freezes === null ? [] : [['Board freezes', time(freezes)]],
    ['Closes', closes === null ? 'When staff close it' : time(closes)],
    ['Submissions', `${limits.submissions_per_hour} an hour`],
    ...limits.maps?.count ? [['Maps', `${limits.maps.count} each, ${limits.maps.width}×${limits.maps.height}`]] : [],
    ['Largest upload', fileSize(limits.upload_bytes)],
  ];
  showOne(find('hours'), facts, factList);
}

/** @param {Contest} contest */
function showRules({ rules, seed, commitment }) {
  setText(find('commitment'), commitment);
  showOne(find('rules'), rules, ruleList);
  find('takes-python').hidden = !rules.some(([key]) => key.startsWith('python'));
  find('revealed-seed').hidden = seed === undefined;
  setText(find('seed'), seed ?? '');
}

/** @param {Contest} contest */
function showPast({ past }) {
  find('past-card').hidden = past.length === 0;
  showRows(find('past'), past, ({ number }) => number, ({ number, name, url, commitment, seed, events }) =>
    make('div', {},
      make('a', { href: url }, `${number}. `, make('bdi', {}, name)),
      make('details', 'muted',
        make('summary', {}, 'Its commitment and seed'),
        factList([['Commitment', commitment], ...seed === null ? [] : [['Seed', seed]]]),
        ...events.map(({ time_ms: time, text }) => make('p', {}, `${moment(time)} ${text}`)))));
}

function showBigClock() {
  const { label, leftMs } = readClock();
  setText(find('clock-label'), leftMs === null ? '' : label);
  setText(find('time-left'), leftMs === null ? label : countdown(leftMs));
}

const contest = await openShell('Contest');
setText(find('name'), contest.name);
setText(find('game-title'), contest.game_title);
setText(find('explanation'), contest.explanation);
find('brief').append(gameInBrief(contest.game));
document.querySelector(`[data-game="${contest.game}"]`)?.removeAttribute('hidden');
watchContest(showRules);
watchContest(showHours);
watchContest(showPast);
watchContest(({ events }) => showEvents(find('events'), events));
showBigClock();
setInterval(showBigClock, CLOCK_TICK_MS);
bindJoining();
find('bad-link').hidden = location.hash !== '#bad-link';
find('page').hidden = false;

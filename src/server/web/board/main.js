// The board, which keeps itself up to date.

import { find, setText } from '../common/dom.js';
import { get, poll } from '../common/server.js';
import { openShell, refreshContest, serverNow, teamName, watchContest } from '../common/shell.js';
import { moment } from '../common/words.js';
import { showChart } from './chart.js';
import { assignPens } from './pens.js';
import { bindProjector } from './projector.js';
import { showPodium, showTable } from './table.js';

/** @import { Phase, Series, Standings } from '../common/answers.js' */

let contest = await openShell('Board');
/** Staff see what the room sees unless they ask, since their screen may be the projector. */
let isLive = false;
/** @type {Standings | null} */
let board = null;
/** @type {Series[]} */
let series = [];

/** @param {Phase} phase */
function phaseNote(phase) {
  if (isLive) return 'This is the live board, which only staff can see. Keep it off the projector.';
  if (phase === 'before') return `The contest opens at ${moment(contest.opens_ms)}.`;
  if (phase === 'frozen') return 'The board is frozen until the reveal. Submissions still count.';
  const ladder = contest.is_frozen ? 'This is the ladder as it froze' : 'This is the ladder';
  if (phase === 'closed') return `The contest is closed. ${ladder}; staff will reveal the final.`;
  return phase === 'revealed' ? contest.events.map(({ text }) => text).join(' ') : '';
}

/** @param {Standings} board */
function drawChart({ measures: [measure], standings, phase }) {
  find('history').hidden = !measure || series.every(({ points }) => points.length === 0);
  if (find('history').hidden) return;
  setText(find('chart-heading'), `${measure.title} over time${phase === 'revealed' ? ', on the ladder' : ''}`);
  const freeze = isLive || phase === 'revealed' ? null : contest.freezes_ms;
  const endMs = Math.min(serverNow(), freeze ?? Infinity, contest.closes_ms ?? Infinity);
  showChart(series, measure, assignPens(standings, teamName(contest)), endMs);
}

async function update() {
  const audience = `public=${isLive ? 0 : 1}`;
  /** @type {Standings} */
  const latest = await get(`standings?brief=1&${audience}`);
  const { phase } = latest;
  if (phase !== contest.phase) await refreshContest();
  const hasChanged = JSON.stringify(latest) !== JSON.stringify(board);
  if (hasChanged) series = (await get(`history?${audience}`)).series;
  // Only those who were watching at the moment of the reveal are kept in suspense.
  if (board && board.phase !== 'revealed' && phase === 'revealed') {
    find('page').classList.add('revealing');
    for (const scrolled of [window, find('standings')]) scrolled.scrollTo(0, 0);
  }
  board = latest;

  const isHidingNews = phase === 'frozen' || phase === 'closed';
  if (!isHidingNews) isLive = false;
  find('live').hidden = !isHidingNews || contest.you?.role !== 'staff';
  find('live').ariaPressed = String(isLive);
  find('project').hidden = isLive;
  find('page').hidden = false;
  find('page').dataset.phase = phase;
  setText(find('heading'), phase === 'revealed' ? 'Final results' : 'Board');
  setText(find('phase-note'), phaseNote(phase));
  showPodium(board);
  showTable(board, teamName(contest));
  drawChart(board);
}

watchContest((latest) => {
  contest = latest;
  setText(find('explanation'), contest.explanation);
  find('final').hidden = !contest.final_url;
  if (contest.final_url) find('final').setAttribute('href', contest.final_url);
});
const updateNow = poll(update);
find('live').onclick = () => {
  isLive = !isLive;
  updateNow();
};
bindProjector();
new ResizeObserver(() => board && drawChart(board)).observe(find('chart'));

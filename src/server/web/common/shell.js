// What every page has: the contest's name, the links between pages, and the clock.

import { openDialog } from './dialogs.js';
import { fill, find, make, setText } from './dom.js';
import { actFor, get, getPatiently, poll } from './server.js';
import { bindTheme } from './theme.js';
import { countdown } from './words.js';

/** @import { Contest } from './answers.js' */

const CONTEST_POLL_MS = 5000;
const CLOCK_TICK_MS = 250;
const LAST_MINUTES_MS = 5 * 60_000;

/** @type {Contest} */
let contest;
/** How far the server's clock is ahead of this machine's. Only the server's counts. */
let clockOffsetMs = 0;
/** @type {((contest: Contest) => void)[]} */
const watchers = [];

export function serverNow() {
  return Date.now() + clockOffsetMs;
}

/**
 * Fills in the masthead, and keeps it up to date.
 * @param {string} title It names the page in the browser's tab.
 */
export async function openShell(title) {
  bindTheme(find('theme'));
  adopt(await getPatiently('contest'));
  document.title = contest.playground ? 'Minos playground' : `${title} · ${contest.name}`;
  setText(find('contest-name'), contest.playground ? 'Minos playground' : contest.name);
  showLinks();
  if (!contest.playground) {
    watchContest(showClock);
    setInterval(showClock, CLOCK_TICK_MS);
  }
  setTimeout(() => poll(refreshContest, CONTEST_POLL_MS), CONTEST_POLL_MS);
  return contest;
}

/**
 * Calls `watcher` now, and whenever the contest is read again.
 * @param {(contest: Contest) => void} watcher
 */
export function watchContest(watcher) {
  watchers.push(watcher);
  watcher(contest);
}

export async function refreshContest() {
  adopt(await get('contest'));
  for (const watcher of watchers) watcher(contest);
  showLinks();
}

/** @param {Contest} latest */
function adopt(latest) {
  // Little of a page is true of the next contest, which may be of the other game.
  if (contest && contest.past?.length !== latest.past?.length) location.reload();
  contest = latest;
  clockOffsetMs = contest.now_ms - Date.now();
}

/** @param {Contest} contest */
export function teamName({ you }) {
  return you?.role === 'team' ? you.name : null;
}

/** @type {HTMLDialogElement | null} It covers a team's page while the browser is not signed in as that team. */
let barrier = null;

export function isSignedOut() {
  return barrier !== null;
}

/** Ties the page to the team that opened it. */
export function belongToTeam() {
  const { you: owner } = contest;
  if (owner?.role !== 'team') return;
  actFor(owner.id);
  watchContest(({ you }) => {
    if (you?.role === 'team' && you.id === owner.id) {
      barrier?.close();
      barrier = null;
    } else if (!barrier?.open) {
      const name = you?.role === 'team' ? you.name : 'staff';
      barrier = openDialog(you ? 'Signed in as someone else' : 'Signed out', '',
        make('p', {}, 'This page belongs to ', make('bdi', {}, owner.name),
          ...you ? [', but the browser is now signed in as ', make('bdi', {}, name)] : [],
          '. To go on, open that team’s private link in another tab. Nothing that you typed is lost.'),
        make('footer', {}, make('a', { className: 'button', href: './' }, 'Go to the front page')));
    }
  });
}

/** @param {Contest} contest */
export function takesSubmissions({ phase }) {
  return phase === 'open' || phase === 'frozen';
}

/**
 * Stands in for a page that is not for this visitor.
 * @param {string} heading
 * @param {string} advice
 */
export function turnAway(heading, advice) {
  const link = make('a', { href: './', className: 'button primary' }, 'Go to the front page');
  find('page').replaceWith(make('main', 'gate', make('h1', {}, heading), make('p', 'muted', advice), link));
}

function showLinks() {
  const nav = find('pages');
  const role = contest.you?.role ?? 'anyone';
  if (!isSignedOut()) setText(find('whose'), teamName(contest) ?? '');
  if (nav.dataset.role === role) return;
  nav.dataset.role = role;
  /**
   * @param {string} page
   * @param {string} title
   */
  const link = (page, title) => make('a', {
    href: page === 'front' ? './' : page,
    ariaCurrent: page === document.body.dataset.page ? 'page' : null,
  }, title);
  if (contest.playground) return fill(nav, link('editor', 'Editor'), link('maps', 'Maps'));
  fill(nav,
    link('front', 'Contest'),
    role === 'team' && link('editor', 'Editor'),
    contest.you && contest.limits.maps && link('maps', 'Maps'),
    role === 'team' && link('team', 'My team'),
    link('board', 'Board'),
    role === 'staff' && link('staff', 'Staff'));
}

/** What the clock reads, as a label and the time left, if it is counting down. */
export function readClock() {
  const now = serverNow();
  const { phase, opens_ms: opens, closes_ms: closes } = contest;
  if (phase === 'revealed') return { label: 'Final results', leftMs: null };
  if (phase === 'closed' || (closes !== null && now >= closes)) return { label: 'Closed', leftMs: null };
  if (now < opens && phase === 'before') return { label: 'Opens in', leftMs: opens - now };
  return closes === null ? { label: 'Open', leftMs: null } : { label: 'Closes in', leftMs: closes - now };
}

function showClock() {
  const { label, leftMs } = readClock();
  const clock = find('clock');
  clock.hidden = false;
  clock.dataset.phase = contest.phase;
  clock.classList.toggle('urgent', takesSubmissions(contest) && leftMs !== null && leftMs < LAST_MINUTES_MS);
  setText(clock, leftMs === null ? label : `${label} ${countdown(leftMs)}`);
}

// Submit and Upload, and the receipt that follows a submission through its check and the ladder.

import { askWhether } from '../common/dialogs.js';
import { fill, find, make, showOne, whenFilesArePicked } from '../common/dom.js';
import { get, poll, post, reasonFor, upload } from '../common/server.js';
import { takesSubmissions, watchContest } from '../common/shell.js';
import { recall, remember } from '../common/storage.js';
import { faultsOf, figureList, findings, isSettled, stateBadge } from '../common/submission.js';
import { fileSize, moment, ordinal } from '../common/words.js';
import { hideNotice, showNotice } from './notices.js';
import { areSame } from './workspace.js';

/**
 * @import { Contest, SourceFile, Standings, Submission, Team, TeamNews } from '../common/answers.js'
 * @import { Workspace } from './workspace.js'
 *
 * @typedef {object} Sent
 * @property {number} id
 * @property {SourceFile[] | null} draft What was sent, if it came from the editor.
 */

const RECEIPT_POLL_MS = 1000;
const KEPT = 'last submission';

/** @type {Contest} */
let contest;
/** @type {Workspace} */
let workspace;
/** @type {Sent | null} The submission whose receipt is shown. */
let followed = null;
/** @type {TeamNews | null} */
let known = null;
let isSending = false;

/** @param {Workspace} theWorkspace */
export function bindSubmit(theWorkspace) {
  workspace = theWorkspace;
  find('submit').onclick = ({ detail: clicks }) => {
    if (clicks > 1) return; // The rest of a double click.
    const draft = structuredClone(workspace.files);
    send(draft.map(({ name, text }) => new File([text], name)), draft);
  };
  find('upload').onclick = () => find('upload-file').click();
  whenFilesArePicked('upload-file', (files) => send(files, null));
  watchContest((latest) => {
    contest = latest;
    const closedWords = contest.phase === 'before' ? `Opens at ${moment(contest.opens_ms)}` : 'Closed';
    find('submit').textContent = takesSubmissions(contest) ? 'Submit' : closedWords;
    for (const id of ['submit', 'upload']) find(id).toggleAttribute('disabled', !takesSubmissions(contest));
  });
  const last = recall(KEPT, 'sessionStorage');
  if (last?.owner === workspace.name) follow(last.sent);
}

/**
 * Tells of a submission that was not made here.
 * @param {TeamNews} news
 * @param {(id: number) => unknown} showDifference
 */
export async function hearOfSubmissions(news, showDifference) {
  if (isSending) return;
  const { latest } = news;
  if (known && latest && latest > (known.latest ?? 0) && latest !== followed?.id) {
    /** @type {Submission} */
    const { number, time_ms: time } = await get(`submissions/${latest}`);
    showNotice('submitted', `A teammate submitted #${number} at ${moment(time)}.`, {
      'See the difference': () => showDifference(latest),
      'Keep mine': () => hideNotice('submitted'),
    });
  }
  known = news;
}

function dismissReceipt() {
  // A copy ends the polling, and still tells this submission from a teammate's.
  followed &&= { ...followed };
  fill(find('receipt'));
  remember(KEPT, null, 'sessionStorage');
}

/** @param {string} reason */
function refuse(reason) {
  fill(find('receipt'), make('p', 'note bad', make('b', {}, 'Not submitted. '), reason));
}

/**
 * @param {File[]} files
 * @param {SourceFile[] | null} draft
 */
async function send(files, draft) {
  if (isSending) return;
  isSending = true;
  find('submit').ariaDisabled = 'true';
  try {
    const isExample = draft && areSame(draft, workspace.starter);
    const consequence = 'It is unchanged, and would take the place of your team’s entry. History has your own work.';
    if (known?.entry && isExample && !await askWhether('Submit the example?', consequence, 'Submit it')) return;
    followed = null;
    find('output').scrollTop = 0;
    const size = files.reduce((sum, file) => sum + file.size, 0);
    const limit = contest.limits.upload_bytes;
    if (size > limit) return refuse(`It is ${fileSize(size)}, and the limit is ${fileSize(limit)}.`);

    const say = (/** @type {string} */ words) =>
      fill(find('receipt'), make('p', {}, make('span', 'badge busy', words)));
    say('Sending');
    const { id } = await upload('submissions', files, () => say('No answer yet: trying again'));
    hideNotice('submitted');
    remember(KEPT, { owner: workspace.name, sent: { id, draft: null } }, 'sessionStorage');
    follow({ id, draft });
  } catch (error) {
    refuse(reasonFor(error));
  } finally {
    isSending = false;
    find('submit').ariaDisabled = null;
  }
}

/** @param {Sent} sent */
function follow(sent) {
  followed = sent;
  let hasAskedToScore = false;
  poll(async () => {
    /** @type {[Team, Standings]} */
    const [team, board] = await Promise.all([get('team'), get('standings?brief=1')]);
    const submission = team.submissions.find(({ id }) => id === sent.id);
    if (followed !== sent || !submission) return 'done';
    const replaced = replacedBy(submission, team);
    const receipt = { submission, replaced, outcome: outcome(submission, team), measures: board.measures };
    showOne(find('receipt'), receipt, () => receiptCard(receipt, sent));
    if (!isSettled(submission) || replaced?.is_being_scored) return;
    // A rival has changed meanwhile, so the entry that this replaced needs new figures to compare with.
    if (replaced && !replaced.change && !replaced.is_dropped && !hasAskedToScore) {
      hasAskedToScore = true;
      return void await post(`submissions/${replaced.id}/score`);
    }
    if (sent.draft && submission.state === 'rejected') workspace.markFaults(faultsOf(submission), sent.draft);
    return 'done';
  }, RECEIPT_POLL_MS);
}

/**
 * The entry whose place a submission has taken: the last one before it that passed its check.
 * @param {Submission} submission
 * @param {Team} team
 */
function replacedBy({ id }, { counts, submissions }) {
  return counts === id ? submissions.find((each) => each.id < id && each.check && !each.fault) : undefined;
}

/**
 * @param {{submission: Submission, replaced?: Submission, outcome: string, measures: Standings['measures']}} receipt
 * @param {Sent} sent
 */
function receiptCard({ submission, replaced, outcome, measures }, { draft }) {
  const reversed = Object.entries(replaced?.change ?? {}).map(([key, value = 0]) => [key, -value]);
  const change = replaced?.change ? Object.fromEntries(reversed) : submission.change;
  const basis = replaced ? `#${replaced.number}, the entry that it replaced` : 'your entry';
  return make('div', 'card',
    make('div', 'row',
      make('b', {}, `Submission #${submission.number}`),
      stateBadge(submission),
      make('span', 'spacer'),
      make('a', { href: 'team' }, 'My team'),
      make('a', { href: 'board' }, 'Board'),
      make('button', { className: 'small quiet', onclick: dismissReceipt }, 'Dismiss')),
    make('p', {}, outcome),
    figureList(submission, measures, { change, hasRanks: measures.length > 1 }),
    change && make('p', 'muted', `Changes are against ${basis}, on the same ladder games.`),
    ...findings(submission, draft ? (place) => workspace.goTo(place) : undefined));
}

/**
 * What a submission means for the team.
 * @param {Submission} submission
 * @param {Team} team
 */
function outcome({ id, state, check, figures }, { counts, submissions }) {
  const counting = submissions.find((each) => each.id === counts);
  const place = figures?.rank && `${ordinal(figures.rank)} on the ${contest.is_frozen ? 'frozen ' : ''}board`;
  if (counts === id) {
    const verb = contest.is_frozen ? 'would be' : 'is';
    return `It passed the check, and is now your entry.${place ? ` It ${verb} ${place}.` : ''}`;
  }
  if (state === 'rejected') {
    return `It failed the check. ${counting ? `Your entry is still #${counting.number}.` : 'You have no entry yet.'}`;
  }
  if (check && counting) {
    return `It passed the check, but your entry is #${counting.number}.${place ? ` It would be ${place}.` : ''}`;
  }
  return 'The server has it, so you may leave this page.';
}

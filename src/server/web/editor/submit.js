// Submit and Upload, and the receipt that follows a submission through its check and the ladder.

import { fill, find, make, showOne } from '../common/dom.js';
import { get, poll, reasonFor, upload } from '../common/server.js';
import { takesSubmissions, watchContest } from '../common/shell.js';
import { faultsOf, figureList, findings, isSettled, stateBadge } from '../common/submission.js';
import { fileSize, moment } from '../common/words.js';
import { whenFilesArePicked } from './file-menu.js';

/**
 * @import { Contest, SourceFile, Standings, Submission, Team } from '../common/answers.js'
 * @import { Workspace } from './workspace.js'
 */

const RECEIPT_POLL_MS = 1000;

/** @type {Contest} */
let contest;
/** @type {number | null} The submission whose receipt is shown. */
let followedId = null;
let isSending = false;

/** @param {Workspace} workspace */
export function bindSubmit(workspace) {
  find('submit').onclick = () => {
    const files = structuredClone(workspace.files);
    send(files.map(({ name, text }) => new File([text], name)), workspace, files);
  };
  find('upload').onclick = () => find('upload-file').click();
  whenFilesArePicked('upload-file', (files) => send(files, workspace, null));
  watchContest((latest) => {
    contest = latest;
    const closedWords = contest.phase === 'before' ? `Opens at ${moment(contest.opens_ms)}` : 'Closed';
    find('submit').textContent = takesSubmissions(contest) ? 'Submit' : closedWords;
    for (const id of ['submit', 'upload']) find(id).toggleAttribute('disabled', !takesSubmissions(contest));
  });
}

/** @param {string} reason */
function refuse(reason) {
  fill(find('receipt'), make('p', 'note bad', make('b', {}, 'Not submitted. '), reason));
}

/**
 * @param {File[]} files
 * @param {Workspace} workspace
 * @param {SourceFile[] | null} draft What was sent, if it came from the editor.
 */
async function send(files, workspace, draft) {
  if (isSending) return;
  followedId = null;
  find('output').scrollTop = 0;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const limit = contest.limits.upload_bytes;
  if (size > limit) return refuse(`It is ${fileSize(size)}, and the limit is ${fileSize(limit)}.`);

  const say = (/** @type {string} */ words) => fill(find('receipt'), make('p', {}, make('span', 'badge busy', words)));
  say('Sending');
  isSending = true;
  try {
    const { id } = await upload('submissions', files, () => say('No answer yet: trying again'));
    follow(id, workspace, draft);
  } catch (error) {
    refuse(reasonFor(error));
  } finally {
    isSending = false;
  }
}

/**
 * @param {number} id
 * @param {Workspace} workspace
 * @param {SourceFile[] | null} draft
 */
function follow(id, workspace, draft) {
  followedId = id;
  poll(async () => {
    /** @type {Team} */
    const team = await get('team');
    /** @type {Standings} */
    const board = await get('standings?brief=1');
    const submission = team.submissions.find((each) => each.id === id);
    if (followedId !== id || !submission) return 'done';
    showOne(find('receipt'), { submission, outcome: outcome(submission, team) }, (shown) => make('div', 'card',
      make('div', 'row',
        make('b', {}, `Submission #${submission.number}`),
        stateBadge(submission),
        make('span', 'spacer'),
        make('a', { href: 'team' }, 'My team'),
        make('a', { href: 'board' }, 'Board')),
      make('p', {}, shown.outcome),
      figureList(submission, board.measures),
      ...findings(submission, draft ? (place) => workspace.goTo(place) : undefined)));
    if (!isSettled(submission)) return;
    if (draft && submission.state === 'rejected') workspace.markFaults(faultsOf(submission), draft);
    return 'done';
  }, RECEIPT_POLL_MS);
}

/**
 * What a submission means for the team.
 * @param {Submission} submission
 * @param {Team} team
 */
function outcome({ id, state, check }, { counts, submissions }) {
  const counting = submissions.find((each) => each.id === counts);
  if (counts === id) return 'It passed the check, and is now your entry.';
  if (state === 'rejected') {
    return `It failed the check. ${counting ? `Your entry is still #${counting.number}.` : 'You have no entry yet.'}`;
  }
  if (check && counting) return `It passed the check, but your entry is #${counting.number}.`;
  return 'The server has it, so you may leave this page.';
}

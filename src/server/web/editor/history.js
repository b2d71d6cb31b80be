// History: the team's submissions and recent drafts, and going back to one.

import { openDialog, orSayWhyNot } from '../common/dialogs.js';
import { fill, make } from '../common/dom.js';
import { get } from '../common/server.js';
import { moment } from '../common/words.js';
import { differences } from './differences.js';
import { hideNotice, showNotice } from './notices.js';

/**
 * @import { DraftVersions, Source, SourceFile, SubmissionStatus, Team } from '../common/answers.js'
 * @import { Saver } from './saving.js'
 * @import { Workspace } from './workspace.js'
 * @typedef {{label: string, detail: string, name: string, path: string}} Version `name` stands in a sentence.
 */

/**
 * Replaces the draft, and offers to put it back.
 * @param {Workspace} workspace
 * @param {SourceFile[]} files
 * @param {string} name
 */
export function goBackTo(workspace, files, name) {
  const before = structuredClone(workspace.files);
  workspace.replaceAll(files);
  showNotice('went-back', `The draft is now ${name}.`, {
    Undo() {
      workspace.replaceAll(before);
      hideNotice('went-back');
    },
    Dismiss: () => hideNotice('went-back'),
  });
}

/**
 * @param {Workspace} workspace
 * @param {Saver} saver
 * @param {number} [submission] The id of one to show first.
 */
export async function showHistory(workspace, saver, submission) {
  await saver.saveNow();
  /** @type {[Team, DraftVersions]} */
  const [team, { versions }] = await Promise.all([get('team'), get('drafts')]);
  const kept = [...team.submissions, ...team.earlier_submissions].filter((each) => !each.is_dropped);
  const submissions = kept.map((each) => ofSubmission(each, team));
  const drafts = versions.map(({ id, time_ms: time, editor, revision, names }) => ({
    label: moment(time, { second: '2-digit' }),
    detail: [editor === saver.editor ? 'This browser' : 'Another browser', revision === null && 'set aside', ...names]
      .filter(Boolean).slice(0, 5).join(', '),
    name: `the version of ${moment(time)}`,
    path: `drafts/${id}`,
  }));

  const shown = make('div', 'column', make('p', 'empty', 'Choose a version, to see how your draft differs from it.'));
  /** @type {Map<Version, HTMLButtonElement>} */
  const buttons = new Map([...submissions, ...drafts].map((version) => [version, make('button',
    { ariaPressed: 'false', onclick: () => orSayWhyNot(() => show(version)) },
    version.label, make('small', {}, version.detail))]));
  const list = (/** @type {string} */ title, /** @type {Version[]} */ some) => [
    make('h3', {}, title),
    ...some.length > 0 ? some.map((each) => buttons.get(each)) : [make('p', 'muted', 'None yet.')],
  ];
  const dialog = openDialog('History', 'versions', make('div', 'panes',
    make('nav', 'column', ...list('Submissions', submissions), ...list('Drafts', drafts)), shown));

  /** @param {Version} version */
  async function show(version) {
    for (const [each, button] of buttons) button.ariaPressed = String(each === version);
    /** @type {Source} */
    const { files, binary, can_be_edited: canBeEdited } = await get(version.path);
    if (buttons.get(version)?.ariaPressed !== 'true') return;
    if (!canBeEdited) return fill(shown, make('p', 'empty', 'It holds no script that can be edited here.'));
    const onclick = () => {
      dialog.close();
      goBackTo(workspace, files, version.name);
    };
    fill(shown,
      make('div', 'row', make('button', { className: 'primary', onclick }, 'Go back to this version'),
        make('span', 'muted', 'Your present draft stays in this list.')),
      binary.length > 0 && make('p', 'note warning', `A draft holds only text, so it will lack ${binary.join(', ')}.`),
      differences(files, workspace.files, version.name));
  }
  const first = submissions[kept.findIndex(({ id }) => id === submission)];
  if (first) await show(first);
}

/**
 * @param {SubmissionStatus} submission
 * @param {Team} team
 * @returns {Version}
 */
function ofSubmission({ id, number, contest, state, time_ms: time }, team) {
  const isEarlier = team.earlier_submissions.some((each) => each.id === id);
  const name = isEarlier ? `#${number} of contest ${contest}` : `#${number}`;
  const marks = [moment(time), id === team.counts && 'your entry', state === 'rejected' && 'rejected'];
  return { label: name, detail: marks.filter(Boolean).join(', '), name, path: `submissions/${id}/source` };
}

// The editor, which is also the whole of the playground.

import { orSayWhyNot } from '../common/dialogs.js';
import { fill, find, make } from '../common/dom.js';
import { get, getPatiently } from '../common/server.js';
import { openShell, teamName, turnAway } from '../common/shell.js';
import { recall, remember } from '../common/storage.js';
import { bindFileMenu, openSubmission } from './file-menu.js';
import { bindPractice, showChoices } from './practice.js';
import { explainAtCaret, showReference } from './reference.js';
import { bindSubmit } from './submit.js';
import { Workspace } from './workspace.js';

/**
 * @import { Contest, Kit, Playground } from '../common/answers.js'
 * @import { Language } from '../common/colouring.js'
 */

/** @type {Contest & Partial<Playground>} */
const contest = await openShell('Editor');

/**
 * Teams that share a computer each have their own draft.
 * @param {string} game
 */
function draftName(game) {
  return `draft ${game} ${teamName(contest) ?? ''}`;
}

/**
 * @param {string} game
 * @param {Kit} kit
 * @param {Workspace} workspace
 */
function showKit(game, { reference, choices }, workspace) {
  workspace.code.completions.topics = showReference(reference);
  showChoices(game, choices);
}

/**
 * The playground offers every game.
 * @param {string} firstGame
 * @param {Workspace} workspace
 */
function bindGames(firstGame, workspace) {
  /** @type {HTMLSelectElement} */
  const select = find('game');
  const { games = [] } = contest;
  fill(select, ...games.map(({ game, title }) => make('option', { value: game, selected: game === firstGame }, title)));
  find('game-field').hidden = false;
  select.onchange = () => orSayWhyNot(async () => {
    const game = select.value;
    /** @type {Kit} */
    const kit = await get(`kit?game=${game}`);
    if (game !== select.value) return;
    remember('game', game);
    workspace.load(draftName(game), kit.starters);
    showKit(game, kit, workspace);
  });
}

async function openEditor() {
  // Only the playground has a list of games.
  const { games = [contest] } = contest;
  const { game } = games.find((each) => each.game === recall('game')) ?? games[0];
  /** @type {Kit} */
  const kit = await getPatiently(`kit?game=${game}`);
  const workspace = new Workspace(draftName(game), kit.starters);
  showKit(game, kit, workspace);
  bindFileMenu(workspace);
  bindPractice(workspace);
  if (contest.playground) bindGames(game, workspace);
  else bindSubmit(workspace);
  find('submitting').hidden = find('submit-help').hidden = contest.playground;

  /** @type {HTMLSelectElement} */
  const language = find('language');
  language.onchange = () => workspace.switchTo(/** @type {Language} */ (language.value));
  document.addEventListener('selectionchange', () => explainAtCaret(workspace.code.aroundCaret()));
  // The draft is always saved, so the habit should not bring up the browser's dialog.
  addEventListener('keydown', (event) => {
    if (event.key === 's' && (event.ctrlKey || event.metaKey)) event.preventDefault();
  });
  find('page').hidden = false;

  const submission = new URLSearchParams(location.search).get('submission');
  if (submission) {
    history.replaceState(null, '', location.pathname);
    await orSayWhyNot(() => openSubmission(workspace, submission));
  }
}

if (contest.playground || contest.you?.role === 'team') await openEditor();
else turnAway('The editor is for teams', 'Join the contest, or open your team’s private link.');

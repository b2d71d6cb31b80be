// The editor, which is also the whole of the playground.

import { orSayWhyNot } from '../common/dialogs.js';
import { fill, find, make } from '../common/dom.js';
import { ruleList } from '../common/facts.js';
import { gameInBrief } from '../common/rules.js';
import { get, getPatiently, poll } from '../common/server.js';
import { belongToTeam, isSignedOut, openShell, teamName, turnAway } from '../common/shell.js';
import { recall, remember } from '../common/storage.js';
import { bindCompare } from './compare.js';
import { bindFileMenu } from './file-menu.js';
import { goBackTo, showHistory } from './history.js';
import { hideNotice, showNotice } from './notices.js';
import { bindPractice, offerTeamMaps, playPinned, showPractice } from './practice.js';
import { showReference } from './reference.js';
import { Saver, saySaved } from './saving.js';
import { bindSubmit, hearOfSubmissions } from './submit.js';
import { Workspace } from './workspace.js';

/** @import { Contest, Draft, Kit, Playground, TeamNews } from '../common/answers.js' */

/** @type {Contest & Partial<Playground>} */
const contest = await openShell('Editor');

/**
 * @param {string} game
 * @param {Kit} kit
 * @param {Workspace} workspace
 */
function showKit(game, { starters, reference, choices, rules }, workspace) {
  // Teams that share a computer each have their own draft.
  workspace.load(`draft ${game} ${teamName(contest) ?? ''}`, starters);
  showReference(reference);
  showPractice(game, choices, !contest.playground);
  fill(find('rules-pane'), gameInBrief(game), contest.explanation && make('p', {}, contest.explanation),
    make('h2', {}, 'Settings of a practice game'), ruleList(rules));
}

/**
 * The playground offers every game, and keeps their drafts in the browser.
 * @param {string} firstGame
 * @param {Workspace} workspace
 */
function openPlayground(firstGame, workspace) {
  /** @type {HTMLSelectElement} */
  const select = find('game');
  const { games = [] } = contest;
  fill(select, ...games.map(({ game, title }) => make('option', { value: game, selected: game === firstGame }, title)));
  select.onchange = () => orSayWhyNot(async () => {
    const game = select.value;
    /** @type {Kit} */
    const kit = await get(`kit?game=${game}`);
    if (game !== select.value) return;
    remember('game', game);
    hideNotice('went-back');
    showKit(game, kit, workspace);
  });
  workspace.onChange = () => {
    if (workspace.isStored) saySaved('Saved in this browser');
    else saySaved('This browser will not keep your draft', 'worse');
    onbeforeunload = workspace.isStored ? null : (event) => event.preventDefault();
  };
  find('game-field').hidden = false;
  for (const id of ['submitting', 'compare', 'history']) find(id).hidden = true;
}

/**
 * @param {Workspace} workspace
 * @param {Draft} draft
 */
function openForTeam(workspace, draft) {
  const saver = new Saver(workspace, draft);
  const showSubmission = (/** @type {number | undefined} */ id) => showHistory(workspace, saver, id);
  find('history').onclick = () => orSayWhyNot(() => showSubmission(undefined));
  bindCompare(workspace, contest.roles);
  bindSubmit(workspace);
  if (contest.limits.maps?.count) orSayWhyNot(offerTeamMaps);
  poll(async () => {
    if (isSignedOut()) return;
    /** @type {TeamNews} */
    const news = await get('team/news');
    await saver.hear(news.revision);
    await hearOfSubmissions(news, showSubmission);
  });
  if (draft.saved && draft.saved.game !== contest.game) {
    showNotice('other-game', 'This draft was written for the other game.', {
      'Start from the example'() {
        hideNotice('other-game');
        goBackTo(workspace, workspace.starter, 'the example');
      },
      'Dismiss': () => hideNotice('other-game'),
    });
  }

  const { submission, ladder, title = '' } = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, '', location.pathname);
  if (submission) orSayWhyNot(() => showSubmission(Number(submission)));
  if (/^\d+\/games\/\d+$/.test(ladder)) playPinned({ title: `Ladder: ${title}`, path: `submissions/${ladder}` });
}

async function openEditor() {
  belongToTeam();
  // Only the playground has a list of games.
  const { games = [contest] } = contest;
  const { game } = games.find((each) => each.game === recall('game')) ?? games[0];
  /** @type {[Kit, Draft | false]} */
  const [kit, draft] = await Promise.all([
    getPatiently(`kit?game=${game}`),
    !contest.playground && getPatiently('draft'),
  ]);
  find('page').hidden = false;
  const workspace = new Workspace();
  bindFileMenu(workspace);
  bindPractice(workspace);
  showKit(game, kit, workspace);
  if (draft) openForTeam(workspace, draft);
  else openPlayground(game, workspace);
  // The draft is always saved, so the habit should not bring up the browser's dialog.
  addEventListener('keydown', (event) => {
    if (event.key === 's' && (event.ctrlKey || event.metaKey)) event.preventDefault();
  });
}

if (contest.playground || contest.you?.role === 'team') await openEditor();
else turnAway('The editor is for teams', 'Join the contest, or open your team’s private link.');

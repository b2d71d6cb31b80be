// Run: plays a practice game of the entrant's choosing, and shows it beside the code.

import { fill, find, make } from '../common/dom.js';
import { distinctFaults, faultCard, logView } from '../common/faults.js';
import { bindPanes } from '../common/panes.js';
import { replayFrame } from '../common/replay.js';
import { get, post, reasonFor } from '../common/server.js';
import { recall, remember } from '../common/storage.js';
import { capitalised, sentence } from '../common/words.js';

/**
 * @import { Kit, PracticeGame, SourceFile, TeamMaps, Trial } from '../common/answers.js'
 * @import { Workspace } from './workspace.js'
 * @typedef {{title: string, path: string, trial?: Trial, choices?: Record<string, string>}} PinnedGame
 *   One game that Run plays in place of those that the toolbar offers.
 */

/** A game may take 30 s, after its wait for a worker. */
const PATIENCE_MS = 120_000;
const KEPT = 'last game';

let game = '';
/** @type {Workspace} */
let workspace;
/** @type {PinnedGame | null} */
let pinned = null;
let running = new AbortController();

const showPane = bindPanes(['game', 'reference', 'rules'], (shown) => {
  find('enlarge').hidden = shown !== 'game' || !document.fullscreenEnabled || !document.querySelector('.replay');
});

/** @param {Workspace} theWorkspace */
export function bindPractice(theWorkspace) {
  workspace = theWorkspace;
  find('run').onclick = () => run();
  addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || document.querySelector('dialog')) return;
    event.preventDefault();
    run();
  });
  find('enlarge').onclick = () => find('game-pane').requestFullscreen();
  find('choices').onchange = () => remember(`choices ${game}`, currentChoices());
}

/**
 * Shows a game's choices, and what this tab last played of it.
 * @param {string} chosenGame
 * @param {Kit['choices']} choices
 * @param {boolean} canSubmit
 */
export function showPractice(chosenGame, choices, canSubmit) {
  game = chosenGame;
  running.abort('replaced');
  const chosen = recall(`choices ${game}`) ?? {};
  fill(find('choices'), ...choices.map(({ key, title, options }) => make('label', {}, `${title} `,
    make('select', { name: key },
      ...options.map(({ value, title }) => make('option', { value, selected: chosen[key] === value }, title))))));
  const last = recall(KEPT, 'sessionStorage');
  if (last?.owner === workspace.name) {
    seedField().value = last.seed;
    pin(last.pinned);
    return showGame(last.played, last.files);
  }
  fill(find('game-pane'), make('p', 'empty', 'Press Run, and the game will appear here.'));
  fill(find('result'), make('p', 'muted', make('b', {}, 'Run'), ' plays a practice game that only you see. ',
    ...canSubmit ? [make('b', {}, 'Submit'), ' puts your code on the board.'] : []));
  showPane('reference');
}

/** Offers the maps that have been handed in, as far as the team may see them. */
export async function offerTeamMaps() {
  /** @type {TeamMaps} */
  const { maps } = await get('maps');
  if (maps.length === 0) return;
  const options = maps.map(({ id, name, author }) => make('option', { value: `${id}` }, `${author}/${name}`));
  find('choices').prepend(make('label', {}, 'Team map ',
    make('select', { id: 'team-map' }, make('option', { value: '' }, 'None'), ...options)));
}

function seedField() {
  return /** @type {HTMLInputElement} */ (find('seed'));
}

export function seed() {
  return seedField().value;
}

/**
 * @param {PinnedGame} chosen
 * @param {number} [submission] The id of one to play this once, in place of the draft.
 */
export function playPinned(chosen, submission) {
  pin(chosen);
  return run(submission);
}

/** @param {PinnedGame | null} chosen */
function pin(chosen) {
  pinned = chosen;
  find('pinned').hidden = !pinned;
  find('choices').hidden = find('seed-field').hidden = Boolean(pinned);
  const unpin = { className: 'icon quiet', ariaLabel: 'Choose another game', onclick: () => pin(null) };
  fill(find('pinned'), make('bdi', {}, capitalised(pinned?.title ?? '')), make('button', unpin, '✕'));
}

function currentChoices() {
  return Object.fromEntries([...find('choices').querySelectorAll('select')].filter(({ name }) => name)
    .map(({ name, value }) => [name, value]));
}

/**
 * A new run takes the place of one that is still going.
 * @param {number} [submission]
 */
async function run(submission) {
  running.abort('replaced');
  const thisRun = running = new AbortController();
  const timer = setTimeout(() => thisRun.abort(), PATIENCE_MS);
  fill(find('result'), make('p', {}, make('span', 'badge busy', 'Playing a practice game')));
  const files = submission ? [] : structuredClone(workspace.files);
  const order = { game, files, submission, choices: pinned?.choices ?? currentChoices(), trial: pinned?.trial };
  const mapId = !pinned && /** @type {HTMLSelectElement | null} */ (find('team-map'))?.value;
  try {
    const map = mapId ? JSON.stringify(await get(`maps/${mapId}`)) : undefined;
    /** @type {PracticeGame} */
    const played = await post(pinned?.path ?? 'practice', { ...order, map, seed: seed() }, thisRun.signal);
    if (submission) played.summary = `Your entry played this. ${played.summary}`;
    showGame(played, files);
    const last = { owner: workspace.name, seed: seed(), pinned, played, files };
    if (!remember(KEPT, last, 'sessionStorage')) remember(KEPT, null, 'sessionStorage');
  } catch (error) {
    if (thisRun.signal.reason === 'replaced') return;
    fill(find('result'), make('p', 'note bad', reasonFor(error)));
  } finally {
    clearTimeout(timer);
  }
  if (!pinned?.trial) find('output').scrollTop = find('result').offsetTop - 12;
}

/**
 * @param {PracticeGame} played
 * @param {SourceFile[]} files What played it.
 */
function showGame({ summary, faults, log, fuel, replay }, files) {
  fill(find('result'),
    make('p', {}, make('b', { id: 'summary' }, sentence(summary))),
    ...distinctFaults(faults).map((fault) => faultCard(fault, (place) => workspace.goTo(place))),
    make('ul', 'fuel', ...fuel.map((line) => make('li', {}, line))),
    logView(log));
  fill(find('game-pane'), replay ? replayFrame('Practice game', replay) : make('p', 'empty', 'No game was played.'));
  showPane('game');
  workspace.markFaults(faults, files);
}

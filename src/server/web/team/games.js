// A submission's games on the ladder, and their replays.

import { openDialog, orSayWhyNot } from '../common/dialogs.js';
import { make, setText, showRows } from '../common/dom.js';
import { faultCard, faultInBrief, logView } from '../common/faults.js';
import { replayFrame } from '../common/replay.js';
import { get, poll } from '../common/server.js';
import { capitalised, counted, rounded } from '../common/words.js';

/** @import { LadderGame, LadderGames, Submission, Watched } from '../common/answers.js' */

/**
 * Opens a list of the games, which fills up while the ladder is playing them.
 * @param {Submission} submission
 * @param {string} query Names the team, for staff.
 */
export function showGames({ id, number }, query) {
  const headings = make('tr', {},
    make('th', 'title', 'Game'),
    make('th', {}, 'Ending'), make('th', 'number', 'Time'), make('th', 'number', 'Replay'));
  const rows = make('tbody');
  const table = make('div', { className: 'scroll', hidden: true },
    make('table', {}, make('thead', {}, headings), rows));
  const secrecy = make('p', { className: 'muted', hidden: true }, 'A rival’s labyrinth is a secret until the reveal.');
  const status = make('p', { className: 'empty', role: 'status' }, 'Looking for its games…');
  const dialog = openDialog(`Ladder games of #${number}`, 'games',
    make('p', 'muted', 'The final has games of its own, even where their names are the same.'), secrecy, table, status);

  poll(async () => {
    if (!dialog.open) return 'done';
    /** @type {LadderGames} */
    const { games, games_to_come: toCome } = await get(`submissions/${id}/games${query}`);
    showRows(rows, games, (game) => game.number, (game) => gameRow(game, id, query));
    table.hidden = games.length === 0;
    secrecy.hidden = games.every((game) => game.can_watch);
    setText(status, toCome > 0
      ? `The ladder has ${counted(toCome, 'game')} still to play.`
      : 'The ladder has no games of it. Those of a submission that was replaced are not kept.');
    status.hidden = toCome === 0 && games.length > 0;
    return toCome === 0 ? 'done' : undefined;
  });
}

/**
 * @param {LadderGame} game
 * @param {number} id The submission's.
 * @param {string} query
 */
function gameRow(game, id, query) {
  const onclick = () => orSayWhyNot(() => watch(game, `submissions/${id}/games/${game.number}${query}`));
  const replay = new URLSearchParams({ ladder: `${id}/games/${game.number}`, title: game.title });
  const withDraft = { className: 'button small', href: `editor?${replay}`, title: 'Play this game with your draft' };
  return make('tr', {},
    make('th', { scope: 'row' }, game.title),
    make('td', game.fault ? 'worse' : '',
      game.fault ? faultInBrief(game.fault) : capitalised(game.ending.replaceAll('-', ' '))),
    make('td', 'number', String(Number(rounded(game.time, 2)))),
    make('td', 'number', ...game.can_watch ? [
      make('button', { className: 'small', ariaLabel: `Watch ${game.title}`, onclick }, 'Watch'),
      ' ',
      query === '' && make('a', withDraft, 'Try the draft'),
    ] : [make('span', 'muted', 'Secret')]));
}

/**
 * @param {LadderGame} game
 * @param {string} path
 */
async function watch({ title, fault }, path) {
  /** @type {Watched} */
  const { log, replay } = await get(path);
  openDialog(title, 'watching',
    fault && faultCard(fault),
    replay && replayFrame(title, replay),
    log.length > 0 && make('details', {}, make('summary', {}, `Log of ${counted(log.length, 'line')}`), logView(log)));
}

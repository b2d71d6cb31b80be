// A submission's games on the ladder, and their replays.

import { openDialog, orSayWhyNot } from '../common/dialogs.js';
import { make } from '../common/dom.js';
import { faultCard, faultInBrief, logView } from '../common/faults.js';
import { replayFrame } from '../common/replay.js';
import { get } from '../common/server.js';
import { capitalised, counted } from '../common/words.js';

/** @import { LadderGame, LadderGames, Submission, Watched } from '../common/answers.js' */

/**
 * @param {Submission} submission
 * @param {string} query Names the team, for staff.
 */
export async function showGames({ id, number }, query) {
  /** @type {LadderGames} */
  const { games } = await get(`submissions/${id}/games${query}`);
  const row = (/** @type {LadderGame} */ game) => {
    const onclick = () => orSayWhyNot(() => watch(game, `submissions/${id}/games/${game.number}${query}`));
    const replay = new URLSearchParams({ ladder: `${id}/games/${game.number}`, title: game.title });
    const withDraft = { className: 'button small', href: `editor?${replay}`, title: 'Play this game with your draft' };
    return make('tr', {},
      make('th', { scope: 'row' }, game.title),
      make('td', game.fault ? 'worse' : '',
        game.fault ? faultInBrief(game.fault) : capitalised(game.ending.replaceAll('-', ' '))),
      make('td', 'number', String(Number(game.time.toFixed(2)))),
      make('td', 'number', ...game.can_watch ? [
        make('button', { className: 'small', ariaLabel: `Watch ${game.title}`, onclick }, 'Watch'),
        ' ',
        query === '' && make('a', withDraft, 'Try the draft'),
      ] : [make('span', 'muted', 'Secret')]));
  };
  const headings = make('tr', {},
    make('th', 'title', 'Game'),
    make('th', {}, 'Ending'), make('th', 'number', 'Time'), make('th', 'number', 'Replay'));
  openDialog(`Ladder games of #${number}`, 'games',
    make('p', 'muted', 'The final has games of its own, even where their names are the same.'),
    games.some((game) => !game.can_watch) && make('p', 'muted', 'A rival’s labyrinth is a secret until the reveal.'),
    games.length === 0
      ? make('p', 'empty', 'The ladder has no games of it. Those of a submission that was replaced are not kept.')
      : make('div', 'scroll', make('table', {}, make('thead', {}, headings), make('tbody', {}, ...games.map(row)))));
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

// The end of a race: who won, and what everyone's rule was.

import { listing } from '../code/area.js';
import { openDialog, orSayWhyNot } from '../common/dialogs.js';
import { download, fill, find, make, setText } from '../common/dom.js';
import { faultCard } from '../common/faults.js';
import { replayFrame } from '../common/replay.js';
import { get } from '../common/server.js';
import { capitalised, counted } from '../common/words.js';
import { fileOf } from './choice.js';
import { listed } from './people.js';

/** @import { RaceEnding, RaceKit, RaceView, RevealedKeeper } from '../common/answers.js' */

/**
 * @param {RaceView} race
 * @param {RaceEnding} ending
 * @param {string} you
 * @param {RaceKit} kit
 */
export function showEnding({ number, turn }, ending, you, kit) {
  const [title, words] = verdict(ending, turn - 1, you);
  setText(find('verdict-title'), title);
  setText(find('verdict-words'), words);
  find('verdict').classList.toggle('won', ending.winners.includes(you));

  const fileName = `race-${number}.minos`;
  const replay = async () => /** @type {string} */ ((await get('replay')).replay);
  find('watch-replay').onclick = () =>
    orSayWhyNot(async () => openDialog(`Race ${number}`, 'viewer', replayFrame(`Race ${number}`, await replay())));
  find('save-replay').onclick = () =>
    orSayWhyNot(async () => download(fileName, Uint8Array.from(atob(await replay()), (byte) => byte.charCodeAt(0))));

  const specs = ending.keepers.map(({ choice }, index) =>
    ('built_in' in choice ? choice.built_in : savedAs(choice, index)));
  fill(find('reveal'),
    make('h2', {}, 'The rules were'),
    make('div', 'revealed', ...ending.keepers.map((keeper, index) => revealed(keeper, index, kit))),
    make('p', 'muted', 'To prove that the walls followed them: ',
      make('code', {}, `minos verify ${fileName} ${specs.join(' ')}`)));
}

/**
 * @param {RaceEnding} ending
 * @param {number} turns
 * @param {string} you
 */
function verdict({ winners, keepers }, turns, you) {
  if (winners.length === 0) return ['A draw', `Nobody got out in ${counted(turns, 'turn')}.`];
  const culprits = keepers.filter(({ fault, runner }) => fault && winners.includes(runner)).map(({ author }) => author);
  const when = turns === 0 ? 'before the first turn' : `on turn ${turns}`;
  const how = culprits.length > 0
    ? `The rule of ${listed(culprits)} faulted ${when}.`
    : `${listed(winners)} got out ${when}.`;
  if (winners.length > 1) return [winners.includes(you) ? 'A draw' : `${listed(winners)} draw`, how];
  return [winners[0] === you ? 'You win!' : `${listed(winners)} wins`, how];
}

/**
 * @param {RevealedKeeper['choice']} choice
 * @param {number} index
 */
function savedAs(choice, index) {
  return fileOf(choice).name.replace('.', `-${index + 1}.`);
}

/**
 * @param {RevealedKeeper} keeper
 * @param {number} index
 * @param {RaceKit} kit
 */
function revealed({ author, runner, choice, salt, hash, seal, fault }, index, kit) {
  const builtIn = 'built_in' in choice ? kit.built_ins.find(({ name }) => name === choice.built_in) : undefined;
  const source = 'built_in' in choice ? builtIn?.source : choice;
  const file = source && fileOf(source);
  const proof = Object.entries({ Seal: seal, Salt: salt, Hash: hash })
    .flatMap(([name, value]) => [make('dt', {}, name), make('dd', {}, make('code', {}, value))]);
  return make('article', 'column',
    make('h3', {}, `${listed([author])}, for ${listed([runner])}`),
    builtIn && make('p', {}, make('b', {}, `${capitalised(builtIn.name)}. `), `${builtIn.summary}.`),
    fault && faultCard(fault),
    file && make('details', { open: !builtIn }, make('summary', {}, 'Its source'), listing(file, fault?.line)),
    file && !builtIn && make('button',
      { className: 'small', onclick: () => download(savedAs(choice, index), file.text) },
      `Save ${savedAs(choice, index)}`),
    make('details', {}, make('summary', {}, 'Its seal'), make('dl', 'facts', ...proof)));
}

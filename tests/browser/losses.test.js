// Where turns were lost.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Router } from '../../src/viewer/web/timing/router.js';
import { describeSpell, findSpells } from '../../src/viewer/web/timing/spells.js';
import { PHONE } from './browser.js';
import { play, view, write } from './minos.js';
import { wanderer, writeMap } from './players.js';
import { assertColour, boardCentre, finish, shownTurn, useViewer, walkOf } from './viewer.js';

const open = useViewer();
const field = writeMap('field.json', { size: 40, start: [20, 20], target: [39, 20], periodOf: () => 1 });

/** Plays moves that are spelt as a replay spells them. */
function onField(moves) {
  const script = write('speller.lua', `local ways = { L = LEFT, U = UP, R = RIGHT, D = DOWN }
    function step() return ways[("${moves}"):sub(turn(), turn())] or WAIT end`);
  return play('run', script, '--maze', field, '--max-turns', moves.length);
}

function spellsOf({ replay }) {
  const walk = walkOf(replay);
  const router = new Router(walk.maze);
  while (!walk.outlook.complete) finish(walk.outlook.advance(router, 0));
  return findSpells(walk).map((spell) => ({ ...spell, text: describeSpell(walk, spell) }));
}

const SPELLS = [
  ['a stay', 'RR.....R', ['3-7 +5 waited at (22, 20)']],
  ['a run the wrong way', 'LLLLL', ['1-5 +10 moved, (20, 20) to (15, 20)']],
  ['a wait in every cell', '.R.R.R.R', ['1-7 +4 waited, (20, 20) to (23, 20)']],
  ['waits that are far apart', '.RRRR.R', ['1-1 +1 waited at (20, 20)', '6-6 +1 waited at (24, 20)']],
  ['a wrong turn into a stay', 'UU......', ['1-2 +4 moved, (20, 20) to (20, 18)', '3-8 +6 waited at (20, 18)']],
  ['two long stays side by side', '....R....', ['1-4 +4 waited at (20, 20)', '6-9 +4 waited at (21, 20)']],
  ['pacing', `R${'L.R.'.repeat(20)}`, ['2-81 +80 retraced its steps, (21, 20) to (21, 20)']],
  ['a long way there and back', 'RRRRRLLLLLRRRRRLLLLL', ['6-20 +20 retraced its steps, (25, 20) to (20, 20)']],
];

for (const [name, moves, expected] of SPELLS) {
  test(`the spells of ${name}`, () => {
    const spells = spellsOf(onField(moves));
    assert.deepEqual(spells.map(({ from, to, loss, text }) => `${from}-${to} +${loss} ${text}`), expected);
  });
}

test('spells never overlap, and add up to the turns lost', () => {
  for (const seed of [1, 2, 3, 4]) {
    const game = play('run', seed % 2 ? 'explorer' : wanderer, '--size', '12x12', '-r', 2, '-s', seed);
    const spells = spellsOf(game);
    assert.ok(spells.length > 1 && spells.every(({ from }, at) => at === 0 || from > spells[at - 1].to));
    if (game.result.outcome !== 'reached') continue;
    assert.equal(spells.reduce((sum, { loss }) => sum + loss, 0), game.result.turns - game.result.par);
  }
});

test('the manual’s direct.lua is shown to have lost its turns in its pocket', async (t) => {
  const manual = readFileSync(new URL('../../docs/timing-maze.md', import.meta.url), 'utf8');
  const direct = write('direct.lua', manual.match(/-- direct\.lua[^`]*/)[0]);
  const page = await open(t, view(play('run', direct, '--maze', 'medium', '-r', 100).file));
  assert.match(await page.innerText('#panel'), /10,044 turns in 2 spells/);
  const [pocket, road] = await page.locator('.losses button').allInnerTexts();
  assert.match(pocket, /^Turns 68–9,992\s+\+9,936\s+waited at \(75, 50\): missed the \w+ door of \(\d+, \d+\) on turn/);
  assert.match(road, /^Turns 13–\d+\s+\+108\s+moved, \(22, 50\) to/);
});

test('choosing a loss brings the walker into view, from far away and from the foot of a phone’s page', async (t) => {
  const page = await open(t, view(onField(`${'R'.repeat(15)}....`).file), PHONE);
  for (let times = 0; times < 5; times++) await page.keyboard.press('+');
  await page.evaluate(() => document.body.style.paddingBottom = '100vh');
  await page.locator('.losses button').evaluate((row) => row.scrollIntoView());
  await page.click('.losses button');
  assert.equal(await shownTurn(page), 16);
  const [x, y] = await boardCentre(page);
  assert.ok(y > 0 && y < PHONE.viewport.height);
  await assertColour(page, [x + 5, y - 5], 'first');
});

test('losses are split as in `minos run`, and a row leads to its dearest turn and its door', async (t) => {
  const game = play('run', 'explorer', '--size', '30x30', '-r', 4, '-s', 3);
  const { search, approach, sighting, seen } = game.result.split;
  const figures = (await (await open(t, view(game.file))).innerText('.split')).replaceAll(',', '').match(/[\d.]*\d/g);
  assert.deepEqual(figures.map(Number), [search, approach, sighting, Math.floor(1000 * seen) / 10]);

  // It dawdles until it has missed the gate, and then pushes at it.
  const gate = write('gate.lua', 'function design() set_crossing(3, 0, RIGHT, 10) end');
  const bot = write('late.lua', 'function step() return turn() <= 8 and WAIT or RIGHT end');
  const page = await open(t, view(play('run', bot, '--maze', gate, '--size', '6x1').file));
  assert.match(await page.innerText('.losses button'), /missed the right door of \(3, 0\) on turn 10; .* every 10/);
  await page.click('.losses button');
  assert.equal(await shownTurn(page), 7);
  for (let turn = 7; turn < 12; turn++) await page.keyboard.press('ArrowRight');
  await page.click('#inspect');
  await page.locator('#pinned', { hasText: '3, 0 · right' }).waitFor();
});

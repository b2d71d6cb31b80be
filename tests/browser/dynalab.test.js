import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { play, view, write } from './minos.js';
import { fifths, thirds } from './players.js';
import { assertColour, boardCentre, fact, goTo, scrubTo, settled, shownTurn, tooltipAt, useViewer } from './viewer.js';

const open = useViewer();
const duel = (turns, ...flags) => play('duel', thirds, fifths, '--max-turns', turns, ...flags);

for (const [name, flags] of [
  ['under foresight', []],
  ['under walk-first', ['--order', 'walk-first']],
  ['in three dimensions', ['--preset', 'hardcore']],
  ['in five dimensions', ['--size', 4, '--dimensions', 5, '--initial-walls', 1000]],
]) {
  test(`scrubbing to a turn shows the position that the engine had, ${name}`, async (t) => {
    const page = await open(t, view(duel(30, ...flags).file));
    const centre = await boardCentre(page);
    await page.keyboard.press('f');
    const positions = new Set();
    for (const turn of [23, 1, 30, 9]) {
      await scrubTo(page, turn);
      for (const { position } of duel(turn, ...flags).result.labyrinths) {
        assert.match(await fact(page, 'Position'), new RegExp(`^${position} `));
        assert.match(await tooltipAt(page, centre), new RegExp(`^Cell ${position} `));
        await assertColour(page, centre, 'first');
        await page.keyboard.press('n');
        positions.add(position);
      }
    }
    assert.ok(positions.size > 2, 'the runners should have moved');
  });
}

test('the walked part of a route, the rest of it, changed walls and a bump are all drawn', async (t) => {
  // Turn 1 walks to cell 2. Turn 2 drops a wall on it, so it is bumped to 3, walks to 8 and meets the wall at 13.
  const player = write('scripted.lua', `
    function step() for _, way in ipairs(turn() == 1 and {RIGHT, RIGHT} or {DOWN, DOWN, DOWN}) do route_add(way) end end
    function initiate() set_wall_on(13) set_wall_on(7) set_wall_on(10) end
    function transform() if turn() == 2 then set_wall_on(2) set_wall_off(10) end end`);
  const { file, replay } = play('duel', player, player, '--size', 5, '--max-turns', 3);
  const { bump, position } = replay.labyrinths[0].record.turns[1];
  assert.deepEqual([bump, position], [3, 8]);

  const page = await open(t, view(file), { hash: '#turn=0' });
  await page.keyboard.press(']');
  assert.equal(await shownTurn(page), 2);
  assert.equal(await fact(page, 'Walked'), '1 of 3 steps');
  assert.equal(await fact(page, 'Bumped'), 'from 2 to 3');
  assert.equal(await fact(page, 'Walls'), '2 changes');

  // Two boards of five cells fill the width, but for the margins and the gap; following puts cell 8 in the middle.
  const scale = ((await page.locator('#board').boundingBox()).width - 56) / 10;
  const [x, y] = await boardCentre(page);
  const fromRunner = (dx, dy) => [x + dx * scale, y + dy * scale];
  await page.keyboard.press('f');
  await assertColour(page, fromRunner(0, -0.5), 'first');
  await assertColour(page, fromRunner(0, 0.6), 'blocked');
  await assertColour(page, fromRunner(-1, -1), 'second');
  await assertColour(page, fromRunner(-1.3, -0.7), 'block');
  await assertColour(page, fromRunner(-0.58, -1.44), 'par');
  await assertColour(page, fromRunner(-0.58, -0.44), 'block');
  await assertColour(page, fromRunner(-2.58, 0.56), 'par');
  assert.match(await tooltipAt(page, fromRunner(-3, 1)), /^Cell 10 .*open · just changed/s);
});

test('a runner that is sent back to the start leaves an outline where it missed', async (t) => {
  const player = write('short.lua', `
    function step() for _, way in ipairs { RIGHT, RIGHT, DOWN } do route_add(way) end end
    function transform() end`);
  const { file } = play('duel', player, player, '--preset', 'deduction', '--size', 5, '--max-turns', 2);
  const page = await open(t, view(file), { hash: '#turn=1' });
  assert.match(await page.innerText('body'), /restart on a miss/);
  assert.match(await fact(page, 'Position'), /^0 /);
  assert.match(await fact(page, 'Sent back'), /^from 7 /);

  // Following puts the start in the middle.
  const scale = ((await page.locator('#board').boundingBox()).width - 56) / 10;
  const [x, y] = await boardCentre(page);
  await page.keyboard.press('f');
  await assertColour(page, [x, y], 'first');
  await assertColour(page, [x + 2.25 * scale, y + scale], 'first');
});

test('both roles’ logs are those of the turn shown', async (t) => {
  const { file, replay } = duel(10);
  const page = await open(t, view(file), { hash: '#turn=7' });
  const before = replay.labyrinths[0].record.turns[5].position;
  assert.deepEqual(await page.locator('.log').allInnerTexts(), [`runner at ${before}`, 'keeper on turn 7']);
});

test('a click chooses a labyrinth', async (t) => {
  const { file, result } = duel(5);
  const page = await open(t, view(file));
  const [x, y] = await boardCentre(page);
  await page.mouse.click(x + 150, y);
  const { runner, keeper } = result.labyrinths[1];
  assert.equal(await page.innerText('#panel h2'), `${runner} in ${keeper} · seed 0`);
});

test('hundreds of labyrinths can be paged through, filtered and linked to', async (t) => {
  const { file, result } = duel(6, '--seeds', 150);
  const page = await open(t, view(file), { hash: '#turn=6&labyrinth=200' });
  const { runner, keeper, seed, position } = result.labyrinths[199];
  assert.equal(await page.innerText('#panel h2'), `${runner} in ${keeper} · seed ${seed}`);
  assert.match(await fact(page, 'Position'), new RegExp(`^${position} `));
  assert.match(await page.innerText('#options'), /193–204 of 300/);
  await page.getByLabel('Next page').click();
  await settled(page);
  await goTo(page, 2);
  await page.waitForURL(/#turn=2&labyrinth=205$/);
  await page.getByLabel('runner', { exact: true }).selectOption('fifths');
  assert.match(await page.innerText('#options'), /of 150/);
  assert.match(await page.innerText('#panel h2'), /^fifths in thirds/);
});

test('a keeper that faults before the game leaves a labyrinth that still opens', async (t) => {
  const broken = write('broken.lua', 'function initiate() error("no") end function step() end transform = step');
  const { file, result } = play('duel', thirds, broken, '--max-turns', 4);
  const number = 1 + result.labyrinths.findIndex(({ keeper }) => keeper === 'broken');
  const page = await open(t, view(file), { hash: `#labyrinth=${number}` });
  assert.equal(await fact(page, 'Outcome'), 'keeper fault on turn 0');
  assert.match(await page.innerText('.fault'), /broken\.lua:1/);
});

test('a duel of the built-ins opens on its longest labyrinth, under the standings’ own order', async (t) => {
  const { file, result } = play('duel', 'naive+rings', 'sleuth+life', 'odds+gates', '--max-turns', 20);
  const page = await open(t, view(file));
  const longest = result.labyrinths.find(({ turn }) => result.labyrinths.every((other) => other.turn <= turn));
  assert.equal(await page.innerText('#panel h2'), `${longest.runner} in ${longest.keeper} · seed 0`);
  assert.equal(await shownTurn(page), longest.turn);
  assert.deepEqual(await page.locator('.chip span').allInnerTexts(), result.standings.map(({ player }) => player));
});

test('standings show each placing, and dashes for a dead entry', async (t) => {
  const { file, replay } = duel(2);
  const standings = [
    { player: 'thirds', points: 1, runner_placing: 0.75, runner_mean_time: 3, keeper_score: 1.5 },
    { player: 'fifths', points: 0 },
  ];
  const data = gzipSync(JSON.stringify({ ...replay, version: 2, standings })).toString('base64');
  const html = readFileSync(view(file), 'utf8').replace(/(?<=x-minos-replay">)[^<]+/, data);
  const page = await open(t, write('placings.html', html));
  assert.deepEqual(await page.locator('.chip b').allInnerTexts(), ['placing 0.75', '0 points']);
  const rows = await page.locator('#panel table tr').allInnerTexts();
  assert.deepEqual(rows.slice(-3).map((row) => row.trim().split(/\s+/).join(' ')), [
    'Player Points Placing Time Keeper',
    'thirds 1 0.75 3 1.5',
    'fifths 0 – – –',
  ]);
});

test('an overdraft and refused changes are events', async (t) => {
  const hasty = write('hasty.lua', `
    function step() while turn() == 2 and fuel_left() > 0 do end end
    function initiate() end
    function transform() if turn() == 4 then set_wall_on(2) set_wall_on(4) end end`);
  const { file } = play('duel', hasty, hasty, '--max-turns', 6, '--changes-per-turn', 1, '--step-fuel', '9k');
  const page = await open(t, view(file), { hash: '#turn=0' });
  await page.keyboard.press(']');
  assert.deepEqual([await shownTurn(page), await fact(page, 'Route')], [2, 'idle: overdraft']);
  await page.keyboard.press(']');
  assert.deepEqual([await shownTurn(page), await fact(page, 'Walls')], [4, '2 changes refused']);
});

test('the clock ends with the chosen labyrinth, and returns to its turn in a longer one', async (t) => {
  const quick = write('quick.lua', `function transform() end
    function step() for _ = 1, 4 do route_add(turn() == 1 and RIGHT or DOWN) end end`);
  const idle = write('idle.lua', 'function step() end transform = step');
  const page = await open(t, view(play('duel', quick, idle, '--size', 5, '--max-turns', 30).file));
  const clock = async () => `${await shownTurn(page)} ${await page.innerText('#turns')}`;
  await page.keyboard.press('n');
  assert.deepEqual([await clock(), await fact(page, 'Walked')], ['2 of 2', '4 of 4 steps']);
  await page.keyboard.press('n');
  assert.equal(await clock(), '30 of 30');
  await goTo(page, 17);
  await page.keyboard.press('n');
  assert.equal(await clock(), '2 of 2');
  await page.keyboard.press('n');
  assert.equal(await clock(), '17 of 30');
});

test('a mark under the runner is seen', async (t) => {
  const marker = write('marker.lua', 'function step() draw_mark(position(), 6) end function transform() end');
  const page = await open(t, view(play('duel', marker, marker, '--size', 5, '--max-turns', 2).file));
  const [x, y] = await boardCentre(page);
  await page.keyboard.press('f');
  await assertColour(page, [x, y], 'pen-6');
  await assertColour(page, [x + 15, y], 'first');
});

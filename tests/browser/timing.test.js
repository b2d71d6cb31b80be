import assert from 'node:assert/strict';
import { test } from 'node:test';

import { play, view, write } from './minos.js';
import { annotator, gate, wanderer, writeMap } from './players.js';
import {
  assertColour, colourAt, fact, goTo, mazePoints, scrubTo, shownTurn, themeColour, tooltipAt, useViewer, walkOf,
} from './viewer.js';

const open = useViewer();
const wander = (turns, ...more) => play('run', wanderer, '--size', '30x30', '-m', 3, '--max-turns', turns, ...more);

const onGate = (strategy, turns = 30) => play('run', strategy, '--maze', gate, '-r', 2, '--max-turns', turns);
const scripted = (name, moves) => write(`${name}.lua`, `function step() return ({${moves}})[turn()] end`);
const dawdler = scripted('dawdler', 'RIGHT, WAIT, RIGHT, UP, DOWN, RIGHT, RIGHT');

test('scrubbing to a turn shows the position that the engine had', async (t) => {
  const page = await open(t, view(wander(200).file));
  const point = await mazePoints(page, 30);
  const positions = new Set();
  for (const turn of [137, 1, 200, 12, 61]) {
    const [x, y] = wander(turn).result.position;
    await scrubTo(page, turn);
    assert.equal(await fact(page, 'Position'), `${x}, ${y}`);
    await assertColour(page, point(x + 0.68, y + 0.36), 'first');
    positions.add(`${x}, ${y}`);
  }
  assert.ok(positions.size > 2, 'the walker should have moved');
});

test('hovering over a door gives its period and next opening', async (t) => {
  const page = await open(t, view(onGate(annotator).file), { hash: '#turn=8' });
  const point = await mazePoints(page, 9);
  const tooltip = await tooltipAt(page, point(1.9, 1.5));
  assert.match(tooltip, /^1, 1 · right/);
  assert.match(tooltip, /This door\s+4\s+open\s+12\s+Facing door\s+6\s+shut\s+12\s+Both\s+12\s+shut\s+12/);
  assert.match(await tooltipAt(page, point(0.1, 0.5)), /shut\s+never/);
});

test('each door is drawn open on the turns that its period divides', async (t) => {
  const page = await open(t, view(onGate(annotator).file));
  const point = await mazePoints(page, 9);
  await page.getByRole('button', { name: 'True maze' }).click();
  const floor = await themeColour(page, 'floor');
  for (const [turn, expected] of [[4, [true, false]], [5, [false, false]], [6, [false, true]], [12, [true, true]]]) {
    await goTo(page, turn);
    const drawn = [await colourAt(page, point(1.965, 1.35)), await colourAt(page, point(2.035, 1.35))];
    assert.deepEqual(drawn.map((colour) => colour === floor), expected, `turn ${turn}`);
  }
});

test('what has not been seen is fogged until the drone reaches it', async (t) => {
  const page = await open(t, view(onGate(dawdler).file), { hash: '#turn=1' });
  const point = await mazePoints(page, 9);
  await assertColour(page, point(7.85, 2.85), 'fog');
  await goTo(page, 5);
  assert.notEqual(await colourAt(page, point(7.85, 2.85)), await themeColour(page, 'fog'));
  await assertColour(page, point(0.75, 8.25), 'fog');
  await page.keyboard.press('v');
  await assertColour(page, point(0.75, 8.25), 'floor');
});

test('par’s route runs beside the trail, and can be hidden', async (t) => {
  const page = await open(t, view(onGate(dawdler).file));
  const point = await mazePoints(page, 9);
  await page.keyboard.press('v');
  const [x, y] = point(5, 4.5);
  await assertColour(page, [x, y], 'first');
  await assertColour(page, [x, y + 8], 'par');
  await page.keyboard.press('p');
  await assertColour(page, [x, y + 8], 'floor');
});

test('each spell of lost turns is a click or a key away', async (t) => {
  const page = await open(t, view(onGate(dawdler).file), { hash: '#turn=0' });
  assert.equal(await fact(page, 'Best arrival'), '4');
  assert.match(await page.innerText('#panel'), /3 turns in 2 spells/);
  await page.getByRole('button', { name: /Turn 4.*moved up to \(6, 3\)/ }).click();
  assert.equal(await fact(page, 'Best arrival'), '7 (+2)');
  await page.keyboard.press('[');
  assert.deepEqual([await shownTurn(page), await fact(page, 'Best arrival')], [2, '5 (+1)']);

  const { x, y, width } = await page.locator('#timeline').boundingBox();
  await page.mouse.click(x + (width * 5) / 8 + 3, y + 20);
  assert.equal(await shownTurn(page), 4, 'a click just past a rise should snap to it');
});

test('the timeline tells moved, waited, blocked and overdraft turns apart, with their fuel', async (t) => {
  const moody = write('moody.lua', `function step()
    if turn() == 7 then while fuel_left() > -100 do end end
    return turn() == 6 and WAIT or UP
  end`);
  const { file, replay } = onGate(moody, 9);
  assert.equal(replay.record.moves, 'UUUUu.~uu');
  const page = await open(t, view(file));
  const { x, y, width } = await page.locator('#timeline').boundingBox();
  for (const [turn, kind] of [[4, 'moved'], [5, 'blocked'], [6, 'waited'], [7, 'overdraft']]) {
    const fuel = replay.record.fuel[turn - 1].toLocaleString('en-GB');
    const tooltip = await tooltipAt(page, [x + (width * (turn + 0.5)) / 10, y + 70]);
    assert.match(tooltip, new RegExp(`^Turn ${turn}\\s.*Turns\\s+${kind}\\s+Fuel\\s+${fuel}$`, 's'));
  }
});

test('the log, plots and drawings are those of the turn shown', async (t) => {
  const page = await open(t, view(onGate(annotator).file), { hash: '#turn=3' });
  const point = await mazePoints(page, 9);
  await page.keyboard.press('v');
  await page.keyboard.press('p');
  const floor = await themeColour(page, 'floor');
  assert.equal(await page.innerText('.log'), 'this is turn 3');
  assert.equal(await page.innerText('.plot b'), '9');
  assert.notEqual(await colourAt(page, point(6.6, 4.5)), floor);
  await page.getByRole('button', { name: 'Later' }).click();
  assert.equal(await page.innerText('.log'), 'this is turn 4');
  await assertColour(page, point(6.6, 4.5), 'floor');
  await assertColour(page, point(6.5, 3.6), 'pen-7');
  await page.keyboard.press('g');
  await assertColour(page, point(6.5, 3.6), 'floor');
});

test('two replays of one map are overlaid', async (t) => {
  const sinker = scripted('sinker', 'DOWN, DOWN, DOWN');
  const page = await open(t, view(onGate(sinker, 3).file, onGate(dawdler).file), { hash: '#turn=4' });
  const point = await mazePoints(page, 9);
  assert.match(await page.innerText('#panel'), /Position\s+4, 7\s+6, 3/);
  await assertColour(page, point(4.5, 7.62), 'first');
  await assertColour(page, point(6.62, 3.5), 'second');
  await page.getByRole('button', { name: 'dawdler' }).click();
  assert.match(await page.innerText('#panel'), /3 turns in 2 spells/);
});

test('a fault is shown with its place', async (t) => {
  const clumsy = write('clumsy.lua', 'function step()\n  assert(turn() < 3, "tripped")\n  return WAIT\nend');
  const page = await open(t, view(onGate(clumsy).file));
  assert.match(await page.innerText('.fault'), /Turn 3.*tripped.*clumsy\.lua:2/s);
  assert.match(await page.innerText('#results'), /faulted on turn 3/);
});

test('a game that ended before its first turn still opens', async (t) => {
  const early = write('early.lua', 'function setup() error("too soon") end function step() return WAIT end');
  const page = await open(t, view(onGate(early).file));
  assert.match(await page.innerText('.fault'), /too soon/);
  assert.deepEqual([await fact(page, 'Action'), await fact(page, 'Position')], ['faulted in setup', '4, 4']);
});

test('a par too late to count is said to be so', async (t) => {
  const periodOf = (x, y, side) => 2 ** 31 - (side < 2 ? 1 : 2);
  const slow = writeMap('slow.json', { size: 5, start: [0, 0], target: [4, 4], periodOf });
  const page = await open(t, view(play('run', wanderer, '--maze', slow, '--max-turns', 5).file));
  assert.equal(await fact(page, 'Best arrival'), 'beyond 2⁵³');
});

test('a swap that waits for an overdraft is shown from the turn on which it happened', async (t) => {
  const slow = write('slow.lua', 'function step() while fuel_left() > 0 do end return WAIT end');
  const flags = ['--maze', gate, '--step-fuel', '9k', '--max-turns', 6];
  const { file, replay } = play('run', slow, '--swap', `4:${annotator}`, ...flags);
  assert.equal(replay.record.moves, '~.~...');
  const page = await open(t, view(file), { hash: '#turn=4' });
  assert.equal(await fact(page, 'Strategy'), 'slow');
  await goTo(page, 5);
  assert.deepEqual([await fact(page, 'Strategy'), await page.innerText('.log')], ['annotator', 'this is turn 5']);
});

test('on each built-in map, the turns lost add up to the arrival less par', async (t) => {
  for (const map of ['easy', 'medium', 'difficult']) {
    const { file, result } = play('run', 'explorer', '--maze', map);
    assert.equal(result.outcome, 'reached');
    const page = await open(t, view(file));
    assert.equal(await fact(page, 'Position'), result.position.join(', '));
    const lost = (result.turns - result.par).toLocaleString('en-GB');
    assert.match(await page.innerText('#panel'), new RegExp(`\\s${lost} turns in \\d+ spells`));
  }
});

test('past the log’s cap, no turn is said to have printed nothing', async (t) => {
  const chatty = write('chatty.lua', `function step()
    for _ = 1, turn() == 1 and 0 or 9 do print(("x"):rep(60000)) end
    return WAIT
  end`);
  const page = await open(t, view(onGate(chatty, 4).file));
  assert.match(await page.innerText('.notice'), /^the log was cut on turn 3/);
  assert.equal(await page.innerText('.log'), 'The log was full on turn 3');
  await goTo(page, 3);
  await page.getByRole('button', { name: 'More' }).click();
  assert.match(await page.innerText('.log'), /x\s+The log was full on turn 3$/);
  await goTo(page, 1);
  assert.equal(await page.innerText('.log'), 'Nothing printed on this turn');
});

test('past the drawings’ cap, a plot does not pass off an old value as the latest', async (t) => {
  const busy = write('busy.lua', `function step()
    plot("turn", turn())
    for _ = 1, turn() == 2 and 200000 or 0 do draw_mark(0, 0, 1) end
    return WAIT
  end`);
  const { file } = play('run', busy, '--maze', gate, '--max-turns', 3, '--step-fuel', 'unlimited');
  const page = await open(t, view(file));
  assert.equal(await page.innerText('.plot b'), 'not kept');
  await goTo(page, 1);
  assert.equal(await page.innerText('.plot b'), '1');
});

test('only the strategies that played are named', () => {
  const clumsy = write('clumsy.lua', 'function step() assert(turn() < 3) return WAIT end');
  const slow = write('slow.lua', 'function step() while fuel_left() > 0 do end return WAIT end');
  const nameOf = (first, ...swaps) => {
    const flags = ['--maze', gate, '--step-fuel', '9k', '--max-turns', 8];
    return walkOf(play('run', first, ...swaps.flatMap((swap) => ['--swap', swap]), ...flags).replay).name;
  };
  assert.equal(nameOf(dawdler, `8:${clumsy}`), 'dawdler', 'it arrived first');
  assert.equal(nameOf(clumsy, `4:${dawdler}`), 'clumsy', 'it faulted first');
  assert.equal(nameOf(slow, `8:${dawdler}`), 'slow', 'it was in debt to the end');
  assert.equal(nameOf(clumsy, `1:${dawdler}`), 'dawdler', 'it was replaced before its first turn');
  assert.equal(nameOf(dawdler, `3:${clumsy}`, `5:${slow}`), 'dawdler, then clumsy');
});

test('an overlay gives each game’s radius and seed, and how each walker ended', async (t) => {
  const clumsy = write('clumsy.lua', 'function step() assert(turn() < 3) return WAIT end');
  const crash = play('run', clumsy, '--swap', `9:${dawdler}`, '--maze', gate, '-r', 5, '-s', 'other');
  const page = await open(t, view(onGate(dawdler).file, crash.file));
  assert.match(await page.innerText('#subtitle'), /radius 2 and 5 · seed 0 and other$/);
  assert.match(await page.innerText('#results'), /\sclumsy\s+faulted on turn 3/);
  assert.match(await page.innerText('#panel'), /Action\s+moved right\s+faulted\s/);
  const endings = [crash, onGate(dawdler), onGate(annotator)].map(({ replay }) => walkOf(replay).action(99));
  assert.deepEqual(endings, ['faulted', 'arrived', 'out of turns']);
});

test('a mark under the walker or the target is seen, and so is what it marks', async (t) => {
  const marker = write('marker.lua', 'function step() draw_mark(0, 0, 6) draw_mark(4, 0, 7) return WAIT end');
  const page = await open(t, view(onGate(marker, 2).file));
  const point = await mazePoints(page, 9);
  await assertColour(page, point(4.5, 4.5), 'pen-6');
  await assertColour(page, point(4.5, 4.35), 'first');
  await assertColour(page, point(8.5, 4.5), 'pen-7');
  await assertColour(page, point(8.5, 4.2), 'goal');
});

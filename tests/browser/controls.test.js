// The turn box, the keys, touch and links.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { browserName, PHONE, retype } from './browser.js';
import { play, view } from './minos.js';
import { annotator, fifths, gate, thirds, wanderer } from './players.js';
import { fact, mazePoints, nextFrame, openLink, shownTurn, useViewer } from './viewer.js';

const open = useViewer();
const onGate = (strategy) => play('run', strategy, '--maze', gate, '-r', 2, '--max-turns', 20).file;
const timing = view(onGate(annotator));
const duel = view(play('duel', thirds, fifths, '--seeds', 3, '--max-turns', 20).file);

async function pinned(page) {
  await nextFrame(page);
  return (await page.isVisible('#pinned')) ? page.innerText('#pinned') : '';
}

async function pressAll(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test('the turn box never keeps a number that is not the turn shown', async (t) => {
  const page = await open(t, timing);
  const cases = [['999', 'Enter', 20], ['', 'Tab', 20], ['-5', 'Enter', 0], ['-5', 'Enter', 0], ['3.4', 'Tab', 3]];
  for (const [typed, key, turn] of [...cases, ['7', 'Escape', 3]]) {
    await retype(page, '#turn', typed);
    await page.keyboard.press(key);
    assert.equal(await page.inputValue('#turn'), String(turn), typed);
    assert.equal(await page.getAttribute('#timeline', 'aria-valuenow'), String(turn), typed);
  }
});

test('keys work after the turn box, a drop-down or a tick box has been used', async (t) => {
  const page = await open(t, timing);
  await page.click('#turn', { position: { x: 8, y: 14 } });
  await pressAll(page, 'Control+a', '1', 'ArrowLeft', '1', 'Enter', 'ArrowRight');
  assert.equal(await shownTurn(page), 12, 'the first arrow moves the caret, and the second steps');
  await page.focus('#turn');
  await pressAll(page, 'ArrowUp', 'ArrowRight');
  assert.equal(await shownTurn(page), 14);
  await page.focus('#turn');
  await pressAll(page, 'f');
  assert.equal(await page.getAttribute('#follow', 'aria-pressed'), 'true');

  await page.focus('#speed');
  await page.selectOption('#speed', '0.5');
  await pressAll(page, 'Home', 'ArrowRight');
  assert.deepEqual([await shownTurn(page), await page.inputValue('#speed')], [1, '0.5']);
  await page.click('.plot input');
  await pressAll(page, 'Space');
  assert.equal(await page.getAttribute('#play', 'aria-pressed'), 'true');
});

test('a control that is reached by Tab keeps the keys that it needs', async (t) => {
  const page = await open(t, duel);
  await page.getByRole('button', { name: 'Drawings' }).focus();
  await pressAll(page, 'Tab', 'ArrowDown', 'ArrowLeft');
  assert.equal(await page.getByLabel('runner', { exact: true }).inputValue(), 'thirds');
  assert.equal(await shownTurn(page), 19);
  await pressAll(page, 'Shift+Tab', 'Space');
  assert.equal(await page.getByRole('button', { name: 'Drawings' }).getAttribute('aria-pressed'), 'false');
  assert.equal(await page.getAttribute('#play', 'aria-pressed'), 'false');
});

test('any door’s period can be read by keyboard, turn after turn', async (t) => {
  const page = await open(t, timing, { hash: '#turn=7' });
  await pressAll(page, 'i');
  assert.match(await pinned(page), /^4, 4 · left/);
  await pressAll(page, ...'aaawwwwd');
  assert.match(await pinned(page), /^1, 1 · right.*This door\s+4\s+shut\s+8/s);
  await pressAll(page, 'ArrowRight');
  assert.match(await pinned(page), /This door\s+4\s+open\s+12/);
  await pressAll(page, ...'++++aaaa');
  assert.match(await pinned(page), /^0, 1 · left.*never/s);
  await pressAll(page, 'Escape');
  assert.equal(await pinned(page), '');
});

test('a labyrinth’s cells can be read by keyboard, across its slices', async (t) => {
  const cube = play('duel', thirds, fifths, '--size', 3, '--dimensions', 3, '--max-turns', 1);
  const page = await open(t, view(cube.file), { hash: '#turn=0' });
  await pressAll(page, ...'iwddds');
  assert.match(await pinned(page), /^Cell 12 \(0, 1, 1\)/);
});

test('a door’s period can be read by touch', async (t) => {
  const page = await open(t, timing, { ...PHONE, hash: '#turn=8' });
  const point = (await mazePoints(page, 9))(1.9, 1.5);
  // Playwright cannot tap in a stock Firefox. A click takes the same path through the viewer.
  const tap = () => (browserName === 'firefox' ? page.mouse.click(...point) : page.touchscreen.tap(...point));
  await tap();
  assert.match(await pinned(page), /^1, 1 · right.*This door\s+4\s+open\s+12/s);
  const { x, width } = await page.locator('#pinned').boundingBox();
  assert.ok(x >= 0 && x + width <= PHONE.viewport.width);
  await tap();
  assert.equal(await pinned(page), '');
});

test('a link keeps the chosen walker and what is shown of the maze', async (t) => {
  const path = view(onGate(wanderer), onGate(annotator));
  const page = await open(t, path, { hash: '#turn=3' });
  const pressed = (tab) => tab.locator('#options [aria-pressed="true"]').allInnerTexts();
  await pressAll(page, ...'nvpg');
  await page.waitForURL(/#turn=3&walker=2&unseen=shown&par=off&drawings=off$/);
  const copy = await open(t, path, { hash: new URL(page.url()).hash });
  assert.deepEqual(await pressed(copy), ['True maze', 'annotator']);
  assert.equal(await copy.innerText('.log'), 'this is turn 3');
  await openLink(copy, 'walker=9&unseen=nonsense');
  assert.deepEqual(await pressed(copy), ['Unseen dimmed', 'Par’s route', 'Drawings', 'wanderer']);
});

test('a link keeps a duel’s filters, unless they would hide what it shows', async (t) => {
  const page = await open(t, duel);
  const filters = (tab) => tab.locator('#options select').evaluateAll((all) => all.map(({ value }) => value));
  await page.getByLabel('keeper', { exact: true }).selectOption('thirds');
  await page.getByLabel('seed', { exact: true }).selectOption({ index: 2 });
  await page.waitForURL(/keeper=thirds&seed=/);
  const copy = await open(t, duel, { hash: new URL(page.url()).hash });
  assert.deepEqual(await filters(copy), await filters(page));
  assert.equal(await copy.innerText('#panel h2'), await page.innerText('#panel h2'));
  assert.equal(await fact(copy, 'Position'), await fact(page, 'Position'));
  for (const link of ['runner=thirds&keeper=thirds', 'runner=nobody', 'labyrinth=1&runner=fifths']) {
    await openLink(copy, link);
    assert.deepEqual(await filters(copy), ['Every runner', 'Every keeper', 'Every seed'], link);
  }
});

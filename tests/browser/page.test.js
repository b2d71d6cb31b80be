import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { assertFits, PHONE } from './browser.js';
import { play, scratch, view, write } from './minos.js';
import { fifths, thirds, wanderer } from './players.js';
import {
  assertColour, boardCentre, colourAt, mazePoints, openLink, shownTurn, tooltipAt, useViewer,
} from './viewer.js';

const open = useViewer();
const timing = view(play('run', wanderer, '--size', '40x40', '--max-turns', 100).file);
const dynalab = view(play('duel', thirds, fifths, '--max-turns', 30).file);

for (const [game, path, subtitle] of [['timing', timing, /^Timing maze/], ['dynalab', dynalab, /^Dynalab/]]) {
  test(`a ${game} page plays to its end with no console error and no request`, async (t) => {
    const page = await open(t, path);
    assert.match(await page.innerText('#subtitle'), subtitle);
    const last = await shownTurn(page);
    assert.ok(last > 0);
    await page.selectOption('#speed', '60');
    await page.click('#play');
    await page.waitForURL(new RegExp(`#turn=${last}\\b`));
    await page.waitForSelector('#play[aria-pressed="false"]');
    assert.equal(await shownTurn(page), last);
  });
}

test('markup in a log line, a plot, a fault or a name appears as text', async (t) => {
  const markup = '</script><!--<img src=x onerror=alert(1)><b id=injected>&amp;';
  const strategy = write('<img src=x>.lua', `function step()
    print("${markup}") plot("<b id=injected>", 1) error("${markup}")
  end`);
  const named = scratch('</script></title><b id=injected>.minos');
  copyFileSync(play('run', strategy, '--size', '9x9', '-s', markup).file, named);
  const page = await open(t, view(named));
  assert.equal(await page.getByRole('region', { name: 'Log' }).locator('.log').innerText(), markup);
  assert.ok((await page.innerText('.fault')).includes(markup));
  assert.ok((await page.innerText('#subtitle')).includes(markup));
  assert.ok((await page.innerText('#results')).includes('<img src=x>'));
  assert.equal(await page.innerText('.plot span'), '<b id=injected>');
  assert.match(await page.title(), /<b id=injected>|<img src=x>/);
  assert.equal(await page.innerText('h1'), await page.title());
  assert.equal(await page.locator('img, #injected').count(), 0);
});

test('the page’s policy allows only its own script', () => {
  const [, policy] = readFileSync(timing, 'utf8').match(/Content-Security-Policy" content="([^"]*)"/);
  assert.match(policy, /^default-src 'none'; script-src 'nonce-\w+';/);
  assert.doesNotMatch(policy, /unsafe|\*|http/);
});

test('a page whose replay was cut short says so', async (t) => {
  const cut = readFileSync(timing, 'utf8').replace(/(x-minos-replay">.{400})[^<]*/, '$1');
  const page = await open(t, write('cut.html', cut));
  assert.equal(await page.innerText('#status'), 'This replay cannot be shown: its data is damaged or cut short.');
});

test('keys and buttons step, jump, play and pause', async (t) => {
  const page = await open(t, timing);
  const presses = [['Home', 0], ['ArrowLeft', 0], ['ArrowRight', 1], ['Shift+ArrowRight', 11], ['End', 100]];
  for (const [key, turn] of presses) {
    await page.keyboard.press(key);
    assert.equal(await shownTurn(page), turn, key);
  }
  for (const [button, turn] of [['#back', 99], ['#first', 0], ['#forward', 1]]) {
    await page.click(button);
    assert.equal(await shownTurn(page), turn, button);
  }
  const speed = Number(await page.inputValue('#speed'));
  await page.keyboard.press('ArrowDown');
  assert.ok(Number(await page.inputValue('#speed')) < speed);
  await page.keyboard.press('Space');
  await page.waitForFunction(() => document.getElementById('turn').valueAsNumber > 2);
  await page.keyboard.press('Space');
  assert.equal(await page.getAttribute('#play', 'aria-pressed'), 'false');
});

test('a link opens at its turn, and the address follows the turn shown', async (t) => {
  const page = await open(t, timing, { hash: '#turn=42', permissions: ['clipboard-read', 'clipboard-write'] });
  assert.equal(await shownTurn(page), 42);
  await page.keyboard.press('ArrowRight');
  await page.waitForURL(/#turn=43$/);
  await page.click('#link');
  await page.waitForSelector('#status:has-text("Copied")');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
  for (const [hash, turn] of [['turn=-5', 0], ['turn=nonsense', 100], ['turn=7', 7], ['turn=999', 100]]) {
    await openLink(page, hash);
    assert.equal(await shownTurn(page), turn, hash);
  }
});

test('the wheel zooms about the pointer, and dragging and keys pan', async (t) => {
  const page = await open(t, timing);
  const point = await mazePoints(page, 40);
  const cellAt = async (at) => (await tooltipAt(page, at)).match(/^(\d+), (\d+)/).slice(1).map(Number);
  const [anchor, other] = [point(10.5, 10.5), point(22.5, 10.5)];
  assert.deepEqual(await cellAt(anchor), [10, 10]);
  await page.mouse.wheel(0, -600);
  assert.deepEqual([await cellAt(other), await cellAt(anchor)], [[13, 10], [10, 10]]);
  await page.mouse.down();
  await page.mouse.move(...other, { steps: 4 });
  await page.mouse.up();
  assert.deepEqual([await cellAt(anchor), await cellAt(other)], [[7, 10], [10, 10]]);
  await page.keyboard.press('s');
  assert.deepEqual(await cellAt(anchor), [7, 11]);
  await page.keyboard.press('0');
  assert.deepEqual(await cellAt(other), [22, 10]);
  await page.keyboard.press('+');
  assert.deepEqual(await cellAt(anchor), [13, 13]);
});

test('the theme follows the system until it is switched', async (t) => {
  const page = await open(t, timing, { colorScheme: 'dark' });
  const { x } = await page.locator('#board').boundingBox();
  const edge = [x + 2, (await boardCentre(page))[1]];
  assert.ok((await colourAt(page, edge)) < '#40');
  await page.keyboard.press('t');
  assert.ok((await colourAt(page, edge)) > '#c0');
  await assertColour(page, edge, 'stage');
});

test('nothing spills off a phone’s screen', async (t) => {
  for (const path of [timing, dynalab]) {
    const page = await open(t, path, PHONE);
    await assertFits(page);
  }
});

test('the stored samples of each version are shown', async (t) => {
  const sample = (name) => view(fileURLToPath(new URL(`../formats/replay-${name}.minos`, import.meta.url)));
  assert.match(await (await open(t, sample('timing-v1'))).innerText('#results'), /faulted on turn 7/);
  assert.match(await (await open(t, sample('dynalab-v1'))).innerText('#subtitle'), /6 labyrinths/);
});

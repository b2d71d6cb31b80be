import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { downloadOf } from './browser.js';
import { minos, scratch, write } from './minos.js';
import { useSite } from './site.js';
import { settled, shownTurn } from './viewer.js';

const markup = '<img src=x onerror=alert(1)><b id=injected>&amp;';
write('bots/<img src=x>.lua', `function step() error("${markup}") end -- </pre>${markup}`);
write('bots/player.java', '');
write('timing.toml', `name = "</title>${markup}"
  game = "timing"
  entries = ["bots", "greedy", "explorer"]
  publish = ["source"]
  [timing]
  size = "12x12"
  random_maps = 12
  radius = [2, 9]
  max_turns = 300`);
const timing = JSON.parse(minos('tournament', 'timing.toml', '--out', 'timing', '--json'));
const players = ['naive+switch', 'odds+rows', 'sleuth+rings'];
const dynalab = JSON.parse(minos('tournament', ...players, '--size', 5, '--seeds', 3, '--out', 'dynalab', '--json'));

const openSite = useSite();
const open = (t, folder, options) => openSite(t, scratch(`${folder}/index.html`), options);

for (const [folder, result, key] of [['timing', timing, 'score'], ['dynalab', dynalab, 'runner_placing']]) {
  test(`the ${folder} site shows the standings and the commitment`, async (t) => {
    const page = await open(t, folder);
    const column = (selector) => page.locator(`#standings tbody ${selector}`).allInnerTexts();
    assert.deepEqual(await column('a'), result.standings.map(({ entry }) => entry));
    assert.deepEqual(await column('.rank'), result.standings.map(({ rank }) => String(rank)));
    assert.ok(Math.abs((await column('.figure b'))[0] - result.standings[0][key]) < 0.006);
    assert.equal(await page.innerText('#commitment'), result.commitment);
  });

  test(`a ${folder} entry’s page leads to its games in the viewer`, async (t) => {
    const page = await open(t, folder);
    const [{ entry, games }] = result.standings;
    await page.click('#standings tbody a');
    assert.equal(await page.innerText('h1'), entry);
    assert.equal(await page.locator('#games table').first().getByRole('link').count(), games);
    await page.locator('#games .watch a').first().click();
    await settled(page);
    assert.ok((await page.innerText('h1')).startsWith(entry));
    const table = readFileSync(scratch(`${folder}/games.csv`), 'utf8');
    const [headings, ...rows] = table.split('\n').map((row) => row.split(','));
    assert.equal(await shownTurn(page), Number(rows.find(([name]) => name === entry)[headings.indexOf('turns')]));
  });

  test(`a ${folder} game’s page gives its replay and its command, and leads back`, async (t) => {
    const page = await open(t, folder);
    await page.click('#standings tbody a');
    await page.locator('#games .watch a').last().click();
    await settled(page);
    const { name, bytes } = await downloadOf(page, () => page.click('#download'));
    const file = write(name, bytes);
    assert.match(minos('verify', file), /is a true replay/);

    const [key] = (await page.innerText('#command')).match(/(?<=^minos rerun RESULTS )\S+$/);
    minos('rerun', folder, key, '--replay', 'stored.minos');
    const content = (path) => JSON.parse(gunzipSync(readFileSync(path)));
    assert.deepEqual(content(file), content(scratch('stored.minos')));

    await page.locator('#contest a').last().click();
    await page.waitForSelector('.cards');
    await page.goBack();
    await page.getByRole('link', { name: 'Standings' }).click();
    assert.equal(await page.innerText('#commitment'), result.commitment);
    assert.equal(await page.getByRole('link', { name: 'for Excel' }).getAttribute('href'), 'tables.xlsx');
  });
}

for (const [colorScheme, sign] of [['light', -1], ['dark', 1]]) {
  test(`a better score stands out more in the ${colorScheme} heat map`, async (t) => {
    const page = await open(t, 'timing', { colorScheme });
    const cells = await page.getByRole('region', { name: 'By map' }).locator('td[class]').evaluateAll((found) => {
      const red = (cell) => Number(getComputedStyle(cell).backgroundColor.match(/[\d.]+/)[0]);
      return found.map((cell) => ({ score: Number(cell.textContent), red: red(cell) }));
    });
    assert.equal(cells.length, 3 * 12);
    cells.sort((a, b) => a.score - b.score || sign * (a.red - b.red));
    const strengths = cells.map(({ red }) => sign * red);
    assert.deepEqual(strengths, strengths.toSorted((a, b) => a - b));
    assert.ok(new Set(strengths).size > 3);
  });
}

test('markup in a title, a name, a fault or source appears as text', async (t) => {
  const page = await open(t, 'timing');
  assert.equal(await page.title(), `</title>${markup}`);
  assert.match(await page.innerText('#standings'), /player\.java\s+did not load: unknown suffix/);
  assert.equal(await page.locator('img, #injected').count(), 0);
  await page.getByRole('link', { name: '<img src=x>' }).first().click();
  assert.ok((await page.innerText('header .fault')).includes(markup));
  assert.ok((await page.innerText('section > pre')).endsWith(`</pre>${markup}`));
  assert.ok((await page.innerText('.message')).includes(markup));
  assert.equal(await page.locator('img, #injected').count(), 0);
  await page.click('#faults a');
  await settled(page);
  assert.equal(await page.locator('#contest a').last().innerText(), '<img src=x>');
  assert.equal(await page.locator('img, #injected').count(), 0);
});

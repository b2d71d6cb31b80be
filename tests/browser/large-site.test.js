// The site of a class: 60 entries with long names, on a desktop and on a phone.
// With SCREENSHOTS set to a folder, each page that is measured is also saved there.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { assertFits } from './browser.js';
import { minos, scratch, write } from './minos.js';
import { useSite } from './site.js';
import { settled } from './viewer.js';

const ENTRIES = 60;
const SCREENS = {
  desktop: { viewport: { width: 1280, height: 860 } },
  phone: { viewport: { width: 360, height: 700 }, colorScheme: 'dark' },
};

const people = ['Zoë Ångström-Nuñez', 'Łukasz_Wiśniewski_and_Þórunn_Guðmundsdóttir_final_FINAL', '李明 & Søren'];
const nameOf = (number) => `Group ${number}, ${people[number % 3]} (section ${number % 4}, resubmitted)`;
const complaint = `no door on the ${'very '.repeat(12)}far side`;
for (let number = 1; number <= ENTRIES; number++) {
  const name = nameOf(number);
  const slipIf = (condition) => `if ${number} % 7 == 0 and ${condition} then error("${complaint}") end`;
  write(`walkers/${name}.lua`, `function step() print("thinking")\n${slipIf('random(30) == 0')}\nreturn random(4) end`);
  write(`players/${name}.lua`, `function step() ${slipIf('turn() == 2')}
    for _ = 0, ${number % 5} do route_add(2 + random(2)) end end
    function transform() switch_wall(1 + ${number} % 7) fill_holes() end`);
}
write('timing.toml', `game = "timing"\nentries = "walkers"\nname = "Problem solving, spring term: the final round"
  [timing]\nsize = "3x3"\nrandom_maps = 6\nradius = [1, 4]\nmax_turns = 60`);
write('dynalab.toml', 'game = "dynalab"\nentries = "players"\n[dynalab]\nsize = 3\nseeds = 1\nmax_turns = 5');
for (const game of ['timing', 'dynalab']) minos('tournament', `${game}.toml`, '--out', game);
const { packets } = JSON.parse(minos('report', 'timing', 'timing.toml', '--out', 'packets', '--worst', 2, '--json'));

const open = useSite();
const faulty = nameOf(7);

/** Fails if the page scrolls sideways, or if any of the selected elements is hidden or beyond the window's sides. */
async function assertOnScreen(page, name, ...selectors) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  const { width } = page.viewportSize();
  await assertFits(page);
  for (const selector of selectors) {
    const boxes = await page.$$eval(selector, (found) => found.map((each) => each.getBoundingClientRect().toJSON()));
    assert.ok(boxes.length > 0, selector);
    assert.deepEqual(boxes.filter((box) => box.width === 0 || box.left < 0 || box.right > width), [], selector);
  }
}

/** Whether an element is what a reader sees in its place. */
function isInView(locator) {
  return locator.evaluate((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

for (const [screen, options] of Object.entries(SCREENS)) {
  for (const game of ['timing', 'dynalab']) {
    test(`on a ${screen}, the ${game} site keeps results and headings on screen`, async (t) => {
      const page = await open(t, scratch(`${game}/index.html`), options);
      const fits = (name, ...selectors) => assertOnScreen(page, `${game}-${screen}-${name}`, ...selectors);
      await fits('standings', '#standings .name', '#standings .result', '#standings .faults');
      await page.locator('#standings tbody tr').nth(45).scrollIntoViewIfNeeded();
      assert.ok(await isInView(page.locator('#standings thead .result')));

      const grid = page.locator('.tall').first();
      await grid.evaluate((box) => {
        box.scrollIntoView({ block: 'center' });
        box.scrollTo(box.scrollWidth, box.scrollHeight);
      });
      assert.ok(await isInView(grid.locator('thead th').last()));
      assert.ok(await isInView(grid.locator('tbody th').last()));
      await fits('grid');

      await page.locator('#standings a', { hasText: faulty }).click();
      await page.waitForSelector('#games button');
      await fits('entry', '.games .result', '.games .ending', '.games .watch a', '.trouble');
      await page.locator('#games').evaluate((games) => games.scrollIntoView());
      await fits('games');
      await page.locator('#faults a').first().click();
      await settled(page);
      assert.match(await page.innerText('#panel'), /no door on the very/);
      await fits('game', '#contest a', '#command', '#download');
    });
  }

  test(`on a ${screen}, a packet shows the line at fault, the log and the game`, async (t) => {
    const { folder } = packets.find(({ entry }) => entry === faulty);
    const page = await open(t, scratch(`${folder}/index.html`), options);
    assert.match(await page.innerText('.at-fault'), /^if 7 % 7/);
    await page.locator('#logs summary').first().click();
    assert.match(await page.locator('#logs pre').first().innerText(), /\[turn \d+\] thinking/);
    await page.evaluate('scrollTo(0, 0)');
    await assertOnScreen(page, `packet-${screen}`, '.trouble', '#logs summary');
    await page.locator('#faults a').click();
    await settled(page);
    assert.match(await page.innerText('.printed'), /thinking/);
    await page.click('#contest a');
    assert.equal(await page.innerText('h1'), faulty);
  });
}

test('a head-to-head cell leads to games against that rival, and every rival has one to watch', async (t) => {
  const page = await open(t, scratch('dynalab/index.html'));
  const grid = page.getByRole('table', { name: 'Head to head' });
  const rival = await grid.locator('thead th').last().getAttribute('title');
  const cell = grid.locator('tbody tr').first().locator('td').last();
  const [wins, draws, losses] = (await cell.innerText()).split('–').map(Number);
  assert.equal(wins + draws + losses, 1);
  await cell.getByRole('link').click();
  await page.waitForSelector('#games tr[hidden]', { state: 'attached' });
  const rows = page.locator('#games tbody tr:not([hidden])');
  assert.deepEqual(await rows.locator('th').allInnerTexts(), [rival, rival]);
  const [own, theirs] = (await rows.locator('.result').allInnerTexts()).map(Number);
  assert.deepEqual([wins, losses], [Number(own < theirs), Number(own > theirs)]);
  assert.equal(await page.locator('#games table').first().locator('.watch a').count(), ENTRIES - 1);
});

test('tables sort both ways, and filter without regard to accents', async (t) => {
  const page = await open(t, scratch('timing/index.html'));
  const column = (name) => page.locator(`#standings tbody tr:not([hidden]) ${name}`).allInnerTexts();
  const heading = (name) => page.locator('#standings').getByRole('button', { name });
  const ascending = (await column('.faults')).toSorted((one, other) => one - other);
  assert.notEqual(ascending[0], ascending.at(-1));
  await heading('Faults').click();
  assert.deepEqual(await column('.faults'), ascending);
  await heading('Faults').click();
  assert.deepEqual(await column('.faults'), ascending.toReversed());
  await heading('Entry').click();
  assert.deepEqual(await column('a'), Array.from({ length: ENTRIES }, (_, index) => nameOf(index + 1)));
  await page.getByLabel('Filter: Standings').fill('zoe angstrom');
  assert.equal((await column('a')).length, ENTRIES / 3);
  assert.equal(await page.locator('output').first().innerText(), '20 of 60');
});

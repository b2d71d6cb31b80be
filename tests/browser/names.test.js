// Long names in the viewer's tight places.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { labeller } from '../../src/viewer/web/names.js';
import { PHONE } from './browser.js';
import { play, view, write } from './minos.js';
import { thirds, wanderer } from './players.js';
import { useViewer } from './viewer.js';

const open = useViewer();
const copyAs = (name, script) => write(`${name}.lua`, readFileSync(script));
const longName = (word) => `problem_solving_spring_term_group_${word}_final_resubmitted_version`;
const SCREENS = { desktop: {}, phone: PHONE };

test('a label keeps the place where its name differs', () => {
  const names = [longName('owls'), longName('larks'), 'short', 'a_name_that_is_like_no_other', `${longName('owls')}2`];
  assert.deepEqual(names.map(labeller(names, 16)), [
    'probl…ed_version', 'probl…p_larks_f…', 'short', 'a_name_that_is_…', 'probl…d_version2',
  ]);
});

test('labels are never too long, and never the same', () => {
  let state = 1;
  const random = (below) => (state = (state * 48271) % 2147483647) % below;
  const pieces = ['group_', 'a', 'b', '…', '#2', '🙂', 'final_version'];
  for (let round = 0; round < 500; round++) {
    const randomName = () => Array.from({ length: 1 + random(8) }, () => pieces[random(pieces.length)]).join('');
    const names = [...new Set(Array.from({ length: 30 }, randomName))];
    const limit = 4 + random(20);
    const labels = names.map(labeller(names, limit));
    assert.equal(new Set(labels).size, names.length, `${names} at ${limit}`);
    assert.deepEqual(labels.filter((label) => [...label].length > limit || !label.isWellFormed()), []);
  }
});

/** Fails if any of the selected elements is cut off, or has the same text as another. */
async function assertToldApart(page, selector) {
  const found = await page.$$eval(selector, (nodes) => nodes.map((node) => {
    return { text: node.textContent, isCut: node.scrollWidth > node.clientWidth + 1 };
  }));
  assert.ok(found.length > 1, selector);
  assert.deepEqual(found.filter(({ isCut }) => isCut), [], selector);
  assert.equal(new Set(found.map(({ text }) => text)).size, found.length, selector);
}

async function assertNothingSpills(page) {
  const spills = (nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.localName);
  assert.deepEqual(await page.$$eval('html, #panel, #panel h2, h1, #subtitle', spills), []);
}

/** Gives what the board's canvas writes in one frame. */
function textsOnBoard(page) {
  return page.evaluate(() => {
    const texts = [];
    document.getElementById('board').getContext('2d').fillText = (text) => texts.push(text);
    document.getElementById('last').click();
    return texts;
  });
}

const overlay = view(...['owls', 'larks'].map((word) => {
  const [first, second] = [word, `${word}_ending`].map((name) => copyAs(longName(name), wanderer));
  return play('run', first, '--swap', `3:${second}`, '--size', '9x9', '--max-turns', 9).file;
}));
const players = ['owls', 'larks'].map((word) => copyAs(longName(word), thirds));
const duel = play('duel', ...players, '--seeds', 3, '--max-turns', 3);

for (const [screen, options] of Object.entries(SCREENS)) {
  test(`on a ${screen}, two walkers with long names are told apart and keep within the panel`, async (t) => {
    const page = await open(t, overlay, options);
    for (const selector of ['.chip span', '#options button', '#lane-names span']) await assertToldApart(page, selector);
    await assertNothingSpills(page);
  });

  test(`on a ${screen}, each board’s title tells its runner, keeper and seed`, async (t) => {
    const page = await open(t, view(duel.file), options);
    for (const selector of ['.chip span', '[aria-label="runner"] option']) await assertToldApart(page, selector);
    await assertNothingSpills(page);
    const texts = await textsOnBoard(page);
    const initial = (name) => (name.includes('owls') ? 'o' : 'l');
    const shown = duel.result.labyrinths.slice(0, screen === 'phone' ? 4 : 6);
    assert.equal(texts.length, 3 * shown.length, 'each board has two lines of title, and its status');
    shown.forEach(({ runner, keeper, seed }, index) => {
      const title = texts.slice(3 * index, 3 * index + 2).join(' ');
      assert.match(title, RegExp(`…(p_)?${initial(runner)}.* in .*…(p_)?${initial(keeper)}.* · ${seed}$`));
    });
  });
}

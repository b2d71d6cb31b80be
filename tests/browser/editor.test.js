// The editor, in the playground.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { downloadOf, eventually } from './browser.js';
import { MARKUP, press, says, serve, shows, useVisitors, viewerIn } from './live.js';

const visit = useVisitors();

async function openPlayground(t, options) {
  const page = await visit(t, (await serve(t)).url, options);
  await page.locator('#code').waitFor();
  return page;
}

function starter(path) {
  return readFileSync(new URL(`../../scripts/kits/${path}`, import.meta.url), 'utf8');
}

/** Both the text and the coloured lines under it must be right. */
async function assertCode(page, text) {
  await shows(page, '#lines .line', ...text.split('\n'));
  assert.equal(await page.inputValue('#code'), text);
}

async function newFile(page, name) {
  await press(page, 'New file');
  await page.getByLabel('File name').fill(name);
  await press(page, 'Create');
  await page.locator('dialog').waitFor({ state: 'detached' });
}

async function fromMenu(page, label) {
  await press(page, 'File ▾');
  await press(page, label);
}

for (const game of ['timing', 'dynalab']) {
  test(`the ${game} example plays in both languages, and the viewer shows it`, async (t) => {
    const page = await openPlayground(t);
    assert.equal(await page.isVisible('#submit'), false);
    await page.selectOption('#game', game);
    for (const language of ['lua', 'rhai']) {
      await page.selectOption('#language', language);
      await assertCode(page, starter(`${language}/${game}.${language}`));
      await Promise.all([page.waitForResponse('**/api/practice'), page.press('#code', 'Control+Enter')]);
      await says(page, '#summary', /\d/);
      const viewer = await viewerIn(page);
      assert.equal(await viewer.locator(`body.${game}`).count(), 1);
      assert.ok(Number(await viewer.locator('#turn').inputValue()) > 0);
      assert.equal(await page.locator('#result .fault').count(), 0);
    }
  });
}

test('the entrant chooses the practice game, and reads what it printed', async (t) => {
  const page = await openPlayground(t);
  await page.fill('#code', `print("${MARKUP}", random(1000000))\nprint(radius())\nfunction step() error("stop") end`);
  const printed = async () => {
    await press(page, 'Run');
    await page.locator('#summary').waitFor();
    return page.locator('#result .log dd').allTextContents();
  };
  const [firstDraw, firstRadius] = await printed();
  assert.ok(firstDraw.startsWith(MARKUP));
  await page.fill('#seed', 'another');
  await page.getByLabel('Setting').selectOption({ index: 1 });
  const [draw, radius] = await printed();
  assert.notEqual(draw, firstDraw);
  assert.notEqual(radius, firstRadius);
  assert.match(await page.getByLabel('Setting').locator(':checked').textContent(), RegExp(`^radius ${radius}\\b`));
});

const MODULES = {
  lua: {
    main: 'local paths = require("lib.paths")\nfunction step()\n  paths.walk()\nend',
    module: `return {\n  walk = function()\n    error("${MARKUP}")\n  end,\n}`,
  },
  rhai: {
    main: 'import "lib/paths" as paths;\nfn step() {\n    paths::walk()\n}',
    module: `// Paths.\nfn walk() {\n    throw "${MARKUP}";\n}`,
  },
};

for (const [language, { main, module }] of Object.entries(MODULES)) {
  test(`a fault in a ${language} module opens its file and marks its line`, async (t) => {
    const page = await openPlayground(t);
    await page.selectOption('#language', language);
    await newFile(page, 'lib/paths');
    await page.fill('#code', module);
    await press(page, `main.${language}`);
    await page.fill('#code', main);
    await press(page, 'Run');

    await shows(page, '#lines .faulty', module.split('\n')[2]);
    await shows(page, '#files [aria-pressed="true"]', `lib/paths.${language}`);
    assert.ok((await page.innerText('#result .fault pre')).includes(MARKUP));
    await press(page.locator('.stack'), `main.${language}, line 3`);
    await page.keyboard.type('X');
    await assertCode(page, main.replace(/paths(\.|::)walk/, 'X$&'));

    await page.locator('#files .faulty').click();
    await page.keyboard.type(' ');
    await shows(page, '.faulty');
  });
}

test('typing indents, undo and redo follow each file, and Escape lets Tab leave', async (t) => {
  const page = await openPlayground(t);
  await page.fill('#code', '');
  await page.keyboard.type('if a then\nb = 1\nend\n');
  const typed = 'if a then\n  b = 1\nend\n';
  await assertCode(page, typed);
  await shows(page, '#lines .keyword', 'if', 'then', 'end');
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Tab');
  await assertCode(page, '  if a then\n    b = 1\n  end\n');
  await page.keyboard.press('Shift+Tab');
  await assertCode(page, typed);

  await newFile(page, 'other');
  await page.fill('#code', 'elsewhere');
  await press(page, 'main.lua');
  for (let step = 0; step < 4; step++) await page.keyboard.press('Control+z');
  await assertCode(page, 'if a then\n  b = 1\n  ');
  for (let step = 0; step < 2; step++) await page.keyboard.press('Control+Shift+z');
  await assertCode(page, typed);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('#code:focus').count(), 0);
  await assertCode(page, typed);
  await press(page, 'other.lua');
  await assertCode(page, 'elsewhere');
});

test('the caret stays in view, and under wrapped lines a click lands on the letter that it shows', async (t) => {
  const page = await openPlayground(t);
  await page.fill('#code', `${`f("${'x'.repeat(150)}", g(1), -2)\t-- ${'wraps, '.repeat(30)}\n`.repeat(50)}return`);
  await page.keyboard.type(' ');
  const word = await page.locator('#lines .keyword').boundingBox();
  await page.mouse.click(word.x + word.width / 2, word.y + word.height / 2);
  await page.keyboard.type('|');
  assert.ok((await page.inputValue('#code')).endsWith('\nret|urn '));
});

test('the API is searched, completed and explained at the caret', async (t) => {
  const page = await openPlayground(t);
  await page.fill('#search', 'TOUCHING door');
  await shows(page, '.topic .call', 'can_move');
  await page.fill('#search', MARKUP);
  await shows(page, '#reference', `Nothing matches “${MARKUP}”.`);

  await page.fill('#code', '');
  await page.keyboard.type('-- can_m');
  await shows(page, '#completions li');
  await page.keyboard.type('\ncan_m');
  await shows(page, '#completions li', 'can_move(dir)');
  await page.keyboard.press('Tab');
  await says(page, '#caret-help', /^can_move\(dir\) Whether/);
  await page.keyboard.type('UP) tur\n');
  await assertCode(page, '-- can_m\ncan_move(UP) tur\n');
});

test('a draft outlasts a reload, for each game and language, and a second tab follows it', async (t) => {
  const page = await openPlayground(t);
  await page.fill('#code', '-- Timing');
  await page.selectOption('#game', 'dynalab');
  await assertCode(page, starter('lua/dynalab.lua'));
  await page.selectOption('#language', 'rhai');
  await newFile(page, 'notes');
  await page.fill('#code', '// Notes');
  await page.reload();
  await assertCode(page, '// Notes');
  await shows(page, '#files button', 'main.rhai', 'notes.rhai');

  const secondTab = await page.context().newPage();
  await secondTab.goto(page.url());
  await secondTab.fill('#code', '// Newer');
  await assertCode(page, '// Newer');
  await page.selectOption('#game', 'timing');
  await assertCode(page, '-- Timing');
});

test('a browser that will not keep the draft is owned up to', async (t) => {
  const page = await openPlayground(t);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await page.fill('#code', '-- Mine');
  await says(page, '#saved', /will not keep your draft/);
});

test('files are named, renamed, deleted, opened, saved and started again', async (t) => {
  const page = await openPlayground(t);
  await press(page, 'New file');
  for (const [name, objection] of [['../up', /Use letters/], ['Main', /already/]]) {
    await page.getByLabel('File name').fill(name);
    await press(page, 'Create');
    await says(page, 'dialog [role="alert"]', objection);
  }
  await page.keyboard.press('Escape');
  await newFile(page, 'first');
  await fromMenu(page, 'Rename…');
  await page.getByLabel('File name').fill('second.lua');
  await press(page, 'Rename');
  await shows(page, '#files button', 'main.lua', 'second.lua');
  await fromMenu(page, 'Delete…');
  await press(page, 'Delete');
  await shows(page, '#files button', 'main.lua');

  const mine = 'function step()\n  return WAIT\nend';
  const buffer = Buffer.from(mine.replaceAll('\n', '\r\n'));
  await page.setInputFiles('#opened-files', { name: 'mine.lua', mimeType: 'text/plain', buffer });
  await press(page, 'Replace');
  await assertCode(page, mine);
  const saved = await downloadOf(page, () => fromMenu(page, 'Save to this computer'));
  assert.equal(saved.bytes.toString(), mine);

  await fromMenu(page, 'Start again from the example…');
  await press(page, 'Start again');
  await assertCode(page, starter('lua/timing.lua'));
});

test('the page has the viewer’s colours in both themes, and the viewer follows its choice', async (t) => {
  const page = await openPlayground(t, { colorScheme: 'dark' });
  await page.fill('#code', 'function step() error("stop") end');
  await press(page, 'Run');
  const viewer = await viewerIn(page);
  const palette = (scope) => scope.locator('body').evaluate((body) => {
    const probe = body.appendChild(document.createElement('i'));
    return ['paper', 'stage', 'rule', 'ink', 'muted', 'first', 'second', 'par'].map((name) => {
      probe.style.color = `var(--${name})`;
      return getComputedStyle(probe).color;
    });
  });
  const dark = await palette(page);
  assert.deepEqual(await palette(viewer), dark);
  await press(page, 'Light or dark');
  const light = await palette(page);
  assert.notDeepEqual(light, dark);
  await eventually(async () => assert.deepEqual(await palette(viewer), light));
  await page.reload();
  await page.locator('#code').waitFor();
  assert.deepEqual(await palette(page), light);
});

// The editor, in the playground.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { downloadOf, eventually } from './browser.js';
import { assertCode, codeIn, fromMenu, newFile, setCode, starter } from './editor.js';
import { MARKUP, press, says, serve, shows, useVisitors, viewerIn } from './live.js';

const visit = useVisitors();

async function openPlayground(t, options) {
  const page = await visit(t, (await serve(t)).url, options);
  await page.locator('#code').waitFor();
  return page;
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
  await setCode(page, `print("${MARKUP}", random(1000000))\nprint(radius())\nfunction step() error("stop") end`);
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
    await setCode(page, module);
    await press(page, `main.${language}`);
    await setCode(page, main);
    await press(page, 'Run');

    await says(page, '#code .faulty', /^\s*(error|throw)/);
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
  await setCode(page, '');
  await page.keyboard.type('if a then\nb = f(1)\nend\n');
  const typed = 'if a then\n  b = f(1)\nend\n';
  await assertCode(page, typed);
  await shows(page, '#code .keyword', 'if', 'then', 'end');
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Tab');
  const indented = '  if a then\n    b = f(1)\n  end\n';
  await assertCode(page, indented);

  await newFile(page, 'other');
  await setCode(page, 'elsewhere');
  await press(page, 'main.lua');
  await page.keyboard.press('Control+z');
  await assertCode(page, typed);
  await fromMenu(page, 'Redo');
  await assertCode(page, indented);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  assert.equal(await page.locator('#code:focus').count(), 0);
  await assertCode(page, indented);
  await press(page, 'other.lua');
  await assertCode(page, 'elsewhere');
});

test('a file of 2,000 lines is paged through, searched, edited and run', async (t) => {
  const page = await openPlayground(t);
  const lines = Array.from({ length: 1999 }, (_, line) => `table_${line} = { old(${line}) }`);
  await setCode(page, ['function new() end function step() return WAIT end', ...lines].join('\n'));
  await page.keyboard.press('Control+Home');
  await page.keyboard.press('PageDown');
  await eventually(async () => assert.ok(Number(await page.innerText('.cm-activeLineGutter')) > 15));
  await page.keyboard.press('Control+f');
  await page.keyboard.type('old');
  await page.locator('[name="replace"].cm-textfield').pressSequentially('new');
  await press(page, 'replace all');
  await press(page, 'close');
  await page.keyboard.press('Control+End');
  await shows(page, '.cm-matchingBracket', '{', '}');
  await page.keyboard.type(' error("last")');
  assert.equal((await codeIn(page)).match(/new\(/g).length, 2000);
  await page.keyboard.press('Control+Home');
  await page.keyboard.press('Control+Enter');
  await says(page, '#result .fault', /line 2000/);
  await says(page, '#code .faulty', /^table_1998 = { new\(1998\) } error/);
  await viewerIn(page);
});

test('a syntax error is shown while it is typed, and goes when it is mended', async (t) => {
  const page = await openPlayground(t);
  await setCode(page, 'local a = 1\nif a != 2 then end');
  await shows(page, '.cm-lintRange-error', 'if a != 2 then end');
  await page.keyboard.press('F8');
  await says(page, '.syntax-error', /write `~=`/);
  await setCode(page, 'local a = 1\nif a ~= 2 then end');
  await shows(page, '.cm-lintRange-error');
});

test('Ctrl+Enter runs from inside the replay, and another game starts with a clean page', async (t) => {
  const page = await openPlayground(t);
  await setCode(page, 'function step() error("stop") end');
  await press(page, 'Run');
  await (await viewerIn(page)).locator('#board').click();
  await Promise.all([page.waitForResponse('**/api/practice'), page.keyboard.press('Control+Enter')]);
  await page.selectOption('#game', 'dynalab');
  await shows(page, '#game-pane', 'Press Run, and the game will appear here.');
  await shows(page, '#result .fault');
  await press(page, 'Rules');
  await says(page, '#rules-pane', /Points come from races[^]*The overdraft is[^]*Max turns/);
});

test('the API is searched, completed and explained at the caret', async (t) => {
  const page = await openPlayground(t);
  await page.fill('#search', 'TOUCHING door');
  await shows(page, '.topic .call', 'can_move');
  await page.fill('#search', MARKUP);
  await shows(page, '#reference', `Nothing matches “${MARKUP}”.`);

  await setCode(page, '');
  await page.keyboard.type('-- can_m\ncan_mo');
  await shows(page, '.cm-tooltip-autocomplete li', 'can_move(dir)');
  await page.keyboard.press('Tab');
  await says(page, '#caret-help', /^can_move\(dir\) Whether/);
  await page.keyboard.type('UP');
  await page.keyboard.press('End');
  await page.keyboard.type(' tur');
  await says(page, '.cm-tooltip-autocomplete', /turn/);
  await page.keyboard.press('Enter');
  await assertCode(page, '-- can_m\ncan_move(UP) tur\n');
});

test('a draft outlasts a reload, for each game and language, and a second tab follows it', async (t) => {
  const page = await openPlayground(t);
  await setCode(page, '-- Timing');
  await page.selectOption('#game', 'dynalab');
  await assertCode(page, starter('lua/dynalab.lua'));
  await page.selectOption('#language', 'rhai');
  await newFile(page, 'notes');
  await setCode(page, '// Notes');
  await page.reload();
  await assertCode(page, '// Notes');
  await shows(page, '#files button', 'main.rhai', 'notes.rhai');

  const secondTab = await page.context().newPage();
  await secondTab.goto(page.url());
  await setCode(secondTab, '// Newer');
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
  await setCode(page, '-- Mine');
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
  await fromMenu(page, 'Rename…');
  await page.getByLabel('File name').fill('Second');
  await press(page, 'Rename');
  await shows(page, '#files button', 'main.lua', 'Second.lua');
  await fromMenu(page, 'Delete');
  await shows(page, '#files button', 'main.lua');
  await press(page, 'Undo');
  await shows(page, '#files button', 'main.lua', 'Second.lua');

  await newFile(page, 'data/moves.txt');
  await setCode(page, 'from the file');
  await press(page, 'main.lua');
  await setCode(page, 'error(read_data("data/moves.txt"))');
  await press(page, 'Run');
  await says(page, '#result .fault', /from the file/);

  const mine = 'function step()\n  return WAIT\nend';
  const buffer = Buffer.from(`\ufeff${mine.replaceAll('\n', '\r\n')}`, 'utf16le');
  await page.setInputFiles('#opened-files', { name: 'mine.lua', mimeType: 'text/plain', buffer });
  await press(page, 'Replace');
  await assertCode(page, mine);
  const saved = await downloadOf(page, () => fromMenu(page, 'Save to this computer'));
  assert.equal(saved.bytes.toString(), mine);

  await fromMenu(page, 'Start again from the example');
  await assertCode(page, starter('lua/timing.lua'));
});

test('the page has the viewer’s colours in both themes, and the viewer follows its choice', async (t) => {
  const page = await openPlayground(t, { colorScheme: 'dark' });
  await setCode(page, 'function step() error("stop") end');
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

// No work is lost: to teammates, to the browser or to the network.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertFits, eventually, PHONE } from './browser.js';
import { assertCode, setCode, starter } from './editor.js';
import { addTeam, behindProxy, press, says, serveContest, shows, useVisitors, viewerIn } from './live.js';

const visit = useVisitors();

const IDLE = 'function step() return WAIT end';

async function openEditor(t, link, options) {
  const page = await visit(t, link, options);
  await page.getByRole('link', { name: 'Open the editor' }).click();
  await page.locator('#code').waitFor();
  return page;
}

/** A team's editor, behind a proxy that does to each request what `fates` says of it. */
async function openBehindProxy(t, fates) {
  const server = await serveContest(t, 'timing');
  const team = await addTeam(server, 'Owls');
  const address = await behindProxy(t, server, (request) => fates[request]);
  return { team, page: await openEditor(t, team.link.replace(server.url, address)) };
}

async function typeAndSave(page, text) {
  await setCode(page, text);
  await says(page, '#saved', /^Saved on the server/);
}

/** The main file of each version that the server keeps. */
async function keptTexts(team) {
  const { versions } = await team.read('drafts');
  return Promise.all(versions.map(async ({ id }) => (await team.read(`drafts/${id}`)).files[0].text));
}

test('cleared storage and a new phone both open on the team’s work', async (t) => {
  const team = await addTeam(await serveContest(t, 'timing'), 'Owls');
  await team.submit(IDLE);
  const page = await openEditor(t, team.link);
  await assertCode(page, IDLE);
  await shows(page, '#whose', 'Owls');
  await typeAndSave(page, '-- Ours');
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await assertCode(page, '-- Ours');
  const phone = await openEditor(t, team.link, PHONE);
  await assertCode(phone, '-- Ours');
  await assertFits(phone);
  await press(phone, 'History');
  await assertFits(phone);
});

test('a look at another language’s example leaves the team’s draft, until the example is changed', async (t) => {
  const team = await addTeam(await serveContest(t, 'timing'), 'Owls');
  const page = await openEditor(t, team.link);
  await typeAndSave(page, '-- Ours');
  await page.selectOption('#language', 'rhai');
  await assertCode(page, starter('rhai/timing.rhai'));
  await says(page, '#saved', /^Saved on the server/);
  await assertCode(await openEditor(t, team.link), '-- Ours');
  await typeAndSave(page, '// Ours now');
  await assertCode(await openEditor(t, team.link), '// Ours now');
  assert.ok((await keptTexts(team)).includes('-- Ours'));
});

for (const game of ['timing', 'dynalab']) {
  test(`where a ${game} contest takes Python, its example plays as it stands`, async (t) => {
    const team = await addTeam(await serveContest(t, game, { live: '[python]' }), 'Owls');
    const page = await openEditor(t, team.link);
    await page.selectOption('#language', 'py');
    await page.press('#code', 'Control+Enter');
    await viewerIn(page);
    await says(page, '#summary', /arrived on turn/);
    assert.equal(await page.locator('#result .fault').count(), 0);
  });
}

test('two teammates at once are each told, see the difference and choose, and nothing is lost', async (t) => {
  const team = await addTeam(await serveContest(t, 'timing'), 'Owls');
  const [ann, bo] = [await openEditor(t, team.link), await openEditor(t, team.link)];
  await typeAndSave(ann, '-- Ann');
  await typeAndSave(bo, '-- Bo');
  await says(bo, '#saved', /beside your teammate/);
  assert.equal((await team.read('draft')).files[0].text, '-- Ann');
  await press(bo, 'See the difference');
  await says(bo, '.cm-deletedChunk', /-- Ann/);
  await press(bo.locator('dialog'), 'Keep mine');

  await says(ann, '#notices', /A teammate saved/);
  await assertCode(ann, '-- Ann');
  await setCode(ann, '-- Ann, later');
  await press(ann, 'Take theirs');
  await assertCode(ann, '-- Bo');
  await eventually(async () => assert.ok((await keptTexts(team)).includes('-- Ann, later')));
  assert.ok((await keptTexts(team)).includes('-- Ann'));
  assert.equal((await team.read('draft')).files[0].text, '-- Bo');

  await setCode(bo, IDLE);
  await press(bo, 'Submit');
  await says(ann, '#submitted-notice', /A teammate submitted #1/);
  await press(ann.locator('#submitted-notice'), 'See the difference');
  await press(ann, 'Go back to this version');
  await assertCode(ann, IDLE);
  await press(ann, 'Undo');
  await assertCode(ann, '-- Bo');
  await shows(bo, '#submitted-notice');
});

test('work that the server cannot take is kept in the browser, over a reload, and the page says so', async (t) => {
  const fates = { 'POST api/draft': 'refuse' };
  const { team, page } = await openBehindProxy(t, fates);
  await setCode(page, '-- Offline');
  await says(page, '#saved', /^Saved only in this browser/);
  await page.reload();
  await assertCode(page, '-- Offline');
  assert.equal((await team.read('draft')).revision, 0);

  fates['POST api/draft'] = 'lose the answer';
  await eventually(async () => assert.equal((await team.read('draft')).revision, 1));
  await setCode(page, '-- Later');
  delete fates['POST api/draft'];
  await eventually(async () => assert.equal((await team.read('draft')).files[0].text, '-- Later'));
  await shows(page, '#saved', 'Saved on the server');
  await shows(page, '#notices', '');
});

test('a lost answer, a stalled request and a double click each make one submission', async (t) => {
  const fates = {};
  const { team, page } = await openBehindProxy(t, fates);
  for (const [index, fate] of ['lose the answer', 'stall', null].entries()) {
    fates['POST api/submissions'] = fate;
    await setCode(page, `${IDLE} -- ${index}`);
    await page.getByRole('button', { name: 'Submit', exact: true }).dblclick();
    if (fate) await says(page, '#receipt', /No answer yet/);
    delete fates['POST api/submissions'];
    await says(page, '#receipt', RegExp(`#${index + 1}\\s+Ranked`));
  }
  assert.equal((await team.read('team')).submissions.length, 3);
  await says(page, '#receipt', /no change[^]*against #2, the entry that it replaced/);
  await shows(page, '#notices', '');
});

test('another team’s link in the same browser cannot be sent this team’s code', async (t) => {
  const server = await serveContest(t, 'timing');
  const [owls, rooks] = [await addTeam(server, 'Owls'), await addTeam(server, 'Rooks')];
  const page = await openEditor(t, owls.link);
  const otherTab = await page.context().newPage();
  await setCode(page, '-- Of the owls');
  await otherTab.goto(rooks.link);
  await page.locator('#submit').evaluate((submit) => submit.click());
  await says(page, '#receipt', /^Not submitted.*signed in as someone else/);
  await says(page, 'dialog', /belongs to Owls.*signed in as Rooks/);
  assert.deepEqual([(await rooks.read('team')).submissions, (await rooks.read('draft')).revision], [[], 0]);
  await otherTab.goto(owls.link);
  await eventually(async () => assert.equal((await owls.read('draft')).files[0].text, '-- Of the owls'));
});

test('a draft that release 0.2.0 left in the browser reaches the server', async (t) => {
  const team = await addTeam(await serveContest(t, 'timing'), 'Owls');
  const page = await visit(t, team.link);
  const folder = (name, text) => ({ files: [{ name, text }], open: name });
  const stored = { language: 'rhai', lua: folder('main.lua', '-- Old'), rhai: folder('main.rhai', '// Old') };
  await page.evaluate((json) => localStorage.setItem('minos / draft timing Owls', json), JSON.stringify(stored));
  await page.getByRole('link', { name: 'Open the editor' }).click();
  await shows(page, '#saved', 'Saved on the server');
  await page.selectOption('#language', 'lua');
  await eventually(async () => assert.deepEqual(await keptTexts(team), ['-- Old', '// Old']));
});

test('a build without npm says so, and still edits, runs, submits and shows differences', async (t) => {
  const { page } = await openBehindProxy(t, { 'GET assets/vendor/codemirror.js': { script: 'export {};' } });
  await says(page, '#code-area', /plain text area/);
  assert.equal(await page.inputValue('#code'), starter('lua/timing.lua'));
  await page.fill('#code', IDLE);
  await page.keyboard.press('Control+Enter');
  await says(page, '#summary', /did not arrive/);
  await press(page, 'Submit');
  await says(page, '#receipt', /Ranked/);
  await page.fill('#code', '-- Newer');
  await press(page, 'History');
  await page.getByRole('button', { name: /^#1/ }).click();
  await shows(page, '.side-by-side li', IDLE, '-- Newer');
});

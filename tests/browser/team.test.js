// Submitting from the editor, and a team's own page.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { browserName } from './browser.js';
import { assertCode, setCode } from './editor.js';
import { addTeam, behindProxy, MARKUP, press, says, serveContest, shows, useVisitors, viewerIn } from './live.js';

const visit = useVisitors();

const IDLE = 'function step()\n  if turn() == 1 then print("idling") end\n  return WAIT\nend';
const BROKEN = `function step()\n  error("${MARKUP}")\nend`;

/** A zip that holds only main.lua, which is `function step() return WAIT end`. */
const ZIP = Buffer.from(
  'UEsDBBQAAAAAAAAAIQCz+LhGHwAAAB8AAAAIAAAAbWFpbi5sdWFmdW5jdGlvbiBzdGVwKCkgcmV0dXJuIFdBSVQgZW5kUEsBAhQD'
    + 'FAAAAAAAAAAhALP4uEYfAAAAHwAAAAgAAAAAAAAAAAAAAIABAAAAAG1haW4ubHVhUEsFBgAAAAABAAEANgAAAEUAAAAAAA==',
  'base64',
);

function example(path) {
  return readFileSync(new URL(`../../scripts/${path}`, import.meta.url));
}

async function openEditor(t, options) {
  const server = await serveContest(t, 'timing', options);
  const page = await visit(t, (await addTeam(server, 'Owls')).link);
  await says(page, '#nothing', /Nothing yet/);
  await page.getByRole('link', { name: 'Open the editor' }).click();
  await page.locator('#code').waitFor();
  return page;
}

test('a broken submission marks its line and costs nothing, and one too many is refused', async (t) => {
  const page = await openEditor(t, { live: 'submissions_per_hour = 2' });
  await press(page, 'New file');
  await page.getByLabel('File name').fill('lib/moves');
  await press(page, 'Create');
  await says(page, '#code', /require\("lib\.moves"\)/);
  await setCode(page, IDLE);
  await press(page, 'main.lua');
  await setCode(page, 'require("lib.moves")');
  await press(page, 'Submit');
  await says(page, '#receipt', /#1\s+Ranked[^]*now your entry[^]*0\.000/);

  await press(page, 'lib/moves.lua');
  await setCode(page, BROKEN);
  await press(page, 'main.lua');
  await press(page, 'Submit');
  await says(page, '#receipt', /#2\s+Rejected[^]*Your entry is still #1/);
  await says(page, '#code .faulty', /^\s*error/);
  await press(page, 'Submit');
  await says(page, '#receipt', /^Not submitted\..*\b2\b.*hour/);
});

test('wasm and zips are uploaded, and what is too large or no strategy is explained', async (t) => {
  const page = await openEditor(t);
  const upload = async (name, buffer) => {
    const file = { name, mimeType: 'application/octet-stream', buffer };
    // Playwright does not hear of Firefox's file dialog.
    if (browserName === 'firefox') return page.setInputFiles('#upload-file', file);
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Upload…')]);
    await chooser.setFiles(file);
  };
  await upload('champion.wasm', example('timing/champion.wasm'));
  await says(page, '#receipt', /#1\s+Ranked/);
  await upload('folder.zip', ZIP);
  await says(page, '#receipt', /#2\s+Ranked/);
  await upload(`${MARKUP}.zip`, ZIP.subarray(0, 40));
  await says(page, '#receipt', /(Rejected|Not submitted)[^]*zip/);
  const { limits } = await (await fetch(new URL('api/contest', page.url()))).json();
  await upload('huge.wasm', Buffer.alloc(limits.upload_bytes + 1));
  await says(page, '#receipt', /^Not submitted\..*the limit is/);
});

test('a team compares its submissions, reads their faults and logs, and chooses one', async (t) => {
  const server = await serveContest(t, 'timing');
  const team = await addTeam(server, 'Owls');
  const page = await visit(t, team.link);
  const card = (number) => `[aria-label="Submission ${number}"]`;
  await team.submit(example('kits/lua/timing.lua'));
  await team.submit(IDLE, `${MARKUP}.lua`);
  await team.submit(BROKEN);
  await shows(page, 'article .badge', 'Rejected', 'Ranked', 'Counts', 'Ranked');
  const score = await page.innerText(`${card(1)} .figures b`);
  await shows(page, `${card(1)} .change.better`, `+${score}`);
  await says(page, card(2), /img src=x/);
  await page.click(`${card(1)} summary`);
  await says(page, `${card(1)} .fuel`, /\d/);

  const board = await visit(t, `${server.url}board`);
  await shows(board, '[data-entry="Owls"] .score', '0.000');
  await press(page.locator(card(1)), 'Make this count');
  await shows(page, '.counts h3', '#1');
  await shows(board, '[data-entry="Owls"] .score', score);
  await press(page, 'Always use the latest');
  await shows(page, '.counts h3', '#2');

  await press(page.locator(card(2)), 'Games');
  await page.getByRole('button', { name: 'Watch' }).first().click();
  await viewerIn(page);
  await shows(page, '.watching .log dd', 'idling');
  await press(page.locator('.watching'), 'Close');
  await press(page.locator('.games'), 'Close');

  assert.ok((await page.innerText(`${card(3)} .fault pre`)).includes(MARKUP));
  await page.locator(`${card(3)} .fault button`).first().click();
  await shows(page, '.source .faulty', BROKEN.split('\n')[1]);
  await page.getByRole('link', { name: 'Open it in the editor' }).click();
  await press(page, 'Go back to this version');
  await assertCode(page, BROKEN);
});

test('the list of games fills up while the ladder plays them', async (t) => {
  const server = await serveContest(t, 'timing');
  const team = await addTeam(server, 'Owls');
  await team.submit(IDLE);
  let unfinished = { script: JSON.stringify({ games: [], games_to_come: 2 }) };
  const address = await behindProxy(t, server, (request) => request.endsWith('/games') && unfinished);
  const page = await visit(t, team.link.replace(server.url, address));
  await press(page, 'Games');
  await says(page, '.games [role="status"]', /^The ladder has 2 games still to play/);
  unfinished = null;
  await shows(page, '.games tbody button', 'Watch', 'Watch');
  assert.ok(await page.locator('.games [role="status"]').isHidden());
});

test('news that comes in the middle of a click does not lose it', async (t) => {
  const server = await serveContest(t, 'timing');
  const team = await addTeam(server, 'Owls');
  await team.submit(IDLE);
  const page = await visit(t, team.link);
  const games = page.getByRole('button', { name: 'Games' });
  await games.waitFor();
  // One poll is held back, so that it is the one to bring the news, and does so during the press.
  const heldPoll = await new Promise((resolve) => page.route(/api\/team$/, resolve, { times: 1 }));
  await team.submit(example('kits/lua/timing.lua'));
  await games.hover();
  await page.mouse.down();
  // The page's patience with a press is counted by this clock, and a slow machine must not use it up.
  await page.evaluate(() => (performance.now = () => 0));
  await Promise.all([page.waitForResponse(/api\/team$/), heldPoll.continue()]);
  // This is time for the page to draw the news, if it is going to.
  await page.waitForTimeout(500);
  await page.mouse.up();
  await shows(page, '.games h2', 'Ladder games of #1');
  await shows(page, '.counts h3', '#2');
});

test('Compare leads to the worst regression, and a ladder game is tried with the draft', async (t) => {
  const page = await openEditor(t);
  await press(page, 'Submit');
  await says(page, '#receipt', /Ranked[^]*It is \d\w\w on the board/);
  await press(page, 'Compare');
  await says(page, '#comparison', /^No difference/);
  await setCode(page, IDLE);
  await press(page, 'Compare');
  await says(page, '#comparison', /^The draft is worse[^]*Worst regressions/);
  await page.getByRole('button', { name: 'Watch the draft' }).first().click();
  await viewerIn(page);
  await says(page, '#summary', /did not arrive/);
  await page.getByRole('button', { name: 'Watch #1' }).first().click();
  await says(page, '#summary', /^Your entry played this.*arrived/);

  await page.getByRole('link', { name: 'My team' }).first().click();
  await press(page, 'Games');
  await page.getByRole('link', { name: 'Try the draft' }).first().click();
  await says(page, '#pinned', /^Ladder: /);
  await shows(page, '#result .log dd', 'idling');
  await says(page, '#comparison', /^The draft is worse/);
  await page.focus('#code');
  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+z');
  await assertCode(page, example('kits/lua/timing.lua').toString());
});

test('an entry that faults on the ladder is not shown as all well', async (t) => {
  const page = await openEditor(t, { keys: 'max_turns = 1200' });
  await setCode(page, 'function step() assert(turn() < 1100) return WAIT end');
  await press(page, 'Submit');
  await says(page, '#receipt', /Ranked, with faults[^]*faulted in 2 ladder games/);
});

test('a Dynalab team sees the figures that decide first, and traces each', async (t) => {
  const server = await serveContest(t, 'dynalab');
  const script = example('kits/lua/dynalab.lua').toString();
  await (await addTeam(server, 'Rooks')).submit(`${script}-- Rooks`);
  const team = await addTeam(server, 'Owls');
  await team.submit(script);
  const page = await visit(t, team.link);
  await says(page, '#summary', /Runner's placing\s+[\d.]+\d\w\w\s+The share[^]*Keeper's score\s+[-\d.]+\d\w\w/);
  await press(page, 'Trace these figures');
  await says(page, '.workings', /Labyrinth of[^]*Rooks[^]*Its placing elsewhere/);
});

// Live contests from joining to the reveal, with several people at once.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { assertFits, eventually, PHONE, retype } from './browser.js';
import { starter } from './editor.js';
import {
  addTeam, behindProxy, inMinutes, JOIN_CODE, MARKUP, ODD_NAME, press, says, SEED,
  serveContest, shows, useVisitors, viewerIn,
} from './live.js';

const visit = useVisitors();

function follow(page, name) {
  return page.getByRole('link', { name, exact: true }).first().click();
}

/** Goes from the front page to the board as a newcomer would. */
async function enter(page, name, language) {
  await page.getByLabel('Team name').fill(name);
  await page.getByLabel('Join code').fill(JOIN_CODE);
  await press(page, 'Join');
  await follow(page, 'Open the editor');
  await page.selectOption('#language', language);
  await press(page, 'Submit');
  await says(page, '#receipt', /Ranked[^]*is now your entry/);
  await assertFits(page);
}

/** Waits until a board lists the same entries, in the same order and with the same first figure, as the server. */
function agreesWithServer(board, server, count) {
  return eventually(async () => {
    const { standings, measures: [{ key, decimals }] } = await (await fetch(`${server.url}api/standings`)).json();
    assert.equal(standings.length, count);
    assert.deepEqual(await board.locator('#lines bdi').allTextContents(), standings.map(({ entry }) => entry));
    const scores = standings.map((line) => line[key].toFixed(decimals));
    assert.deepEqual(await board.locator('#lines .score').allTextContents(), scores);
  });
}

for (const [game, rule] of [['timing', /four doors/], ['dynalab', /walls move/]]) {
  test(`a ${game} contest runs from joining to the reveal, under a sub-path`, async (t) => {
    const server = await serveContest(t, game, { name: `</title>${MARKUP}` });
    const home = await behindProxy(t, server);
    const board = await visit(t, `${home}board#projector`);
    const staff = await visit(t, server.staffLink.replace(server.url, home));
    const laptop = await visit(t, home);
    const phone = await visit(t, home, { ...PHONE, colorScheme: 'dark' });

    await shows(laptop, 'h1', `</title>${MARKUP}`);
    await says(laptop, '#brief', rule);
    const { commitment } = await (await fetch(`${server.url}api/standings`)).json();
    await shows(phone, '#commitment', commitment);
    await assertFits(phone);
    await Promise.all([enter(laptop, ODD_NAME, 'lua'), enter(phone, 'W'.repeat(40), 'rhai')]);

    await agreesWithServer(board, server, 3);
    await shows(board, '#lines .badge', 'house');
    await eventually(async () => assert.equal(await board.locator('#chart .series').count(), 3));
    await follow(phone, 'Board');
    await shows(phone, '#lines .you bdi', 'W'.repeat(40));
    await assertFits(phone);
    await follow(phone, 'My team');
    await says(phone, '#summary', /\d of 3/);
    await assertFits(phone);

    await follow(laptop, 'My team');
    await shows(laptop, 'h1', ODD_NAME);
    await press(laptop, 'Games');
    await laptop.locator('.games [role="status"]').waitFor({ state: 'attached' });
    await laptop.locator('.games [role="status"]').waitFor({ state: 'hidden' });
    const secrets = await laptop.locator('.games tr', { hasText: 'Secret' }).count();
    assert.equal(secrets, game === 'dynalab' ? 2 : 0, 'only the rival team’s labyrinths are secret');
    await laptop.getByRole('button', { name: 'Watch' }).first().click();
    await (await viewerIn(laptop)).locator('#play').press('Escape');
    await laptop.locator('.watching').waitFor({ state: 'detached' });

    await shows(staff, '#teams .badge', 'Entered', 'Entered');
    await press(staff, 'Close now');
    await press(staff, 'Close the contest');
    await says(board, '#phase-note', /closed/);
    await says(staff, '#hours', /final has been played/);
    assert.equal(await board.isVisible('#podium'), false);
    await follow(staff, 'Results of the final');
    await shows(staff, '#commitment', commitment);
    await staff.goBack();
    await press(staff, 'Reveal the final');
    await press(staff, 'Reveal');
    await shows(board, 'h1', 'Final results');
    await agreesWithServer(board, server, 3);
    const { standings } = await (await fetch(`${server.url}api/standings`)).json();
    const namedOnStep = (place) => standings.filter(({ rank }) => rank === place).slice(0, 2).map(({ entry }) => entry);
    // No keeper sorts two equal runners, so none has a card.
    await shows(board, '#podium li bdi', ...[1, 2, 3].flatMap(namedOnStep));

    await follow(phone, 'Contest');
    await says(phone, '#seed', RegExp(SEED));
    await board.keyboard.press('Escape');
    await follow(board, 'Every game of the final');
    await shows(board, '#commitment', commitment);
  });
}

test('Dynalab’s podium names the best keeper', async (t) => {
  const server = await serveContest(t, 'dynalab');
  const runners = { Owls: 'dynalab.lua', Crows: 'dynalab.lua', Moles: 'dynalab_no_help.lua' };
  for (const [name, file] of Object.entries(runners)) {
    await (await addTeam(server, name)).submit(starter(`lua/${file}`));
  }
  const staff = await visit(t, server.staffLink);
  await press(staff, 'Close now');
  await press(staff, 'Close the contest');
  await press(staff, 'Reveal the final');
  await press(staff, 'Reveal');
  const board = await visit(t, `${server.url}board`);
  await shows(board, 'h1', 'Final results');
  const { standings } = await (await fetch(`${server.url}api/standings`)).json();
  const best = standings.filter((line) => line.keeper_score_rank === 1).map(({ entry }) => entry);
  await shows(board, '#podium li:has-text("★") bdi', ...best.slice(0, 2));
  assert.ok(best.length > 0);
});

test('a refused joiner is told why, and a private link signs in a teammate', async (t) => {
  const server = await serveContest(t, 'timing');
  await addTeam(server, 'Taken');
  const page = await visit(t, `${server.url}editor`);
  await shows(page, 'h1', 'The editor is for teams');
  await follow(page, 'Go to the front page');
  const join = async (name, code) => {
    await page.getByLabel('Team name').fill(name);
    await page.getByLabel('Join code').fill(code);
    await page.keyboard.press('Enter');
  };
  await join('Fresh', 'a guess');
  await says(page, '#join-problem', /code/);
  await join('?!', JOIN_CODE);
  await says(page, '#join-problem', /a letter or a digit/);
  await join('Taken', JOIN_CODE);
  await says(page, '#join-problem', /taken/i);
  await join('Fresh', JOIN_CODE);

  const teammate = await visit(t, await page.getByLabel('Private link', { exact: true }).inputValue());
  await shows(teammate, 'h1', 'Fresh');
  assert.equal(await teammate.inputValue('#link input'), await page.inputValue('#welcome input'));
  await teammate.goto(`${server.url}staff`);
  await shows(teammate, 'h1', 'This page is for staff');
  await press(page, 'Sign out');
  await press(page.locator('dialog'), 'Sign out');
  await shows(page, '#pages a', 'Contest', 'Board');
  await page.goto(`${server.url}team`);
  await shows(page, 'h1', 'This page is for a team');
});

test('a name of markup would stay text on every page, even if the server let one through', async (t) => {
  const server = await serveContest(t, 'dynalab');
  const team = await addTeam(server, 'Disguised');
  await team.submit(readFileSync(new URL('../../scripts/kits/lua/dynalab.lua', import.meta.url)));
  const page = await visit(t, team.link);
  await page.route('**/api/**', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replaceAll('Disguised', MARKUP) });
  });
  const asText = /<img src=x/;
  await follow(page, 'Contest');
  await says(page, '#welcome', asText);
  await follow(page, 'Board');
  await says(page, '#lines', asText);
  await says(page, '#legend', asText);
  await follow(page, 'My team');
  await says(page, 'h1', asText);
  await page.goto(server.staffLink);
  await says(page, '#teams', asText);
  await page.unrouteAll({ behavior: 'wait' });
});

test('before the opening, the clock keeps the server’s time and Submit waits', async (t) => {
  const server = await serveContest(t, 'timing', { live: `opens = ${inMinutes(24 * 60 + 150)}` });
  const page = await visit(t, (await addTeam(server, 'Early')).link);
  await page.clock.setSystemTime(new Date('2001-01-01'));
  await follow(page, 'Editor');
  await says(page, '#clock', /^Opens in 1 day 2:\d\d:\d\d$/);
  await says(page, '#submit:disabled', /^Opens at/);
});

test('pages say when the server is away, and carry on when it is back', async (t) => {
  const server = await serveContest(t, 'timing');
  const page = await visit(t, (await addTeam(server, 'Patient')).link);
  await follow(page, 'Editor');
  await page.locator('#code').waitFor();
  const board = await visit(t, `${server.url}board`);
  await shows(board, '#lines bdi', 'greedy');

  await server.stop();
  await says(board, '#connection', /not answering/);
  await shows(board, '#lines bdi', 'greedy');
  await press(page, 'Run');
  await says(page, '#result', /not answering/);
  await press(page, 'Submit');
  await says(page, '#receipt', /trying again/);

  await server.start();
  await agreesWithServer(board, server, 2);
  await board.locator('#connection').waitFor({ state: 'hidden' });
});

test('a frozen board stands still for all but staff who ask, until they thaw it', async (t) => {
  const server = await serveContest(t, 'timing', { live: `closes = ${inMinutes(60)}\nfreeze = "2h"` });
  await (await addTeam(server, 'Latecomers')).submit('function step() return WAIT end');
  const board = await visit(t, `${server.url}board`);
  const staff = await visit(t, server.staffLink);
  await follow(staff, 'Board');
  for (const page of [board, staff]) {
    await says(page, '#phase-note', /frozen/);
    assert.doesNotMatch(await page.innerText('main'), /Latecomers/);
  }
  assert.equal(await board.isVisible('#live'), false);
  await staff.click('#live');
  await says(staff, '#lines', /Latecomers/);

  await follow(staff, 'Staff');
  await retype(staff, '#minutes', 600);
  await press(staff, 'Extend by');
  await press(staff, 'Set the close');
  await says(staff, '#clock', /^Closes in 10:/);
  await press(staff, 'Thaw the board');
  await press(staff, 'Thaw');
  await says(board, '#clock', /^Closes in 10:/);
  await says(board, '#lines', /Latecomers/);
  await shows(board, '#phase-note', '');
});

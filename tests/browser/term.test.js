// A term on one server: a messy roster, an amendment, a renamed team, and a second contest in the other game.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertFits, downloadOf, retype } from './browser.js';
import { press, says, serve, shows, useVisitors } from './live.js';
import { minos, scratch, write } from './minos.js';

const visit = useVisitors();

const LIVE = '[live]\nroster = "class.csv"\npractice_rounds = 2';
const firstWeek = (turns) => write('week-1.toml', `name = "Week 1"\ngame = "timing"\nentries = ["greedy"]
  [timing]\nsize = "8x8"\nrandom_maps = 2\nradius = [4]\nmax_turns = ${turns}\n${LIVE}`);

async function submitStarter(page, link) {
  await page.goto(link);
  await page.getByRole('link', { name: 'Open the editor' }).click();
  await press(page, 'Submit');
  await says(page, '#receipt', /Ranked/);
}

async function closeAndReveal(staff) {
  for (const button of ['Close now', 'Close the contest', 'Reveal the final', 'Reveal']) await press(staff, button);
  await says(staff, '#hours', /revealed/);
}

test('a term of two contests keeps its teams and their links, and both finals verify', async (t) => {
  const rows = ['\ufeffWinter cup;', ';', 'Student;Team Name', 'Ada;St. Mray', 'Bo;हिन्दी टीम', 'Cy;', 'Di;ST. MRAY'];
  write('class.csv', rows.join('\r\n'));
  const data = scratch('term-data');
  const server = await serve(t, firstWeek(5), '--data', data);
  const staff = await visit(t, server.staffLink);
  await says(staff, '#roster', /2 teams, from the column `Team Name`/);
  await press(staff, 'Links for new teams');
  await press(staff, 'Make links');
  await staff.getByLabel('Link for St. Mray', { exact: true }).waitFor();
  await staff.keyboard.press('Escape');
  await press(staff, 'Links made here');
  const link = await staff.getByLabel('Link for St. Mray', { exact: true }).inputValue();
  await staff.keyboard.press('Escape');
  const team = await visit(t, server.url, { viewport: { width: 375, height: 700 } });
  await submitStarter(team, link);

  await server.stop();
  await server.start(firstWeek(300), '--data', data, '--amend', 'Five turns were too few');
  await team.goto(server.url);
  await says(team, '#events', /Five turns were too few.*max_turns from 5 to 300/);
  await press(staff, 'Rename: St. Mray');
  await retype(staff, 'dialog input', 'St. Mary');
  await press(staff, 'Rename');
  await says(staff, '#events', /renamed St. Mray to St. Mary/);
  await closeAndReveal(staff);
  const grades = (await downloadOf(staff, () => press(staff, 'Grades'))).bytes.toString();
  assert.match(grades, /^\ufeffteam,rank,reason,.*\nSt\. Mary,\d,,.*\nहिन्दी टीम,,it made no submission/s);

  await server.stop();
  const secondWeek = write('week-2.toml', `name = "Week 2"\ngame = "dynalab"\nentries = ["naive+switch"]
    [dynalab]\nsize = 4\nmax_turns = 20\nseeds = 2\n${LIVE}`);
  // Pages that were left open load the next contest by themselves.
  const reloads = [staff, team].map((page) => page.waitForEvent('load'));
  await server.start(secondWeek, '--data', data, '--next');
  await Promise.all(reloads);
  await submitStarter(team, link);
  await shows(staff, '#teams a', 'St. Mary', 'हिन्दी टीम');
  await closeAndReveal(staff);

  await team.goto(link);
  await shows(team, '#finals h2', 'Final 2: Week 2', 'Final 1: Week 1');
  await assertFits(team);
  await team.getByRole('link', { name: /private packet/ }).last().click();
  await says(team, 'header', /Week 1 · a private packet/);
  await team.goto(server.url);
  await team.getByRole('link', { name: '1. Week 1' }).click();
  await says(team, '#standings', /St\. Mary/);
  assert.match(minos('verify', `${data}/contests/1`, scratch('week-1.toml')), /is a true contest/);
  assert.match(minos('verify', `${data}/final`, secondWeek), /is a true contest/);
});

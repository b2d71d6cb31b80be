// What staff do about teams. Closing and revealing are in contest.test.js.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertFits, downloadOf, retype } from './browser.js';
import { addTeam, JOIN_CODE, MARKUP, ODD_NAME, press, says, SEED, serveContest, shows, useVisitors } from './live.js';
import { write } from './minos.js';

const visit = useVisitors();

test('staff hand out links from a roster, add a team and replace a link', async (t) => {
  write('teams.csv', 'team\nOwls\n"Larks, early"\n');
  const server = await serveContest(t, 'dynalab', { joining: 'roster = "teams.csv"' });
  const staff = await visit(t, server.staffLink, { viewport: { width: 375, height: 700 } });
  const entrant = await visit(t, server.url);
  await says(entrant, '#joining', /^Entry is by invitation/);

  await press(staff, 'Links for new teams');
  await press(staff, 'Make links');
  const linkFor = (name) => staff.getByLabel(`Link for ${name}`, { exact: true }).inputValue();
  const saved = await downloadOf(staff, () => press(staff, 'Save as CSV'));
  const rows = saved.bytes.toString().split('\n');
  assert.ok(rows.includes(`"Larks, early","${await linkFor('Larks, early')}"`));
  const oldLink = await linkFor('Owls');
  await entrant.goto(oldLink);
  await shows(entrant, 'h1', 'Owls');
  await staff.keyboard.press('Escape');

  await press(staff, 'New link: Owls');
  await press(staff, 'Make a new link');
  const newLink = await linkFor('Owls');
  await says(entrant, '#connection', /replaced/);
  await entrant.goto(oldLink);
  await says(entrant, '#bad-link', /did not sign you in/);
  await entrant.goto(newLink);
  await shows(entrant, 'h1', 'Owls');
  await staff.keyboard.press('Escape');

  const add = async (name) => {
    await press(staff, 'Add a team');
    await staff.getByLabel('Team name').fill(name);
    await press(staff, 'Add');
  };
  await add('Owls');
  await says(staff, 'dialog', /^That did not work/);
  await staff.keyboard.press('Escape');
  await add(ODD_NAME);
  await entrant.goto(await linkFor(ODD_NAME));
  await shows(entrant, 'h1', ODD_NAME);
  await staff.keyboard.press('Escape');
  await staff.fill('#filter', 'q&AMP');
  await shows(staff, '#teams a', ODD_NAME);
  await assertFits(staff);
});

test('staff read a team’s source, and remove and restore it', async (t) => {
  const server = await serveContest(t, 'timing');
  const name = ODD_NAME;
  const source = 'function step() return WAIT end';
  await (await addTeam(server, name)).submit(source);
  const board = await visit(t, `${server.url}board`);
  const staff = await visit(t, server.staffLink);
  assert.equal(await staff.getByLabel('Join code', { exact: true }).inputValue(), JOIN_CODE);

  await shows(board, '#lines bdi', 'greedy', name);
  await press(staff, `Remove: ${name}`);
  await press(staff, 'Remove');
  await shows(board, '#lines bdi', 'greedy');
  await shows(staff, '#teams .badge', 'Removed');
  await press(staff, `Restore: ${name}`);
  await shows(board, '#lines bdi', 'greedy', name);
  await shows(staff, '#teams .badge', 'Entered');
  assert.equal(await staff.locator(':focus').textContent(), 'Remove', 'the focus outlasts the row’s update');

  await staff.getByRole('link', { name }).click();
  await shows(staff, 'h1', name);
  await press(staff, 'Source');
  await shows(staff, '.source .cm-line', source);
});

test('staff read the seed, reopen a closed contest, and replace their own link', async (t) => {
  const server = await serveContest(t, 'timing');
  const staff = await visit(t, server.staffLink);
  const colleague = await visit(t, server.staffLink);
  await staff.getByText('seed and settings').click();
  await says(staff, '#secrets', RegExp(SEED));
  await press(staff, 'Close now');
  await press(staff, 'Close the contest');
  await says(colleague, '#clock', /^Closed$/);
  await retype(colleague, '#minutes', 150);
  await press(colleague, 'Reopen for');
  await press(colleague, 'Set the close');
  await says(staff, '#clock', /^Closes in 2:/);

  await press(staff, 'Replace the staff’s link');
  await press(staff, 'Make a new link');
  await says(colleague, '#connection', /replaced/);
  await colleague.goto(await staff.getByLabel('Link for Staff', { exact: true }).inputValue());
  await says(colleague, '#hours', /^It is open/);
});

test('staff see the queue and a final that failed', async (t) => {
  const server = await serveContest(t, 'timing');
  const staff = await visit(t, server.staffLink);
  await says(staff, '#queue-size', /Nothing is waiting · 1 worker/);
  // A real queue may drain before the page looks, so these states are put into the server's answer.
  await staff.route('**/api/staff', async (route) => {
    const overview = await (await route.fetch()).json();
    const queue = [{ team: MARKUP, submission: 1, work: 'ladder', state: 'playing', played: 3, games: 8 }];
    const final = { ...overview.final, state: 'failed', problem: 'the disk is full' };
    await route.fulfill({ json: { ...overview, queue, final } });
  });
  await shows(staff, '#queue tr > *', MARKUP, 'Ladder', 'Playing', '3 of 8');
  await says(staff, '#final-problem', /^The disk is full\.$/);
  await staff.unrouteAll({ behavior: 'wait' });
});

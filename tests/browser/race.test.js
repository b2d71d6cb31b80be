// `minos race`, played by hand.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertFits, DESKTOP, downloadOf, PHONE } from './browser.js';
import { setCode } from './editor.js';
import { hostRace, MARKUP, press, says, shows, useVisitors, viewerIn } from './live.js';
import { minos, write } from './minos.js';

const visit = useVisitors();

const STILL = 'function transform() end';
/** It shuts the top row on every odd turn, so the way is down first. */
const BLINKER = 'function transform() switch_wall(1) end';
const [TOP_RIGHT, BOTTOM_LEFT, EXIT] = [3, 12, 15];

async function join(t, invitation, name, screen) {
  const page = await visit(t, invitation, screen);
  await page.fill('#name', name);
  await press(page, 'Join the race');
  await page.locator('#ready').waitFor();
  await assertFits(page);
  return page;
}

async function readyWith(page, script) {
  await page.getByLabel('Write my own').check();
  await setCode(page, script);
  await press(page, 'Ready');
}

/** Draws through some cells: by taps on a phone, and otherwise in one drag. */
async function draw(page, board, ...cells) {
  await page.locator(`${board} > .drawing`).scrollIntoViewIfNeeded();
  // Playwright cannot tap in Firefox.
  const hasTouch = page.viewportSize().width < 500 && process.env.TEST_BROWSER !== 'firefox';
  for (const [index, cell] of [0, ...cells].entries()) {
    const { x, y, width } = await page.locator(`${board} > svg [data-cell="${cell}"]`).boundingBox();
    if (hasTouch) await page.touchscreen.tap(x + width / 2, y + width / 2);
    else await page.mouse.move(x + width / 2, y + width / 2, { steps: 6 });
    if (!hasTouch && index === 0) await page.mouse.down();
  }
  if (!hasTouch) await page.mouse.up();
}

async function run(page, corner) {
  await draw(page, '#course', corner, EXIT);
  await press(page, 'Commit 6 steps');
}

for (const [where, screens] of [['at desks', [DESKTOP, DESKTOP]], ['on phones', [PHONE, PHONE]]]) {
  test(`two people ${where}: a miss, a reload in mid-turn, a win, its proof, and a drawn rematch`, async (t) => {
    const invitation = await hostRace(t, '--size', '4', '--clock', '10m');
    const ann = await join(t, invitation, 'Ann', screens[0]);
    const bob = await join(t, invitation, MARKUP, screens[1]);
    await readyWith(bob, 'function transform()\n  set_wall_on(1) set_wall_on(4)\nend');
    await says(bob, '#ready-problem', /no path from the start to the exit/);
    await readyWith(bob, BLINKER);
    await says(ann, '#people', /<img src=x[^]*Ready\s+[0-9a-f]{8}/);
    await readyWith(ann, STILL);

    await run(ann, TOP_RIGHT);
    await ann.reload();
    await says(ann, '#course .news', /Committed/);
    await press(bob, 'Stay and watch');
    await says(ann, '#course .news', /A wall blocked step 1/);
    assert.equal(await ann.locator('#course > svg .wall.up.changed').count(), 1);
    await shows(ann, '#course .history button', '1', '2');

    await draw(ann, '#course', TOP_RIGHT);
    await ann.reload();
    await says(ann, '#course .primary', /Commit 3 steps, short of the flag/);
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await ann.keyboard.press(key);
    await says(bob, '#racers', /Ann\s+Committed/);
    await press(bob, 'Stay and watch');
    await says(ann, '#verdict', /You win![^]*got out on turn 2/);
    await says(bob, '#verdict-title', /Ann.? wins/);
    await says(ann, '#reveal', /switch_wall\(1\)/);
    await assertFits(ann);

    const save = async (label) => {
      const { name, bytes } = await downloadOf(ann, () => press(ann, label));
      return write(name, bytes);
    };
    const replay = await save('Save it');
    const keepers = [await save('Save keeper-2.lua'), await save('Save keeper-1.lua')];
    assert.match(minos('verify', replay, ...keepers), /the walls follow those keepers/);
    assert.match(minos('verify', replay, keepers[1], 'rain'), /does not verify/);
    await press(ann, 'Watch the replay');
    await viewerIn(ann);
    await press(ann, 'Close');

    for (const page of [ann, bob]) {
      await press(page, 'Rematch');
      await press(page, 'Ready');
    }
    for (const page of [ann, bob]) await run(page, BOTTOM_LEFT);
    await says(bob, '#verdict-title', /A draw/);
    await shows(bob, '#racers .points', '1½', '½');
  });
}

test('three people: the clock runs out on one who has left, and a keeper faults', async (t) => {
  const invitation = await hostRace(t, '--size', '4', '--clock', '4s', '--keeper-may', 'path', '--max-turns', '50');
  const [ann, bob, cy] = [
    await join(t, invitation, 'Ann', DESKTOP),
    await join(t, invitation, 'Bob', PHONE),
    await join(t, invitation, 'Cy', PHONE),
  ];
  await readyWith(ann, STILL);
  await readyWith(bob, 'function transform()\n  assert(runner_path_len() == 1, "who moved?")\nend');
  await readyWith(cy, STILL);
  await says(bob, '#own-title', /labyrinth of .?Cy/);
  await says(bob, '#rival-title', /Ann.?, in yours/);
  await cy.close();
  await says(ann, '#turn', /Turn [2-9]/);

  // A busy machine may miss a turn's clock, so Ann takes a step on every turn that she can.
  while (!await ann.locator('#verdict').isVisible()) {
    for (const key of ['Escape', 'ArrowRight', 'Enter']) await ann.keyboard.press(key);
    await ann.waitForTimeout(300);
  }
  await says(bob, '#verdict', /Ann.? wins[^]*The rule of .?Bob.? faulted/);
  await says(bob, '#reveal .fault', /line 2[^]*who moved\?/);
  const { name, bytes } = await downloadOf(ann, () => press(ann, 'Save it'));
  assert.match(minos('verify', write(name, bytes)), /is a true replay/);
  await press(ann, 'Watch the replay');
  await viewerIn(ann);
});

test('one person tries a rule by hand, and races a built-in in three dimensions', async (t) => {
  const ann = await join(t, await hostRace(t, '--size', '3', '--dimensions', '3', '--clock', '10m'), 'Ann', DESKTOP);
  await ann.getByLabel('Rain').check();
  await says(ann, '#rule-summary', /Everything falls one row/);
  await press(ann, 'Edit it');
  await says(ann, '#code', /everything falls one row/);
  await setCode(ann, 'function transform() print("moved") end');
  await says(ann, '#trial-notes', /moved/);
  await press(ann, 'Try it by hand');
  await draw(ann, '#trial', 8);
  for (const key of ['z', 'z', 'Enter']) await ann.keyboard.press(key);
  await says(ann, '#trial .news', /You are out, on turn 1/);

  await press(ann, 'Ready');
  await press(ann, 'Race alone');
  await says(ann, '#turn', /Turn 1/);
  await shows(ann, '#course > svg text', 'z 0', 'z 1', 'z 2');
  await press(ann, 'Stay and watch');
  await says(ann, '#verdict-title', /Minos.? wins/);
  await says(ann, '#reveal', /minos verify race-1.minos keeper-1.lua [a-z]+$/);
});

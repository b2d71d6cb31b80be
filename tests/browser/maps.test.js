// The map editor, in a contest and in the playground.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertFits, downloadOf, retype } from './browser.js';
import { setCode } from './editor.js';
import { addTeam, press, says, serve, serveContest, shows, useVisitors, viewerIn } from './live.js';
import { write } from './minos.js';

const visit = useVisitors();

/** Finds where the page draws a place, by what it says is under the pointer. */
async function pointAt(page, [x, y]) {
  const box = await page.locator('#canvas').boundingBox();
  const point = [box.x + box.width / 2, box.y + box.height / 2];
  for (let tries = 0; tries < 200; tries++) {
    await page.mouse.move(...point);
    const [foundX, foundY] = (await page.locator('#place').textContent()).match(/\d+/g).map(Number);
    if (foundX === x && foundY === y) return point;
    point[0] += 12 * Math.sign(x - foundX);
    point[1] += 12 * Math.sign(y - foundY);
  }
  return assert.fail(`(${x}, ${y}) is not on the page`);
}

async function drag(page, tool, from, to) {
  await press(page, tool);
  const [end, start] = [await pointAt(page, to), await pointAt(page, from)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end, { steps: 4 });
  await page.mouse.up();
}

test('a map is drawn, mended, watched and handed in', async (t) => {
  const server = await serveContest(t, 'timing', { keys: 'max_turns = 300\nteam_maps = 2' });
  const team = await addTeam(server, 'Owls');
  const page = await visit(t, team.link);
  await page.getByRole('link', { name: 'Maps' }).click();
  await says(page, '#verdict', /Valid 8×8, L = 1, par 14 in 14 moves/);

  await drag(page, 'Wall', [4, 0], [4, 8]);
  await says(page, '#verdict', /1 problem/);
  await press(page, 'Hand in');
  await says(page, '#receipt', /reach/);
  await press(page, 'Mend');
  await says(page, '#verdict', /Valid/);

  await press(page, 'Region');
  await retype(page, '#least', '9');
  await retype(page, '#most', '9');
  await drag(page, 'Region', [0, 0], [1, 1]);
  await says(page, '#verdict', /Valid 8×8, L = 9/);
  await press(page, 'Undo');
  await says(page, '#verdict', /L = 1/);
  await press(page, 'Redo');
  await says(page, '#verdict', /L = 9/);

  await press(page, 'Watch');
  await viewerIn(page);
  await says(page, '#summary', /explorer arrived on turn/);
  await retype(page, '#map-name', 'river');
  await press(page, 'Hand in');
  await shows(page, '#own-maps b', 'river');
  const [{ id }] = (await team.read('maps')).maps;
  const saved = JSON.parse((await downloadOf(page, () => press(page, 'Save'))).bytes);
  assert.deepEqual((await team.read(`maps/${id}`)).frequencies, saved.frequencies);

  await page.reload();
  await says(page, '#verdict', /L = 9/);
});

test('in the playground a script draws the map, keys edit it, and a bad file changes nothing', async (t) => {
  const server = await serve(t);
  const page = await visit(t, `${server.url}maps`, { viewport: { width: 390, height: 800 } });
  await press(page, 'Script');
  await press(page, 'Run the script');
  await says(page, '#verdict', /Valid 100×100, L = 7/);
  await setCode(page, 'function design()\n  set_target(3, 0)\n  oops()\nend');
  await press(page, 'Run the script');
  await says(page, '#script-problem', /3[^]*oops/);
  await setCode(page, 'function design() set_target(3, 0) end');
  await press(page, 'Run the script');
  await says(page, '#verdict', /par 3 in/);

  await page.focus('#canvas');
  for (const key of ['t', 'ArrowDown', 'ArrowDown', ' ']) await page.keyboard.press(key);
  await says(page, '#verdict', /par 2 in/);
  await page.setInputFiles('#opened-file', write('broken.json', '{"frequencies": [['));
  await says(page, 'dialog', /broken\.json/);
  await says(page, '#verdict', /par 2 in/);
  await assertFits(page);
});

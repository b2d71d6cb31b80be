// Seeking to the last turn of a 10,000-turn game should cost at most twice as much as seeking to the tenth.

import assert from 'node:assert/strict';

import { browserName, DESKTOP, launchBrowser, openFile } from './browser.js';
import { play, view, write } from './minos.js';
import { writeMap } from './players.js';

const TURNS = 10_000;
const ROUNDS = 41;
const MOST_RATIO = 2;

// Sweeps row after row, so that the trail and the part seen keep growing, but never enters the target's row.
const sweeper = write('sweeper.lua', `
local across, down = RIGHT, DOWN
function step()
  if turn() % 10 == 0 then print("turn " .. turn()) plot("row", -start_dy()) draw_mark(1, 1, 3) end
  if door(0, 0, across) ~= BOUNDARY then return across end
  if start_dy() == -98 then down = UP elseif start_dy() == 0 then down = DOWN end
  if can_move(down) then across = RIGHT - across end
  return down
end`);
const periodOf = (x, y, side) => (side % 2 ? 1 + ((7 * x + 3 * y) % 5) : 1 + Number((x + y) % 9 === 0));
const map = writeMap('rows.json', { size: 100, start: [0, 0], target: [99, 99], periodOf });

const pacer = write('pacer.lua', `
function step() route_add(random(2) == 0 and DOWN or UP) route_add(random(2) == 0 and DOWN or UP) end
function initiate() end
function transform() for _ = 1, 8 do switch_wall(random(7) + 1 + 9 * (random(6) + 2)) end end`);

const games = {
  'Timing maze': ['run', sweeper, '--maze', map],
  'Dynalab': ['duel', pacer, pacer, '--keeper-may', 'random'],
};

/** Runs in the page. Each seek starts from turn 0, and ends when the page is laid out and the board is painted. */
async function timeSeeks({ turns, rounds }) {
  const input = document.getElementById('turn');
  const probe = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const seek = async (turn) => {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    input.value = turn;
    input.dispatchEvent(new Event('change'));
    document.body.getBoundingClientRect();
    probe.drawImage(document.getElementById('board'), 0, 0);
    probe.getImageData(0, 0, 1, 1);
    const took = performance.now() - began;
    if (document.getElementById('timeline').ariaValueNow !== String(turn)) throw new Error(`missed turn ${turn}`);
    return took;
  };
  const times = turns.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, turn] of turns.entries()) {
      await seek(0);
      times[index].push(await seek(turn));
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
}

const browser = await launchBrowser();
try {
  console.log(`Median of ${ROUNDS} seeks, ${browserName} ${browser.version()}`);
  for (const [name, command] of Object.entries(games)) {
    const path = view(play(...command, '--max-turns', TURNS).file);
    const { page, errors } = await openFile(await browser.newContext(DESKTOP), path);
    await page.waitForSelector('body[aria-busy="false"]', { timeout: 0 });
    const [tenth, last] = await page.evaluate(timeSeeks, { turns: [10, TURNS], rounds: ROUNDS });
    assert.deepEqual(errors, []);
    const ratio = last / tenth;
    console.log(`${name}: turn 10 ${tenth.toFixed(1)} ms, last turn ${last.toFixed(1)} ms, ratio ${ratio.toFixed(2)}`);
    if (!(ratio <= MOST_RATIO)) process.exitCode = 1;
    await page.close();
  }
} finally {
  await browser.close();
}

// Drives the viewer as a person would, and reads what it shows.

import assert from 'node:assert/strict';

import { Maze } from '../../src/viewer/web/timing/maze.js';
import { Walk } from '../../src/viewer/web/timing/walk.js';
import { retype, useFiles } from './browser.js';

/** Gives a function that opens a page for a test, which then fails on any console error or request. */
export function useViewer() {
  const open = useFiles(() => false);
  return async (test, path, options) => {
    const page = await open(test, path, options);
    await settled(page);
    return page;
  };
}

/** Runs one of the viewer's tasks to its end, outside a browser. */
export function finish(task) {
  for (;;) {
    const { done, value } = task.next();
    if (done) return value;
  }
}

export function walkOf(replay) {
  return finish(Walk.trace(finish(Maze.build(replay.map)), replay));
}

export function nextFrame(page) {
  return page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Changes what follows the `#` of an open page's address. */
export function openLink(page, link) {
  return page.evaluate((hash) => new Promise((done) => {
    addEventListener('hashchange', () => done(), { once: true });
    location.hash = hash;
  }), link);
}

/** Waits until the viewer has worked everything out. If its script did not even start, this fails sooner. */
export async function settled(page) {
  await page.waitForSelector('body[aria-busy]', { timeout: 30_000 });
  await page.waitForSelector('body[aria-busy="false"]');
}

export async function shownTurn(page) {
  return Number(await page.inputValue('#turn'));
}

export async function goTo(page, turn) {
  await retype(page, '#turn', turn);
  await page.keyboard.press('Enter');
}

/** Drags along the timeline's axis, from its start to a turn. */
export async function scrubTo(page, turn) {
  const { x, y, width, height } = await page.locator('#timeline').boundingBox();
  const last = Number(await page.getAttribute('#timeline', 'aria-valuemax'));
  await page.mouse.move(x + 1, y + height - 5);
  await page.mouse.down();
  await page.mouse.move(x + (width * (turn + 0.5)) / (last + 1), y + height - 5, { steps: 3 });
  await page.mouse.up();
  assert.equal(await shownTurn(page), turn);
}

export function fact(page, name) {
  return page.locator(`#panel dt:text-is("${name}") + dd`).textContent();
}

export function themeColour(page, name) {
  return page.evaluate((key) => getComputedStyle(document.body).getPropertyValue(key).trim(), `--${name}`);
}

/** The board's colour at a point of the page, as #rrggbb. */
export function colourAt(page, point) {
  return page.evaluate(async ([x, y]) => {
    await new Promise(requestAnimationFrame);
    const board = document.getElementById('board');
    const { left, top } = board.getBoundingClientRect();
    // Reading from a copy keeps Chromium from warning about frequent reads.
    const copy = new OffscreenCanvas(1, 1).getContext('2d');
    copy.drawImage(board, Math.floor(x - left), Math.floor(y - top), 1, 1, 0, 0, 1, 1);
    const [red, green, blue] = copy.getImageData(0, 0, 1, 1).data;
    return `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, '0')}`;
  }, point);
}

export async function assertColour(page, point, name) {
  assert.equal(await colourAt(page, point), await themeColour(page, name), `expected ${name} at ${point}`);
}

/** Gives the point of the page at which a place lies, in a square maze that is shown whole. */
export async function mazePoints(page, size) {
  const { x, y, width, height } = await page.locator('#board').boundingBox();
  const margin = 14;
  const scale = (Math.min(width, height) - 2 * margin) / size;
  return (cellX, cellY) => [x + width / 2 + (cellX - size / 2) * scale, y + height / 2 + (cellY - size / 2) * scale];
}

export async function boardCentre(page) {
  const { x, y, width, height } = await page.locator('#board').boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function tooltipAt(page, point) {
  await page.mouse.move(...point);
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.getElementById('tooltip').innerText;
  });
}

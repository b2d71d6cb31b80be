// Starts a browser that is installed, and opens pages in it while watching for errors and requests.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

// Playwright is held at 1.64, because later versions send a command that Firefox ESR 153 does not know.
import { chromium, firefox } from 'playwright-core';

import { scratch } from './minos.js';

const PROGRAMS = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome'],
  firefox: ['firefox-esr', 'firefox'],
};

/** Only a test that fails waits this long, so it can suit the slowest machine. Set PATIENCE to see one fail sooner. */
const PATIENCE_MS = Number(process.env.PATIENCE ?? 180_000);

export const browserName = process.env.TEST_BROWSER ?? 'chromium';

const FIREFOX_DOWNLOADS = scratch('downloads');

function findProgram() {
  const names = PROGRAMS[browserName];
  assert.ok(names, `TEST_BROWSER must be ${Object.keys(PROGRAMS).join(' or ')}`);
  const variable = browserName.toUpperCase();
  const folders = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const program = process.env[variable] ?? candidates.find((path) => existsSync(path));
  assert.ok(program, `none of ${names.join(', ')} is on PATH; install one, or set ${variable}`);
  return program;
}

/** Only Firefox needs the colour scheme, since it cannot take one for each page. */
export function launchBrowser(colorScheme = 'light') {
  const executablePath = findProgram();
  if (browserName === 'chromium') return chromium.launch({ executablePath });
  const firefoxUserPrefs = {
    'layout.css.prefers-color-scheme.content-override': colorScheme === 'dark' ? 0 : 1,
    // This lets a test read the clipboard without a prompt.
    'dom.events.testing.asyncClipboard': true,
    // Playwright does not hear of a page that comes back from this cache.
    'browser.sessionhistory.max_total_viewers': 0,
    // Starting a process for each page would take most of the tests' time.
    'fission.webContentIsolationStrategy': 0,
    'dom.ipc.keepProcessesAlive.file': 1,
    'dom.ipc.keepProcessesAlive.web': 1,
    'dom.ipc.processCount': 1,
    'dom.ipc.processPrelaunch.enabled': false,
  };
  // This channel drives a stock Firefox by WebDriver BiDi. The default one needs Playwright's patched build.
  return firefox.launch({ executablePath, channel: 'moz-firefox', firefoxUserPrefs, downloadsPath: FIREFOX_DOWNLOADS });
}

/** Gives a function that makes a fresh profile from the options of Playwright's `newContext`. */
export function useProfiles() {
  const browsers = new Map();
  after(async () => {
    for (const browser of browsers.values()) await (await browser).close();
  });
  return async (options) => {
    const colorScheme = (browserName === 'firefox' && options.colorScheme) || 'light';
    if (!browsers.has(colorScheme)) browsers.set(colorScheme, launchBrowser(colorScheme));
    const browser = await browsers.get(colorScheme);
    const profile = await browser.newContext(options);
    profile.setDefaultTimeout(PATIENCE_MS);
    return profile;
  };
}

export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };

/** Opens a file. `errors` and `requests` (other than for the file itself) fill as the page runs. */
export async function openFile(profile, path, hash = '') {
  const page = await profile.newPage();
  const address = pathToFileURL(path).href;
  const errors = [];
  const requests = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('request', (request) => request.url().split('#')[0] !== address && requests.push(request.url()));
  await page.goto(address + hash);
  return { page, errors, requests };
}

/**
 * Gives a function that opens a file for a test. The test then fails on any console error, and on any request that
 * `isAllowed(url, path)` refuses. Options other than `hash` are those of Playwright's `newContext`.
 */
export function useFiles(isAllowed) {
  const newProfile = useProfiles();
  return async (test, path, { hash, ...options } = {}) => {
    const profile = await newProfile({ ...DESKTOP, ...options });
    const { page, errors, requests } = await openFile(profile, path, hash);
    test.after(async () => {
      await profile.close();
      assert.deepEqual(errors, []);
      assert.deepEqual(requests.filter((url) => !isAllowed(url, path)), []);
    });
    return page;
  };
}

/** Fails if a page is wider than its window. */
export async function assertFits(page) {
  const excess = await page.locator('html').evaluate((html) => html.scrollWidth - html.clientWidth);
  assert.equal(excess, 0, `${page.url()} is wider than its window`);
}

/** Repeats a check until it passes, for what takes an unknown time to come true. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(100);
    }
  }
}

/** Gives the name and the bytes of the file that an action makes the browser save. */
export async function downloadOf(page, action) {
  if (browserName === 'chromium') {
    const [download] = await Promise.all([page.waitForEvent('download'), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
  // Playwright does not hear of Firefox's downloads. The file is empty until its `.part` takes its place.
  await action();
  return eventually(() => {
    const [name, ...others] = readdirSync(FIREFOX_DOWNLOADS);
    const path = join(FIREFOX_DOWNLOADS, name);
    assert.ok(others.length === 0 && !name.endsWith('.part') && statSync(path).size > 0);
    const bytes = readFileSync(path);
    rmSync(path);
    return { name, bytes };
  });
}

/** Types over what a number box holds. In Firefox, Playwright's `fill` adds to it instead. */
export async function retype(page, selector, text) {
  // `press` does not wait for a page that is hidden until it has loaded.
  await page.locator(selector).waitFor();
  await page.press(selector, 'ControlOrMeta+a');
  await page.keyboard.press('Backspace');
  await page.keyboard.type(String(text));
}

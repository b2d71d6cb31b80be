// Starts real servers on loopback, and visits them as separate people.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createInterface } from 'node:readline';

import { eventually, useProfiles } from './browser.js';
import { binary, scratch, write } from './minos.js';

export const JOIN_CODE = 'open sesame';
export const SEED = 'a secret that is too long to guess';
export const MARKUP = '<img src=x onerror=alert(1)>';
/** A team's name that would be changed by being parsed, or put in a URL. */
export const ODD_NAME = 'Q&amp <i>(O\'s), Ñ+#!';

const TINY_GAMES = {
  timing: `entries = ["greedy"]
    [timing]
    size = "8x8"
    random_maps = 2
    radius = [4]
    max_turns = 300`,
  dynalab: `entries = ["naive+switch"]
    [dynalab]
    size = 4
    max_turns = 20
    seeds = 2`,
};

let contests = 0;

/** The profiles of those who are visiting. */
const visitors = new Set();

async function sendVisitorsAway() {
  for (const profile of visitors) await profile.close();
  visitors.clear();
}

/** Stops a server when the test ends. Its visitors go first, or a page that was still loading would log an error. */
export function stopAfter(t, stop) {
  t.after(() => sendVisitorsAway().finally(stop));
}

/** Serves a tiny contest until the test ends. `live` holds more lines of its `[live]` table. */
export function serveContest(t, game, options = {}) {
  const { name = 'Test cup', live = '', joining = `join_code = "${JOIN_CODE}"`, keys = 'max_turns = 300' } = options;
  const file = write(`contest-${++contests}.toml`, `name = ${JSON.stringify(name)}
    game = "${game}"
    seed = "${SEED}"
    ${TINY_GAMES[game].replace('max_turns = 300', keys)}
    [live]
    practice_rounds = 2
    ${joining}
    ${live}`);
  return serve(t, file, '--data', scratch(`data-${contests}`));
}

/** Runs `minos serve` until the test ends. With no arguments, that is the playground. */
export async function serve(t, ...args) {
  let child;
  const server = {
    /** With no arguments, it starts as it first did. */
    async start(...others) {
      const address = server.url ? new URL(server.url).host : '127.0.0.1:0';
      const options = { cwd: scratch('.'), stdio: ['ignore', 'pipe', 'inherit'] };
      child = spawn(binary, ['serve', ...others.length > 0 ? others : args, '--listen', address, '-j', '1'], options);
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      const read = async (pattern) => {
        for (let line = await lines.next(); !line.done; line = await lines.next()) {
          if (pattern.test(line.value)) return pattern.exec(line.value)[0];
        }
        assert.fail(`the server stopped before it printed ${pattern}`);
      };
      server.url = `${await read(/http:\S+/)}/`;
      if (args.length > 0) server.staffLink = await read(/http:\S+token=\S+/);
    },
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
  stopAfter(t, server.stop);
  await server.start();
  return server;
}

/** Runs `minos race` until the test ends, and gives its invitation. */
export async function hostRace(t, ...args) {
  const options = { cwd: scratch('.'), stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn(binary, ['race', ...args, '--listen', '127.0.0.1:0', '-j', '1'], options);
  stopAfter(t, () => child.kill('SIGKILL'));
  for await (const line of createInterface(child.stdout)) {
    if (line.endsWith('/race')) return /http:\S+/.exec(line)[0];
  }
  return assert.fail('the race stopped before it printed its invitation');
}

/**
 * Puts a reverse proxy before a server, and gives the address of the server under the proxy's sub-path.
 * `mischief` sees each request, as in `POST api/draft`. It may give `'stall'`, `'refuse'`, `'lose the answer'`, or a
 * script to answer with.
 */
export async function behindProxy(t, server, mischief = () => null) {
  const prefix = '/course/maze/';
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(prefix)) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const path = incoming.url.slice(prefix.length);
    const fate = mischief(`${method} ${path}`);
    if (fate === 'stall') return;
    if (fate === 'refuse') return outgoing.writeHead(502).end();
    if (fate?.script) return outgoing.writeHead(200, { 'Content-Type': 'text/javascript' }).end(fate.script);
    const onward = request(server.url + path, { method, headers }, (answer) => {
      if (fate === 'lose the answer') outgoing.writeHead(502).end();
      else answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  stopAfter(t, () => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}${prefix}`;
}

/** A date some minutes from now, as a contest file spells it. */
export function inMinutes(minutes) {
  return new Date(Date.now() + minutes * 60_000).toISOString().replace(/\.\d+/, '');
}

/** Adds a team without a browser. It can then submit Lua, and its `link` signs a browser in. */
export async function addTeam(server, name) {
  const call = async (path, options) => {
    const response = await fetch(`${server.url}api/${path}`, options);
    assert.ok(response.ok, `${path}: ${await response.clone().text()}`);
    return response.json();
  };
  const { token } = await call('teams', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ name, join_code: JOIN_CODE }),
  });
  const headers = { Authorization: `Bearer ${token}` };
  return {
    link: `${server.url}enter?token=${token}`,
    read: (path) => call(path, { headers }),
    /** Waits until it is ranked or rejected. */
    async submit(text, fileName = 'main.lua') {
      const body = new FormData();
      body.append('file', new File([text], fileName));
      const { id } = await call('submissions', { method: 'POST', headers, body });
      const state = async () => (await call(`submissions/${id}`, { headers })).state;
      await eventually(async () => assert.match(await state(), /ranked|rejected/));
    },
  };
}

/** Waits until the elements that match a selector have exactly these texts. */
export function shows(page, selector, ...texts) {
  return eventually(async () => assert.deepEqual(await page.locator(selector).allTextContents(), texts));
}

/** Waits until the element that matches a selector is visible, and its text matches a pattern. */
export function says(page, selector, pattern) {
  return eventually(async () => assert.match(await page.locator(`${selector} >> visible=true`).innerText(), pattern));
}

export function press(scope, name) {
  return scope.getByRole('button', { name, exact: true }).click();
}

/** Waits for the viewer in a page's frame to show a game, and gives the frame. */
export async function viewerIn(page) {
  const frame = page.frameLocator('.replay');
  await frame.locator('body.ready[aria-busy="false"]').waitFor();
  return frame;
}

/**
 * Gives a function that opens an address for a new person, with cookies and storage of their own. The test then fails
 * on any script error, breach of the page's policy, image made from text, or request outside the contest's address.
 */
export function useVisitors() {
  const newProfile = useProfiles();
  return async (t, address, options) => {
    const context = await newProfile({ viewport: { width: 1440, height: 900 }, ...options });
    const home = new URL('.', address).href;
    const problems = [];
    context.on('weberror', (error) => problems.push(error.error().stack));
    context.on('console', (message) => {
      // The browser logs each refusal by the server, which the pages expect and explain.
      const isRefusal = message.location().url.startsWith(`${home}api/`);
      if (message.type() === 'error' && !isRefusal) problems.push(message.text());
    });
    context.on('request', (sent) => {
      if (!sent.url().startsWith(home) || sent.url() === `${home}x`) problems.push(`a request to ${sent.url()}`);
    });
    visitors.add(context);
    t.after(async () => {
      await sendVisitorsAway();
      assert.deepEqual(problems, []);
    });
    const page = await context.newPage();
    await page.goto(address);
    return page;
  };
}

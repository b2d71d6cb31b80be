// Requests to the server. Every path is relative, so that the pages also work under a proxy's sub-path.

import { find, setText, untilNothingIsPressed } from './dom.js';
import { sentence, withLocalTimes } from './words.js';

const POLL_MS = 2000;
const PATIENCE_MS = 15_000;
/** A request may take a millisecond more for so many bytes. */
const SLOWEST_BYTES_PER_MS = 50;

/** @type {Record<string, string>} */
const ownHeaders = {};

/**
 * Has the server refuse this page's requests, should the browser be signed in as someone else.
 * @param {number} team
 */
export function actFor(team) {
  ownHeaders['Minos-Team'] = String(team);
}

/**
 * For a page that keeps its own token, where there is no cookie.
 * @param {string} token
 */
export function signInWith(token) {
  ownHeaders.Authorization = `Bearer ${token}`;
}

/** The server refused a request, or did not answer it. The message is fit to show. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer.
   * @param {unknown} [answer] All that the server said.
   */
  constructor(message, status, answer) {
    super(message);
    this.status = status;
    this.answer = answer;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options) {
  const headers = { ...ownHeaders, ...options.headers };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  if (response?.status === 401) {
    throw new Refusal('You are signed out. Open your private link again, or the new one if it was replaced.', 401);
  }
  if (response && answer?.error) throw new Refusal(sentence(withLocalTimes(answer.error)), response.status, answer);
  // What is not JSON comes from a proxy in front of the server.
  if (response?.status === 413) throw new Refusal('That is too large for the server to take.', response.status);
  throw new Refusal('The server is not answering. Try again in a moment.', 0);
}

/** @param {string} path */
export async function get(path) {
  const answer = await request(path, { cache: 'no-cache', signal: AbortSignal.timeout(2 * PATIENCE_MS) });
  await untilNothingIsPressed();
  return answer;
}

/**
 * @param {string} path
 * @param {object} content
 * @param {AbortSignal} [signal] Work that may take long is given up only by this.
 */
export function post(path, content = {}, signal = undefined) {
  const headers = { 'Content-Type': 'application/json' };
  const body = JSON.stringify(content);
  return request(path, { method: 'POST', headers, body, signal: signal ?? patienceFor(body.length) });
}

/** @param {number} bytes */
function patienceFor(bytes) {
  return AbortSignal.timeout(Math.round(PATIENCE_MS + bytes / SLOWEST_BYTES_PER_MS));
}

/**
 * Sends files again and again, until the server takes or refuses them. It takes them only once.
 * @param {string} path
 * @param {File[]} files
 * @param {() => void} onRetry
 */
export async function upload(path, files, onRetry) {
  const body = new FormData();
  for (const file of files) {
    // A file that has changed on the disk could not be read again, which would look like a lost connection.
    const content = await file.arrayBuffer().catch(() => null);
    if (!content) throw new Refusal(`${file.name} cannot be read.`, 400);
    body.append('file', new File([content], file.name));
  }
  const headers = { 'Idempotency-Key': crypto.getRandomValues(new Uint32Array(4)).join('-') };
  const size = files.reduce((sum, file) => sum + file.size, 0);
  for (;;) {
    try {
      return await request(path, { method: 'POST', headers, body, signal: patienceFor(size) });
    } catch (error) {
      if (!(error instanceof Refusal) || ![0, 408, 503].includes(error.status)) throw error;
    }
    onRetry();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * Gives the words of a refusal. Any other error is a mistake in the page, and is thrown on.
 * @param {unknown} error
 */
export function reasonFor(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/** @type {Map<Function, string>} Why each poll that is failing does so. */
const troubles = new Map();

/**
 * Calls `update` now and every few seconds, until it gives `'done'`. While it is refused, a banner says why.
 * @param {() => Promise<'done' | void>} update
 * @returns {() => void} Asks for the next call to come at once.
 */
export function poll(update, pauseMs = POLL_MS) {
  let isHurried = false;
  let wake = () => {};
  const pause = () => new Promise((resolve) => {
    wake = () => resolve(null);
    setTimeout(resolve, pauseMs);
  });
  async function repeat() {
    while (await attempt(update) !== 'done') {
      if (!isHurried) await pause();
      isHurried = false;
    }
  }
  repeat();
  return () => {
    isHurried = true;
    wake();
  };
}

/**
 * Reads something that a page cannot do without, however many tries that takes.
 * @param {string} path
 */
export function getPatiently(path) {
  return new Promise((resolve) => poll(async () => {
    resolve(await get(path));
    return 'done';
  }));
}

/** @param {() => Promise<'done' | void>} update */
async function attempt(update) {
  try {
    const outcome = await update();
    troubles.delete(update);
    return outcome;
  } catch (error) {
    const isAway = error instanceof Refusal && error.status === 0;
    const away = 'The server is not answering, so this page may be out of date. It will carry on by itself.';
    troubles.set(update, isAway ? away : reasonFor(error));
    // A token never starts to work again, and each try would count as a guess.
    if (error instanceof Refusal && error.status === 401) return 'done';
  } finally {
    const [trouble = ''] = troubles.values();
    setText(find('connection'), trouble);
    find('connection').hidden = !trouble;
  }
}

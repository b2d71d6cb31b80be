// Requests to the server. Every path is relative, so that the pages also work under a proxy's sub-path.

import { find, setText } from './dom.js';
import { sentence } from './words.js';

const POLL_MS = 2000;
const READ_PATIENCE_MS = 30_000;
/** The server gives an upload two minutes. */
const UPLOAD_PATIENCE_MS = 150_000;

/** The server refused a request, or did not answer it. The message is fit to show. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  if (response && answer?.error) throw new Refusal(sentence(answer.error), response.status);
  // What is not JSON comes from a proxy in front of the server.
  if (response?.status === 413) throw new Refusal('That is too large for the server to take.', response.status);
  throw new Refusal('The server is not answering. Try again in a moment.', 0);
}

/** @param {string} path */
export function get(path) {
  return request(path, { cache: 'no-cache', signal: AbortSignal.timeout(READ_PATIENCE_MS) });
}

/**
 * @param {string} path
 * @param {object} content
 */
export function post(path, content = {}) {
  const headers = { 'Content-Type': 'application/json' };
  return request(path, { method: 'POST', headers, body: JSON.stringify(content) });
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
  for (;;) {
    try {
      return await request(path, { method: 'POST', headers, body, signal: AbortSignal.timeout(UPLOAD_PATIENCE_MS) });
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

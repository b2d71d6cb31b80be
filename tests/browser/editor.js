// Works the editor as a person would.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { eventually } from './browser.js';
import { press } from './live.js';

export function starter(path) {
  return readFileSync(new URL(`../../scripts/kits/${path}`, import.meta.url), 'utf8');
}

/** Pastes over all the code. Playwright's `fill` would replace only the lines that are drawn. */
export async function setCode(page, text) {
  await page.locator('#code').waitFor();
  await page.focus('#code');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Backspace');
  await page.locator('#code').evaluate((code, pasted) => {
    const event = new Event('paste', { bubbles: true, cancelable: true });
    code.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => pasted } }));
  }, text);
}

/** The whole of the open file, of which only a part may be drawn. */
export function codeIn(page) {
  return page.locator('#code').evaluate(async (code) => {
    const { EditorView } = await import(new URL('assets/vendor/codemirror.js', location.href).href);
    return EditorView.findFromDOM(code).state.doc.toString();
  });
}

export function assertCode(page, text) {
  return eventually(async () => assert.equal(await codeIn(page), text));
}

export async function newFile(page, name) {
  await press(page, 'New file');
  await page.getByLabel('File name').fill(name);
  await press(page, 'Create');
  await page.locator('dialog').waitFor({ state: 'detached' });
}

export async function fromMenu(page, label) {
  await press(page, 'File ▾');
  await press(page, label);
}

// Making, renaming and deleting the draft's files, and bringing them in from elsewhere.

import { languageOf } from '../common/colouring.js';
import { askFor, askWhether, openDialog } from '../common/dialogs.js';
import { download, find, make } from '../common/dom.js';
import { get } from '../common/server.js';

/**
 * @import { SourceFile } from '../common/answers.js'
 * @import { Workspace } from './workspace.js'
 */

/** @param {Workspace} workspace */
export function bindFileMenu(workspace) {
  /** @type {Record<string, (workspace: Workspace) => unknown>} By the id of the button. */
  const actions = {
    'new-file': newFile,
    'rename-file': renameFile,
    'delete-file': deleteFile,
    'open-files': () => find('opened-files').click(),
    'save-file': ({ openFile }) => download(openFile.name, openFile.text),
    'start-again': startAgain,
  };
  const menu = find('file-menu');
  for (const [id, action] of Object.entries(actions)) {
    find(id).onclick = () => {
      menu.togglePopover(false);
      action(workspace);
    };
  }
  find('file-menu-button').onclick = () => {
    const { right, bottom } = find('file-menu-button').getBoundingClientRect();
    Object.assign(menu.style, { left: `${right + scrollX}px`, top: `${bottom + scrollY}px` });
    // Every strategy needs its main file.
    for (const id of ['rename-file', 'delete-file']) {
      find(id).toggleAttribute('disabled', workspace.openFile.name === workspace.mainName);
    }
  };
  whenFilesArePicked('opened-files', (files) => openPicked(workspace, files));
}

/**
 * @param {string} id It names a file input.
 * @param {(files: File[]) => void} picked
 */
export function whenFilesArePicked(id, picked) {
  /** @type {HTMLInputElement} */
  const input = find(id);
  input.onchange = () => {
    const files = [...input.files ?? []];
    // Otherwise the same file could not be picked twice running.
    input.value = '';
    if (files.length > 0) picked(files);
  };
}

/**
 * @param {Workspace} workspace
 * @param {{title: string, value: string, verb: string}} question
 */
async function askForName({ language, files }, question) {
  const complete = (/** @type {string} */ name) => (name.endsWith(`.${language}`) ? name : `${name}.${language}`);
  const name = await askFor({ ...question, label: 'File name' }, (text) => {
    if (!/^[\w-]+(\/[\w-]+)*\.\w+$/.test(complete(text))) {
      return `Use letters, digits, - and _, with / after a folder: paths.${language}, or lib/heap.${language}.`;
    }
    const isTaken = files.some((file) => file.name.toLowerCase() === complete(text).toLowerCase());
    return isTaken ? `There is a ${complete(text)} already.` : null;
  });
  return name && complete(name);
}

/** @param {Workspace} workspace */
async function newFile(workspace) {
  const name = await askForName(workspace, { title: 'New file', value: '', verb: 'Create' });
  if (!name) return;
  const path = name.replace(/\.\w+$/, '');
  const alias = path.replace(/.*\//, '').replace(/^\d|-/g, '_');
  const text = workspace.language === 'lua'
    ? `-- In main.lua: local ${alias} = require("${path.replaceAll('/', '.')}")\nlocal M = {}\n\nreturn M\n`
    : `// In main.rhai: import "${path}" as ${alias};\n`;
  workspace.put({ name, text });
  workspace.code.focus();
}

/** @param {Workspace} workspace */
async function renameFile(workspace) {
  const name = await askForName(workspace, { title: 'Rename', value: workspace.openFile.name, verb: 'Rename' });
  if (name) workspace.renameOpenFile(name);
}

/** @param {Workspace} workspace */
async function deleteFile(workspace) {
  if (await askWhether(`Delete ${workspace.openFile.name}?`, 'This cannot be undone.', 'Delete')) {
    workspace.deleteOpenFile();
  }
}

/** @param {Workspace} workspace */
async function startAgain(workspace) {
  const consequence = 'The example replaces all your files in this language. Your submissions are kept.';
  if (await askWhether('Start again?', consequence, 'Start again')) workspace.replaceAll(workspace.language);
}

/**
 * @param {Workspace} workspace
 * @param {File[]} picked
 */
async function openPicked(workspace, picked) {
  const language = languageOf(picked[0].name);
  if (!language || picked.some(({ name }) => languageOf(name) !== language)) {
    openDialog('Those cannot be opened', '', make('p', {}, 'Pick files that are all Lua, or all Rhai.'));
    return;
  }
  workspace.switchTo(language);
  for (const file of picked) {
    const text = await file.text();
    // A lone script that defines `step` is a whole strategy, whatever it is called.
    const name = picked.length === 1 && /^(function|fn) step\b/m.test(text) ? workspace.mainName : file.name;
    const isTaken = workspace.files.some((each) => each.name === name);
    if (!isTaken || await askWhether(`Replace ${name}?`, `${file.name} will take its place.`, 'Replace')) {
      workspace.put({ name, text });
    }
  }
}

/**
 * @param {Workspace} workspace
 * @param {string} id
 */
export async function openSubmission(workspace, id) {
  /** @type {{files: SourceFile[]}} */
  const { files } = await get(`submissions/${encodeURIComponent(id)}/source`);
  const scripts = files.filter(({ name }) => languageOf(name));
  const main = scripts.find(({ name }) => name.startsWith('main.')) ?? scripts[0];
  const language = main && languageOf(main.name);
  const consequence = 'It replaces your draft in that language.';
  if (!language || !await askWhether('Open this submission?', consequence, 'Open it')) return;
  main.name = `main.${language}`;
  workspace.replaceAll(language, scripts.filter(({ name }) => languageOf(name) === language));
}

// Making, renaming and deleting the draft's files, and bringing them in from elsewhere.

import { languageOf } from '../code/area.js';
import { askFor, askWhether, openDialog } from '../common/dialogs.js';
import { download, find, make, whenFilesArePicked } from '../common/dom.js';
import { goBackTo } from './history.js';
import { hideNotice, showNotice } from './notices.js';

/** @import { Workspace } from './workspace.js' */

const MAX_FILE_BYTES = 2 << 20;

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
  find('commands').append(...Object.entries(workspace.code.commands).map(([label, command]) => make('button', {
    onclick: () => {
      menu.togglePopover(false);
      command();
    },
  }, label)));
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
 * A name without a suffix is a script's.
 * @param {Workspace} workspace
 * @param {{title: string, value: string, verb: string}} question
 */
async function askForName({ language, files }, question) {
  const complete = (/** @type {string} */ name) => (name.includes('.') ? name : `${name}.${language}`);
  const name = await askFor({ ...question, label: 'File name' }, (text) => {
    if (!/^[\w-]+(\/[\w-]+)*\.\w+$/.test(complete(text))) {
      return `Use letters, digits, - and _, with / after a folder: lib/heap.${language}, or data/weights.txt.`;
    }
    if ((languageOf(complete(text)) ?? language) !== language) return 'A strategy’s scripts are all in one language.';
    const others = files.filter((file) => file.name !== question.value);
    const isTaken = others.some((file) => file.name.toLowerCase() === complete(text).toLowerCase());
    return isTaken ? `There is a ${complete(text)} already.` : null;
  });
  return name && complete(name);
}

/** @param {string} name */
function firstLines(name) {
  const path = name.replace(/\.\w+$/, '');
  const dotted = path.replaceAll('/', '.');
  const alias = path.replace(/.*\//, '').replace(/^\d|-/g, '_');
  const language = languageOf(name);
  if (!language) return '';
  return {
    lua: `-- In main.lua: local ${alias} = require("${dotted}")\nlocal M = {}\n\nreturn M\n`,
    rhai: `// In main.rhai: import "${path}" as ${alias};\n`,
    py: `# In main.py: import ${dotted}\n`,
  }[language];
}

/** @param {Workspace} workspace */
async function newFile(workspace) {
  const name = await askForName(workspace, { title: 'New script or data file', value: '', verb: 'Create' });
  if (!name) return;
  workspace.put({ name, text: firstLines(name) });
  workspace.code.focus();
  if (languageOf(name)) return;
  const call = workspace.language === 'py' ? `open("${name}").read()` : `read_data("${name}")`;
  showNotice('data', `A script gets this file’s text from ${call}.`, {
    Dismiss: () => hideNotice('data'),
  });
}

/** @param {Workspace} workspace */
async function renameFile(workspace) {
  const name = await askForName(workspace, { title: 'Rename', value: workspace.openFile.name, verb: 'Rename' });
  if (name) workspace.renameOpenFile(name);
}

/** @param {Workspace} workspace */
function deleteFile(workspace) {
  const { openFile, files } = workspace;
  goBackTo(workspace, files.filter((file) => file !== openFile), `without ${openFile.name}`);
}

/** @param {Workspace} workspace */
function startAgain(workspace) {
  goBackTo(workspace, workspace.starter, 'the example');
}

/**
 * @param {Workspace} workspace
 * @param {File[]} picked
 */
async function openPicked(workspace, picked) {
  const refuse = (/** @type {string} */ why) => void openDialog('Those cannot be opened', '', make('p', {}, why));
  const [language = workspace.language, another] = new Set(picked.flatMap(({ name }) => languageOf(name) ?? []));
  if (another || !workspace.offers(language)) return refuse('Pick scripts in one of the editor’s languages.');
  const large = picked.find(({ size }) => size > MAX_FILE_BYTES);
  if (large) return refuse(`${large.name} is over 2 MiB. Zip the strategy, and upload it.`);
  const files = await Promise.all(picked.map(async (file) => ({ name: file.name, text: await textOf(file) })));
  const binary = files.find(({ text }) => text.includes('\0'));
  if (binary) return refuse(`${binary.name} is not text. Zip the strategy, and upload it.`);

  if (language !== workspace.language) workspace.switchTo(language);
  for (const file of files) {
    // A lone script that defines `step` is a whole strategy, whatever it is called.
    const isWhole = files.length === 1 && languageOf(file.name) && /^(function|fn|def) step\b/m.test(file.text);
    const name = isWhole ? workspace.mainName : file.name;
    const isTaken = workspace.files.some((each) => each.name === name);
    if (!isTaken || await askWhether(`Replace ${name}?`, `${file.name} will take its place.`, 'Replace')) {
      workspace.put({ name, text: file.text });
    }
  }
}

/**
 * Unlike `file.text()`, a reader heeds the mark at the start of a file that Windows saved as UTF-16.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).replace(/\r\n?/g, '\n'));
    reader.onerror = () => reject(reader.error);
  });
}

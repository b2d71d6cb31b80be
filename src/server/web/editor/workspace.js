// The draft: its files, their tabs, the faults marked in them, and keeping it in the browser.

import { find, make, setText, showRows } from '../common/dom.js';
import { recall, remember, storageKey } from '../common/storage.js';
import { CodeArea } from './code-area.js';

/**
 * @import { Kit, SourceFile } from '../common/answers.js'
 * @import { Fault, Place } from '../common/faults.js'
 * @import { Language } from '../common/colouring.js'
 * @typedef {{files: SourceFile[], open: string}} Folder
 * @typedef {{language: Language} & Record<Language, Folder>} Draft Each language has files of its own.
 */

/** @param {SourceFile[]} files */
function folderOf(files) {
  const open = files.find(({ name }) => name.startsWith('main.')) ?? files[0];
  return { files: structuredClone(files), open: open.name };
}

export class Workspace {
  code = new CodeArea(() => {
    // The lines may have moved, so the marks can no longer be trusted.
    this.#faults = this.#faults.filter((fault) => this.#fileAt(fault) !== this.openFile);
    this.#showFaults();
    this.#save();
  });

  /** @type {Fault[]} */
  #faults = [];
  #draftName;
  #starters;
  /** @type {Draft} */
  #draft;

  /**
   * @param {string} draftName
   * @param {Kit['starters']} starters
   */
  constructor(draftName, starters) {
    this.#draftName = draftName;
    this.#starters = starters;
    this.#draft = this.#recallDraft();
    this.#show();
    // Without this, typing in a forgotten tab would overwrite the work done in another.
    addEventListener('storage', ({ key }) => {
      if (key === storageKey(this.#draftName)) this.load(this.#draftName, this.#starters);
    });
  }

  get language() {
    return this.#draft.language;
  }

  get files() {
    return this.#draft[this.language].files;
  }

  get openFile() {
    return this.files.find(({ name }) => name === this.#draft[this.language].open) ?? this.files[0];
  }

  get mainName() {
    return `main.${this.language}`;
  }

  /**
   * Shows the draft that the browser has under this name, or else the starters.
   * @param {string} draftName
   * @param {Kit['starters']} starters
   */
  load(draftName, starters) {
    this.#draftName = draftName;
    this.#starters = starters;
    this.#draft = this.#recallDraft();
    this.#faults = [];
    this.#show();
  }

  /** @param {Language} language */
  switchTo(language) {
    this.#draft.language = language;
    this.#faults = [];
    this.open(this.openFile.name);
  }

  /** @param {string} name */
  open(name) {
    this.#draft[this.language].open = name;
    this.#show();
    this.#save();
  }

  /**
   * Adds a file, in place of any that has its name, and opens it.
   * @param {SourceFile} file
   */
  put(file) {
    const index = this.files.findIndex(({ name }) => name === file.name);
    this.files[index < 0 ? this.files.length : index] = file;
    this.open(file.name);
  }

  /** @param {string} name */
  renameOpenFile(name) {
    this.openFile.name = name;
    this.open(name);
  }

  deleteOpenFile() {
    this.files.splice(this.files.indexOf(this.openFile), 1);
    this.open(this.mainName);
  }

  /**
   * @param {Language} language
   * @param {SourceFile[]} files
   */
  replaceAll(language, files = this.#starters[language]) {
    this.#draft[language] = folderOf(files);
    this.switchTo(language);
  }

  /**
   * Marks the faults' lines and opens the first, unless the files have changed since they were sent.
   * @param {Fault[]} faults
   * @param {SourceFile[]} sent
   */
  markFaults(faults, sent) {
    const isCurrent = JSON.stringify(sent) === JSON.stringify(this.files);
    this.#faults = isCurrent ? faults.filter((fault) => fault.line && this.#fileAt(fault)) : [];
    this.#showFaults();
    if (this.#faults.length > 0) this.#reveal(this.#faults[0]);
  }

  /** @param {Place} place */
  goTo(place) {
    this.#reveal(place);
    this.code.focus();
  }

  /** @param {Place} place */
  #reveal(place) {
    const file = this.#fileAt(place);
    if (!file) return;
    this.open(file.name);
    this.code.goToLine(place.line ?? 1);
  }

  /** @param {Place} place */
  #fileAt({ file }) {
    return this.files.find(({ name }) => name === (file ?? this.mainName));
  }

  /** @returns {Draft} */
  #recallDraft() {
    const { lua, rhai } = this.#starters;
    return recall(this.#draftName) ?? { language: 'lua', lua: folderOf(lua), rhai: folderOf(rhai) };
  }

  #save() {
    const isKept = remember(this.#draftName, this.#draft);
    setText(find('saved'), isKept ? 'Draft saved' : 'This browser will not keep your draft');
    find('saved').className = isKept ? '' : 'worse';
    onbeforeunload = isKept ? null : (event) => event.preventDefault();
  }

  #show() {
    /** @type {HTMLSelectElement} */ (find('language')).value = this.language;
    this.code.open(this.openFile, this.language);
    this.#showFaults();
  }

  #showFaults() {
    const own = this.#faults.filter((fault) => this.#fileAt(fault) === this.openFile);
    this.code.markFaults(new Map(own.map(({ line, message = '' }) => [line ?? 0, message.split('\n')[0]])));
    const tabs = this.files.map((file) => ({
      name: file.name,
      isOpen: file === this.openFile,
      isFaulty: this.#faults.some((fault) => this.#fileAt(fault) === file),
    }));
    showRows(find('files'), tabs, ({ name }) => name, ({ name, isOpen, isFaulty }) => make('button', {
      className: isFaulty ? 'faulty' : '',
      ariaPressed: String(isOpen),
      onclick: () => {
        this.open(name);
        this.code.focus();
      },
    }, name));
  }
}

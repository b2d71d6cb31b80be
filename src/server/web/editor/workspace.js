// The draft as this browser has it: its files, their tabs, and the faults marked in them.

import { codeArea, languageOf } from '../code/area.js';
import { explainAtCaret, knownTopics } from '../code/topics.js';
import { fill, find, make, showRows } from '../common/dom.js';
import { recall, remember, storageKey } from '../common/storage.js';

/**
 * @import { Kit, SourceFile } from '../common/answers.js'
 * @import { Fault, Place } from '../common/faults.js'
 * @import { Standing } from './saving.js'
 * @typedef {'lua' | 'rhai' | 'py'} Language
 * @typedef {{files: SourceFile[], open: string}} Folder
 * @typedef {{language: Language, left?: Language, standing?: Standing} & Partial<Record<Language, Folder>>} Shelf
 *   What the browser stores. One language's folder is the draft: the chosen one, or the one that was `left` for a
 *   look at another's example.
 */

/** @type {Record<string, string>} */
const LANGUAGE_NAMES = { lua: 'Lua', rhai: 'Rhai', py: 'Python' };

/**
 * @param {SourceFile[]} one
 * @param {SourceFile[]} other
 */
export function areSame(one, other) {
  const isInOther = (/** @type {SourceFile} */ file) =>
    other.some(({ name, text }) => name === file.name && text === file.text);
  return one.length === other.length && one.every(isInOther);
}

/** @param {SourceFile[]} files */
function mainOf(files) {
  const scripts = files.filter(({ name }) => languageOf(name));
  return scripts.find(({ name }) => name.startsWith('main.')) ?? scripts[0] ?? files[0];
}

export class Workspace {
  /**
   * Called after each change. The second kind replaces work, which should then be kept as a version.
   * @type {(kind: 'edit' | 'replacement' | 'another tab') => void}
   */
  onChange = () => {};
  /** Whether the browser took the last copy. */
  isStored = true;

  /** @type {Fault[]} */
  #faults = [];
  #name = '';
  /** @type {Kit['starters']} */
  #starters = {};
  /** @type {Shelf} */
  #shelf = { language: 'lua' };

  code = codeArea(find('code-area'), {
    changed: (file) => {
      // The lines may have moved, so the marks can no longer be trusted.
      this.#faults = this.#faults.filter((fault) => this.#fileAt(fault) !== file);
      this.#showTabs();
      this.#changed('edit');
    },
    caretMoved: explainAtCaret,
    topics: knownTopics,
  }, recall('undo', 'sessionStorage') ?? {});

  constructor() {
    // Without this, typing in a forgotten tab would overwrite the work done in another.
    addEventListener('storage', ({ key, newValue }) => {
      if (key !== storageKey(this.#name) || newValue === null) return;
      const { language, openFile } = this;
      this.#shelf = JSON.parse(newValue);
      if (this.language === language) this.#folder.open = openFile.name;
      this.#show();
      this.onChange('another tab');
    });
    addEventListener('pagehide', () => remember('undo', this.code.memories(), 'sessionStorage'));
    /** @type {HTMLSelectElement} */
    const select = find('language');
    select.onchange = () => this.switchTo(/** @type {Language} */ (select.value));
  }

  /** It tells one team's or game's draft from another's. */
  get name() {
    return this.#name;
  }

  get language() {
    return this.#shelf.language;
  }

  get starter() {
    return this.#starters[this.language] ?? [];
  }

  get #folder() {
    return this.#shelf[this.language] ??= { files: structuredClone(this.starter), open: '' };
  }

  get files() {
    return this.#folder.files;
  }

  /** The files to keep. An example does not take the place of work until it is changed. */
  get draft() {
    return this.#shelf[this.#shelf.left ?? this.language]?.files ?? this.files;
  }

  get openFile() {
    return this.files.find(({ name }) => name === this.#folder.open) ?? mainOf(this.files);
  }

  get mainName() {
    return `main.${this.language}`;
  }

  /** How the draft stands to the server's. It is stored with the files that it is true of. */
  get standing() {
    return this.#shelf.standing;
  }

  set standing(standing) {
    this.#shelf.standing = standing;
  }

  /**
   * Shows the draft that the browser has under this name, or else a starter.
   * @param {string} name
   * @param {Kit['starters']} starters
   */
  load(name, starters) {
    this.#name = name;
    this.#starters = starters;
    this.#shelf = recall(name) ?? { language: 'lua' };
    this.#faults = [];
    this.#show();
  }

  /** @param {Language} language */
  offers(language) {
    return language in this.#starters;
  }

  store() {
    this.isStored = remember(this.#name, this.#shelf);
  }

  /** @param {Language} language */
  switchTo(language) {
    const left = this.#shelf.left ?? this.language;
    const leavesWork = !areSame(this.draft, this.#starters[left] ?? []);
    this.#shelf.language = language;
    this.#faults = [];
    this.#show();
    if (leavesWork && areSame(this.files, this.starter)) {
      this.#shelf.left = left;
      this.store();
    } else {
      this.#changed('replacement');
    }
  }

  /** @param {string} name */
  open(name) {
    this.#folder.open = name;
    this.#show();
    this.store();
  }

  /**
   * Adds a file, in place of any that has its name, and opens it.
   * @param {SourceFile} file
   */
  put(file) {
    const index = this.files.findIndex(({ name }) => name === file.name);
    this.files[index < 0 ? this.files.length : index] = file;
    this.open(file.name);
    this.#changed(index < 0 ? 'edit' : 'replacement');
  }

  /** @param {string} name */
  renameOpenFile(name) {
    this.openFile.name = name;
    this.open(name);
    this.#changed('edit');
  }

  /**
   * Shows other files, and tells nobody.
   * @param {SourceFile[]} files
   */
  take(files) {
    const open = this.#folder.open;
    this.#shelf.language = languageOf(mainOf(files).name) ?? this.language;
    this.#shelf[this.language] = { files: structuredClone(files), open };
    delete this.#shelf.left;
    this.#faults = [];
    this.#show();
  }

  /** @param {SourceFile[]} files */
  replaceAll(files) {
    this.take(files);
    this.#changed('replacement');
  }

  /**
   * Marks the faults' lines and opens the first, unless the files have changed since they were sent.
   * @param {Fault[]} faults
   * @param {SourceFile[]} sent
   */
  markFaults(faults, sent) {
    this.#faults = areSame(sent, this.files) ? faults.filter((fault) => fault.line && this.#fileAt(fault)) : [];
    this.#show();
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

  /** @param {'edit' | 'replacement'} kind */
  #changed(kind) {
    const wasLooking = this.#shelf.left !== undefined;
    delete this.#shelf.left;
    this.store();
    this.onChange(wasLooking ? 'replacement' : kind);
  }

  #show() {
    const languages = Object.keys(LANGUAGE_NAMES).filter((each) => each in this.#starters || each === this.language);
    fill(find('language'), ...languages.map((value) =>
      make('option', { value, selected: value === this.language }, LANGUAGE_NAMES[value])));
    this.code.open(this.openFile, `${this.#name} ${this.openFile.name}`);
    this.code.markFaults(this.#faults.filter((fault) => this.#fileAt(fault) === this.openFile));
    this.#showTabs();
  }

  #showTabs() {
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

// Keeps the draft on the server, and never over a teammate's save that has not been seen here.
//
// While such a save waits for a choice, this browser's own go on, but are set aside.

import { openDialog } from '../common/dialogs.js';
import { find, make, setText } from '../common/dom.js';
import { get, post, reasonFor, Refusal } from '../common/server.js';
import { isSignedOut } from '../common/shell.js';
import { moment } from '../common/words.js';
import { differences } from './differences.js';
import { hideNotice, showNotice } from './notices.js';
import { areSame } from './workspace.js';

/**
 * @import { Draft, DraftSaved, SourceFile } from '../common/answers.js'
 * @import { Workspace } from './workspace.js'
 *
 * @typedef {object} Standing
 * @property {string} editor A random name for this browser.
 * @property {number} revision The server's revision that the files build on.
 * @property {boolean} isAhead Whether they have changed since.
 * @property {boolean} isNewVersion Whether that revision must be kept when they are saved.
 */

/** A save waits for a pause in the typing, but not for ever. */
const PAUSE_MS = 1000;
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 3000;

/**
 * @param {string} words
 * @param {'' | 'worse'} tone
 */
export function saySaved(words, tone = '') {
  setText(find('saved'), words);
  Object.assign(find('saved'), { className: tone, title: words });
}

export class Saver {
  #workspace;
  /** @type {Draft | null} A teammate's save that is waiting for a choice. */
  #theirs = null;
  /** @type {SourceFile[]} The files as the server last had them from here, in line or aside. */
  #saved = [];
  /** @type {SourceFile[][]} Work that was replaced before the server had it. */
  #replaced = [];
  /** @type {SourceFile[]} The files before the latest change. */
  #previous = [];
  /** @type {string | null} Why the last save failed. */
  #trouble = null;
  /** Counted, to notice one that is made during a save. */
  #replacements = 0;
  #isBusy = false;
  #timer = 0;
  #waitingSince = 0;

  /**
   * @param {Workspace} workspace
   * @param {Draft} draft The server's.
   */
  constructor(workspace, draft) {
    this.#workspace = workspace;
    workspace.standing ??= {
      editor: crypto.getRandomValues(new Uint32Array(2)).join('-'),
      // Work that no server has seen builds on no revision, unless there is nothing that it could replace.
      revision: draft.revision === 0 ? 0 : -1,
      isAhead: !areSame(workspace.draft, workspace.starter),
      isNewVersion: true,
    };
    if (this.#standing.isAhead) this.#meet(draft);
    else this.#take(draft);
    this.#previous = structuredClone(workspace.draft);
    workspace.onChange = (kind) => (kind === 'another tab' ? this.#followTab() : this.#noteChange(kind));
    addEventListener('visibilitychange', () => this.saveNow());
    onbeforeunload = (event) => {
      if (!workspace.isStored && this.#isUnsaved) event.preventDefault();
    };
    this.saveNow();
  }

  get #standing() {
    return /** @type {Standing} */ (this.#workspace.standing);
  }

  get editor() {
    return this.#standing.editor;
  }

  get #isUnsaved() {
    return this.#replaced.length > 0 || this.#standing.isAhead && !areSame(this.#workspace.draft, this.#saved);
  }

  /** @param {number} revision The server's latest. */
  async hear(revision) {
    const isNews = () => !this.#isBusy && revision > (this.#theirs ?? this.#standing).revision;
    if (!isNews()) return;
    /** @type {Draft} */
    const draft = await get('draft');
    if (!isNews()) return;
    this.#meet(draft);
    this.saveNow();
  }

  async saveNow() {
    clearTimeout(this.#timer);
    this.#waitingSince = 0;
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      this.#showStatus();
      while (this.#isUnsaved) await this.#saveNext();
      this.#trouble = null;
    } catch (error) {
      this.#trouble = reasonFor(error);
      this.#timer = setTimeout(() => this.saveNow(), RETRY_MS);
    } finally {
      this.#isBusy = false;
      this.#showStatus();
    }
  }

  async #saveNext() {
    // Each try with a dead token would count as a guess.
    if (isSignedOut()) throw new Refusal('You are signed out.', 401);
    const { editor, revision, isNewVersion } = this.#standing;
    const replacements = this.#replacements;
    const isReplaced = this.#replaced.length > 0;
    const files = this.#replaced[0] ?? structuredClone(this.#workspace.draft);
    const isAside = isReplaced || this.#theirs !== null;
    const save = { editor, files, is_aside: isAside, is_new_version: isReplaced || isNewVersion };
    try {
      /** @type {DraftSaved} */
      const saved = await post('draft', { ...save, revision: Math.max(revision, 0) });
      if (isReplaced) {
        this.#replaced.shift();
        return;
      }
      this.#saved = files;
      this.#standing.isNewVersion &&= replacements !== this.#replacements;
      if (!isAside) this.#standOn(saved.revision, files);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 409) throw error;
      this.#meet(/** @type {Draft} */ (error.answer));
    }
  }

  /**
   * @param {number} revision
   * @param {SourceFile[]} files That revision's.
   */
  #standOn(revision, files) {
    Object.assign(this.#standing, { revision, isAhead: !areSame(files, this.#workspace.draft) });
    this.#saved = files;
    this.#theirs = null;
    hideNotice('teammate');
    this.#workspace.store();
  }

  /** @param {Draft} draft */
  #take({ revision, files }) {
    this.#workspace.take(files);
    this.#previous = files;
    this.#standOn(revision, files);
  }

  /** @param {Draft} draft The server's, which may be news. */
  #meet(draft) {
    const { revision, files, saved: version } = draft;
    // It is this browser's own if the answer to a save was lost.
    const isKnown = revision === this.#standing.revision || version?.editor === this.editor;
    if (isKnown || !version || areSame(files, this.#workspace.draft)) return this.#standOn(revision, files);
    this.#theirs = draft;
    showNotice('teammate', `A teammate saved another version at ${moment(version.time_ms)}. Both are kept.`, {
      'See the difference': () => this.#showDifference(draft),
      'Take theirs': () => this.#takeTheirs(draft),
      'Keep mine': () => this.#keepMine(draft),
    });
  }

  /** @param {Draft} theirs */
  #showDifference(theirs) {
    const choice = (/** @type {string} */ label, /** @type {() => void} */ choose) => make('button', {
      onclick: () => {
        dialog.close();
        choose();
      },
    }, label);
    const dialog = openDialog('Your teammate’s version', 'conflict',
      differences(theirs.files, this.#workspace.draft, 'theirs'),
      make('p', 'muted', 'Whichever you choose, History keeps the other.'),
      make('footer', {},
        choice('Take theirs', () => this.#takeTheirs(theirs)), choice('Keep mine', () => this.#keepMine(theirs))));
  }

  /** @param {Draft} theirs */
  #takeTheirs(theirs) {
    this.#keepIfUnsaved(this.#workspace.draft);
    this.#take(theirs);
    this.#standing.isNewVersion = true;
    this.saveNow();
  }

  /** @param {Draft} theirs */
  #keepMine({ revision, files }) {
    this.#standing.isNewVersion = true;
    this.#standOn(revision, files);
    this.saveNow();
  }

  /** @param {SourceFile[]} files */
  #keepIfUnsaved(files) {
    if (!areSame(files, this.#saved)) this.#replaced.push(structuredClone(files));
  }

  /** The other tab saves what it typed, and has perhaps made the choice. */
  #followTab() {
    this.#previous = structuredClone(this.#workspace.draft);
    if (!this.#standing.isAhead) this.#saved = this.#previous;
    if (this.#theirs && this.#theirs.revision <= this.#standing.revision) {
      this.#theirs = null;
      hideNotice('teammate');
    }
    this.#saveSoon(RETRY_MS);
  }

  /** @param {'edit' | 'replacement'} kind */
  #noteChange(kind) {
    if (kind === 'replacement') {
      this.#keepIfUnsaved(this.#previous);
      this.#replacements++;
      this.#standing.isNewVersion = true;
    }
    this.#previous = structuredClone(this.#workspace.draft);
    this.#standing.isAhead = true;
    this.#workspace.store();
    this.#saveSoon(PAUSE_MS);
  }

  /** @param {number} pauseMs */
  #saveSoon(pauseMs) {
    this.#waitingSince ||= Date.now();
    clearTimeout(this.#timer);
    const leftMs = this.#waitingSince + LONGEST_WAIT_MS - Date.now();
    this.#timer = setTimeout(() => this.saveNow(), Math.min(pauseMs, leftMs));
    this.#showStatus();
  }

  #showStatus() {
    if (!this.#isUnsaved) {
      if (this.#theirs && this.#standing.isAhead) saySaved('Saved on the server, beside your teammate’s');
      else saySaved(this.#standing.revision > 0 ? 'Saved on the server' : 'No changes');
    } else if (!this.#trouble) {
      saySaved('Saving…');
    } else {
      saySaved(`${this.#workspace.isStored ? 'Saved only in this browser' : 'Not saved'}. ${this.#trouble}`, 'worse');
    }
  }
}

// Choosing a keeper: a built-in rule, or a script of one's own.

import { codeArea } from '../code/area.js';
import { chapters, explainAtCaret, knownTopics, learnTopics } from '../code/topics.js';
import { askWhether, openDialog } from '../common/dialogs.js';
import { fill, find, make, setText, withCode } from '../common/dom.js';
import { recall, remember } from '../common/storage.js';
import { capitalised } from '../common/words.js';

/**
 * @import { KeeperChoice, RaceKit, SourceFile } from '../common/answers.js'
 * @import { Fault } from '../common/faults.js'
 */

const OWN = 'Write my own';
const TYPING_PAUSE_MS = 900;

/**
 * The file of a keeper that is a script.
 * @param {KeeperChoice} keeper
 * @returns {SourceFile}
 */
export function fileOf(keeper) {
  const [[language, text]] = Object.entries(keeper);
  return { name: `keeper.${language}`, text };
}

export class Choice {
  #kit;
  #changed;
  #storageName;
  /** @type {{picked: string, language: string, files: Record<string, SourceFile>}} */
  #kept;
  #code;
  #timer = 0;

  /**
   * @param {RaceKit} kit
   * @param {string} person
   * @param {() => void} changed
   */
  constructor(kit, person, changed) {
    this.#kit = kit;
    this.#changed = changed;
    this.#storageName = `keeper ${person}`;
    const [lua, rhai] = kit.starters.map(fileOf);
    this.#kept = recall(this.#storageName) ?? { picked: this.#anyPlainRule(), language: 'lua', files: { lua, rhai } };
    learnTopics(kit.reference);
    const owner = { changed: () => this.#keep(TYPING_PAUSE_MS), caretMoved: explainAtCaret, topics: knownTopics };
    this.#code = codeArea(find('code-area'), owner);

    const option = (/** @type {{name: string, grade: string}} */ { name, grade }) => make('label', 'rule',
      make('input', { type: 'radio', name: 'rule', value: name, onchange: () => this.#pick(name) }),
      make('b', {}, capitalised(name)), make('span', 'muted', grade));
    fill(find('rules'), ...[...kit.built_ins, { name: OWN, grade: 'Lua or Rhai' }].map(option));
    /** @type {HTMLSelectElement} */
    const language = find('language');
    language.onchange = () => {
      this.#kept.language = language.value;
      this.#pick(OWN);
    };
    find('edit-rule').onclick = () => this.#editBuiltIn();
    find('show-api').onclick = showFunctions;
    this.#show();
  }

  /** @returns {KeeperChoice} */
  get keeper() {
    const { picked, language, files } = this.#kept;
    if (picked !== OWN) return { built_in: picked };
    return language === 'lua' ? { lua: files.lua.text } : { rhai: files.rhai.text };
  }

  /** Everyone has seen the last race's rule, so a built-in gives way to another. */
  moveOn() {
    if (this.#builtIn) this.#pick(this.#anyPlainRule(this.#kept.picked));
  }

  /** @param {Fault[]} faults */
  markFaults(faults) {
    this.#code.markFaults(this.#builtIn ? [] : faults.filter(({ line }) => line));
  }

  get #builtIn() {
    return this.#kit.built_ins.find(({ name }) => name === this.#kept.picked);
  }

  #anyPlainRule(butFor = '') {
    const plain = this.#kit.built_ins.filter(({ name, grade }) => grade === 'plain' && name !== butFor);
    return (plain[Math.floor(Math.random() * plain.length)] ?? this.#kit.built_ins[0])?.name ?? OWN;
  }

  /** @param {string} name */
  #pick(name) {
    this.#kept.picked = name;
    this.#show();
    this.#keep(0);
  }

  /** @param {number} pauseMs */
  #keep(pauseMs) {
    remember(this.#storageName, this.#kept);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#changed, pauseMs);
  }

  #show() {
    const { picked, language, files } = this.#kept;
    const builtIn = this.#builtIn;
    for (const input of find('rules').querySelectorAll('input')) input.checked = input.value === picked;
    setText(find('rule-name'), builtIn ? capitalised(picked) : 'Your own rule');
    setText(find('rule-summary'), builtIn ? `${builtIn.summary}.` : '');
    find('edit-rule').hidden = !builtIn?.source;
    find('writing').hidden = Boolean(builtIn);
    /** @type {HTMLSelectElement} */ (find('language')).value = language;
    this.#code.open(files[language], language);
  }

  async #editBuiltIn() {
    const source = this.#builtIn?.source;
    if (!source) return;
    const [[language, text]] = Object.entries(source);
    const file = this.#kept.files[language];
    const isGiven = [...this.#kit.starters, ...this.#kit.built_ins.flatMap((each) => each.source ?? [])]
      .some((given) => fileOf(given).text === file.text);
    if (!isGiven && !await askWhether('Replace your script?', 'Ctrl+Z will bring it back.', 'Replace')) return;
    this.#code.open(file, language);
    file.text = text;
    this.#kept.language = language;
    this.#pick(OWN);
  }
}

function showFunctions() {
  openDialog('What a script may call', 'wide', ...chapters.flatMap(({ title, topics }) => [
    make('h3', {}, title),
    make('dl', 'facts', ...topics.flatMap(({ signature, doc }) =>
      [make('dt', {}, make('code', {}, signature)), make('dd', {}, ...withCode(doc))])),
  ]));
}

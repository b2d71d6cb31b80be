// The lobby: choosing a keeper, and saying that one is ready.

import { copyable } from '../common/copyable.js';
import { askWhether } from '../common/dialogs.js';
import { fill, find, make, setText } from '../common/dom.js';
import { faultCard } from '../common/faults.js';
import { reasonFor, Refusal } from '../common/server.js';
import { Choice } from './choice.js';
import { listed, showPeople } from './people.js';
import { TrialGround } from './trial.js';

/**
 * @import { RaceKit, RaceState } from '../common/answers.js'
 * @import { Fault } from '../common/faults.js'
 * @typedef {(path: string, content?: object) => Promise<void>} Act Asks for a change, and shows what comes of it.
 */

/** So near the end of the time for writing, the page hands in what is there. */
const LAST_CALL_MS = 2500;

export class Lobby {
  #act;
  #choice;
  #trials;
  #state;
  #hasMadeLastCall = false;

  /**
   * @param {RaceKit} kit
   * @param {RaceState} state
   * @param {Act} act
   */
  constructor(kit, state, act) {
    this.#act = act;
    this.#state = state;
    this.#choice = new Choice(kit, state.you ?? '', () => this.#trials.watch());
    this.#trials = new TrialGround(kit.rules, this.#choice);
    this.#trials.watch();
    fill(find('invitation'), copyable('The invitation', location.href));
    find('ready').onclick = () => this.#order('ready', { keeper: this.#state.keeper ? null : this.#choice.keeper });
    find('start').onclick = () => this.#start();
  }

  beginRematch() {
    this.#choice.moveOn();
  }

  /** @param {RaceState} state */
  show(state) {
    this.#state = state;
    const { keeper, people, is_racing: isRacing, lobby_ends_ms: endsMs, now_ms: nowMs } = state;
    const isAlone = people.filter(({ seal }) => seal).length === 1;
    showPeople(find('people'), state);
    setText(find('ready'), keeper ? 'Change my rule' : 'Ready');
    find('ready').classList.toggle('primary', !keeper);
    find('choosing').inert = find('edit-rule').inert = Boolean(keeper);
    find('starting').hidden = !keeper || isRacing;
    find('rival').hidden = !isAlone;
    setText(find('start'), isAlone ? 'Race alone' : 'Start now');
    find('start').classList.toggle('primary', people.length === 1);
    setText(find('lobby-news'), this.#news());

    const isLastCall = endsMs !== null && endsMs - nowMs < LAST_CALL_MS;
    if (isLastCall && !keeper && !this.#hasMadeLastCall) this.#order('ready', { keeper: this.#choice.keeper });
    this.#hasMadeLastCall = isLastCall;
  }

  get #awaited() {
    return this.#state.people.filter(({ seal }) => !seal).map(({ name }) => name);
  }

  #news() {
    if (this.#state.is_racing) return 'A race is being run. Choose a rule, and you will be in the next.';
    if (!this.#state.keeper) return 'Choose how your rival’s walls will move, and press Ready.';
    if (this.#awaited.length > 0) return `Your rule is locked. Waiting for ${listed(this.#awaited)}.`;
    return 'Your rule is locked. The race starts when a rival has joined and is ready. Or race a built-in rival now.';
  }

  async #start() {
    const question = `Start without ${listed(this.#awaited)}?`;
    if (this.#awaited.length > 0 && !await askWhether(question, 'They can be in the next race.', 'Start')) return;
    this.#order('start', { rival: /** @type {HTMLSelectElement} */ (find('rival')).value });
  }

  /**
   * @param {string} path
   * @param {object} content
   */
  async #order(path, content) {
    fill(find('ready-problem'));
    try {
      await this.#act(path, content);
    } catch (error) {
      const fault = error instanceof Refusal && /** @type {{fault?: Fault}} */ (error.answer)?.fault;
      fill(find('ready-problem'), fault ? faultCard(fault) : make('p', 'note bad', reasonFor(error)));
    }
  }
}

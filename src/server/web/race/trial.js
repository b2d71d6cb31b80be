// Watching one's own keeper in the lobby, and running in its labyrinth.

import { fill, find, make } from '../common/dom.js';
import { faultCard, logView } from '../common/faults.js';
import { post, reasonFor } from '../common/server.js';
import { Course } from './course.js';

/**
 * @import { RaceRules, Trial } from '../common/answers.js'
 * @import { Choice } from './choice.js'
 */

const WATCHED_TURNS = 6;
const LOOKING_MS = 600;

export class TrialGround {
  #choice;
  #course;
  #maxTurns;
  /** @type {number[][]} */
  #routes = [];
  /** It goes up with each trial, and a trial stops once it is not the latest. */
  #seed = 0;

  /**
   * @param {RaceRules} rules
   * @param {Choice} choice
   */
  constructor(rules, choice) {
    this.#choice = choice;
    this.#maxTurns = rules.max_turns;
    this.#course = new Course(find('trial'), rules, { commit: (route) => this.#run([...this.#routes, route]) });
    find('watch-rule').onclick = () => this.watch();
    find('try-rule').onclick = () => {
      this.#begin(true);
      this.#run([]);
    };
  }

  /** @param {boolean} isByHand */
  #begin(isByHand) {
    this.#seed++;
    this.#course.showControls(isByHand);
    this.#course.say('');
    find('try-rule').ariaPressed = String(isByHand);
    find('watch-rule').ariaPressed = String(!isByHand);
  }

  /**
   * The server keeps nothing of a trial, and plays it again from its start for each turn.
   * @param {number[][]} routes
   * @returns {Promise<Trial | null>}
   */
  async #play(routes) {
    const seed = this.#seed;
    try {
      /** @type {Trial} */
      const trial = await post('trial', { keeper: this.#choice.keeper, routes, seed });
      if (seed !== this.#seed) return null;
      const { fault, refused_turn: refusedTurn, log } = trial;
      const refusal = `On turn ${refusedTurn} it changes more cells than the rules allow, so none change.`;
      this.#choice.markFaults(fault ? [fault] : []);
      fill(find('trial-notes'),
        fault && faultCard(fault),
        refusedTurn !== null && make('p', 'note warning', refusal),
        logView(log.map(([turn, text]) => ({ role: 'keeper', turn, text }))));
      return trial;
    } catch (error) {
      fill(find('trial-notes'), make('p', 'note bad', reasonFor(error)));
      return null;
    }
  }

  async watch() {
    this.#begin(false);
    const seed = this.#seed;
    const lane = (await this.#play([]))?.lane;
    for (let count = 0; lane && count <= Math.min(WATCHED_TURNS, lane.turns.length) && seed === this.#seed; count++) {
      await this.#course.show({ ...lane, turns: lane.turns.slice(0, count) }, true);
      await new Promise((resolve) => setTimeout(resolve, LOOKING_MS));
    }
  }

  /** @param {number[][]} routes */
  async #run(routes) {
    const trial = await this.#play(routes);
    if (!trial) return;
    this.#routes = routes;
    const turns = trial.lane.turns.slice(0, routes.length);
    if (!await this.#course.show({ ...trial.lane, turns }, true)) return;
    if (turns.length < trial.lane.turns.length) this.#course.open(turns.at(-1));
    else if (trial.has_escaped) this.#course.say(`You are out, on turn ${turns.length}.`);
    else this.#course.say(turns.length === this.#maxTurns ? 'That was the last turn.' : 'The keeper faulted.');
  }
}

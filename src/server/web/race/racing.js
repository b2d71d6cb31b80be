// A race being run: one's own labyrinth, and the rival in the one that one keeps.

import { find, setText } from '../common/dom.js';
import { reasonFor } from '../common/server.js';
import { recall, remember } from '../common/storage.js';
import { Board } from './board.js';
import { Course } from './course.js';
import { showEnding } from './ending.js';
import { framesOf } from './geometry.js';
import { listed, showPeople } from './people.js';

/**
 * @import { RaceKit, RaceState, RaceView } from '../common/answers.js'
 * @import { Act } from './lobby.js'
 */

const DRAFT = 'route';

export class Racing {
  #kit;
  #act;
  #course;
  #rivalBoard;
  /** @type {RaceView | null} The turn that the page shows, or is playing its way to. */
  #shown = null;

  /**
   * @param {RaceKit} kit
   * @param {Act} act
   */
  constructor(kit, act) {
    this.#kit = kit;
    this.#act = act;
    this.#course = new Course(find('course'), kit.rules, {
      commit: (route) => this.#commit(route),
      drawn: (route) => remember(DRAFT, { turn: turnKey(this.#shown), route }, 'sessionStorage'),
    });
    this.#rivalBoard = new Board(this.#course.geometry);
    find('rival-board').append(this.#rivalBoard.node);
  }

  /**
   * @param {RaceState} state
   * @param {RaceView} race
   */
  async show(state, race) {
    // The score must not give the result away while the last turn is being played out.
    if (!race.ending || !find('verdict').hidden) showPeople(find('racers'), state);
    if (turnKey(race) === turnKey(this.#shown)) return;
    const isNews = turnKey({ ...race, turn: race.turn - 1 }) === turnKey(this.#shown);
    this.#shown = race;
    find('verdict').hidden = find('reveal').hidden = true;
    setText(find('own-title'), `You, in the labyrinth of ${listed([race.keeper])}`);
    setText(find('rival-title'), `${listed([race.rival])}, in yours`);
    this.#course.showControls(true);
    this.#course.say('');
    const played = await Promise.all([this.#course.show(race.own_lane, isNews), this.#showRival(race, isNews)]);
    if (played.includes(false)) return;

    setText(find('turn'), race.ending ? '' : `Turn ${race.turn} of ${this.#kit.rules.max_turns}`);
    if (race.ending) {
      this.#course.showControls(false);
      find('verdict').hidden = find('reveal').hidden = false;
      showEnding(race, race.ending, state.you ?? '', this.#kit);
      return find('verdict-title').focus();
    }
    const draft = recall(DRAFT, 'sessionStorage');
    this.#course.open(race.own_lane.turns.at(-1), race.route ?? (draft?.turn === turnKey(race) ? draft.route : []));
    if (race.route) this.#wait();
  }

  /**
   * @param {RaceView} race
   * @param {boolean} isNews
   */
  #showRival({ rival_lane: lane }, isNews) {
    const [frames, turn] = [framesOf(lane), lane.turns.at(-1)];
    if (isNews && turn) return this.#rivalBoard.play(frames.slice(-2), turn, this.#kit.rules.walls_move_first);
    this.#rivalBoard.show(frames[frames.length - 1]);
    return true;
  }

  #wait() {
    this.#course.close();
    this.#course.say('Committed. The turn is played when everyone has, or when the clock runs out.');
  }

  /** @param {number[]} route */
  async #commit(route) {
    const race = this.#shown;
    if (!race) return;
    this.#wait();
    try {
      await this.#act('route', { race: race.number, turn: race.turn, route });
    } catch (error) {
      const reason = reasonFor(error);
      if (race !== this.#shown) return;
      this.#course.open(race.own_lane.turns.at(-1), route);
      this.#course.say(reason);
    }
  }
}

/** @param {{number: number, turn: number} | null} race */
function turnKey(race) {
  return `${race?.number} ${race?.turn}`;
}

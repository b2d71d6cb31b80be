// The titles of the boards, which name the runner, the keeper and the seed however little room there is.

import { labeller } from '../names.js';

/** @import { Labyrinth } from './labyrinth.js' */

const LONGEST_LABEL = 40;
const SHORTEST_LABEL = 4;

export class Titles {
  /** @param {Labyrinth[]} all */
  constructor(all) {
    this.players = [...new Set(all.flatMap(({ runner, keeper }) => [runner, keeper]))];
    this.seeds = [...new Set(all.map(({ seed }) => seed))];
    /** @type {{player: (name: string) => string, seed: (name: string) => string}[]} By the length of a label. */
    this.labellers = [];
  }

  /**
   * Gives the fullest title that `fits`, on one line or on two.
   * @param {Labyrinth} labyrinth
   * @param {number} lineCount
   * @param {(line: string) => boolean} fits
   */
  fitted(labyrinth, lineCount, fits) {
    const fit = (/** @type {(limit: number) => string} */ spell) => {
      let limit = LONGEST_LABEL;
      while (limit > SHORTEST_LABEL && !fits(spell(limit))) limit -= Math.ceil(limit / 10);
      return spell(limit);
    };
    if (lineCount === 1) return [fit((limit) => this.halves(labyrinth, limit).join(' '))];
    return [0, 1].map((half) => fit((limit) => this.halves(labyrinth, limit)[half]));
  }

  /**
   * The seed is named only if the duel has several.
   * @param {Labyrinth} labyrinth
   * @param {number} limit The most characters for each name.
   */
  halves({ runner, keeper, seed }, limit = LONGEST_LABEL) {
    this.labellers[limit] ??= { player: labeller(this.players, limit), seed: labeller(this.seeds, limit) };
    const label = this.labellers[limit];
    const seedPart = this.seeds.length > 1 ? ` · ${label.seed(seed)}` : '';
    return [label.player(runner), `in ${label.player(keeper)}${seedPart}`];
  }
}

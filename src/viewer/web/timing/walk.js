// One game in the Timing maze, laid out so that any turn can be read at once.

import { between } from '../numbers.js';
import { SIDE_NAMES } from './maze.js';
import { Outlook } from './outlook.js';
import { Sight } from './sight.js';

/**
 * @import { TimingReplay } from '../replay.js'
 * @import { Task } from '../tasks.js'
 * @import { Maze } from './maze.js'
 */

export const MOVE_KINDS = [
  { letters: 'LURD', label: 'moved', colour: 'first' },
  { letters: '.', label: 'waited', colour: 'waited' },
  { letters: 'lurd', label: 'blocked', colour: 'blocked' },
  { letters: '~', label: 'overdraft', colour: 'par' },
  { letters: '!', label: 'faulted', colour: 'ink' },
];

const KIND_OF_LETTER = new Map(MOVE_KINDS.flatMap(({ letters }, kind) => [...letters].map((letter) => [letter, kind])));

export class Walk {
  /**
   * @param {Maze} maze
   * @param {TimingReplay} replay
   * @returns {Task<Walk>}
   */
  static *trace(maze, replay) {
    const walk = new Walk(maze, replay);
    const { cells, kinds } = walk;
    const crossed = new Uint8Array(maze.periods.length);
    cells[0] = maze.start;
    kinds[0] = -1;
    for (let turn = 1; turn <= walk.lastTurn; turn++) {
      const letter = replay.record.moves[turn - 1];
      const side = 'LURD'.indexOf(letter);
      kinds[turn] = KIND_OF_LETTER.get(letter) ?? -1;
      cells[turn] = cells[turn - 1] + (side < 0 ? 0 : maze.offsets[side]);
      if (side >= 0) {
        const crossing = 2 * Math.min(cells[turn - 1], cells[turn]) + (side % 2);
        if (!crossed[crossing]) walk.trailTurns.push(turn);
        crossed[crossing] = 1;
      }
      if (turn % 16384 === 0) yield;
    }
    return walk;
  }

  /**
   * @param {Maze} maze
   * @param {TimingReplay} replay
   */
  constructor(maze, replay) {
    this.maze = maze;
    this.replay = replay;
    this.name = replay.walkers.map(({ plugin }) => plugin.name).join(', then ');
    this.lastTurn = replay.record.moves.length;
    /** The walker's cell after each turn. */
    this.cells = new Int32Array(this.lastTurn + 1);
    /** Each turn's index in `MOVE_KINDS`. */
    this.kinds = new Int8Array(this.lastTurn + 1);
    /** @type {number[]} The turns on which it made a crossing for the first time. */
    this.trailTurns = [];
    this.sight = new Sight(maze, replay.rules.radius);
    this.outlook = new Outlook(this.cells);
  }

  /** @param {number} turn */
  cell(turn) {
    return this.cells[Math.max(0, Math.min(turn, this.lastTurn))];
  }

  /**
   * @param {number} turn
   * @param {number} progress
   */
  place(turn, progress) {
    return between(this.maze.centre(this.cell(turn - 1)), this.maze.centre(this.cell(turn)), progress);
  }

  /**
   * The direction named on a turn, or -1.
   * @param {number} turn
   */
  side(turn) {
    return 'lurd'.indexOf(this.replay.record.moves[turn - 1]?.toLowerCase() ?? '.');
  }

  /** @param {number} turn */
  fuel(turn) {
    return turn === 0 ? this.replay.record.setup_fuel : (this.replay.record.fuel[turn - 1] ?? 0);
  }

  /** @param {number} turn */
  strategy(turn) {
    const { walkers, record } = this.replay;
    // A swap waits for an overdraft to be paid, so what counts is the turn on which the call began.
    let began = Math.min(turn, this.lastTurn);
    while (record.moves[began - 2] === '~') began--;
    return (walkers.findLast((walker) => walker.from_turn <= began) ?? walkers[0]).plugin.name;
  }

  /** @param {number} turn */
  action(turn) {
    if (turn === 0) return 'setup';
    if (turn > this.lastTurn) return 'finished';
    return `${MOVE_KINDS[this.kinds[turn]]?.label ?? 'unknown'} ${SIDE_NAMES[this.side(turn)] ?? ''}`.trim();
  }
}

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

/** A walker reads so on the turns after its last, while another is still playing. */
const ENDINGS = { 'reached': 'arrived', 'turn-limit': 'out of turns', 'fault': 'faulted' };
const TURNS_BETWEEN_YIELDS = 16384;

export class Walk {
  /**
   * @param {Maze} maze
   * @param {TimingReplay} replay
   * @returns {Task<Walk>}
   */
  static *trace(maze, replay) {
    const walk = new Walk(maze, replay);
    const { cells, kinds, movesMade, cellsVisited, isBack } = walk;
    const crossed = new Uint8Array(maze.periods.length);
    const visited = new Uint8Array(maze.width * maze.height);
    cells[0] = maze.start;
    kinds[0] = -1;
    visited[maze.start] = 1;
    for (let turn = 1; turn <= walk.lastTurn; turn++) {
      const letter = replay.record.moves[turn - 1];
      const side = 'LURD'.indexOf(letter);
      const moved = side >= 0;
      const cell = cells[turn - 1] + (moved ? maze.offsets[side] : 0);
      kinds[turn] = KIND_OF_LETTER.get(letter) ?? -1;
      cells[turn] = cell;
      movesMade[turn] = movesMade[turn - 1] + Number(moved);
      cellsVisited[turn] = cellsVisited[turn - 1] + Number(!visited[cell]);
      isBack[turn] = moved ? visited[cell] : isBack[turn - 1];
      visited[cell] = 1;
      if (moved) {
        const crossing = 2 * Math.min(cells[turn - 1], cell) + (side % 2);
        if (!crossed[crossing]) walk.trailTurns.push(turn);
        crossed[crossing] = 1;
      }
      if (turn % TURNS_BETWEEN_YIELDS === 0) yield;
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
    this.stints = stintsPlayed(replay);
    this.name = this.stints.map(({ name }) => name).join(', then ');
    this.lastTurn = replay.record.moves.length;
    /** The walker's cell after each turn. */
    this.cells = new Int32Array(this.lastTurn + 1);
    /** Each turn's index in `MOVE_KINDS`. */
    this.kinds = new Int8Array(this.lastTurn + 1);
    /** These count, by the end of each turn, its moves and the new cells that they led to. */
    this.movesMade = new Int32Array(this.lastTurn + 1);
    this.cellsVisited = new Int32Array(this.lastTurn + 1);
    /** A turn has 1 here if it ends in a cell that the walker had left before. */
    this.isBack = new Uint8Array(this.lastTurn + 1);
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
    // The first strategy is set up even if it is replaced on turn 1.
    return this.stints.findLast(({ from }) => from <= turn)?.name ?? this.replay.walkers[0].plugin.name;
  }

  /** @param {number} turn */
  moved(turn) {
    return this.cell(turn) !== this.cell(turn - 1);
  }

  /** @param {number} turn */
  kind(turn) {
    return MOVE_KINDS[this.kinds[turn]]?.label ?? 'unknown';
  }

  /** @param {number} turn */
  action(turn) {
    if (turn > this.lastTurn) return ENDINGS[this.replay.record.outcome];
    if (turn === 0) return this.replay.record.fault?.turn === 0 ? 'faulted in setup' : 'setup';
    return `${this.kind(turn)} ${SIDE_NAMES[this.side(turn)] ?? ''}`.trim();
  }
}

/**
 * Lists the strategies that played, each with its first turn. A replay also lists those whose turn never came.
 * @param {TimingReplay} replay
 */
function stintsPlayed({ walkers: [first, ...swaps], record: { moves } }) {
  const stints = [{ from: 0, name: first.plugin.name }];
  let turn = 0;
  for (const swap of swaps) {
    // A turn has one swap at most, and a swap waits for an overdraft to be paid.
    turn = Math.max(turn + 1, swap.from_turn);
    while (moves[turn - 2] === '~') turn++;
    if (turn > moves.length) break;
    stints.push({ from: turn, name: swap.plugin.name });
  }
  return stints[1]?.from === 1 ? stints.slice(1) : stints;
}

// A small race that plays by itself, to show the order of a turn.

import { find, setText } from '../common/dom.js';
import { Board } from './board.js';
import { framesOf, Geometry } from './geometry.js';
import { stageList } from './stages.js';

/** @import { LaneTurn } from '../common/answers.js' */

const [RIGHT, DOWN] = [2, 3];
const READING_MS = 2600;

/**
 * One barrier crosses the grid, and its gap moves right on every turn.
 * @type {[string, LaneTurn][]}
 */
const TURNS = [
  ['This route aims at the gap. But the walls move before it is walked…', {
    route: [DOWN, DOWN, DOWN, RIGHT, RIGHT, RIGHT],
    changes: [8, 9], walked: 1, restarted_from: 4, position: 0, bump: null,
  }],
  ['So aim at where the gap is going to be.', {
    route: [RIGHT, RIGHT, DOWN, DOWN, DOWN, RIGHT],
    changes: [9, 10], walked: 6, restarted_from: null, position: 15, bump: null,
  }],
];

/** It plays for as long as the page is open, whenever it is in sight. */
export async function playLesson() {
  const geometry = new Geometry({ size: 4, dimensions: 2 });
  const board = new Board(geometry);
  const stages = stageList(true);
  find('lesson-board').append(board.node);
  find('lesson-stages').append(stages.node);
  const frames = framesOf({ grid: '0000000001110000', position: 0, turns: TURNS.map(([, turn]) => turn) });
  for (;;) {
    for (const [index, [words, turn]] of TURNS.entries()) {
      setText(find('lesson-words'), words);
      stages.announce('route');
      board.show(frames[index]);
      board.showRoute(geometry.cellsOf(0, turn.route));
      await new Promise((resolve) => setTimeout(resolve, READING_MS));
      if (find('lesson').offsetParent) await board.play(frames.slice(index), turn, true, stages.announce);
    }
  }
}

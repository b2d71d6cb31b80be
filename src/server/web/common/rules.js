// The games in brief, and the words that the pages use of them.

import { make, withCode } from './dom.js';

/** @type {Record<string, string[]>} */
const GAMES = {
  timing: [
    'Your program walks through a grid to a hidden target, in as few turns as it can.',
    'Every cell has four doors, and each door opens on its own period: a door of period 3 is open on turns 3, 6, 9 and '
      + 'so on. To cross, both touching doors must be open. No period is longer than L.',
    'A drone shows the doors within its radius, but not their periods. Each turn, your `step()` returns a direction or '
      + 'waits.',
    'Par is the fewest turns that a walker who knew the whole map would need.',
  ],
  dynalab: [
    'You are in a labyrinth whose walls move by a rule that a rival wrote, and they are in yours.',
    'Your runner crosses each rival’s labyrinth. Its `step()` commits a route without seeing how the walls will move '
      + 'next, so it wins by working out the rule.',
    'Your keeper builds your labyrinth in `initiate()`, and moves its walls in `transform()`. It must always leave a '
      + 'way out.',
    'Points come from races: two teams run in each other’s labyrinths, and the quicker takes 1, or equals ½ each.',
  ],
};

const BUDGETS = [
  'Fuel measures how much your program computes: about one unit for each instruction, on any machine. Python, where '
    + 'it is taken, pays for its time instead. You get one budget to set up before the game, and the step budget on '
    + 'each turn.',
  'The overdraft is fuel that a turn may borrow beyond the step budget. You pay it back by standing idle, one turn for '
    + 'each step budget that you borrowed. To pass the overdraft too is a fault.',
  'A fault is an error, a wrong answer or a broken budget. It ends that game, which you lose.',
];

/** @param {string} game */
export function gameInBrief(game) {
  return make('ul', 'rules', ...[...GAMES[game], ...BUDGETS].map((line) => make('li', {}, ...withCode(line))));
}

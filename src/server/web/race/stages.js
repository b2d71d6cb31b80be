// The three stages of a turn, in the order that the rules give them.

import { make } from '../common/dom.js';

/** @import { Stage } from './board.js' */

const TITLES = { route: 'Commit a route', walls: 'The walls move', walk: 'You walk it' };

/** @param {boolean} doWallsMoveFirst */
export function stageList(doWallsMoveFirst) {
  /** @type {Stage[]} */
  const stages = doWallsMoveFirst ? ['route', 'walls', 'walk'] : ['route', 'walk', 'walls'];
  const items = stages.map((stage) => make('li', {}, TITLES[stage]));
  return {
    node: make('ol', 'stages', ...items),
    /** @param {Stage | null} current */
    announce(current) {
      items.forEach((item, index) => (item.ariaCurrent = stages[index] === current ? 'step' : null));
    },
  };
}

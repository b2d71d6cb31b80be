// Which entries have a colour of their own, in the table and the chart.

/** @import { Standing } from '../common/answers.js' */

/** The style sheet has this many. More could not be told apart. */
const PEN_COUNT = 6;

/** @type {Map<string, number>} */
const pens = new Map();

/**
 * The reader's team and the leaders have one each, and keep it as they change places.
 * @param {Standing[]} standings
 * @param {string | null} ownTeam
 * @returns {ReadonlyMap<string, number>}
 */
export function assignPens(standings, ownTeam) {
  const names = standings.map(({ entry }) => entry);
  const own = names.filter((name) => name === ownTeam);
  const chosen = [...own, ...names.filter((name) => name !== ownTeam)].slice(0, PEN_COUNT);
  for (const name of pens.keys()) {
    if (!chosen.includes(name)) pens.delete(name);
  }
  const inUse = new Set(pens.values());
  const free = [...Array(PEN_COUNT).keys()].filter((pen) => !inUse.has(pen));
  const newcomers = chosen.filter((name) => !pens.has(name));
  newcomers.forEach((name, index) => pens.set(name, free[index]));
  return pens;
}

/** @param {number | undefined} pen */
export function penClass(pen) {
  return pen === undefined ? 'no-pen' : `pen-${pen}`;
}

// What the panel, the timeline and the tooltip say about a labyrinth.

import { element, facts, section, table } from '../dom.js';
import { barLane, kindLane } from '../lanes.js';
import { formatNumber, plural } from '../numbers.js';
import { CHANGED, WALL } from './labyrinth.js';
import { directionSymbol } from './space.js';

/**
 * @import { Child } from '../dom.js'
 * @import { DynalabRules, LabyrinthTurn, Standing } from '../replay.js'
 * @import { Labyrinth } from './labyrinth.js'
 */

const ROUTE_STEPS_SHOWN = 60;
/** If a name in the standings is longer, the names go above their figures. */
const NAME_COLUMN_LENGTH = 8;

/** A column is shown if any standing has its figure. */
const STANDINGS_COLUMNS = /** @type {const} */ ([
  { heading: 'Points', key: 'points' },
  { heading: 'Placing', key: 'runner_placing' },
  { heading: 'Time', key: 'runner_mean_time' },
  { heading: 'Keeper', key: 'keeper_score' },
]);

/** @type {{label: string, colour: string, happened: (turn: LabyrinthTurn) => boolean}[]} */
export const LABYRINTH_EVENTS = [
  { label: 'bumped', colour: 'second', happened: (turn) => turn.bump !== null },
  { label: 'refused', colour: 'ink', happened: (turn) => turn.refused > 0 },
  { label: 'overdraft', colour: 'waited', happened: (turn) => turn.runner_idle || turn.keeper_idle },
];

/** @param {Labyrinth} labyrinth */
export function labyrinthLanes(labyrinth) {
  /**
   * @param {string} label
   * @param {string} colour
   * @param {(turn: LabyrinthTurn) => number} read
   */
  const series = (label, colour, read) => ({
    label,
    colour,
    value(/** @type {number} */ turn) {
      const played = labyrinth.at(turn);
      return played ? read(played) : 0;
    },
  });
  const committed = series('committed', 'quick', (turn) => turn.route.length);
  const runnerFuel = series('runner', 'first', (turn) => turn.runner_fuel);
  return [
    barLane('Steps', [committed, series('walked', 'first', (turn) => turn.walked)]),
    barLane('Wall changes', [series('', 'par', (turn) => turn.changes.length)]),
    kindLane('Events', LABYRINTH_EVENTS, (turn) => eventOf(labyrinth, turn)),
    barLane('Fuel', [runnerFuel, series('keeper', 'par', (turn) => turn.keeper_fuel)], true),
  ];
}

/**
 * A turn's first entry in `LABYRINTH_EVENTS`, or -1.
 * @param {Labyrinth} labyrinth
 * @param {number} turn
 */
export function eventOf(labyrinth, turn) {
  const played = labyrinth.at(turn);
  return played ? LABYRINTH_EVENTS.findIndex(({ happened }) => happened(played)) : -1;
}

/**
 * @param {Labyrinth} labyrinth
 * @param {DynalabRules} rules
 * @param {number} turn
 */
export function labyrinthFacts(labyrinth, rules, turn) {
  const { space, record, index } = labyrinth;
  const played = labyrinth.at(turn);
  /** @type {[string, Child][]} */
  const rows = [['Outcome', labyrinth.outcome()], ['Position', space.describe(labyrinth.position(turn))]];
  if (played) {
    const { bump, restartedFrom } = labyrinth.journey(turn);
    rows.push(
      ['Route', played.runner_idle ? 'idle: overdraft' : routeText(played)],
      ['Walked', `${formatNumber(played.walked)} of ${plural(played.route.length, 'step')}`],
      ['Bumped', bump ? `from ${bump[0]} to ${bump[1]}` : 'no'],
      ['Walls', wallsText(played)],
    );
    if (rules.on_miss === 'restart') {
      rows.push(['Sent back', restartedFrom === null ? 'no' : `from ${space.describe(restartedFrom)}`]);
    }
  }
  if (index && typeof rules.change_stock === 'number') {
    const left = rules.change_stock - index.totalChanges[Math.min(turn, labyrinth.lastTurn)];
    rows.push(['Stock', `${plural(left, 'change')} left`]);
  }
  if (turn <= labyrinth.lastTurn) {
    rows.push(
      ['Runner’s fuel', formatNumber(played?.runner_fuel ?? record.runner_setup_fuel)],
      ['Keeper’s fuel', formatNumber(played?.keeper_fuel ?? record.keeper_setup_fuel)],
    );
  }
  return facts(rows);
}

/** @param {LabyrinthTurn} played */
function routeText({ route, walked }) {
  if (route.length === 0) return 'none';
  const symbols = Array.from(route.slice(0, ROUTE_STEPS_SHOWN), directionSymbol);
  const rest = symbols.slice(walked).join('') + (route.length > symbols.length ? '…' : '');
  return element('span', 'route', element('b', '', symbols.slice(0, walked).join('')), element('span', 'muted', rest));
}

/** @param {LabyrinthTurn} played */
function wallsText({ changes, refused, keeper_idle }) {
  if (refused > 0) return `${plural(refused, 'change')} refused`;
  return keeper_idle ? 'idle: overdraft' : plural(changes.length, 'change');
}

/**
 * @param {Labyrinth} labyrinth
 * @param {number} cell
 * @param {number} turn
 */
export function describeCell({ space, index }, cell, turn) {
  if (!index) return [];
  const state = index.grid(turn)[cell];
  const entered = index.entered[cell];
  const notes = [
    cell === 0 && 'the start',
    cell === space.cellCount - 1 && 'the exit',
    state & WALL ? 'wall' : 'open',
    state & CHANGED && 'just changed',
    cell > 0 && entered > 0 && entered <= turn && `first entered on turn ${formatNumber(entered)}`,
  ];
  return [element('strong', '', `Cell ${space.describe(cell)}`), element('p', '', notes.filter(Boolean).join(' · '))];
}

/** @param {Standing[]} standings */
export function standingsPanel(standings) {
  if (standings.length === 0) return [];
  const columns = STANDINGS_COLUMNS.filter(({ key }) => standings.some((row) => typeof row[key] === 'number'));
  const rows = standings.map((standing) => {
    const figures = columns.map(({ key }) => standing[key]);
    return [standing.player, ...figures.map((figure) => (typeof figure === 'number' ? formatNumber(figure) : '–'))];
  });
  const node = table(['Player', ...columns.map(({ heading }) => heading)], rows);
  node.classList.toggle('stacked', standings.some(({ player }) => player.length > NAME_COLUMN_LENGTH));
  return [section('Standings', node)];
}

/**
 * The figure by which a standing is ranked.
 * @param {Standing} standing
 */
export function rankingFigure({ points, runner_placing: placing, runner_mean_time: time }) {
  if (typeof placing === 'number') return `placing ${formatNumber(placing)}`;
  return typeof time === 'number' ? `mean time ${formatNumber(time)}` : plural(points, 'point');
}

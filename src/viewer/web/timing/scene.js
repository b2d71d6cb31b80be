// The Timing maze, with one walk or two.

import { choice, element, facts, section, swatch, toggle } from '../dom.js';
import { faultPanel, Journal } from '../journal.js';
import { barLane, kindLane } from '../lanes.js';
import { countUpTo, formatNumber, plural } from '../numbers.js';
import { paintDrone, paintEnds, paintRoute, paintTrail, paintWalker, WALKER_STYLES } from './figures.js';
import { FloorPainter } from './floor.js';
import { inspectDoor } from './inspect.js';
import { bestArrivalLane, describeBest, LossList } from './losses.js';
import { Router } from './router.js';
import { seenBy } from './sight.js';
import { MOVE_KINDS } from './walk.js';

/**
 * @import { LegendEntry } from '../dom.js'
 * @import { Point } from '../replay.js'
 * @import { Host, Scene } from '../scene.js'
 * @import { Surface } from '../surface.js'
 * @import { Task } from '../tasks.js'
 * @import { Unseen } from './floor.js'
 * @import { Maze } from './maze.js'
 * @import { Walk } from './walk.js'
 */

/** @type {[label: string, unseen: Unseen][]} */
const MAZE_VIEWS = [['Both', 'dimmed'], ['True maze', 'shown'], ['As seen', 'hidden']];

/** @implements {Scene} */
export class TimingScene {
  /**
   * @param {Maze} maze
   * @param {Walk[]} walks
   * @param {Host} host
   */
  constructor(maze, walks, host) {
    this.maze = maze;
    this.walks = walks.slice(0, WALKER_STYLES.length);
    this.host = host;
    const overlaid = walks.length > 1;
    if (overlaid && walks[0].name === walks[1].name) walks[1].name += ' #2';
    this.journals = walks.map(({ replay, name }) => new Journal(replay.record.journal, overlaid ? name : '', host));
    this.lossLists = this.walks.map((walk) => new LossList(walk, host));
    this.readouts = this.walks.map(() => element('div'));
    /** The walk whose sight, losses and journal are shown. */
    this.chosen = 0;
    this.turn = 0;
    /** @type {Unseen} */
    this.unseen = 'dimmed';
    this.layers = { par: true, drawings: true };
    /** @type {number[]} */
    this.parRoute = [];

    const { map, rules, seed, par } = walks[0].replay;
    const size = `${formatNumber(map.width)} × ${formatNumber(map.height)}`;
    const limits = [`L ${formatNumber(rules.max_frequency)}`, `radius ${formatNumber(rules.radius)}`];
    this.subtitle = ['Timing maze', map.name, size, ...limits, `seed ${seed}`].filter(Boolean).join(' · ');
    this.results = [
      ...this.walks.map((walk, index) => resultChip(walk, index)),
      element('span', 'chip', swatch('line', 'par'), 'par', element('b', '', formatNumber(par ?? Infinity))),
    ];
    this.eventName = 'loss';
    /** @type {LegendEntry[]} */
    this.legend = [
      ['line', 'first', 'trail'],
      ['line', 'par', 'par’s route'],
      ['ring', 'goal', 'target'],
      ['line', 'quick', 'quick door'],
      ['line', 'slow', 'slow door'],
      ['line', 'wall', 'never opens'],
      ['block', 'fog', 'not seen'],
    ];
    /** @type {LegendEntry[]} */
    this.timelineLegend = MOVE_KINDS.slice(0, 4).map(({ colour, label }) => ['block', colour, label]);
    const { options, shortcuts } = this.controls();
    this.options = options;
    this.shortcuts = shortcuts;
  }

  controls() {
    const { host, layers } = this;
    const view = choice(MAZE_VIEWS.map(([label]) => label), (index) => {
      this.unseen = MAZE_VIEWS[index][1];
      host.refresh();
    });
    const layer = (/** @type {string} */ label, /** @type {keyof typeof layers} */ name) =>
      toggle(label, layers[name], (shown) => {
        layers[name] = shown;
        host.refresh();
      });
    const par = layer('Par’s route', 'par');
    const drawings = layer('Drawings', 'drawings');
    const options = [view.node, element('div', 'group', par, drawings)];
    const shortcuts = [
      { keys: ['v'], meaning: 'Both, the true maze, or as seen', action: view.cycle },
      { keys: ['p'], meaning: 'Par’s route', action: () => par.click() },
      { keys: ['g'], meaning: 'The script’s drawings', action: () => drawings.click() },
    ];
    if (this.walks.length > 1) {
      const walker = choice(this.walks.map(({ name }) => name), (index) => {
        this.chosen = index;
        host.rebuild();
      });
      options.push(walker.node);
      shortcuts.push({ keys: ['n'], meaning: 'The other walker', action: walker.cycle });
    }
    return { options, shortcuts };
  }

  get walk() {
    return this.walks[this.chosen];
  }

  analyse() {
    return this.host.work(this.analysis());
  }

  /** @returns {Task} */
  *analysis() {
    for (const { sight, cells } of this.walks) yield* sight.survey(cells);
    const router = new Router(this.maze);
    yield* router.arrival(this.maze.start, 0);
    this.parRoute = router.route();
    while (this.walks.some(({ outlook }) => !outlook.complete)) {
      for (const { outlook } of this.walks) if (!outlook.complete) yield* outlook.advance(router, this.turn);
    }
  }

  lastTurn() {
    return Math.max(...this.walks.map(({ lastTurn }) => lastTurn));
  }

  events() {
    return this.walk.outlook.rises;
  }

  lanes() {
    const { walks } = this;
    const overlaid = walks.length > 1;
    const turnLanes = walks.map((walk, index) => {
      const kinds = MOVE_KINDS.with(0, { ...MOVE_KINDS[0], colour: WALKER_STYLES[index].colour });
      return kindLane(overlaid ? walk.name : 'Turns', kinds, (turn) => walk.kinds[turn] ?? -1);
    });
    const fuel = walks.map((walk, index) => ({
      colour: overlaid ? WALKER_STYLES[index].colour : 'slow',
      label: overlaid ? walk.name : '',
      value: (/** @type {number} */ turn) => walk.fuel(turn),
    }));
    const plots = this.journals[this.chosen].lanes();
    return [bestArrivalLane(walks, this.walk), ...turnLanes, barLane('Fuel', fuel, true), ...plots];
  }

  panel() {
    const { walks, chosen } = this;
    return [
      ...walks.map(({ name }, index) => section(walks.length > 1 ? name : 'This turn', this.readouts[index])),
      ...faultPanel(this.walk.replay.record.fault, this.host),
      this.lossLists[chosen].node,
      ...this.journals[chosen].panel(),
    ];
  }

  /** @param {number} turn */
  update(turn) {
    this.turn = turn;
    this.walks.forEach((walk, index) => this.readouts[index].replaceChildren(walkFacts(walk, turn)));
    this.lossLists[this.chosen].update(turn);
    this.journals[this.chosen].update(turn);
  }

  /** @returns {Point} */
  arrange() {
    return [this.maze.width, this.maze.height];
  }

  /**
   * @param {number} turn
   * @param {number} progress
   */
  focus(turn, progress) {
    return this.walk.place(turn, progress);
  }

  /**
   * @param {Surface} surface
   * @param {number} turn
   * @param {number} progress
   */
  paint(surface, turn, progress) {
    const { maze, walks, unseen, layers } = this;
    const { sight, lastTurn } = this.walk;
    const floor = new FloorPainter(surface, maze, { sight, unseen, turn, lastTurn });
    floor.paint();
    if (layers.par) paintRoute(surface, maze, this.parRoute, { colour: 'par', lane: 1 });
    walks.forEach((walk, index) => paintTrail(surface, walk, index, progress < 1 ? turn - 1 : turn));
    surface.flush();
    floor.label();
    walks.forEach((walk, index) => paintDrone(surface, walk, index, turn, progress));
    if (layers.drawings) this.journals[this.chosen].paint(surface, turn, ([x, y]) => [x + 0.5, y + 0.5]);
    paintEnds(surface, maze, unseen !== 'hidden' || seenBy(sight.cells[maze.target], turn));
    walks.forEach((walk, index) => paintWalker(surface, walk, index, turn, progress));
  }

  /**
   * @param {Surface} surface
   * @param {Point} place
   * @param {number} turn
   */
  inspect(surface, place, turn) {
    return inspectDoor(surface, this.walk, place, turn);
  }
}

/**
 * @param {Walk} walk
 * @param {number} index
 */
function resultChip({ name, lastTurn, replay }, index) {
  const { shape, colour } = WALKER_STYLES[index];
  const outcome = {
    'reached': `arrived in ${plural(lastTurn, 'turn')}`,
    'turn-limit': `stopped after ${plural(lastTurn, 'turn')}`,
    'fault': `faulted on turn ${formatNumber(lastTurn)}`,
  }[replay.record.outcome];
  return element('span', 'chip', swatch(shape, colour), element('span', '', name), element('b', '', outcome));
}

/**
 * @param {Walk} walk
 * @param {number} turn
 */
function walkFacts(walk, turn) {
  const { maze, sight, replay } = walk;
  const surveyed = sight.surveyedTurn >= Math.min(turn, walk.lastTurn);
  const seen = (100 * (sight.totals[countUpTo(sight.turns, turn) - 1] ?? 0)) / sight.cells.length;
  const target = seenBy(sight.cells[maze.target], turn) ? 'with' : 'not';
  /** @type {[string, string][]} */
  const rows = [
    ['Action', walk.action(turn)],
    ['Position', maze.coordinates(walk.cell(turn)).join(', ')],
    ['Best arrival', describeBest(walk.outlook, turn)],
    ['Seen', surveyed ? `${Math.floor(seen * 10) / 10}%, ${target} the target` : '…'],
    ['Fuel', formatNumber(walk.fuel(turn))],
  ];
  const playing = replay.walkers.findLast((walker) => walker.from_turn <= turn) ?? replay.walkers[0];
  if (replay.walkers.length > 1) rows.push(['Strategy', playing.plugin.name]);
  return facts(rows);
}

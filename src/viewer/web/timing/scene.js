// The Timing maze, with one walk or two.

import { choice, element, facts, section, swatch, table, toggle } from '../dom.js';
import { faultPanel, Journal } from '../journal.js';
import { barLane, kindLane } from '../lanes.js';
import { countUpTo, formatNumber, plural } from '../numbers.js';
import { paintDrone, paintEnds, paintRoutes, paintWalker, WALKER_STYLES } from './figures.js';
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
const MAZE_VIEWS = [['Unseen dimmed', 'dimmed'], ['True maze', 'shown'], ['Seen only', 'hidden']];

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
    this.readout = element('div');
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
    const options = [view.node, par, drawings];
    const shortcuts = [
      { keys: ['v'], meaning: 'Dim, show or hide what has not been seen', action: view.cycle },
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
    const { chosen } = this;
    return [
      section('This turn', this.readout),
      ...faultPanel(this.walk.replay.record.fault, this.host),
      ...this.journals[chosen].panel(),
      this.lossLists[chosen].node,
    ];
  }

  /** @param {number} turn */
  update(turn) {
    this.turn = turn;
    this.readout.replaceChildren(turnFacts(this.walks, turn));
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
    paintRoutes(surface, walks, layers.par ? this.parRoute : [], progress < 1 ? turn - 1 : turn);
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
 * @param {Walk[]} walks
 * @param {number} turn
 */
function turnFacts(walks, turn) {
  /** @type {[string, (walk: Walk) => string][]} */
  const rows = [
    ['Action', (walk) => walk.action(turn)],
    ['Position', (walk) => walk.maze.coordinates(walk.cell(turn)).join(', ')],
    ['Best arrival', (walk) => describeBest(walk.outlook, turn)],
    ['Seen', (walk) => describeSight(walk, turn)],
    ['Fuel', (walk) => formatNumber(walk.fuel(turn))],
  ];
  if (walks.some(({ replay }) => replay.walkers.length > 1)) rows.push(['Strategy', (walk) => walk.strategy(turn)]);
  if (walks.length === 1) return facts(rows.map(([name, read]) => [name, read(walks[0])]));
  const headings = WALKER_STYLES.map(({ shape, colour }) => swatch(shape, colour));
  return table(['', ...headings], rows.map(([name, read]) => [element('span', 'muted', name), ...walks.map(read)]));
}

/**
 * @param {Walk} walk
 * @param {number} turn
 */
function describeSight({ maze, sight, lastTurn }, turn) {
  if (sight.surveyedTurn < Math.min(turn, lastTurn)) return '…';
  const share = (sight.totals[countUpTo(sight.turns, turn) - 1] ?? 0) / sight.cells.length;
  return `${Math.floor(share * 1000) / 10}%${seenBy(sight.cells[maze.target], turn) ? ', target' : ''}`;
}

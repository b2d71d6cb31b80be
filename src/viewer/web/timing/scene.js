// The Timing maze, with one walk or two.

import { choice, element, facts, nameTag, section, swatch, table, toggle } from '../dom.js';
import { faultPanel, Journal } from '../journal.js';
import { barLane, kindLane } from '../lanes.js';
import { CHIP_NAME_LENGTH, labeller, shortSeed } from '../names.js';
import { countUpTo, formatNumber, plural } from '../numbers.js';
import { paintDrone, paintEnds, paintRoutes, paintWalker, WALKER_STYLES } from './figures.js';
import { FloorPainter } from './floor.js';
import { inspectDoor, nextDoor, triedDoor } from './inspect.js';
import { bestArrivalLane, describeBest, Losses } from './losses.js';
import { Router } from './router.js';
import { seenBy } from './sight.js';
import { MOVE_KINDS } from './walk.js';

/**
 * @import { LegendEntry } from '../dom.js'
 * @import { Point, TimingReplay } from '../replay.js'
 * @import { Host, Scene, Shortcut } from '../scene.js'
 * @import { Surface } from '../surface.js'
 * @import { Task } from '../tasks.js'
 * @import { Unseen } from './floor.js'
 * @import { Maze } from './maze.js'
 * @import { Walk } from './walk.js'
 */

/** @type {{label: string, unseen: Unseen}[]} */
const MAZE_VIEWS = [
  { label: 'Unseen dimmed', unseen: 'dimmed' },
  { label: 'True maze', unseen: 'shown' },
  { label: 'Seen only', unseen: 'hidden' },
];
const BUTTON_NAME_LENGTH = 17;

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
    const names = this.walks.map(({ name }) => name);
    const shortLabel = labeller(names, BUTTON_NAME_LENGTH);
    this.journals = this.walks.map(({ replay, name }) => {
      return new Journal(replay.record.journal, overlaid ? shortLabel(name) : '', host);
    });
    this.losses = this.walks.map((walk) => new Losses(walk, host));
    this.readout = element('div');
    /** This is the index of the walk whose sight, losses and journal are shown. */
    this.chosen = 0;
    this.turn = 0;
    /** @type {Unseen} */
    this.unseen = 'dimmed';
    this.layers = { par: true, drawings: true };
    /** @type {number[]} */
    this.parRoute = [];

    const { par } = walks[0].replay;
    const chipLabel = labeller(names, CHIP_NAME_LENGTH);
    this.subtitle = describeGames(this.walks.map(({ replay }) => replay));
    this.results = [
      ...this.walks.map((walk, index) => resultChip(walk, index, chipLabel)),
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
    this.switches = this.makeSwitches(names.map((name) => nameTag(name, shortLabel)));
    const { view, parRoute, drawings, walker } = this.switches;
    this.options = [view.node, parRoute.node, drawings.node];
    /** @type {Shortcut[]} */
    this.shortcuts = [
      { keys: ['v'], meaning: 'Dim, show or hide what has not been seen', action: view.cycle },
      { keys: ['p'], meaning: 'Par’s route', action: parRoute.cycle },
      { keys: ['g'], meaning: 'The script’s drawings', action: drawings.cycle },
    ];
    if (overlaid) {
      this.options.push(walker.node);
      this.shortcuts.push({ keys: ['n'], meaning: 'The other walker', action: walker.cycle });
    }
  }

  /** @param {HTMLElement[]} walkerNames */
  makeSwitches(walkerNames) {
    const { host, layers } = this;
    const layer = (/** @type {string} */ label, /** @type {keyof typeof layers} */ name) => {
      return toggle(label, (shown) => {
        layers[name] = shown;
        host.refresh();
      });
    };
    const view = choice(MAZE_VIEWS.map(({ label }) => label), (index) => {
      this.unseen = MAZE_VIEWS[index].unseen;
      host.refresh();
    });
    const walker = choice(walkerNames, (index) => {
      this.chosen = index;
      host.rebuild();
      host.reveal();
    });
    return { view, walker, parRoute: layer('Par’s route', 'par'), drawings: layer('Drawings', 'drawings') };
  }

  /** A link leaves out whatever is as it was at first. */
  link() {
    /** @type {Record<string, string>} */
    const link = {};
    if (this.chosen > 0) link.walker = String(this.chosen + 1);
    if (this.unseen !== 'dimmed') link.unseen = this.unseen;
    if (!this.layers.par) link.par = 'off';
    if (!this.layers.drawings) link.drawings = 'off';
    return link;
  }

  /** @param {URLSearchParams} link */
  open(link) {
    const { view, parRoute, drawings, walker } = this.switches;
    const walkIndex = Number(link.get('walker')) - 1;
    walker.set(walkIndex in this.walks ? walkIndex : 0);
    view.set(Math.max(0, MAZE_VIEWS.findIndex(({ unseen }) => unseen === link.get('unseen'))));
    parRoute.set(link.get('par') === 'off' ? 1 : 0);
    drawings.set(link.get('drawings') === 'off' ? 1 : 0);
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
    for (const losses of this.losses) yield* losses.findDoors(router);
  }

  lastTurn() {
    return Math.max(...this.walks.map(({ lastTurn }) => lastTurn));
  }

  events() {
    return this.losses[this.chosen].firstTurns();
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
    const bestArrival = bestArrivalLane(this.losses, this.losses[this.chosen]);
    return [bestArrival, ...turnLanes, barLane('Fuel', fuel, true), ...plots];
  }

  panel() {
    const { chosen } = this;
    return [
      section('This turn', this.readout),
      ...faultPanel(this.walk.replay.record.fault, this.host),
      ...this.journals[chosen].panel(),
      this.losses[chosen].node,
    ];
  }

  /** @param {number} turn */
  update(turn) {
    this.turn = turn;
    this.readout.replaceChildren(turnFacts(this.walks, turn));
    this.losses[this.chosen].update(turn);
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
    const journal = this.journals[this.chosen];
    if (layers.drawings) journal.paintLines(surface, turn, centreOfCell);
    paintEnds(surface, maze, unseen !== 'hidden' || seenBy(sight.cells[maze.target], turn));
    walks.forEach((walk, index) => paintWalker(surface, walk, index, turn, progress));
    const figures = [maze.centre(maze.target), ...walks.map((walk) => walk.place(turn, progress))];
    if (layers.drawings) journal.paintMarks(surface, turn, centreOfCell, figures);
  }

  /** @param {number} turn */
  firstPin(turn) {
    return triedDoor(this.walk, turn);
  }

  /**
   * @param {Point} place
   * @param {Point} heading
   */
  neighbour(place, heading) {
    return nextDoor(this.maze, place, heading);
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
 * @param {Point} cell
 * @returns {Point}
 */
function centreOfCell([x, y]) {
  return [x + 0.5, y + 0.5];
}

/**
 * Where two games differ, both values are given, in the order of the walkers.
 * @param {TimingReplay[]} replays
 */
function describeGames(replays) {
  const values = (/** @type {(replay: TimingReplay) => string | null} */ read) => {
    return [...new Set(replays.map(read))].filter((value) => value !== null).join(' and ');
  };
  const { width, height } = replays[0].map;
  const parts = [
    'Timing maze',
    values(({ map }) => map.name),
    `${formatNumber(width)} × ${formatNumber(height)}`,
    `L ${values(({ rules }) => formatNumber(rules.max_frequency))}`,
    `radius ${values(({ rules }) => formatNumber(rules.radius))}`,
    `seed ${values(({ seed }) => shortSeed(seed))}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/**
 * @param {Walk} walk
 * @param {number} index
 * @param {(name: string) => string} labelOf
 */
function resultChip({ name, lastTurn, replay }, index, labelOf) {
  const { shape, colour } = WALKER_STYLES[index];
  const outcome = {
    'reached': `arrived in ${plural(lastTurn, 'turn')}`,
    'turn-limit': `stopped after ${plural(lastTurn, 'turn')}`,
    'fault': `faulted on turn ${formatNumber(lastTurn)}`,
  }[replay.record.outcome];
  return element('span', 'chip', swatch(shape, colour), nameTag(name, labelOf), element('b', '', outcome));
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
    ['Fuel', (walk) => (turn > walk.lastTurn ? '–' : formatNumber(walk.fuel(turn)))],
  ];
  if (walks.some(({ stints }) => stints.length > 1)) rows.push(['Strategy', (walk) => walk.strategy(turn)]);
  if (walks.length === 1) return facts(rows.map(([name, read]) => [name, read(walks[0])]));
  const headings = WALKER_STYLES.map(({ shape, colour }) => swatch(shape, colour));
  const cells = rows.map(([name, read]) => [element('span', 'muted', name), ...walks.map(read)]);
  const node = table(['', ...headings], cells);
  node.className = 'overlay';
  return node;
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

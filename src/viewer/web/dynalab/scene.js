// A Dynalab duel: its labyrinths side by side.

import { element, nameTag, section, toggle } from '../dom.js';
import { faultPanel, Journal } from '../journal.js';
import { CHIP_NAME_LENGTH, labeller, shortSeed } from '../names.js';
import { clamp, formatNumber, plural } from '../numbers.js';
import { Board, SLICE_NAME_PX, STATUS_PX, TITLE_LINE_PX } from './board.js';
import {
  describeCell, eventOf, LABYRINTH_EVENTS, labyrinthFacts, labyrinthLanes, rankingFigure, standingsPanel,
} from './details.js';
import { Gallery } from './gallery.js';
import { Labyrinth } from './labyrinth.js';
import { Space } from './space.js';
import { Titles } from './titles.js';

/**
 * @import { LegendEntry } from '../dom.js'
 * @import { DynalabReplay, Point } from '../replay.js'
 * @import { Host, Scene } from '../scene.js'
 * @import { Surface } from '../surface.js'
 * @import { Task } from '../tasks.js'
 */

const BOARD_GAP_PX = 28;
const MOST_BOARDS = 12;
const MOST_BOARDS_ON_A_PHONE = 4;
const WIDEST_PHONE_PX = 600;
/** Pages hold fewer boards as grids grow, so that about this many cells share the screen. */
const CELLS_ON_A_PAGE = 2400;
const NARROWEST_BOARD_PX = 30;
/** A letter of a title is about this wide. */
const TITLE_LETTER_PX = 8;

/** @implements {Scene} */
export class DynalabScene {
  /**
   * @param {DynalabReplay} replay
   * @param {Host} host
   */
  constructor(replay, host) {
    const { rules, standings } = replay;
    if (replay.labyrinths.length === 0) throw new Error('it holds no labyrinth');
    this.replay = replay;
    this.host = host;
    this.space = new Space(rules.size, rules.dimensions);
    const labyrinths = replay.labyrinths.map((entry) => new Labyrinth(entry, this.space, rules));
    const pairsOnAPage = Math.floor(CELLS_ON_A_PAGE / this.space.cellCount / 2);
    const mostBoards = innerWidth <= WIDEST_PHONE_PX ? MOST_BOARDS_ON_A_PHONE : MOST_BOARDS;
    this.gallery = new Gallery(labyrinths, clamp(2 * pairsOnAPage, 2, mostBoards), (isNewPage) => {
      host.rebuild(isNewPage);
      host.reveal();
      if (isNewPage) this.analyse();
    });
    /** @type {Board[]} */
    this.boards = [];
    /** @type {Map<Labyrinth, Journal[]>} */
    this.journals = new Map();
    this.readout = element('div');
    this.titles = new Titles(labyrinths);
    this.titleLineCount = 1;
    this.drawingsShown = true;

    const shape = Array(rules.dimensions).fill(formatNumber(rules.size)).join(' × ');
    const limit = typeof rules.changes_per_turn === 'number' && `${plural(rules.changes_per_turn, 'change')} a turn`;
    const count = plural(labyrinths.length, 'labyrinth');
    const restarts = rules.on_miss === 'restart';
    const onMiss = restarts && 'restart on a miss';
    this.subtitle = ['Dynalab', shape, rules.order, onMiss, limit, count].filter(Boolean).join(' · ');
    const chipLabel = labeller(this.titles.players, CHIP_NAME_LENGTH);
    this.results = standings.slice(0, 3).map((standing) => {
      return element('span', 'chip', nameTag(standing.player, chipLabel), element('b', '', rankingFigure(standing)));
    });
    this.drawings = toggle('Drawings', (shown) => {
      this.drawingsShown = shown;
      host.refresh();
    });
    this.options = [this.drawings.node, ...this.gallery.nodes];
    this.shortcuts = [
      { keys: ['n'], meaning: 'Next labyrinth', action: () => this.gallery.step(1) },
      { keys: ['b'], meaning: 'Previous labyrinth', action: () => this.gallery.step(-1) },
      { keys: ['g'], meaning: 'The scripts’ drawings', action: this.drawings.cycle },
    ];
    this.eventName = 'event';
    /** @type {LegendEntry[]} */
    this.legend = [
      ['line', 'first', 'walked'],
      ['dashes', 'first', 'committed, not walked'],
      ['diamond', 'second', 'bumped from'],
      ['block', 'block', 'wall'],
      ['tab', 'par', 'just changed'],
      ['ring', 'goal', 'exit'],
    ];
    if (restarts) this.legend.splice(2, 0, ['ring', 'first', 'sent back from']);
    /** @type {LegendEntry[]} */
    this.timelineLegend = [['block', 'first', 'runner'], ['block', 'par', 'keeper']];
    for (const { colour, label } of LABYRINTH_EVENTS) this.timelineLegend.push(['block', colour, label]);
  }

  analyse() {
    return this.host.work(this.prepare(this.gallery.shown));
  }

  /**
   * @param {Labyrinth[]} page
   * @returns {Task}
   */
  *prepare(page) {
    for (const labyrinth of page) {
      const isStillShown = page === this.gallery.shown;
      if (isStillShown && !labyrinth.index) yield* labyrinth.prepare();
    }
  }

  /** @param {Labyrinth} labyrinth */
  journalsOf(labyrinth) {
    const { runner_journal, keeper_journal } = labyrinth.record;
    const journals = this.journals.get(labyrinth) ?? [
      new Journal(runner_journal, 'runner', this.host),
      new Journal(keeper_journal, 'keeper', this.host),
    ];
    this.journals.set(labyrinth, journals);
    return journals;
  }

  link() {
    const link = this.gallery.link();
    if (!this.drawingsShown) link.drawings = 'off';
    return link;
  }

  /** @param {URLSearchParams} link */
  open(link) {
    this.gallery.open(link);
    this.drawings.set(link.get('drawings') === 'off' ? 1 : 0);
  }

  lastTurn() {
    return this.gallery.chosen.lastTurn;
  }

  events() {
    const { chosen } = this.gallery;
    const turns = Array.from({ length: chosen.lastTurn }, (_, before) => before + 1);
    return turns.filter((turn) => turn === chosen.lastTurn || eventOf(chosen, turn) >= 0);
  }

  lanes() {
    const { chosen } = this.gallery;
    return [...labyrinthLanes(chosen), ...this.journalsOf(chosen).flatMap((journal) => journal.lanes())];
  }

  panel() {
    const { chosen } = this.gallery;
    return [
      section(`${chosen.runner} in ${chosen.keeper} · seed ${shortSeed(chosen.seed)}`, this.readout),
      ...faultPanel(chosen.record.fault, this.host),
      ...this.journalsOf(chosen).flatMap((journal) => journal.panel()),
      ...standingsPanel(this.replay.standings),
    ];
  }

  /** @param {number} turn */
  update(turn) {
    const { chosen } = this.gallery;
    this.readout.replaceChildren(labyrinthFacts(chosen, this.replay.rules, turn));
    for (const journal of this.journalsOf(chosen)) journal.update(turn);
  }

  /**
   * Titles take a second line if the boards are too narrow for them.
   * @param {number} width
   * @param {number} height
   * @returns {Point}
   */
  arrange(width, height) {
    const { space } = this;
    const { shown } = this.gallery;
    const titleLengths = shown.map((labyrinth) => this.titles.halves(labyrinth).join(' ').length);
    const boardPx = space.width * this.bestLayout(width, height, 1).cellPx;
    this.titleLineCount = Math.max(...titleLengths) * TITLE_LETTER_PX <= boardPx ? 1 : 2;

    const { columns, rows, cellPx, gapPx, titlePx } = this.bestLayout(width, height, this.titleLineCount);
    const gap = gapPx / cellPx;
    const title = titlePx / cellPx;
    const pitchX = space.width + gap;
    const pitchY = space.height + title;
    this.boards = shown.map((labyrinth, at) => {
      return new Board(labyrinth, [(at % columns) * pitchX, Math.floor(at / columns) * pitchY + title]);
    });
    return [columns * pitchX - gap, rows * pitchY];
  }

  /**
   * Finds the number of columns that makes the cells largest.
   * @param {number} width
   * @param {number} height
   * @param {number} titleLineCount
   */
  bestLayout(width, height, titleLineCount) {
    const { space } = this;
    const { shown } = this.gallery;
    const hasSlices = space.dimensions > 2;
    const titlePx = STATUS_PX + titleLineCount * TITLE_LINE_PX + (hasSlices ? SLICE_NAME_PX : 0);
    const gapPx = BOARD_GAP_PX * (hasSlices ? 2 : 1);
    const layouts = shown.map((_, index) => {
      const columns = index + 1;
      const rows = Math.ceil(shown.length / columns);
      const across = (width - (columns - 1) * gapPx) / columns;
      const down = (height - rows * titlePx) / rows;
      return { columns, rows, cellPx: Math.min(across / space.width, down / space.height) };
    });
    const { columns, rows, cellPx } = layouts.reduce((best, layout) => (layout.cellPx > best.cellPx ? layout : best));
    return { columns, rows, gapPx, titlePx, cellPx: Math.max(cellPx, NARROWEST_BOARD_PX / space.width) };
  }

  /**
   * @param {number} turn
   * @param {number} progress
   */
  focus(turn, progress) {
    const board = this.boards[this.gallery.shown.indexOf(this.gallery.chosen)];
    return board.runnerPlace(turn, progress);
  }

  /**
   * @param {Surface} surface
   * @param {number} turn
   * @param {number} progress
   */
  paint(surface, turn, progress) {
    for (const board of this.boards) board.paintGrid(surface, turn);
    surface.flush();
    for (const board of this.boards) {
      const { labyrinth } = board;
      const isChosen = labyrinth === this.gallery.chosen;
      board.paintTitle(surface, turn, { titles: this.titles, lineCount: this.titleLineCount, isChosen });
      if (!labyrinth.index) continue;
      const { cellCount } = this.space;
      const centreOf = (/** @type {Point} */ [cell]) => (cell >= 0 && cell < cellCount ? board.centre(cell) : null);
      const journals = this.drawingsShown ? this.journalsOf(labyrinth) : [];
      const figures = [board.centre(cellCount - 1), board.runnerPlace(turn, progress)];
      for (const journal of journals) journal.paintLines(surface, turn, centreOf);
      board.paintFigures(surface, turn, progress);
      for (const journal of journals) journal.paintMarks(surface, turn, centreOf, figures);
    }
  }

  /** @param {Point} place */
  boardAt(place) {
    return this.boards.find((board) => board.cellAt(place) >= 0);
  }

  /** @param {Point} place */
  click(place) {
    const labyrinth = this.boardAt(place)?.labyrinth;
    if (!labyrinth || labyrinth === this.gallery.chosen) return false;
    this.gallery.choose(labyrinth);
    return true;
  }

  /**
   * Gives the next cell of the same board, across any gap between its slices.
   * @param {Point} place
   * @param {Point} heading
   */
  neighbour(place, [right, down]) {
    const board = this.boardAt(place);
    if (!board) return place;
    for (let steps = 1; steps < Math.max(this.space.width, this.space.height); steps++) {
      const cell = board.cellAt([place[0] + right * steps, place[1] + down * steps]);
      if (cell >= 0) return board.centre(cell);
    }
    return place;
  }

  /**
   * @param {Surface} surface
   * @param {Point} place
   * @param {number} turn
   */
  inspect(surface, place, turn) {
    const board = this.boardAt(place);
    if (!board) return [];
    const cell = board.cellAt(place);
    const ring = surface.circle(board.centre(cell), surface.length(0.42, 4));
    surface.stroke(ring, { colour: 'ink', width: 1.5 * surface.ratio, halo: true });
    return describeCell(board.labyrinth, cell, turn);
  }
}

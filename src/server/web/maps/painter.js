// Paints a map, in the colours of `minos map draw`: pale where crossings open often, and dark where they seldom do.

import { fill, find, make } from '../common/dom.js';
import { STEPS } from './design.js';

/**
 * @import { MapReport } from '../common/answers.js'
 * @import { Design, Point } from './design.js'
 */

const SHADES = ['#f5f0c8', '#c4e3a0', '#86cfa4', '#4fb3ad', '#3a90ad', '#386ba0', '#3f4886', '#3a2c5c'];
/** The longest period of each shade but the last. They stay put, so that painting one place recolours no other. */
const LONGEST_PERIODS = [1, 2, 4, 8, 16, 40, 100];
const [WALL, ROUTE, PROBLEM, WHITE] = ['#14161c', '#f0402c', '#ff2fe0', '#ffffff'];
const MARGIN_PX = 16;
const LARGEST_CELL_PX = 120;
const PERIODS_FROM_PX = 48;

export class Painter {
  /** @type {HTMLCanvasElement} */
  canvas = find('canvas');
  #context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
  /** A cell's side in CSS pixels, and the place in the middle. There are none while the whole map is fitted in. */
  #scale = 0;
  /** @type {Point} */
  #centre = [0, 0];
  #isFitted = true;

  constructor() {
    fill(find('legend'), 'Opens every ', ...SHADES.map((background, shade) => {
      const swatch = make('b', shade > 3 ? 'dark' : '', `${LONGEST_PERIODS[shade] ?? '…'}`);
      swatch.style.background = background;
      return swatch;
    }));
  }

  fit() {
    this.#isFitted = true;
  }

  /**
   * @param {{offsetX: number, offsetY: number}} offset
   * @returns {Point} In cells, with fractions.
   */
  placeAt({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.canvas;
    const [x, y] = this.#centre;
    return [x + (offsetX - clientWidth / 2) / this.#scale, y + (offsetY - clientHeight / 2) / this.#scale];
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The place that stays where it is.
   */
  zoom(factor, fixed = this.#centre) {
    const scale = Math.min(LARGEST_CELL_PX, Math.max(1, this.#scale * factor));
    const moved = (/** @type {0 | 1} */ axis) => fixed[axis] + (this.#centre[axis] - fixed[axis]) * this.#scale / scale;
    this.#centre = [moved(0), moved(1)];
    this.#scale = scale;
    this.#isFitted = false;
  }

  /** @param {Point} shift In cells. */
  pan([across, down]) {
    this.#centre = [this.#centre[0] + across, this.#centre[1] + down];
    this.#isFitted = false;
  }

  /** @param {Point} cell It is brought into view. */
  reveal([x, y]) {
    const [left, top] = this.placeAt({ offsetX: MARGIN_PX, offsetY: MARGIN_PX });
    const isInView = x >= left && y >= top && x + 1 <= 2 * this.#centre[0] - left && y + 1 <= 2 * this.#centre[1] - top;
    if (!isInView && !this.#isFitted) this.#centre = [x + 0.5, y + 0.5];
  }

  /**
   * @param {Design} design
   * @param {MapReport | null} report
   * @param {{place: Point, isCorner: boolean} | null} cursor
   */
  paint(design, report, cursor) {
    this.#frame(design);
    const context = this.#context;
    context.fillStyle = WALL;
    context.fillRect(-0.15, -0.15, design.width + 0.3, design.height + 0.3);
    const cells = this.#visibleCells(design);
    this.#paintCrossings(design, cells);
    if (report) this.#paintReport(design, report);
    if (this.#scale >= PERIODS_FROM_PX) this.#writePeriods(design, cells);
    this.#paintEnd(design.start, WHITE, 'S');
    this.#paintEnd(design.target, ROUTE, 'T');
    if (cursor) {
      const [x, y] = cursor.place.map((each) => each + (cursor.isCorner ? 0 : 0.5));
      const reach = Math.max(cursor.isCorner ? 0.2 : 0.5, 4 / this.#scale);
      for (const [strokeStyle, pixels] of /** @type {const} */ ([[WHITE, 4], [WALL, 2]])) {
        Object.assign(context, { strokeStyle, lineWidth: pixels / this.#scale });
        context.strokeRect(x - reach, y - reach, 2 * reach, 2 * reach);
      }
    }
  }

  /** @param {Design} design From here on, the context measures in cells. */
  #frame({ width, height }) {
    const { canvas } = this;
    const { clientWidth, clientHeight } = canvas;
    if (this.#isFitted) {
      const room = [(clientWidth - 2 * MARGIN_PX) / width, (clientHeight - 2 * MARGIN_PX) / height];
      this.#scale = Math.max(0.1, Math.min(LARGEST_CELL_PX, ...room));
      this.#centre = [width / 2, height / 2];
    }
    canvas.width = clientWidth * devicePixelRatio;
    canvas.height = clientHeight * devicePixelRatio;
    const scale = this.#scale * devicePixelRatio;
    const [x, y] = this.#centre;
    this.#context.setTransform(scale, 0, 0, scale, canvas.width / 2 - x * scale, canvas.height / 2 - y * scale);
  }

  /** @param {Design} design */
  #visibleCells({ width, height }) {
    const [left, top] = this.placeAt({ offsetX: 0, offsetY: 0 }).map((edge) => Math.max(0, Math.floor(edge) - 1));
    const [right, bottom] = this.placeAt({ offsetX: this.canvas.clientWidth, offsetY: this.canvas.clientHeight });
    /** @type {Point[]} */
    const cells = [];
    for (let y = top; y < Math.min(height, bottom); y++) {
      for (let x = left; x < Math.min(width, right); x++) cells.push([x, y]);
    }
    return cells;
  }

  /**
   * A cell is four triangles, each in the shade of its crossing. Walls go on top.
   * @param {Design} design
   * @param {Point[]} cells
   */
  #paintCrossings(design, cells) {
    const context = this.#context;
    const diamonds = SHADES.map(() => new Path2D());
    const walls = new Path2D();
    const quickest = SHADES.map(() => new Path2D());
    for (const cell of cells) {
      const [x, y] = cell;
      const shades = STEPS.map((_, side) => shadeOf(design.crossing(cell, side)));
      const ground = Math.min(...shades);
      quickest[Math.min(ground, SHADES.length - 1)].rect(x, y, 1, 1);
      shades.forEach((shade, side) => {
        const [across, down] = STEPS[side].map((step) => step / 2);
        const [midX, midY] = [x + 0.5 + across, y + 0.5 + down];
        const path = shade === Infinity ? walls : diamonds[shade];
        if (shade === ground && path !== walls) return;
        path.moveTo(midX - down, midY + across);
        path.lineTo(midX + down, midY - across);
        if (path !== walls) path.lineTo(x + 0.5, y + 0.5);
      });
    }
    for (const paths of [quickest, diamonds]) {
      paths.forEach((path, shade) => {
        context.fillStyle = SHADES[shade];
        context.fill(path);
      });
    }
    if (this.#scale >= 9) {
      const grid = new Path2D();
      for (let x = 1; x < design.width; x++) grid.rect(x, 0, 0, design.height);
      for (let y = 1; y < design.height; y++) grid.rect(0, y, design.width, 0);
      this.#stroke(grid, '#14161c22', 0, 1);
    }
    this.#stroke(walls, WALL, 0.22, 1.5);
  }

  /**
   * @param {Path2D} path
   * @param {string} strokeStyle
   * @param {number} share Its width, as a share of a cell's.
   * @param {number} leastPixels
   */
  #stroke(path, strokeStyle, share, leastPixels) {
    const lineWidth = Math.max(share, leastPixels / this.#scale);
    Object.assign(this.#context, { strokeStyle, lineWidth, lineCap: 'round', lineJoin: 'round' });
    this.#context.stroke(path);
  }

  /**
   * @param {Design} design
   * @param {MapReport} report
   */
  #paintReport(design, { route, sealed_cells: sealed, problems }) {
    const line = new Path2D();
    for (const [x, y] of [design.start, ...route]) line.lineTo(x + 0.5, y + 0.5);
    this.#stroke(line, WHITE, 0.24, 4);
    this.#stroke(line, ROUTE, 0.12, 2);
    this.#context.fillStyle = PROBLEM;
    for (const [x, y] of sealed) this.#context.fillRect(x + 0.3, y + 0.3, 0.4, 0.4);
    const frames = new Path2D();
    const reach = Math.max(0.75, 11 / this.#scale);
    for (const { cell: [x, y] } of problems) frames.rect(x + 0.5 - reach, y + 0.5 - reach, 2 * reach, 2 * reach);
    this.#stroke(frames, PROBLEM, 0, 2.5);
  }

  /**
   * @param {string} text
   * @param {Point} place
   * @param {number} pixels
   * @param {string} fillStyle
   */
  #write(text, [x, y], pixels, fillStyle) {
    const context = this.#context;
    context.save();
    context.translate(x, y);
    context.scale(1 / this.#scale, 1 / this.#scale);
    const font = `600 ${pixels}px sans-serif`;
    Object.assign(context, { font, textAlign: 'center', textBaseline: 'middle', fillStyle });
    context.fillText(text, 0, 0.5);
    context.restore();
  }

  /**
   * @param {Design} design
   * @param {Point[]} cells
   */
  #writePeriods(design, cells) {
    for (const cell of cells) {
      design.doorsOf(cell).forEach((period, side) => {
        const shade = shadeOf(design.crossing(cell, side));
        if (period === 0 || shade === Infinity) return;
        const [x, y] = [0, 1].map((axis) => cell[axis] + 0.5 + 0.33 * STEPS[side][axis]);
        this.#write(String(period), [x, y], 10, shade > 3 ? WHITE : WALL);
      });
    }
  }

  /**
   * @param {Point} cell
   * @param {string} colour
   * @param {string} letter
   */
  #paintEnd([x, y], colour, letter) {
    const disc = new Path2D();
    const radius = Math.max(0.26, 9 / this.#scale);
    disc.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
    this.#context.fillStyle = colour;
    this.#context.fill(disc);
    this.#stroke(disc, WALL, 0, 2);
    this.#write(letter, [x + 0.5, y + 0.5], 1.25 * radius * this.#scale, colour === WHITE ? WALL : WHITE);
  }
}

/** @param {number} period A wall has no shade. */
function shadeOf(period) {
  if (period === 0) return Infinity;
  const shade = LONGEST_PERIODS.findIndex((longest) => period <= longest);
  return shade < 0 ? LONGEST_PERIODS.length : shade;
}

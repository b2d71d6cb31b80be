// What a game paints on. Cells, doors and long trails are written straight into pixels, so that a frame costs
// about what the screen holds however large the map is. Shapes go on top, after `flush`.

import { sharpContext } from './dom.js';
import { colour, pixel } from './theme.js';

/**
 * @import { Point } from './replay.js'
 * @typedef {{colour: string, width: number, dashed?: boolean, halo?: boolean, alpha?: number}} Pen
 * @typedef {{colour: string, size: number, bold?: boolean, halo?: boolean, align?: CanvasTextAlign, room?: number}}
 *   TextStyle
 */

/** Places are in cells, and lengths in the screen's own pixels. */
export class Surface {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = sharpContext(canvas);
    this.image = this.context.createImageData(canvas.width, canvas.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.width = canvas.width;
    this.height = canvas.height;
    this.ratio = devicePixelRatio;
    this.scale = 1;
    this.left = 0;
    this.top = 0;
  }

  /**
   * Starts a frame.
   * @param {number} scale Pixels to a cell.
   * @param {Point} centre The place in the middle.
   */
  begin(scale, [x, y]) {
    this.scale = scale;
    this.left = this.width / 2 - x * scale;
    this.top = this.height / 2 - y * scale;
    this.pixels.fill(pixel('stage'));
  }

  /** @param {number} x */
  screenX(x) {
    return Math.round(this.left + x * this.scale);
  }

  /** @param {number} y */
  screenY(y) {
    return Math.round(this.top + y * this.scale);
  }

  /**
   * A `share` of a cell's side, but no less than `least` CSS pixels.
   * @param {number} share
   * @param {number} least
   */
  length(share, least) {
    return Math.max(this.scale * share, least * this.ratio);
  }

  /**
   * Whether a cell's side is at least `size` CSS pixels.
   * @param {number} size
   */
  shows(size) {
    return this.scale >= size * this.ratio;
  }

  /**
   * The part of a block of cells that is on screen, and a stride that visits each pixel about once.
   * @param {Point} corner
   * @param {number} columns
   * @param {number} rows
   */
  visible([x, y], columns, rows) {
    const { left, top, scale } = this;
    return {
      fromX: Math.max(0, Math.floor(-left / scale - x)),
      fromY: Math.max(0, Math.floor(-top / scale - y)),
      toX: Math.min(columns, Math.ceil((this.width - left) / scale - x)),
      toY: Math.min(rows, Math.ceil((this.height - top) / scale - y)),
      stride: Math.ceil(1 / scale),
    };
  }

  /**
   * Fills whole pixels.
   * @param {number} left
   * @param {number} top
   * @param {number} right
   * @param {number} bottom
   * @param {number} value
   */
  fill(left, top, right, bottom, value) {
    const { pixels, width } = this;
    const from = Math.max(0, left);
    const to = Math.min(width, right);
    const end = Math.min(this.height, bottom) * width;
    for (let row = Math.max(0, top) * width; row < end; row += width) {
      if (to - from > 32) pixels.fill(value, row + from, row + to);
      else for (let at = row + from; at < row + to; at++) pixels[at] = value;
    }
  }

  /**
   * Fills a level or upright bar between two places.
   * @param {number} x1
   * @param {number} y1
   * @param {number} x2
   * @param {number} y2
   * @param {number} thickness
   * @param {number} value
   */
  bar(x1, y1, x2, y2, thickness, value) {
    const before = thickness >> 1;
    const after = thickness - before;
    const left = this.screenX(Math.min(x1, x2)) - before;
    const top = this.screenY(Math.min(y1, y2)) - before;
    this.fill(left, top, this.screenX(Math.max(x1, x2)) + after, this.screenY(Math.max(y1, y2)) + after, value);
  }

  flush() {
    this.context.putImageData(this.image, 0, 0);
  }

  /**
   * @param {Point} place
   * @returns {Point}
   */
  project([x, y]) {
    return [this.left + x * this.scale, this.top + y * this.scale];
  }

  /**
   * @param {Path2D} path
   * @param {Pen} pen
   */
  stroke(path, { colour: name, width, dashed = false, halo = false, alpha = 1 }) {
    const { context } = this;
    context.save();
    context.lineCap = context.lineJoin = 'round';
    context.globalAlpha = alpha;
    if (dashed) context.setLineDash([width, width * 2.2]);
    if (halo) {
      context.strokeStyle = colour('floor');
      context.lineWidth = width + 2 * this.ratio;
      context.stroke(path);
    }
    context.strokeStyle = colour(name);
    context.lineWidth = width;
    context.stroke(path);
    context.restore();
  }

  /**
   * @param {Path2D} path
   * @param {string} name
   */
  paint(path, name, alpha = 1) {
    this.context.globalAlpha = alpha;
    this.context.fillStyle = colour(name);
    this.context.fill(path);
    this.context.globalAlpha = 1;
  }

  /** @param {Point[]} places */
  line(places) {
    const path = new Path2D();
    for (const place of places) path.lineTo(...this.project(place));
    return path;
  }

  /**
   * @param {Point} place
   * @param {number} radius
   */
  circle(place, radius) {
    const path = new Path2D();
    path.arc(...this.project(place), radius, 0, 2 * Math.PI);
    return path;
  }

  /**
   * @param {Point} place
   * @param {number} radius
   */
  diamond([x, y], radius) {
    const reach = (1.25 * radius) / this.scale;
    const path = this.line([[x - reach, y], [x, y - reach], [x + reach, y], [x, y + reach]]);
    path.closePath();
    return path;
  }

  /**
   * @param {Point} place
   * @param {number} radius
   */
  square(place, radius) {
    const [x, y] = this.project(place);
    const path = new Path2D();
    path.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 3);
    return path;
  }

  /**
   * Paints a walker or a runner.
   * @param {Path2D} shape
   * @param {string} name
   */
  token(shape, name) {
    this.stroke(shape, { colour: 'floor', width: 4 * this.ratio });
    this.paint(shape, name);
  }

  /**
   * Marks where a move was stopped.
   * @param {Point} place
   * @param {number} radius
   */
  cross([x, y], radius) {
    const reach = radius / this.scale;
    const path = this.line([[x - reach, y - reach], [x + reach, y + reach]]);
    path.addPath(this.line([[x - reach, y + reach], [x + reach, y - reach]]));
    this.stroke(path, { colour: 'blocked', width: radius * 0.6, halo: true });
  }

  /**
   * Paints the target or the exit.
   * @param {Point} place
   * @param {number} radius
   */
  goal(place, radius, alpha = 1) {
    this.paint(this.circle(place, radius * 1.2), 'floor', alpha);
    this.stroke(this.circle(place, radius), { colour: 'goal', width: radius * 0.32, alpha });
    this.paint(this.circle(place, radius * 0.45), 'goal', alpha);
  }

  /**
   * @param {string} text
   * @param {Point} at In pixels.
   * @param {TextStyle} style
   */
  text(text, at, { colour: name, size, bold = false, halo = false, align = 'left', room = Infinity }) {
    const { context } = this;
    const needed = room === Infinity ? 0 : this.textWidth(text, { size, bold });
    const kept = Math.max(0, Math.floor((text.length * room) / needed) - 2);
    const shown = needed > room ? `${text.slice(0, kept)}…` : text;
    this.setFont(size, bold);
    context.fillStyle = colour(name);
    context.textAlign = align;
    context.textBaseline = 'middle';
    if (halo) {
      Object.assign(context, { strokeStyle: colour('floor'), lineWidth: 4 * this.ratio, lineJoin: 'round' });
      context.strokeText(shown, ...at);
    }
    context.fillText(shown, ...at);
  }

  /**
   * @param {string} text
   * @param {{size: number, bold: boolean}} style
   */
  textWidth(text, { size, bold }) {
    this.setFont(size, bold);
    return this.context.measureText(text).width;
  }

  /**
   * @param {number} size
   * @param {boolean} bold
   */
  setFont(size, bold) {
    this.context.font = `${bold ? 600 : 400} ${size * this.ratio}px ${colour('font')}`;
  }
}

// Drawing on the map, by mouse, touch or keys.

import { find, make, setText } from '../common/dom.js';
import { beside } from './design.js';

/**
 * @import { Point } from './design.js'
 * @import { Desk } from './desk.js'
 */

/** @type {Record<string, string>} What each tool does. Its first letter is its key. */
const TOOLS = {
  Corridor: 'Drag through cells, to give the doors on the way these periods.',
  Wall: 'Drag along the lines between cells, to shut them for good.',
  Region: 'Drag over a rectangle, to give each door in it one of these periods at random.',
  Start: 'Click the cell where the walker starts.',
  Target: 'Click the cell that it must reach.',
  Move: 'Drag to move about. The wheel, or two fingers, zoom.',
};
const KEY_HELP = 'Arrows move, Shift with them draws, and Space places. Each tool’s key is its first letter.';
const ARROWS = ['ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown'];
const LONGEST_PERIOD = 2 ** 31 - 1;

export class Tools {
  #desk;
  #tool = 'Corridor';
  /** @type {{from: Point, last: Point} | null} */
  #stroke = null;
  /** @type {Map<number, PointerEvent>} Where each pointer that is down was last. */
  #pointers = new Map();

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    find('tools').append(...Object.entries(TOOLS).map(([name, title]) =>
      make('button', { title, onclick: () => this.#choose(name) }, name)));
    this.#choose(this.#tool);
    const { canvas } = desk.painter;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => {
      this.#pointers.delete(pointerId);
      this.#stroke = null;
    };
    canvas.onkeydown = (event) => this.#key(event);
    canvas.onkeyup = ({ key }) => key === 'Shift' && (this.#stroke = null);
    canvas.onfocus = () => canvas.matches(':focus-visible') && setText(find('hint'), KEY_HELP);
    canvas.onblur = () => (this.#stroke = null);
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      desk.painter.zoom(event.deltaY > 0 ? 0.85 : 1 / 0.85, desk.painter.placeAt(event));
      desk.repaint();
    }, { passive: false });
  }

  /** @param {string} tool */
  #choose(tool) {
    this.#tool = tool;
    this.#stroke = null;
    for (const button of find('tools').children) button.ariaPressed = String(button.textContent === tool);
    find('periods').inert = tool !== 'Corridor' && tool !== 'Region';
    setText(find('hint'), TOOLS[tool]);
    this.#desk.painter.canvas.dataset.tool = tool;
    if (this.#desk.cursor) this.#point(this.#desk.cursor.place);
  }

  /**
   * Puts the cursor on the cell, or for a wall the corner, that is nearest.
   * @param {Point} place
   * @returns {Point}
   */
  #point(place) {
    const desk = this.#desk;
    const isCorner = this.#tool === 'Wall';
    const [x, y] = [desk.design.width, desk.design.height].map((side, axis) =>
      Math.max(0, isCorner ? Math.min(side, Math.round(place[axis])) : Math.min(side - 1, Math.floor(place[axis]))));
    desk.cursor = { place: [x, y], isCorner };
    const doors = isCorner ? '' : `: doors ${desk.design.doorsOf([x, y]).join(' ')}`;
    setText(find('place'), `(${x}, ${y})${doors}`);
    desk.repaint();
    return [x, y];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#desk.painter.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    // The first finger of a pinch was no stroke.
    if (this.#pointers.size > 1 && this.#stroke) this.#desk.undo();
    this.#stroke = null;
    if (this.#pointers.size > 1 || event.button !== 0 || this.#tool === 'Move') return;
    this.#begin(this.#point(this.#desk.painter.placeAt(event)));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { painter } = this.#desk;
    const before = this.#pointers.get(event.pointerId);
    if (before) this.#pointers.set(event.pointerId, event);
    if (!before || this.#stroke) return this.#extend(this.#point(painter.placeAt(event)));
    const [from, to] = [painter.placeAt(before), painter.placeAt(event)];
    painter.pan([(from[0] - to[0]) / this.#pointers.size, (from[1] - to[1]) / this.#pointers.size]);
    const other = [...this.#pointers.values()].find((each) => each !== event);
    if (other) {
      const gap = (/** @type {PointerEvent} */ { offsetX, offsetY }) =>
        Math.hypot(offsetX - other.offsetX, offsetY - other.offsetY) || 1;
      painter.zoom(gap(event) / gap(before));
    }
    this.#desk.repaint();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const side = ARROWS.indexOf(event.key);
    const tool = Object.keys(TOOLS).find((name) => name[0] === event.key.toUpperCase());
    if (side < 0 && !tool && event.key !== ' ') return;
    event.preventDefault();
    if (tool) return this.#choose(tool);
    const place = this.#point(this.#desk.cursor?.place ?? this.#desk.design.start);
    if (this.#tool !== 'Move' && (event.shiftKey || side < 0) && !this.#stroke) this.#begin(place);
    if (!event.shiftKey) this.#stroke = null;
    if (side < 0) return;
    const next = this.#point(beside(place, side));
    this.#desk.painter.reveal(next);
    this.#extend(next);
  }

  /** @param {Point} place */
  #begin(place) {
    this.#desk.beginStep();
    this.#stroke = { from: place, last: place };
    this.#draw(place, place, place);
  }

  /** @param {Point} place */
  #extend(place) {
    const stroke = this.#stroke;
    if (!stroke || String(stroke.last) === String(place)) return;
    this.#draw(stroke.from, stroke.last, place);
    stroke.last = place;
  }

  /**
   * @param {Point} from Where the stroke began.
   * @param {Point} last
   * @param {Point} place
   */
  #draw(from, last, place) {
    const desk = this.#desk;
    if (this.#tool === 'Region') desk.restartStep();
    const { design } = desk;
    if (this.#tool === 'Corridor') design.layCorridor(last, place, this.#periods());
    if (this.#tool === 'Wall') design.buildWall(last, place);
    if (this.#tool === 'Region') design.fillRegion(from, place, this.#periods());
    if (this.#tool === 'Start') design.start = place;
    if (this.#tool === 'Target') design.target = place;
    desk.changed();
  }

  #periods() {
    const limit = this.#desk.limits.max_frequency ?? LONGEST_PERIOD;
    const [least, most] = ['least', 'most'].map((id) => {
      const field = /** @type {HTMLInputElement} */ (find(id));
      const period = Math.max(1, Math.min(limit, Math.round(field.valueAsNumber) || 1));
      field.value = String(period);
      return period;
    }).sort((one, other) => one - other);
    return () => least + Math.floor(Math.random() * (most - least + 1));
  }
}

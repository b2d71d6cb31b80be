// The board's camera, and what is inspected through it: the place under the pointer, and one that is pinned.

import { byId, showBeside, showTooltip } from './dom.js';
import { between, clamp, distance } from './numbers.js';
import { Surface } from './surface.js';

/**
 * @import { Point } from './replay.js'
 * @import { Scene } from './scene.js'
 */

const MARGIN_PX = 14;
const LARGEST_CELL_PX = 140;
const FOLLOWED_CELL_PX = 24;
const CLICK_SLACK_PX = 4;
const TAP_SLACK_PX = 10;
/** A place this near the edge counts as out of view. */
const EDGE_PX = 12;

export class Stage {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    /** @type {HTMLCanvasElement} */
    this.canvas = byId('board');
    this.surface = new Surface(this.canvas);
    this.turn = 0;
    this.progress = 1;
    /** @type {Point} The scene's size in cells. */
    this.extent = [1, 1];
    /** @type {Point} */
    this.centre = [0, 0];
    /** A cell's side is this many CSS pixels. */
    this.scale = 1;
    this.fittedScale = 1;
    this.fitted = true;
    this.following = false;
    /** @type {Map<number, Point>} Where each pointer that is down was last. */
    this.pointers = new Map();
    this.dragged = 0;
    /** @type {PointerEvent | null} */
    this.hover = null;
    /** @type {Point | null} This place stays inspected, which is how touch and keys read a door. */
    this.pin = null;
    this.pendingFrame = 0;
    this.listen();
    this.arrange();
  }

  listen() {
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      // A second finger makes a pinch, which is never a tap.
      this.dragged = this.pointers.size > 1 ? Infinity : 0;
    };
    canvas.onpointermove = (event) => {
      this.hover = this.pointers.size === 0 ? event : null;
      if (this.pointers.has(event.pointerId)) this.drag(event);
      this.invalidate();
    };
    canvas.onpointerup = (event) => {
      const wasDown = this.pointers.delete(event.pointerId);
      if (wasDown && !this.isDrag(event)) this.click([event.offsetX, event.offsetY]);
    };
    canvas.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    canvas.onpointerleave = () => {
      this.hover = null;
      showTooltip([]);
      this.invalidate();
    };
    canvas.ondblclick = (event) => this.zoom(2, [event.offsetX, event.offsetY]);
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const scrolled = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      this.zoom(2 ** (-scrolled / (event.ctrlKey ? 80 : 300)), [event.offsetX, event.offsetY]);
    };
    canvas.addEventListener('wheel', wheel, { passive: false });
    new ResizeObserver(() => {
      this.surface = new Surface(canvas);
      this.arrange();
      this.paint();
    }).observe(canvas);
  }

  /** @param {PointerEvent} event */
  isDrag({ pointerType }) {
    return this.dragged >= (pointerType === 'touch' ? TAP_SLACK_PX : CLICK_SLACK_PX);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    /** @type {Point} */
    const now = [event.offsetX, event.offsetY];
    const before = this.pointers.get(event.pointerId) ?? now;
    this.pointers.set(event.pointerId, now);
    this.dragged += distance(before, now);
    if (!this.isDrag(event)) return;
    showTooltip([]);
    this.pan((before[0] - now[0]) / this.pointers.size, (before[1] - now[1]) / this.pointers.size);
    const otherFinger = [...this.pointers.values()].find((offset) => offset !== now);
    if (!otherFinger) return;
    const spread = distance(now, otherFinger) / (distance(before, otherFinger) || 1);
    this.zoom(spread, between(now, otherFinger, 0.5));
  }

  /**
   * A click that the scene has no use for pins its place. A second click there takes the pin away.
   * @param {Point} offset
   */
  click(offset) {
    const place = this.placeAt(offset);
    const wasUsed = this.scene.click?.(place);
    this.setPin(wasUsed || this.isNearPin(offset) ? null : place);
  }

  /** @param {Point | null} place */
  setPin(place) {
    this.pin = place;
    byId('inspect').ariaPressed = String(place !== null);
    this.invalidate();
  }

  /** Pins the place of the walker or runner, or takes the pin away. */
  togglePin() {
    this.setPin(this.pin ? null : this.scene.firstPin?.(this.turn) ?? this.scene.focus(this.turn, 1));
    if (this.pin) this.reveal(this.pin);
  }

  /** @param {Point} heading */
  movePin(heading) {
    if (!this.pin) return;
    this.setPin(this.scene.neighbour(this.pin, heading));
    this.reveal(this.pin);
  }

  /**
   * Pans to a place, unless it is in view.
   * @param {Point} place
   */
  reveal(place) {
    if (this.fitted || this.isInView(place, EDGE_PX)) return;
    // Following would put the walker back in the middle.
    if (place === this.pin) this.follow(false);
    this.centre = place;
    this.invalidate();
  }

  /**
   * @param {Point} place
   * @param {number} margin
   */
  isInView(place, margin) {
    const [x, y] = this.offsetOf(place);
    const { clientWidth, clientHeight } = this.canvas;
    return x >= margin && y >= margin && x <= clientWidth - margin && y <= clientHeight - margin;
  }

  /**
   * This is the inverse of `placeAt`.
   * @param {Point} place
   * @returns {Point}
   */
  offsetOf([x, y]) {
    const { centre, scale, canvas } = this;
    return [(x - centre[0]) * scale + canvas.clientWidth / 2, (y - centre[1]) * scale + canvas.clientHeight / 2];
  }

  /**
   * @param {Point} offset From the canvas's corner, in CSS pixels.
   * @returns {Point}
   */
  placeAt([x, y]) {
    const { centre, scale, canvas } = this;
    return [centre[0] + (x - canvas.clientWidth / 2) / scale, centre[1] + (y - canvas.clientHeight / 2) / scale];
  }

  arrange() {
    const width = Math.max(50, this.canvas.clientWidth - 2 * MARGIN_PX);
    const height = Math.max(50, this.canvas.clientHeight - 2 * MARGIN_PX);
    this.extent = this.scene.arrange(width, height);
    this.fittedScale = Math.min(width / this.extent[0], height / this.extent[1], LARGEST_CELL_PX);
    if (this.fitted) this.fit();
  }

  fit() {
    this.follow(false);
    this.fitted = true;
    this.scale = this.fittedScale;
    this.centre = between([0, 0], this.extent, 0.5);
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following;
    byId('follow').ariaPressed = String(following);
    if (following) this.scale = Math.max(this.scale, FOLLOWED_CELL_PX);
    this.fitted = false;
    this.invalidate();
  }

  /**
   * @param {number} factor
   * @param {Point} [offset] The point that stays still; the middle if left out.
   */
  zoom(factor, offset) {
    const scale = clamp(this.scale * factor, this.fittedScale, LARGEST_CELL_PX);
    if (offset) this.centre = between(this.placeAt(offset), this.centre, this.scale / scale);
    this.scale = scale;
    this.fitted = false;
    if (scale === this.fittedScale && !this.following) this.fit();
    this.invalidate();
  }

  /**
   * @param {number} right In CSS pixels.
   * @param {number} down
   */
  pan(right, down) {
    const { centre, extent, scale } = this;
    this.centre = [clamp(centre[0] + right / scale, 0, extent[0]), clamp(centre[1] + down / scale, 0, extent[1])];
    this.follow(false);
  }

  /**
   * @param {number} turn
   * @param {number} progress How much of the turn's movement is done, from 0 to 1.
   */
  show(turn, progress) {
    this.turn = turn;
    this.progress = progress;
    this.paint();
  }

  invalidate() {
    this.pendingFrame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.pendingFrame);
    this.pendingFrame = 0;
    const { scene, surface, turn, progress, hover } = this;
    if (this.following) this.centre = scene.focus(turn, progress);
    surface.begin(this.scale * surface.ratio, this.centre);
    scene.paint(surface, turn, progress);
    this.showPin();
    if (!hover) return;
    /** @type {Point} */
    const pointer = [hover.offsetX, hover.offsetY];
    showTooltip(this.isNearPin(pointer) ? [] : scene.inspect(surface, this.placeAt(pointer), turn), hover);
  }

  /** @param {Point} offset */
  isNearPin(offset) {
    return this.pin !== null && distance(this.offsetOf(this.pin), offset) < TAP_SLACK_PX;
  }

  showPin() {
    const { pin, canvas } = this;
    const box = byId('pinned');
    if (!pin || !this.isInView(pin, 0)) {
      box.hidden = true;
      return;
    }
    const content = this.scene.inspect(this.surface, pin, this.turn);
    showBeside(box, content, this.offsetOf(pin), [canvas.clientWidth, canvas.clientHeight]);
    if (content.length === 0) this.setPin(null);
  }
}

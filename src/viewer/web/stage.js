// The board's camera: zoom, pan, pinch, hover and click.

import { byId, showTooltip } from './dom.js';
import { between, clamp } from './numbers.js';
import { Surface } from './surface.js';

/**
 * @import { Point } from './replay.js'
 * @import { Scene } from './scene.js'
 */

const MARGIN_PX = 14;
const LARGEST_CELL_PX = 140;
const FOLLOWED_CELL_PX = 24;
const CLICK_SLACK_PX = 4;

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
    /** CSS pixels to a cell. */
    this.scale = 1;
    this.fittedScale = 1;
    this.fitted = true;
    this.following = false;
    /** @type {Map<number, Point>} Where each pointer that is down was last. */
    this.pointers = new Map();
    this.dragged = 0;
    /** @type {PointerEvent | null} */
    this.hover = null;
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
      this.dragged = 0;
    };
    canvas.onpointermove = (event) => {
      this.hover = this.pointers.size === 0 ? event : null;
      if (this.pointers.has(event.pointerId)) this.drag(event);
      this.invalidate();
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      const clicked = this.pointers.delete(event.pointerId) && this.dragged < CLICK_SLACK_PX;
      if (clicked) this.scene.click?.(this.placeAt([event.offsetX, event.offsetY]));
    };
    canvas.onpointerleave = () => {
      this.hover = null;
      showTooltip([]);
      this.invalidate();
    };
    canvas.ondblclick = (event) => this.zoom(2, [event.offsetX, event.offsetY]);
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const distance = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      this.zoom(2 ** (-distance / (event.ctrlKey ? 80 : 300)), [event.offsetX, event.offsetY]);
    };
    canvas.addEventListener('wheel', wheel, { passive: false });
    new ResizeObserver(() => {
      this.surface = new Surface(canvas);
      this.arrange();
      this.paint();
    }).observe(canvas);
  }

  /** @param {PointerEvent} event */
  drag({ pointerId, offsetX, offsetY }) {
    const [x, y] = this.pointers.get(pointerId) ?? [offsetX, offsetY];
    this.pointers.set(pointerId, [offsetX, offsetY]);
    this.dragged += Math.hypot(offsetX - x, offsetY - y);
    if (this.dragged < CLICK_SLACK_PX) return;
    showTooltip([]);
    this.pan((x - offsetX) / this.pointers.size, (y - offsetY) / this.pointers.size);
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    if (!other) return;
    const spread = Math.hypot(offsetX - other[0], offsetY - other[1]) / (Math.hypot(x - other[0], y - other[1]) || 1);
    this.zoom(spread, between([offsetX, offsetY], other, 0.5));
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
    if (hover) showTooltip(scene.inspect(surface, this.placeAt([hover.offsetX, hover.offsetY]), turn), hover);
  }
}

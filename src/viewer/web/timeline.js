// The lanes under the board, which are also the scrubber.

import { byId, element, facts, nameTag, sharpContext, showTooltip } from './dom.js';
import { Chart } from './lanes.js';
import { labeller } from './names.js';
import { clamp, formatNumber } from './numbers.js';
import { colour } from './theme.js';

/**
 * @import { Lane } from './lanes.js'
 * @import { Host } from './scene.js'
 */

const LANE_GAP_PX = 4;
const AXIS_PX = 16;
const TICK_SPACING_PX = 70;
const SNAP_PX = 6;
const LANE_NAME_LENGTH = 12;

export class Timeline {
  /** @param {Host} host */
  constructor(host) {
    this.node = byId('timeline');
    /** @type {HTMLCanvasElement} */
    this.canvas = byId('chart');
    /** @type {{lane: Lane, top: number, caption: HTMLElement}[]} */
    this.rows = [];
    this.lastTurn = 0;

    this.node.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.node.setPointerCapture(event.pointerId);
      const snapped = this.snappedTurn(event);
      host.seek(snapped ?? this.turnAt(event.offsetX));
      if (snapped !== undefined) host.reveal();
    };
    this.node.onpointermove = (event) => {
      const scrubbing = this.node.hasPointerCapture(event.pointerId);
      const turn = this.turnAt(event.offsetX);
      if (scrubbing) host.seek(turn);
      showTooltip(scrubbing ? [] : this.describe(this.snappedTurn(event) ?? turn), event);
    };
    this.node.onpointerleave = () => showTooltip([]);
    new ResizeObserver(() => this.paint()).observe(this.node);
  }

  /**
   * @param {Lane[]} lanes
   * @param {number} lastTurn
   */
  setLanes(lanes, lastTurn) {
    let bottom = 0;
    this.lastTurn = lastTurn;
    this.rows = lanes.map((lane) => {
      const top = bottom;
      bottom += lane.height + LANE_GAP_PX;
      return { lane, top, caption: element('small') };
    });
    const labelOf = labeller(lanes.map(({ name }) => name), LANE_NAME_LENGTH);
    const names = this.rows.map(({ lane, caption }) => {
      const name = element('div', '', nameTag(lane.name, labelOf), caption);
      name.style.height = `${lane.height}px`;
      name.style.marginBottom = `${LANE_GAP_PX}px`;
      return name;
    });
    byId('lane-names').replaceChildren(...names);
    this.node.style.height = `${bottom + AXIS_PX}px`;
    this.node.ariaValueMax = String(lastTurn);
  }

  /** @param {number} turn */
  show(turn) {
    this.node.ariaValueNow = String(turn);
    byId('playhead').style.left = `${(100 * (turn + 0.5)) / (this.lastTurn + 1)}%`;
  }

  paint() {
    const context = sharpContext(this.canvas);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const { lane, top, caption } of this.rows) {
      context.save();
      context.translate(0, top);
      context.fillStyle = colour('stage');
      context.fillRect(0, 0, width, lane.height);
      caption.textContent = lane.paint(new Chart(context, width, lane.height, this.lastTurn));
      context.restore();
    }
    this.paintAxis(new Chart(context, width, height, this.lastTurn));
  }

  /**
   * Numbers the turns in steps of 1, 2 or 5 times a power of ten.
   * @param {Chart} axis
   */
  paintAxis(axis) {
    const { context, width, height } = axis;
    const least = Math.max(1, ((this.lastTurn + 1) * TICK_SPACING_PX) / Math.max(1, width));
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    context.font = `11px ${colour('font')}`;
    context.fillStyle = colour('muted');
    context.textAlign = 'center';
    for (let turn = 0; turn <= this.lastTurn; turn += step) {
      const label = formatNumber(turn);
      const half = context.measureText(label).width / 2;
      context.fillText(label, clamp(axis.x(turn), half, width - half), height - 4);
    }
  }

  /** @param {number} x */
  turnAt(x) {
    return clamp(Math.floor((x / this.node.clientWidth) * (this.lastTurn + 1)), 0, this.lastTurn);
  }

  /**
   * Gives the turn of the dot that is near the pointer, if there is one.
   * @param {PointerEvent} event
   */
  snappedTurn({ offsetX, offsetY }) {
    const lane = this.rows.findLast(({ top }) => top <= offsetY)?.lane;
    return lane?.snap?.(this.turnAt(offsetX - SNAP_PX), this.turnAt(offsetX + SNAP_PX));
  }

  /** @param {number} turn */
  describe(turn) {
    const rows = this.rows.map(({ lane }) => /** @type {[string, string]} */ ([lane.name, lane.describe(turn)]));
    return [element('strong', '', `Turn ${formatNumber(turn)}`), facts(rows.filter(([, text]) => text))];
  }
}

// Paints the maze itself, in as much detail as the zoom has room for.

import { blend, pixel } from '../theme.js';
import { isOpen, shadeOf, SHADES, STEP_X, STEP_Y } from './maze.js';
import { seenBy } from './sight.js';

/**
 * @import { Surface } from '../surface.js'
 * @import { Maze } from './maze.js'
 * @import { Sight } from './sight.js'
 * @typedef {'dimmed' | 'shown' | 'hidden'} Unseen What to do with the part that has not been seen.
 */

const CROSSINGS_FROM_PX = 3;
const DOORS_FROM_PX = 20;
const PERIODS_FROM_PX = 56;
const DIMMED_STRENGTH = 0.3;

export class FloorPainter {
  /**
   * @param {Surface} surface
   * @param {Maze} maze
   * @param {{sight: Sight, unseen: Unseen, turn: number, lastTurn: number}} view
   */
  constructor(surface, maze, { sight, unseen, turn, lastTurn }) {
    this.surface = surface;
    this.maze = maze;
    this.sight = sight;
    this.unseen = unseen;
    this.turn = turn;
    this.sightTurn = Math.min(turn, lastTurn);
    this.range = surface.visible([0, 0], maze.width, maze.height);
    this.floor = pixel('floor');
    this.fog = pixel('fog');
    const ramp = Array.from({ length: SHADES }, (_, at) => blend(pixel('quick'), pixel('slow'), at / (SHADES - 1)));
    this.bright = Uint32Array.of(...ramp, pixel('wall'));
    this.dim = this.bright.map((value) => blend(this.fog, value, unseen === 'hidden' ? 0 : DIMMED_STRENGTH));
  }

  paint() {
    const { surface, maze } = this;
    if (surface.shows(CROSSINGS_FROM_PX)) {
      this.paintGround();
      if (surface.shows(DOORS_FROM_PX)) this.paintDoors();
      else this.paintCrossings();
    } else {
      this.paintTones();
    }
    const rim = Math.round(surface.length(0.06, 1.5));
    for (const x of [0, maze.width]) surface.bar(x, 0, x, maze.height, rim, pixel('wall'));
    for (const y of [0, maze.height]) surface.bar(0, y, maze.width, y, rim, pixel('wall'));
  }

  /** @param {number} first The turn on which something was first seen. */
  known(first) {
    return this.unseen === 'shown' || seenBy(first, this.sightTurn);
  }

  /** From far away, a cell is only as dark as its crossings are slow. */
  paintTones() {
    const { surface, maze, sight } = this;
    const { fromX, fromY, toX, toY, stride } = this.range;
    const bright = this.bright.map((value) => blend(this.floor, value, 0.4));
    for (let y = fromY - (fromY % stride); y < toY; y += stride) {
      const top = surface.screenY(y);
      const bottom = surface.screenY(Math.min(maze.height, y + stride));
      for (let x = fromX - (fromX % stride); x < toX; x += stride) {
        const cell = y * maze.width + x;
        const shade = (maze.shades[2 * cell] + maze.shades[2 * cell + 1]) >> 1;
        const value = (this.known(sight.cells[cell]) ? bright : this.dim)[shade];
        surface.fill(surface.screenX(x), top, surface.screenX(Math.min(maze.width, x + stride)), bottom, value);
      }
    }
  }

  paintGround() {
    const { surface, maze, sight } = this;
    const { fromX, fromY, toX, toY } = this.range;
    for (let y = fromY; y < toY; y++) {
      for (let x = fromX, end = x; x < toX; x = end) {
        const known = this.known(sight.cells[y * maze.width + x]);
        while (end < toX && this.known(sight.cells[y * maze.width + end]) === known) end++;
        const value = known ? this.floor : this.fog;
        surface.fill(surface.screenX(x), surface.screenY(y), surface.screenX(end), surface.screenY(y + 1), value);
      }
    }
  }

  /** One line between two cells, unless both doors are open. */
  paintCrossings() {
    const { surface, maze, sight, turn } = this;
    const { fromX, fromY, toX, toY } = this.range;
    const thickness = Math.round(surface.length(0.09, 0.8));
    // Lines that are thick for their cells are paler to match, or they would drown the routes.
    const strength = Math.min(1, (0.115 * surface.scale) / thickness);
    // Those that never open give the maze its shape, so they keep their strength.
    const bright = this.bright.map((value, shade) => blend(this.floor, value, shade < SHADES ? strength : 1));
    const dim = this.dim.map((value, shade) => blend(this.fog, value, shade < SHADES ? strength : 1));
    for (let y = fromY; y < toY; y++) {
      for (let x = fromX; x < toX; x++) {
        const cell = y * maze.width + x;
        for (let down = 0; down < 2; down++) {
          const onRim = down ? y + 1 === maze.height : x + 1 === maze.width;
          if (onRim || isOpen(maze.periods[2 * cell + down], turn)) continue;
          const ramp = this.known(sight.doors[4 * cell + 2 + down]) ? bright : dim;
          if (ramp === dim && this.unseen === 'hidden') continue;
          surface.bar(x + 1 - down, y + down, x + 1, y + 1, thickness, ramp[maze.shades[2 * cell + down]]);
        }
      }
    }
  }

  /** Each cell's own four doors; an open one leaves only its posts. */
  paintDoors() {
    const { surface, maze, turn } = this;
    const thickness = Math.round(surface.length(0.055, 1));
    const reach = 0.5 - (thickness / 2 + Math.round(surface.ratio) / 2) / surface.scale;
    this.forEachDoor((x, y, side, period, known) => {
      const value = (known ? this.bright : this.dim)[shadeOf(period, maze.slowestDoor)];
      const midX = x + STEP_X[side] * reach;
      const midY = y + STEP_Y[side] * reach;
      const alongX = Math.abs(STEP_Y[side]) * reach;
      const alongY = Math.abs(STEP_X[side]) * reach;
      const gap = isOpen(period, turn) ? 0.85 : 0;
      surface.bar(midX - alongX, midY - alongY, midX - alongX * gap, midY - alongY * gap, thickness, value);
      surface.bar(midX + alongX, midY + alongY, midX + alongX * gap, midY + alongY * gap, thickness, value);
    });
  }

  /** Writes short periods beside their doors, after the surface is flushed. */
  label() {
    const { surface } = this;
    if (!surface.shows(PERIODS_FROM_PX)) return;
    this.forEachDoor((x, y, side, period, known) => {
      if (!known || period === 0 || period > 999) return;
      const at = surface.project([x + STEP_X[side] * 0.3, y + STEP_Y[side] * 0.31]);
      const open = isOpen(period, this.turn);
      const colour = open ? 'ink' : 'muted';
      surface.text(String(period), at, { colour, bold: open, halo: true, size: 10, align: 'center' });
    });
  }

  /** @param {(centreX: number, centreY: number, side: number, period: number, known: boolean) => void} visit */
  forEachDoor(visit) {
    const { maze, sight } = this;
    const { fromX, fromY, toX, toY } = this.range;
    for (let y = fromY; y < toY; y++) {
      for (let x = fromX; x < toX; x++) {
        for (let side = 0; side < 4; side++) {
          const door = 4 * (y * maze.width + x) + side;
          const known = this.known(sight.doors[door]);
          if (known || this.unseen !== 'hidden') visit(x + 0.5, y + 0.5, side, maze.doors[door], known);
        }
      }
    }
  }
}

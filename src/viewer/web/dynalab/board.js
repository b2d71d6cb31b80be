// Paints one labyrinth: its grid, the committed route against the part walked, bumps and restarts.

import { between, plural } from '../numbers.js';
import { blend, pixel } from '../theme.js';
import { CHANGED, WALL } from './labyrinth.js';
import { headingOf } from './space.js';

/**
 * @import { Point } from '../replay.js'
 * @import { Pen, Surface } from '../surface.js'
 * @import { Labyrinth } from './labyrinth.js'
 * @import { Titles } from './titles.js'
 */

/** A board needs this much room above it, and more for each line of its title. */
export const STATUS_PX = 34;
export const TITLE_LINE_PX = 16;
export const SLICE_NAME_PX = 12;
/** A title may run this far into the gap beside its board. */
const TITLE_OVERHANG_PX = 14;
const TITLE_STYLE = { colour: 'ink', size: 13, bold: true };

const TILES_FROM_PX = 7;
/** A longer route is painted as dots, which is far quicker than stroking it. */
const LONGEST_STROKED_ROUTE = 3000;

export class Board {
  /**
   * @param {Labyrinth} labyrinth
   * @param {Point} corner
   */
  constructor(labyrinth, corner) {
    this.labyrinth = labyrinth;
    this.space = labyrinth.space;
    this.corner = corner;
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  centre(cell) {
    const [x, y] = this.space.centre(cell);
    return [this.corner[0] + x, this.corner[1] + y];
  }

  /**
   * The cell at a place, or -1.
   * @param {Point} place
   */
  cellAt([x, y]) {
    return this.space.cellAt([x - this.corner[0], y - this.corner[1]]);
  }

  /**
   * @param {number} turn
   * @param {number} progress
   */
  runnerPlace(turn, progress) {
    if (progress === 1) return this.centre(this.labyrinth.position(turn));
    const { cells, walked, bump } = this.labyrinth.journey(turn);
    const stops = cells.slice(0, walked + 1);
    if (bump && this.labyrinth.walksFirst) stops.push(bump[1]);
    else if (bump) stops.unshift(bump[0]);
    // The runner rests for the end of the turn, so that the eye can take in where it stopped.
    const along = Math.min(1, progress * 1.5) * (stops.length - 1);
    return between(this.centre(stops[Math.floor(along)]), this.centre(stops[Math.ceil(along)]), along % 1);
  }

  /**
   * Paints the part that is written into pixels.
   * @param {Surface} surface
   * @param {number} turn
   */
  paintGrid(surface, turn) {
    const { index } = this.labyrinth;
    if (!index) return;
    const { size, corners } = this.space;
    const grid = index.grid(turn);
    const tiled = surface.shows(TILES_FROM_PX);
    const seam = tiled ? Math.round(surface.length(0.03, 1)) : 0;
    const tab = Math.round(surface.length(0.36, 4));
    const floor = pixel('floor');
    const changed = pixel('par');
    const seams = pixel('fog');
    const visited = blend(floor, pixel('first'), 0.16);
    const wall = pixel('block');
    const raised = pixel('raised');
    const opened = blend(floor, changed, 0.35);

    corners.forEach(([sliceX, sliceY], slice) => {
      const left = this.corner[0] + sliceX;
      const top = this.corner[1] + sliceY;
      const { fromX, fromY, toX, toY, stride } = surface.visible([left, top], size, size);
      const right = surface.screenX(left + size);
      const bottom = surface.screenY(top + size);
      surface.fill(surface.screenX(left) - seam, surface.screenY(top) - seam, right, bottom, seams);
      for (let y = fromY - (fromY % stride); y < toY; y += stride) {
        const y1 = surface.screenY(top + y);
        const y2 = surface.screenY(top + Math.min(size, y + stride)) - seam;
        for (let x = fromX - (fromX % stride); x < toX; x += stride) {
          const cell = (slice * size + y) * size + x;
          const x1 = surface.screenX(left + x);
          const x2 = surface.screenX(left + Math.min(size, x + stride)) - seam;
          const state = grid[cell];
          const entered = index.entered[cell];
          let value = entered > 0 && entered <= turn ? visited : floor;
          if (state & WALL) value = wall;
          if (state & CHANGED && !tiled) value = state & WALL ? raised : opened;
          surface.fill(x1, y1, x2, y2, value);
          // Most cells may change at once, so a change only marks a corner and walls still read as walls.
          if (state & CHANGED && tiled) {
            for (let row = 0; row < tab; row++) surface.fill(x2 - tab + row, y1 + row, x2, y1 + row + 1, changed);
          }
        }
      }
    });
    this.dotLongRoute(surface, turn);
  }

  /**
   * @param {Surface} surface
   * @param {number} turn
   */
  dotLongRoute(surface, turn) {
    const { cells, walked } = this.labyrinth.journey(turn);
    if (cells.length <= LONGEST_STROKED_ROUTE) return;
    const thickness = Math.round(surface.length(0.4, 2));
    const taken = pixel('first');
    const untaken = blend(pixel('floor'), taken, 0.45);
    for (let step = cells.length - 1; step >= 0; step--) {
      const [x, y] = this.centre(cells[step]);
      surface.bar(x, y, x, y, thickness, step <= walked ? taken : untaken);
    }
  }

  /**
   * @param {Surface} surface
   * @param {number} turn
   * @param {number} progress
   */
  paintFigures(surface, turn, progress) {
    const { cells, walked, stoppedBy, bump, restartedFrom } = this.labyrinth.journey(turn);
    const width = surface.length(0.13, 2.5);
    surface.goal(this.centre(this.space.cellCount - 1), surface.length(0.3, 5));
    if (cells.length <= LONGEST_STROKED_ROUTE) {
      this.strokeRoute(surface, cells.slice(walked), { colour: 'first', width: width * 0.7, dashed: true, halo: true });
      this.strokeRoute(surface, cells.slice(0, walked + 1), { colour: 'first', width, halo: true });
    }
    if (walked > 0) surface.token(surface.circle(this.centre(cells[0]), width), 'first');
    if (bump) {
      const [from, to] = bump.map((cell) => this.centre(cell));
      surface.stroke(arc(surface, from, to), { colour: 'second', width: width * 0.8, halo: true });
      surface.token(surface.diamond(from, surface.length(0.16, 3)), 'second');
    }
    if (stoppedBy >= 0) {
      const { axis, sign } = headingOf(stoppedBy);
      const at = this.centre(axis < 2 ? cells[walked] : (cells[walked + 1] ?? cells[walked]));
      if (axis < 2) at[axis] += sign * 0.6;
      surface.cross(at, surface.length(0.13, 3));
    }
    if (restartedFrom !== null) {
      // A hollow runner stands where the real one was when it was sent back.
      const outline = surface.circle(this.centre(restartedFrom), surface.length(0.25, 5));
      surface.stroke(outline, { colour: 'first', width: width * 0.6, halo: true });
    }
    surface.token(surface.circle(this.runnerPlace(turn, progress), surface.length(0.25, 5)), 'first');
  }

  /**
   * Steps within a slice are straight; a step to another slice is a thin arc.
   * @param {Surface} surface
   * @param {number[]} cells
   * @param {Pen} pen
   */
  strokeRoute(surface, cells, pen) {
    const steps = new Path2D();
    const hops = new Path2D();
    cells.forEach((cell, at) => {
      const hopped = at > 0 && this.space.sliceOf(cell) !== this.space.sliceOf(cells[at - 1]);
      const point = surface.project(this.centre(cell));
      if (hopped) {
        hops.addPath(arc(surface, this.centre(cells[at - 1]), this.centre(cell)));
        steps.moveTo(...point);
      }
      if (cells.length > 1) steps.lineTo(...point);
    });
    surface.stroke(hops, { ...pen, width: Math.max(1.2 * surface.ratio, pen.width / 3), halo: false, alpha: 0.8 });
    surface.stroke(steps, pen);
  }

  /**
   * @param {Surface} surface
   * @param {number} turn
   * @param {{titles: Titles, lineCount: number, isChosen: boolean}} style
   */
  paintTitle(surface, turn, { titles, lineCount, isChosen }) {
    const { labyrinth, space } = this;
    const { ratio, scale } = surface;
    const [left, top] = surface.project(this.corner);
    const hasRoomForNames = space.gap * scale >= SLICE_NAME_PX * ratio && space.size * scale >= 80 * ratio;
    const namesSlices = space.dimensions > 2 && hasRoomForNames;
    if (namesSlices) this.nameSlices(surface);

    const indent = isChosen ? 10 * ratio : 0;
    const room = space.width * scale + TITLE_OVERHANG_PX * ratio - indent;
    const lineHeight = TITLE_LINE_PX * ratio;
    const statusY = top - (13 + (namesSlices ? SLICE_NAME_PX : 0)) * ratio;
    const titleY = statusY - lineCount * lineHeight;
    const lines = titles.fitted(labyrinth, lineCount, (line) => surface.textWidth(line, TITLE_STYLE) <= room);
    lines.forEach((line, at) => {
      surface.text(line, [left + indent, titleY + at * lineHeight], { ...TITLE_STYLE, room });
    });

    const isOver = turn >= labyrinth.lastTurn;
    const status = isOver ? labyrinth.outcome() : this.status(turn);
    const colour = isOver && labyrinth.record.outcome === 'escaped' ? 'goal' : 'muted';
    surface.text(status, [left + indent, statusY], { colour, size: 11.5, room });
    if (isChosen) {
      const bar = new Path2D();
      bar.roundRect(left, titleY - 7 * ratio, 4 * ratio, statusY - titleY + 13 * ratio, 2 * ratio);
      surface.paint(bar, 'first');
    }
  }

  /** @param {number} turn */
  status(turn) {
    const played = this.labyrinth.at(turn);
    if (!played) return 'before the first turn';
    const changes = played.refused ? 'changes refused' : plural(played.changes.length, 'change');
    const { bump, restartedFrom } = this.labyrinth.journey(turn);
    const walk = `walked ${played.walked} of ${played.route.length}`;
    return [walk, changes, bump && 'bumped', restartedFrom !== null && 'sent back'].filter(Boolean).join(' · ');
  }

  /** @param {Surface} surface */
  nameSlices(surface) {
    const room = this.space.size * surface.scale;
    this.space.corners.forEach(([left, top], slice) => {
      const [x, y] = surface.project([this.corner[0] + left, this.corner[1] + top]);
      if (x < -room || y < 0 || x > surface.width || y > surface.height) return;
      surface.text(this.space.sliceName(slice), [x, y - 7 * surface.ratio], { colour: 'muted', size: 10, room });
    });
  }
}

/**
 * @param {Surface} surface
 * @param {Point} from
 * @param {Point} to
 */
function arc(surface, from, to) {
  const [x, y] = between(from, to, 0.5);
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const bend = Math.min(0.4, 1.5 / Math.hypot(dx, dy));
  const path = surface.line([from]);
  path.quadraticCurveTo(...surface.project([x + dy * bend, y - dx * bend]), ...surface.project(to));
  return path;
}

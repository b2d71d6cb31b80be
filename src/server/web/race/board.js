// A labyrinth, drawn. One of three or more dimensions is drawn as its slices.

/**
 * @import { LaneTurn } from '../common/answers.js'
 * @import { Frame, Geometry } from './geometry.js'
 * @typedef {'route' | 'walls' | 'walk'} Stage
 */

/** Room between slices, in cells. It holds their labels. */
const GAP = 0.9;
const WALLS_MS = 1000;
const STEP_MS = 70;
const LONGEST_WALK_MS = 1200;
const PAUSE_MS = 450;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return /** @type {SVGGraphicsElement} */ (node);
}

export class Board {
  /** @type {SVGElement[]} */
  #walls = [];
  /** @type {SVGElement[]} */
  #floors = [];
  #route = shape('path', { class: 'route' });
  #routeEnd = shape('circle', { class: 'route-end', r: 0.16 });
  #stop = shape('path', { class: 'stop', d: 'M-.2-.2l.4.4m0-.4l-.4.4' });
  #runner = shape('circle', { class: 'runner', r: 0.3 });
  /** Each showing or playing takes a number, and a playing stops once it is not the latest. */
  #showing = 0;

  /** @param {Geometry} geometry */
  constructor(geometry) {
    this.geometry = geometry;
    const { size, cellCount, exit } = geometry;
    const slices = cellCount / size ** 2;
    this.across = geometry.dimensions > 3 ? size : Math.ceil(Math.sqrt(slices));
    const top = slices > 1 ? -GAP : 0;
    const [width, height] = [this.across, Math.ceil(slices / this.across)].map((count) => count * (size + GAP) - GAP);
    this.node = shape('svg', { class: 'labyrinth', role: 'img', viewBox: `0 ${top} ${width} ${height - top}` });
    for (let cell = 0; cell < cellCount; cell++) {
      const [x, y] = this.#centre(cell);
      const square = { x: x - 0.47, y: y - 0.47, width: 0.94, height: 0.94, rx: 0.12 };
      this.#floors.push(shape('rect', { ...square, 'class': 'floor', 'data-cell': cell }));
      this.#walls.push(shape('rect', { ...square, class: 'wall' }));
      if (slices > 1 && cell % size ** 2 === 0) this.#labelSlice(cell);
    }
    const flag = shape('path', { class: 'flag', d: 'M-.2.32v-.62l.48.18l-.48.18' });
    this.#place(flag, exit);
    this.node.append(...this.#floors, ...this.#walls, flag, this.#route, this.#routeEnd, this.#stop, this.#runner);
  }

  /** @param {number} cell */
  #labelSlice(cell) {
    const [x, y] = this.#centre(cell);
    const label = shape('text', { x: x - 0.45, y: y - 0.68 });
    label.textContent = this.geometry.coordinates(cell).slice(2).map((at, axis) => `${'zwvu'[axis]} ${at}`).join(', ');
    this.node.append(label);
  }

  /** @param {number} cell */
  #centre(cell) {
    const { size } = this.geometry;
    const slice = Math.floor(cell / size ** 2);
    const corner = [slice % this.across, Math.floor(slice / this.across)];
    return corner.map((count, axis) => count * (size + GAP) + this.geometry.coordinates(cell)[axis] + 0.5);
  }

  /**
   * @param {SVGElement} node
   * @param {number | undefined} cell Without one it is hidden.
   */
  #place(node, cell) {
    node.style.display = cell === undefined ? 'none' : '';
    if (cell !== undefined) node.style.translate = this.#centre(cell).map((at) => `${at}px`).join(' ');
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  cellAt({ clientX, clientY }) {
    const floor = document.elementFromPoint(clientX, clientY);
    const cell = floor instanceof SVGElement && this.node.contains(floor) && floor.dataset.cell;
    return cell ? Number(cell) : null;
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#showing++;
    this.#showWalls(frame);
    this.#place(this.#runner, frame.position);
    this.#place(this.#stop, undefined);
    this.showRoute([]);
  }

  /** @param {Frame} frame */
  #showWalls({ walls, changes }) {
    const changed = new Set(changes);
    walls.forEach((isWall, cell) => {
      this.#walls[cell].classList.toggle('up', isWall);
      this.#walls[cell].classList.toggle('changed', changed.has(cell));
      this.#floors[cell].classList.toggle('changed', changed.has(cell));
    });
    const { size } = this.geometry;
    const rows = walls.map((isWall) => (isWall ? '#' : '.')).join('').match(new RegExp(`.{${size}}`, 'g'));
    this.node.ariaLabel = `The labyrinth by rows, with # for a wall: ${rows?.join(' ')}`;
  }

  /** @param {number[]} cells */
  showRoute(cells) {
    const slice = (/** @type {number} */ index) => Math.floor(cells[index] / this.geometry.size ** 2);
    // A step into another slice lifts the pen, and leaves a dot where it lands.
    const strokes = cells.map((cell, index) =>
      (index > 0 && slice(index) === slice(index - 1) ? `L${this.#centre(cell)}` : `M${this.#centre(cell)}h0`));
    this.#route.setAttribute('d', strokes.join(''));
    this.#place(this.#routeEnd, cells.length > 1 ? cells.at(-1) : undefined);
  }

  /**
   * Plays a turn out. Gives false if something else was shown meanwhile.
   * @param {Frame[]} frames Those before it and after it.
   * @param {LaneTurn} turn
   * @param {boolean} doWallsMoveFirst
   * @param {(stage: Stage) => void} announce
   */
  async play([before, after], turn, doWallsMoveFirst, announce = () => {}) {
    this.show(before);
    const showing = this.#showing;
    let position = before.position;
    this.showRoute(this.geometry.cellsOf(position, turn.route));

    /** @type {[() => void, number][]} Each change, and how long it stands. */
    const script = [];
    const moveTo = (/** @type {number} */ cell, /** @type {number} */ ms) => {
      position = cell;
      script.push([() => this.#place(this.#runner, cell), ms]);
    };
    const moveWalls = () => {
      script.push([() => announce('walls'), 0], [() => this.#showWalls(after), WALLS_MS]);
      if (turn.bump !== null) moveTo(turn.bump, PAUSE_MS);
    };
    const walk = () => {
      const cells = this.geometry.cellsOf(position, turn.route);
      script.push([() => announce('walk'), 0], [() => this.showRoute(cells), 0]);
      const stepMs = Math.min(STEP_MS, LONGEST_WALK_MS / turn.walked);
      for (const cell of cells.slice(1, turn.walked + 1)) moveTo(cell, stepMs);
      const blocker = position === this.geometry.exit ? undefined : cells[turn.walked + 1];
      if (turn.route.length > 0) script.push([() => this.#place(this.#stop, blocker), 2 * PAUSE_MS]);
    };
    for (const add of doWallsMoveFirst ? [moveWalls, walk] : [walk, moveWalls]) add();

    for (const [change, ms] of script) {
      change();
      // A hidden tab's timers are slowed, and nobody is watching there.
      if (ms > 0 && !document.hidden) await new Promise((resolve) => setTimeout(resolve, ms));
      if (showing !== this.#showing) return false;
    }
    this.show(after);
    return true;
  }
}

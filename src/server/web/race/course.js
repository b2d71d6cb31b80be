// A labyrinth to run in: its grids so far, and the route that is being drawn by mouse, touch or keys.

import { make, setText } from '../common/dom.js';
import { counted } from '../common/words.js';
import { Board } from './board.js';
import { framesOf, Geometry } from './geometry.js';
import { stageList } from './stages.js';

/**
 * @import { Lane, LaneTurn, RaceRules } from '../common/answers.js'
 * @import { Frame } from './geometry.js'
 */

const ARROWS = ['ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown'];
/** The keys for the axes beyond the second. A capital goes back. */
const DEEP_AXES = 'zwvu';

export class Course {
  /** @type {number[]} */
  route = [];
  /** @type {Frame[]} */
  #frames = [];
  #shown = 0;
  #takesRoute = false;
  #isPlaying = false;
  #rules;
  #owner;
  #board;
  #stages;
  #history = make('div', { className: 'history', role: 'group', ariaLabel: 'Earlier grids' });
  #news = make('p', { className: 'news', role: 'status' });
  #clear = make('button', { onclick: () => this.#draw([]) }, 'Clear');
  #commit = make('button', { className: 'primary', onclick: () => this.#send() });
  #controls = make('div', 'controls', this.#clear, this.#commit);

  /**
   * @param {HTMLElement} parent
   * @param {RaceRules} rules
   * @param {{commit: (route: number[]) => void, drawn?: (route: number[]) => void}} owner
   */
  constructor(parent, rules, owner) {
    this.#rules = rules;
    this.#owner = owner;
    this.geometry = new Geometry(rules);
    this.#board = new Board(this.geometry);
    this.#stages = stageList(rules.walls_move_first);
    const deep = [...DEEP_AXES.slice(0, rules.dimensions - 2)]
      .map((key) => `, ${key} and ${key.toUpperCase()} cross slices`);
    const keys = `Arrows draw${deep.join('')}, Backspace undoes, Enter commits, and [ and ] look back.`;
    this.#controls.append(make('p', 'keys muted', keys));
    parent.classList.add('course');
    parent.append(this.#stages.node, this.#board.node, this.#news, this.#controls, this.#history);

    const { node } = this.#board;
    node.onpointerdown = (event) => {
      node.setPointerCapture(event.pointerId);
      this.#reach(this.#board.cellAt(event));
    };
    node.onpointermove = (event) => node.hasPointerCapture(event.pointerId) && this.#reach(this.#board.cellAt(event));
    addEventListener('keydown', (event) => parent.offsetParent && this.#key(event));
  }

  /** @param {string} news */
  say(news) {
    setText(this.#news, news);
  }

  /**
   * Shows a lane as it now stands, after playing out its last turn if that is news.
   * @param {Lane} lane
   * @param {boolean} isNews
   * @returns {Promise<boolean>} False if another lane was shown meanwhile.
   */
  async show(lane, isNews) {
    const frames = framesOf(lane);
    const turn = lane.turns.at(-1);
    this.close();
    this.route = [];
    if (isNews && turn) {
      this.#isPlaying = true;
      const { walls_move_first: doWallsMoveFirst } = this.#rules;
      if (!await this.#board.play(frames.slice(-2), turn, doWallsMoveFirst, this.#stages.announce)) return false;
    }
    this.#isPlaying = false;
    this.#stages.announce(null);
    this.#keepFrames(frames);
    this.#lookAt(frames.length - 1);
    this.#history.scrollLeft = this.#history.scrollWidth;
    return true;
  }

  /**
   * Lets a route be drawn.
   * @param {LaneTurn | undefined} last
   * @param {number[]} draft
   */
  open(last, draft = []) {
    this.#takesRoute = true;
    this.#stages.announce('route');
    this.say(last ? narrate(last, this.#rules) : firstAdvice(this.#rules));
    this.#draw(draft);
  }

  /** Keeps the route as it is. */
  close() {
    this.#takesRoute = false;
    this.#showRoute();
  }

  /** @param {boolean} areShown */
  showControls(areShown) {
    this.#controls.hidden = this.#stages.node.hidden = !areShown;
  }

  /** @param {Frame[]} frames */
  #keepFrames(frames) {
    const isKnown = (/** @type {Frame} */ frame, /** @type {number} */ index) =>
      String(frame.walls) === String(frames[index]?.walls);
    if (!this.#frames.every(isKnown)) this.#history.replaceChildren();
    this.#frames = frames;
    for (let index = this.#history.childElementCount; index < frames.length; index++) {
      const small = new Board(this.geometry);
      small.show({ ...frames[index], changes: [] });
      const onclick = () => this.#lookAt(index);
      this.#history.append(make('button', { ariaLabel: `Grid ${index + 1}`, onclick }, small.node, String(index + 1)));
    }
    this.#history.hidden = !this.#rules.has_memory && frames.length === 1;
  }

  /** @param {number} index */
  #lookAt(index) {
    if (this.#isPlaying || !this.#frames[index]) return;
    this.#shown = index;
    this.#board.show({ ...this.#frames[index], position: this.#position });
    this.#board.node.classList.toggle('past', index < this.#frames.length - 1);
    [...this.#history.children].forEach((button, each) => (button.ariaPressed = String(each === index)));
    this.#showRoute();
  }

  get #position() {
    return this.#frames.at(-1)?.position ?? 0;
  }

  get #cells() {
    return this.geometry.cellsOf(this.#position, this.route);
  }

  /** @param {number[]} route */
  #draw(route) {
    if (!this.#takesRoute) return;
    this.route = route.slice(0, this.#rules.stride);
    this.#owner.drawn?.(this.route);
    this.#showRoute();
  }

  #showRoute() {
    if (!this.#isPlaying) this.#board.showRoute(this.route.length > 0 ? this.#cells : []);
    this.#board.node.classList.toggle('drawing', this.#takesRoute);
    this.#clear.disabled = !this.#takesRoute || this.route.length === 0;
    this.#commit.disabled = !this.#takesRoute;
    const fallsShort = this.#rules.restarts && this.#cells.at(-1) !== this.geometry.exit;
    const steps = `Commit ${counted(this.route.length, 'step')}${fallsShort ? ', short of the flag' : ''}`;
    setText(this.#commit, this.route.length > 0 ? steps : 'Stay and watch');
  }

  /**
   * Takes the route on to a cell, or back to it if it is on the route already.
   * @param {number | null} cell
   */
  #reach(cell) {
    if (cell === null) return;
    const cells = this.#cells;
    if (cells.includes(cell)) return this.#draw(this.route.slice(0, cells.indexOf(cell)));
    this.#draw([...this.route, ...this.geometry.routeBetween(cells[cells.length - 1], cell)]);
  }

  #send() {
    if (!this.#takesRoute) return;
    this.close();
    this.#owner.commit(this.route);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, target } = event;
    const isElsewhere = target instanceof Element && target.closest('input, select, textarea, dialog, .cm-editor');
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
    const depth = key.length === 1 ? DEEP_AXES.indexOf(key.toLowerCase()) : -1;
    const direction = depth < 0 ? ARROWS.indexOf(key) : this.geometry.direction(depth + 2, key === DEEP_AXES[depth]);
    if (key === '[' || key === ']') return this.#lookAt(this.#shown + (key === '[' ? -1 : 1));
    if (!this.#takesRoute) return;
    const isOnControl = target !== this.#commit
      && target instanceof Element && target.matches('button:enabled, a, summary');
    if (direction >= 0) {
      this.#reach(this.geometry.neighbour(this.#cells.at(-1) ?? 0, direction));
      // Otherwise Enter would press whichever button was used last.
      this.#commit.focus({ preventScroll: true });
    } else if (key === 'Backspace') this.#draw(this.route.slice(0, -1));
    else if (key === 'Escape') this.#draw([]);
    else if (key === 'Enter' && !isOnControl) this.#send();
    else return;
    event.preventDefault();
  }
}

/** @param {RaceRules} rules */
function firstAdvice({ walls_move_first: doWallsMoveFirst }) {
  if (!doWallsMoveFirst) return 'Drag from your dot towards the flag. You walk, and then the walls move.';
  return 'Drag from your dot to the flag. The walls will move before you walk, so you may draw through them. '
    + 'Or stay, and watch how they move.';
}

/**
 * @param {LaneTurn} turn
 * @param {RaceRules} rules
 */
function narrate({ route, walked, changes, bump, restarted_from: restartedFrom }, rules) {
  const wasStopped = walked < route.length;
  return [
    bump !== null && 'The walls pushed you aside.',
    wasStopped && `A wall blocked step ${walked + 1}.`,
    restartedFrom !== null && 'You missed the flag, so you are back at the start.',
    changes.length > 0 ? 'Orange shows what changed.' : 'No wall moved.',
    rules.walls_move_first && 'Where will the gaps be next?',
  ].filter(Boolean).join(' ');
}

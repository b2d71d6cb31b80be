// Keeps the board, the panel, the timeline and the address on the same turn.

import { byId, legendItems } from './dom.js';
import { adjacentTurn, formatNumber } from './numbers.js';
import { Playback } from './playback.js';
import { Stage } from './stage.js';
import { runSliced } from './tasks.js';
import { Timeline } from './timeline.js';

/**
 * @import { Host, Scene } from './scene.js'
 * @import { Task } from './tasks.js'
 */

const REFRESH_MS = 250;
const ADDRESS_DELAY_MS = 200;
const MESSAGE_MS = 2500;

/** @implements {Host} */
export class Viewer {
  /** @param {(host: Host) => Scene} createScene */
  constructor(createScene) {
    const scene = createScene(this);
    this.scene = scene;
    byId('subtitle').textContent = scene.subtitle;
    byId('results').append(...scene.results);
    byId('options').append(...scene.options);
    byId('legend').append(...legendItems(scene.legend));
    byId('timeline-legend').append(...legendItems(scene.timelineLegend));
    byId('previous-event').ariaLabel = `Previous ${scene.eventName}`;
    byId('next-event').textContent = `Next ${scene.eventName} ›`;
    this.stage = new Stage(scene);
    this.timeline = new Timeline(this);
    this.playback = new Playback(scene.lastTurn(), (turn, progress) => this.show(turn, progress));
    this.shownTurn = -1;
    this.addressTimer = 0;
    this.busyTasks = 0;
  }

  start() {
    this.rebuild();
    this.openLink();
    addEventListener('hashchange', () => this.openLink());
    return this.scene.analyse();
  }

  /** @param {number} turn */
  seek(turn) {
    this.playback.seek(turn);
  }

  /** @param {number} turn */
  visit(turn) {
    this.seek(turn);
    this.reveal();
    // On a phone the panel is below the board.
    byId('stage').scrollIntoView({ block: 'nearest' });
  }

  reveal() {
    this.stage.reveal(this.scene.focus(this.playback.turn, 1));
  }

  /** @param {number} direction */
  jump(direction) {
    const { turn } = this.playback;
    this.visit(adjacentTurn(this.scene.events(), turn, direction) ?? turn);
  }

  /**
   * @param {number} turn
   * @param {number} progress
   */
  show(turn, progress) {
    this.stage.show(turn, progress);
    this.scene.update(turn);
    this.timeline.show(turn);
    /** @type {HTMLInputElement} */
    const input = byId('turn');
    // A refresh must not wipe a number that is being typed.
    if (turn !== this.shownTurn || document.activeElement !== input) input.value = String(turn);
    if (turn !== this.shownTurn) this.updateAddressSoon();
    this.shownTurn = turn;
  }

  refresh() {
    this.playback.redraw();
    this.timeline.paint();
    this.updateAddressSoon();
  }

  rebuild(refit = false) {
    const { scene, playback } = this;
    playback.setLastTurn(scene.lastTurn());
    byId('turn').setAttribute('max', String(playback.lastTurn));
    byId('turns').textContent = `of ${formatNumber(playback.lastTurn)}`;
    byId('panel').replaceChildren(...scene.panel());
    this.timeline.setLanes(scene.lanes(), playback.lastTurn);
    if (refit) {
      this.stage.setPin(null);
      this.stage.fit();
      this.stage.arrange();
    }
    this.refresh();
  }

  /** @param {Task} task */
  async work(task) {
    this.busyTasks++;
    document.body.ariaBusy = 'true';
    let done = false;
    const refreshSoon = (/** @type {number} */ delay) => setTimeout(() => {
      if (done) return;
      const began = performance.now();
      this.refresh();
      // Where a picture is slow to paint, most of the time still goes to the task.
      refreshSoon(Math.max(REFRESH_MS, 10 * (performance.now() - began)));
    }, delay);
    refreshSoon(REFRESH_MS);
    await runSliced(task).finally(() => (done = true));
    this.refresh();
    this.busyTasks--;
    document.body.ariaBusy = String(this.busyTasks > 0);
  }

  openLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    this.scene.open(link);
    const turn = parseInt(link.get('turn') ?? '', 10);
    this.seek(Number.isNaN(turn) ? Infinity : turn);
  }

  updateAddress() {
    const link = new URLSearchParams({ turn: String(this.playback.turn), ...this.scene.link() });
    history.replaceState(null, '', `#${link}`);
  }

  /** Browsers limit how often a page may change its address. */
  updateAddressSoon() {
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.updateAddress(), ADDRESS_DELAY_MS);
  }

  async copyLink() {
    this.updateAddress();
    const status = byId('status');
    try {
      await navigator.clipboard.writeText(location.href);
      status.textContent = `Copied a link to turn ${formatNumber(this.playback.turn)}`;
    } catch {
      status.textContent = 'The browser would not copy it; the link is in the address bar';
    }
    setTimeout(() => status.replaceChildren(), MESSAGE_MS);
  }
}

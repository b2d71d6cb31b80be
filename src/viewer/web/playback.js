// The clock: which turn is shown, and whether it is running.

import { byId } from './dom.js';
import { clamp, formatNumber } from './numbers.js';

const TURNS_A_SECOND = [0.5, 1, 2, 4, 8, 15, 30, 60, 250, 1000, 5000];
const COMFORTABLE_SECONDS = 40;
const LONGEST_FRAME_MS = 250;

export class Playback {
  /**
   * @param {number} lastTurn
   * @param {(turn: number, progress: number) => void} show
   */
  constructor(lastTurn, show) {
    this.lastTurn = lastTurn;
    this.show = show;
    /** The clock counts turns. It lies between two whole numbers while the later turn is being played. */
    this.clock = 0;
    /** The clock returns here when a shorter game gives way to a longer one. Infinity means the end of any game. */
    this.wantedTurn = 0;
    this.frame = 0;
    this.reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
    /** @type {HTMLSelectElement} */
    this.speed = byId('speed');
    this.speed.append(...TURNS_A_SECOND.map((speed) => new Option(`${formatNumber(speed)} / s`, String(speed))));
    const wanted = clamp(lastTurn / COMFORTABLE_SECONDS, 1, 15);
    this.speed.selectedIndex = TURNS_A_SECOND.findIndex((speed) => speed >= wanted);
  }

  get turn() {
    return Math.ceil(this.clock);
  }

  /** @param {number} turn */
  seek(turn) {
    this.setFrame(0);
    this.clock = clamp(Math.round(turn), 0, this.lastTurn);
    this.wantedTurn = turn > this.lastTurn ? Infinity : this.clock;
    this.redraw();
  }

  pause() {
    if (this.frame) this.seek(this.turn);
  }

  /** @param {number} lastTurn */
  setLastTurn(lastTurn) {
    this.lastTurn = lastTurn;
    this.clock = Math.min(this.frame ? this.clock : this.wantedTurn, lastTurn);
  }

  redraw() {
    const progress = 1 - (this.turn - this.clock);
    this.show(this.turn, this.reducedMotion.matches ? 1 : progress);
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + notches, 0, TURNS_A_SECOND.length - 1);
  }

  playOrPause() {
    if (this.frame) return this.pause();
    if (this.turn === this.lastTurn) this.clock = 0;
    let before = performance.now();
    const tick = (/** @type {number} */ now) => {
      this.clock += (clamp(now - before, 0, LONGEST_FRAME_MS) / 1000) * Number(this.speed.value);
      before = now;
      if (this.clock >= this.lastTurn) return this.seek(Infinity);
      this.setFrame(requestAnimationFrame(tick));
      this.redraw();
    };
    this.setFrame(requestAnimationFrame(tick));
  }

  /** @param {number} frame The next animation frame, or 0 to pause. */
  setFrame(frame) {
    cancelAnimationFrame(this.frame);
    this.frame = frame;
    byId('play').ariaPressed = String(frame !== 0);
  }
}

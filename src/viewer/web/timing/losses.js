// Shows where turns were lost: as a lane of the timeline, and as a list.

import { button, element, section } from '../dom.js';
import { formatBrief, formatNumber, plural } from '../numbers.js';
import { describeSplit, findMissedDoor } from './causes.js';
import { WALKER_STYLES } from './figures.js';
import { describeSpell, findSpells } from './spells.js';

/**
 * @import { Chart, Lane } from '../lanes.js'
 * @import { Host } from '../scene.js'
 * @import { Task } from '../tasks.js'
 * @import { Outlook } from './outlook.js'
 * @import { Router } from './router.js'
 * @import { Spell } from './spells.js'
 * @import { Walk } from './walk.js'
 */

const LOSSES_LISTED = 6;
const DOT_SPACING_PX = 12;

/**
 * @param {Outlook} outlook
 * @param {number} turn
 */
export function describeBest(outlook, turn) {
  const best = outlook.best[Math.min(turn, outlook.best.length - 1)];
  if (Number.isNaN(best)) return '…';
  const loss = outlook.loss(turn);
  return loss > 0 && loss < Infinity ? `${formatNumber(best)} (+${formatNumber(loss)})` : formatNumber(best);
}

/**
 * @param {Losses[]} all
 * @param {Losses} chosen A click jumps to one of its spells.
 * @returns {Lane}
 */
export function bestArrivalLane(all, chosen) {
  const outlooks = all.map(({ walk }) => walk.outlook);
  return {
    name: 'Best arrival',
    height: 56,
    paint(chart) {
      const low = chosen.walk.replay.par ?? Infinity;
      if (low === Infinity) return formatNumber(low);
      const high = Math.max(low, ...outlooks.map(({ best }) => best.findLast(Number.isFinite) ?? low));
      const shareOf = (/** @type {number} */ best) => Math.min(1, (best - low) / (high - low || 1));
      all.forEach((losses, index) => losses.paint(chart, shareOf, WALKER_STYLES[index].colour));
      return high > low ? `${formatBrief(low)} to ${formatBrief(high)}` : formatBrief(low);
    },
    describe: (turn) => outlooks.map((outlook) => describeBest(outlook, turn)).join(' and '),
    snap: (from, to) => chosen.worstFirst().find((spell) => spell.from >= from && spell.from <= to)?.from,
  };
}

/** One walk's spells of lost turns. They change while its outlook is being worked out. */
export class Losses {
  /**
   * @param {Walk} walk
   * @param {Host} host
   */
  constructor(walk, host) {
    this.walk = walk;
    this.host = host;
    this.summary = element('p', 'muted');
    this.split = element('p', 'split');
    this.list = element('div', 'losses');
    this.node = section('Where turns were lost', this.split, this.summary, this.list);
    /** @type {Spell[]} */
    this.spells = [];
    this.turnsGrouped = 0;
    /** The spells that have rows, as JSON. */
    this.listed = '';
  }

  worstFirst() {
    const { knownTurns } = this.walk.outlook;
    if (knownTurns !== this.turnsGrouped) {
      this.turnsGrouped = knownTurns;
      this.spells = findSpells(this.walk).sort((one, other) => other.loss - one.loss || one.from - other.from);
    }
    return this.spells;
  }

  /**
   * @param {Router} router
   * @returns {Task}
   */
  *findDoors(router) {
    for (const spell of this.worstFirst().slice(0, LOSSES_LISTED)) {
      spell.door = yield* findMissedDoor(this.walk, router, spell.dearest);
    }
  }

  /** Gives the first turn of each spell, ascending. */
  firstTurns() {
    return this.worstFirst().map(({ from }) => from).sort((one, other) => one - other);
  }

  /**
   * Paints the best arrival, with a dot where each spell begins.
   * @param {Chart} chart
   * @param {(best: number) => number} shareOf
   * @param {string} colour
   */
  paint(chart, shareOf, colour) {
    const { outlook: { best }, lastTurn } = this.walk;
    const columnEnds = chart.columns().map(({ to }) => to).filter((turn) => turn < lastTurn);
    const known = [0, ...columnEnds, lastTurn].filter((turn) => !Number.isNaN(best[turn]));
    chart.steps(known.map((turn) => ({ x: chart.x(turn), share: shareOf(best[turn]) })), colour);
    // Where spells crowd, only the worst gets a dot; it is also the one that a click there finds.
    const spells = this.worstFirst();
    const crowded = new Uint8Array(chart.width + DOT_SPACING_PX);
    for (const { from, loss } of spells) {
      const x = Math.floor(chart.x(from));
      if (crowded[x]) continue;
      crowded.fill(1, Math.max(0, x - DOT_SPACING_PX), x + DOT_SPACING_PX);
      chart.dot(chart.x(from), shareOf(best[from]), colour, 2 + 2 * Math.sqrt(this.shareOfWorst(loss)));
    }
  }

  /** @param {number} loss */
  shareOfWorst(loss) {
    const [worst] = this.worstFirst();
    // Both may be infinite.
    return loss === worst.loss ? 1 : loss / worst.loss;
  }

  /** @param {number} turn */
  update(turn) {
    const worst = this.worstFirst().slice(0, LOSSES_LISTED);
    this.summary.textContent = this.summarise();
    const { complete, totalLoss } = this.walk.outlook;
    this.split.textContent = complete && totalLoss > 0 && totalLoss < Infinity ? describeSplit(this.walk) : '';
    // Rows are left alone unless they change, or one could vanish in the middle of a click.
    if (JSON.stringify(worst) !== this.listed) {
      this.listed = JSON.stringify(worst);
      this.list.replaceChildren(...worst.map((spell) => this.row(spell)));
    }
    worst.forEach(({ from, to }, at) => (this.list.children[at].ariaCurrent = String(turn >= from && turn <= to)));
  }

  summarise() {
    const { best, complete, knownTurns, totalLoss } = this.walk.outlook;
    const count = this.worstFirst().length;
    if (!complete) return `Working it out: ${Math.floor((100 * knownTurns) / best.length)}%`;
    if (best[0] === Infinity) return 'Par is too late to count exactly.';
    if (count === 0) return 'None: par was still possible when the game ended.';
    const lost = totalLoss < Infinity ? plural(totalLoss, 'turn') : 'Countless turns';
    return `${lost} in ${plural(count, 'spell')}.${count > LOSSES_LISTED ? ' The worst:' : ''}`;
  }

  /** @param {Spell} spell */
  row(spell) {
    const { from, to, dearest, loss, door } = spell;
    const turns = from === to ? `Turn ${formatNumber(from)}` : `Turns ${formatNumber(from)}–${formatNumber(to)}`;
    const bar = element('i');
    bar.style.width = `${100 * this.shareOfWorst(loss)}%`;
    return button(
      '',
      () => this.host.visit(dearest),
      element('span', '', turns),
      element('span', 'meter', bar),
      element('b', '', loss < Infinity ? `+${formatBrief(loss)}` : '+∞'),
      element('small', 'muted', [describeSpell(this.walk, spell), door].filter(Boolean).join(': ')),
    );
  }
}

// Shows where turns were lost: as a lane of the timeline, and as a list.

import { button, element, section } from '../dom.js';
import { countUpTo, formatBrief, formatNumber, plural } from '../numbers.js';
import { WALKER_STYLES } from './figures.js';

/**
 * @import { Lane } from '../lanes.js'
 * @import { Host } from '../scene.js'
 * @import { Outlook } from './outlook.js'
 * @import { Walk } from './walk.js'
 */

const LOSSES_LISTED = 6;
const DOT_SPACING_PX = 12;

/**
 * The turns of the greatest rises, greatest first.
 * @param {Outlook} outlook
 * @param {number[]} rises
 * @param {number} count
 */
function worstRises(outlook, rises, count) {
  return rises.toSorted((a, b) => outlook.loss(b) - outlook.loss(a) || a - b).slice(0, count);
}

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
 * @param {Walk[]} walks
 * @param {Walk} chosen The one whose rises a click jumps to.
 * @returns {Lane}
 */
export function bestArrivalLane(walks, chosen) {
  return {
    name: 'Best arrival',
    height: 56,
    paint(chart) {
      const low = chosen.replay.par ?? Infinity;
      if (low === Infinity) return formatNumber(low);
      const high = Math.max(low, ...walks.map(({ outlook }) => outlook.best.findLast(Number.isFinite) ?? low));
      const shareOf = (/** @type {number} */ best) => Math.min(1, (best - low) / (high - low || 1));
      walks.forEach(({ outlook, lastTurn }, index) => {
        const { colour } = WALKER_STYLES[index];
        const turns = [0, ...chart.columns().map(({ to }) => to).filter((turn) => turn < lastTurn), lastTurn];
        const known = turns.filter((turn) => !Number.isNaN(outlook.best[turn]));
        chart.steps(known.map((turn) => ({ x: chart.x(turn), share: shareOf(outlook.best[turn]) })), colour);
        // Where rises crowd, only the worst gets a dot; it is also the one that a click there finds.
        const worstFirst = worstRises(outlook, outlook.rises, Infinity);
        const crowded = new Uint8Array(chart.width + DOT_SPACING_PX);
        for (const turn of worstFirst) {
          const x = Math.floor(chart.x(turn));
          if (crowded[x]) continue;
          crowded.fill(1, Math.max(0, x - DOT_SPACING_PX), x + DOT_SPACING_PX);
          const weight = outlook.loss(turn) / outlook.loss(worstFirst[0]);
          chart.dot(chart.x(turn), shareOf(outlook.best[turn]), colour, 2 + 2 * Math.sqrt(weight || 0));
        }
      });
      return high > low ? `${formatBrief(low)} to ${formatBrief(high)}` : formatBrief(low);
    },
    describe: (turn) => walks.map(({ outlook }) => describeBest(outlook, turn)).join(' and '),
    snap(from, to) {
      const { rises } = chosen.outlook;
      return worstRises(chosen.outlook, rises.slice(countUpTo(rises, from - 1), countUpTo(rises, to)), 1)[0];
    },
  };
}

export class LossList {
  /**
   * @param {Walk} walk
   * @param {Host} host
   */
  constructor(walk, host) {
    this.walk = walk;
    this.host = host;
    this.summary = element('p', 'muted');
    this.list = element('div', 'losses');
    this.node = section('Where turns were lost', this.summary, this.list);
    this.risesListed = 0;
    /** @type {Map<number, HTMLElement>} By turn. */
    this.rows = new Map();
  }

  /** @param {number} turn */
  update(turn) {
    const { outlook } = this.walk;
    this.summary.textContent = this.summarise();
    if (outlook.rises.length !== this.risesListed) {
      this.risesListed = outlook.rises.length;
      const worst = worstRises(outlook, outlook.rises, LOSSES_LISTED);
      // Rows are left alone unless they change, or one could vanish in the middle of a click.
      if (worst.some((rise) => !this.rows.has(rise))) {
        this.rows = new Map(worst.map((rise) => [rise, this.row(rise, outlook.loss(worst[0]))]));
        this.list.replaceChildren(...this.rows.values());
      }
    }
    for (const [rise, row] of this.rows) row.ariaCurrent = String(rise === turn);
  }

  summarise() {
    const { best, rises, complete, knownTurns } = this.walk.outlook;
    if (!complete) return `Working it out: ${Math.floor((100 * knownTurns) / best.length)}%`;
    if (best[0] === Infinity) return 'Par is too late to count exactly.';
    if (rises.length === 0) return 'None: par was possible to the end.';
    const lost = best[best.length - 1] - best[0];
    const worst = rises.length > LOSSES_LISTED ? ' The worst:' : '';
    return `${lost < Infinity ? plural(lost, 'turn') : 'Countless turns'} in ${plural(rises.length, 'rise')}.${worst}`;
  }

  /**
   * @param {number} turn
   * @param {number} greatest
   */
  row(turn, greatest) {
    const loss = this.walk.outlook.loss(turn);
    const bar = element('i');
    bar.style.width = `${loss === greatest ? 100 : (100 * loss) / greatest}%`;
    const cells = [`Turn ${formatNumber(turn)}`, this.walk.action(turn)].map((text) => element('span', '', text));
    const size = element('b', '', loss < Infinity ? `+${formatBrief(loss)}` : '+∞');
    return button('', () => this.host.seek(turn), ...cells, element('span', 'meter', bar), size);
  }
}

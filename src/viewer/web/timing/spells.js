// Groups the rises of the best arrival into spells: a stay in one cell, or a run of like losses.

import { clamp } from '../numbers.js';

/** @import { Walk } from './walk.js' */

/**
 * @typedef {object} Spell
 * @property {number} from Its first turn that lost time.
 * @property {number} to Its last such turn.
 * @property {number} loss
 * @property {number} dearest The turn that lost most.
 * @property {string} [door] What it missed on that turn, once that has been worked out.
 * @property {string} kind What the walker did, in the past tense.
 */

/**
 * Like losses are one spell if few moves lie between them. Where a slow door lies ahead, a steady loss shows only now
 * and then, as a large rise. So a rise may follow as many moves as it cost turns, within these bounds.
 */
const MOVES_BETWEEN = { least: 3, most: 20 };
/** A stay that costs this share of all the turns lost is never merged with its neighbours. */
const LONG_STAY_SHARE = 0.1;

/**
 * Gives the spells in order of turn, from the rises that are known so far.
 * @param {Walk} walk
 */
export function findSpells(walk) {
  const longStayLoss = LONG_STAY_SHARE * walk.outlook.totalLoss;
  /** @type {Spell[]} */
  const spells = [];
  /** @type {Spell | null} The spell that the next piece may join. */
  let run = null;
  for (const piece of staysAndMoves(walk)) {
    if (!walk.moved(piece.from) && piece.to > piece.from && piece.loss >= longStayLoss) {
      spells.push(piece);
      run = null;
      continue;
    }
    // A walker that paces or circles mixes moves and waits, and they are all one mistake.
    if (walk.isBack[piece.from]) piece.kind = 'retraced its steps';
    if (run !== null && continues(walk, run, piece)) {
      absorb(walk, run, piece);
    } else {
      spells.push(piece);
      run = piece;
    }
  }
  return spells;
}

/**
 * @param {Walk} walk
 * @param {Spell} spell
 * @param {Spell} later
 */
function absorb({ outlook }, spell, later) {
  spell.to = later.to;
  spell.loss += later.loss;
  if (outlook.loss(later.dearest) > outlook.loss(spell.dearest)) spell.dearest = later.dearest;
}

/**
 * @param {Walk} walk
 * @param {Spell} run
 * @param {Spell} piece
 */
function continues(walk, run, piece) {
  const movesBetween = walk.movesMade[piece.from - 1] - walk.movesMade[run.to];
  const isNear = movesBetween <= clamp(piece.loss, MOVES_BETWEEN.least, MOVES_BETWEEN.most);
  // Retracing one's steps often leads the right way for a while, and it is the same spell until new ground is reached.
  const isStillBack = walk.cellsVisited[piece.from] === walk.cellsVisited[run.to];
  return piece.kind === run.kind && (isNear || isStillBack);
}

/**
 * Gives a piece for each move that lost time, and one for all the rises of each stay in a cell.
 * @param {Walk} walk
 */
function staysAndMoves(walk) {
  /** @type {Spell[]} */
  const pieces = [];
  for (const turn of walk.outlook.rises) {
    const kind = walk.kind(turn);
    const piece = { from: turn, to: turn, dearest: turn, loss: walk.outlook.loss(turn), kind };
    const last = pieces.at(-1);
    const isSameStay = last && walk.movesMade[turn] === walk.movesMade[last.from - 1];
    if (isSameStay) {
      absorb(walk, last, piece);
      if (last.kind !== kind) last.kind = 'stayed';
    } else {
      pieces.push(piece);
    }
  }
  return pieces;
}

/**
 * Says what the walker did in a spell, and where.
 * @param {Walk} walk
 * @param {Spell} spell
 */
export function describeSpell(walk, { from, to, kind }) {
  const place = (/** @type {number} */ turn) => `(${walk.maze.coordinates(walk.cell(turn)).join(', ')})`;
  if (from === to) return `${walk.action(from)} ${walk.moved(from) ? 'to' : 'at'} ${place(from)}`;
  const isStay = walk.movesMade[to] === walk.movesMade[from - 1];
  return isStay ? `${kind} at ${place(from)}` : `${kind}, ${place(from - 1)} to ${place(to)}`;
}

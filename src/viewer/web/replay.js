// The parts of a replay that the viewer reads (see docs/formats.md), and how they come out of the page.

import { concatenate, parseJson } from './json.js';
import { breathe, runSliced } from './tasks.js';

/**
 * @typedef {number[] | Uint32Array} Numbers
 * @typedef {[number, number]} Point
 * @typedef {number | 'unlimited'} Limit
 * @typedef {{name: string, language: string}} Plugin
 * @typedef {{function: string | null, file: string | null, line: number | null}} StackFrame
 * @typedef {{at: Point, colour: number}} Mark
 * @typedef {{from: Point, to: Point, colour: number}} Line
 * @typedef {{mark?: Mark, line?: Line, plot?: {name: string, value: number | null}}} Shape
 */

/**
 * @typedef {object} Fault
 * @property {string} kind
 * @property {string} plugin
 * @property {number} turn
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 * @property {string | null} hint
 * @property {StackFrame[]} stack
 */

/**
 * @typedef {object} JournalRecord
 * @property {{turn: number, text: string}[]} log
 * @property {{turn: number, shape: Shape}[]} drawings
 * @property {string[]} notices
 */

/**
 * @typedef {object} TimingMap
 * @property {string | null} name
 * @property {number} width
 * @property {number} height
 * @property {Point} start
 * @property {Point} target
 * @property {Numbers} doors
 */

/**
 * @typedef {object} TimingRecord
 * @property {string} moves
 * @property {number} setup_fuel
 * @property {Numbers} fuel
 * @property {'reached' | 'turn-limit' | 'fault'} outcome
 * @property {Fault | null} fault
 * @property {JournalRecord} journal
 */

/**
 * @typedef {object} TimingReplay
 * @property {'timing'} game
 * @property {string} seed
 * @property {{radius: number, max_frequency: number}} rules
 * @property {TimingMap} map
 * @property {{from_turn: number, plugin: Plugin}[]} walkers
 * @property {number | null} par
 * @property {TimingRecord} record
 */

/**
 * @typedef {object} LabyrinthTurn
 * @property {Numbers} route
 * @property {Numbers} changes
 * @property {number} refused
 * @property {number | null} bump
 * @property {number} walked
 * @property {number} position
 * @property {number} runner_fuel
 * @property {number} keeper_fuel
 * @property {boolean} runner_idle
 * @property {boolean} keeper_idle
 * @property {number | null} [restarted_from] Version 1 lacks it.
 */

/**
 * @typedef {object} LabyrinthRecord
 * @property {string} initial
 * @property {LabyrinthTurn[]} turns
 * @property {'escaped' | 'turn-limit' | 'keeper-fault' | 'runner-fault'} outcome
 * @property {number} time
 * @property {Fault | null} fault
 * @property {number} runner_setup_fuel
 * @property {number} keeper_setup_fuel
 * @property {JournalRecord} runner_journal
 * @property {JournalRecord} keeper_journal
 */

/**
 * @typedef {object} DynalabRules
 * @property {number} size
 * @property {number} dimensions
 * @property {'foresight' | 'walk-first'} order
 * @property {Limit} changes_per_turn
 * @property {Limit} change_stock
 * @property {'stay' | 'restart'} [on_miss] Version 1 lacks it.
 */

/**
 * @typedef {object} Standing Under a race, and for a dead entry, it has only the first two.
 * @property {string} player
 * @property {number} points
 * @property {number | null} [runner_placing] Version 1 lacks it.
 * @property {number | null} [runner_mean_time]
 * @property {number | null} [keeper_score]
 */

/**
 * @typedef {{runner: string, keeper: string, seed: string, record: LabyrinthRecord}} LabyrinthEntry
 * @typedef {{game: 'dynalab', rules: DynalabRules, standings: Standing[], labyrinths: LabyrinthEntry[]}} DynalabReplay
 * @typedef {TimingReplay | DynalabReplay} Replay
 */

const NEWEST_VERSION = 3;
const BASE64_PIECE = 1 << 14;

/**
 * @param {string[]} members The gzip members of a replay file, in base64.
 * @returns {Promise<Replay>}
 */
export async function readReplay(members) {
  const pieces = [];
  for (const member of members) pieces.push(await gunzip(member));
  const parsed = await runSliced(parseJson(concatenate(pieces.flat(), Uint8Array)));
  const replay = /** @type {Replay & {format: string, version: number}} */ (parsed);
  if (replay?.format !== 'minos-replay') throw new Error('it is not a Minos replay');
  if (replay.version > NEWEST_VERSION) {
    throw new Error(`it has version ${replay.version}, and this viewer reads up to ${NEWEST_VERSION}`);
  }
  return replay;
}

/** @param {string} base64 */
export function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @param {string} base64 */
async function gunzip(base64) {
  let at = 0;
  const compressed = new ReadableStream({
    pull(controller) {
      if (at >= base64.length) return controller.close();
      controller.enqueue(decodeBase64(base64.slice(at, at + BASE64_PIECE)));
      at += BASE64_PIECE;
    },
  });
  const reader = compressed.pipeThrough(new DecompressionStream('gzip')).getReader();
  const parts = [];
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      await breathe();
    }
  } catch (cause) {
    throw new Error('its data is damaged or cut short', { cause });
  }
  return parts;
}

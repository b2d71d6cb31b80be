// What a strategy did wrong, and what it printed.

import { make, withCode } from './dom.js';
import { capitalised, counted } from './words.js';

/**
 * @import { LogLine, RoleFault } from './answers.js'
 * @typedef {{file?: string | null, line?: number | null}} Place
 * @typedef {Pick<RoleFault, 'kind' | 'line'> & Partial<RoleFault>} Fault A rival's labyrinth hides the rest.
 * @typedef {(place: Place) => void} GoTo Shows a line of the source.
 */

const MOST_LOG_LINES = 500;

/** @type {Record<string, string>} */
const KIND_TITLES = {
  'load': 'It does not load',
  'error': 'Error',
  'bad-answer': 'Not a valid answer',
  'forbidden': 'Forbidden call',
  'fuel': 'Out of fuel',
  'memory': 'Out of memory',
  'crash': 'Crash',
  'watchdog': 'Too slow',
};

/** @param {Place} place */
function placeName({ file, line }) {
  return [file, line && `line ${line}`].filter(Boolean).join(', ');
}

/**
 * Describes a fault on one line, without its message.
 * @param {Fault} fault
 */
export function faultInBrief(fault) {
  return [KIND_TITLES[fault.kind] ?? fault.kind, placeName(fault)].filter(Boolean).join(' · ');
}

/**
 * @param {Fault} fault
 * @param {GoTo} [goTo]
 */
export function faultCard(fault, goTo) {
  const place = (/** @type {Place} */ where) => (goTo && where.line
    ? make('button', { className: 'link', onclick: () => goTo(where) }, placeName(where))
    : make('span', {}, placeName(where)));
  const when = [fault.role, fault.turn && `turn ${fault.turn}`].filter(Boolean).join(', ');
  const { stack = [] } = fault;
  return make('div', 'fault',
    make('p', 'row', make('b', {}, KIND_TITLES[fault.kind] ?? fault.kind), place(fault), make('span', 'muted', when)),
    fault.message && make('pre', {}, fault.message),
    fault.hint && make('p', {}, ...withCode(capitalised(fault.hint))),
    stack.length > 1 && make('ol', 'stack',
      ...stack.map((frame) => make('li', {}, 'in ', make('code', {}, frame.function), ' ', place(frame)))));
}

/**
 * The same fault in many games is worth reading once.
 * @param {Fault[]} faults
 */
export function distinctFaults(faults) {
  const keys = faults.map(faultInBrief);
  return faults.filter((_, index) => keys.indexOf(keys[index]) === index);
}

/** @param {LogLine[]} log */
export function logView(log) {
  if (log.length === 0) return null;
  const hasRoles = new Set(log.map(({ role }) => role)).size > 1;
  const lines = log.slice(0, MOST_LOG_LINES).flatMap(({ role, turn, text }) => [
    make('dt', {}, `${hasRoles ? `${role}, ` : ''}turn ${turn}`),
    make('dd', {}, text),
  ]);
  const more = log.length - MOST_LOG_LINES;
  return make('div', { className: 'log', role: 'group', ariaLabel: 'What it printed' },
    make('dl', {}, ...lines),
    more > 0 && make('p', 'muted', `And ${counted(more, 'more line')}, which the replay shows turn by turn.`));
}

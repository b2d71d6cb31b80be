// Compare: the draft against the team's entry, on the same practice games.

import { fill, find, make } from '../common/dom.js';
import { post, reasonFor } from '../common/server.js';
import { recall, remember } from '../common/storage.js';
import { capitalised, counted, rounded, signed } from '../common/words.js';
import { playPinned, seed } from './practice.js';

/**
 * @import { Comparison, Regression } from '../common/answers.js'
 * @import { Workspace } from './workspace.js'
 */

/** The server gives up after 100 s. */
const PATIENCE_MS = 120_000;
const KEPT = 'last comparison';

/**
 * @param {Workspace} workspace
 * @param {string[]} roles
 */
export function bindCompare(workspace, roles) {
  const button = find('compare');
  const show = (/** @type {Comparison} */ comparison) => {
    fill(find('comparison'), verdictCard(comparison, roles));
    remember(KEPT, { owner: workspace.name, comparison }, 'sessionStorage');
  };
  const last = recall(KEPT, 'sessionStorage');
  if (last?.owner === workspace.name) show(last.comparison);
  button.onclick = async () => {
    if (button.ariaDisabled === 'true') return;
    button.ariaDisabled = 'true';
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
    const stop = make('button', { className: 'small', onclick: () => giveUp.abort('stopped') }, 'Stop');
    fill(find('comparison'), make('p', 'row', make('span', 'badge busy', 'Comparing the draft with your entry'), stop));
    try {
      show(await post('compare', { files: workspace.files, seed: seed() }, giveUp.signal));
    } catch (error) {
      fill(find('comparison'), giveUp.signal.reason !== 'stopped' && make('p', 'note bad', reasonFor(error)));
    } finally {
      clearTimeout(timer);
      button.ariaDisabled = null;
      find('output').scrollTop = find('comparison').offsetTop - 12;
    }
  };
}

/**
 * @param {Comparison} comparison
 * @returns {[tone: string, words: string]}
 */
function verdictOf({ verdict, is_exact: isExact, pairs, tally: [better, worse], scores: [before, after] }) {
  if (pairs === 0) return ['warning', 'No game ended in time'];
  if (better + worse === 0) return ['', 'No difference'];
  if (isExact ? after > before : verdict === 'better') return ['good', 'The draft is better'];
  if (isExact ? after < before : verdict === 'worse') return ['bad', 'The draft is worse'];
  return ['warning', isExact ? 'They are level' : 'Undecided'];
}

/**
 * @param {Comparison} comparison
 * @param {string[]} roles
 */
function verdictCard(comparison, roles) {
  const { scores, faults, pairs, regressions, tally: [better, worse, equal], interval: [low, high] } = comparison;
  const [tone, verdict] = verdictOf(comparison);
  let certainty = `95% interval ${signed(low, 3)} to ${signed(high, 3)}`;
  if (comparison.is_exact) certainty = 'exact, since there are no other practice games';
  const close = () => {
    fill(find('comparison'));
    remember(KEPT, null, 'sessionStorage');
  };
  return make('div', 'card',
    make('div', 'row',
      make('span', `badge ${tone}`, verdict),
      `against #${comparison.entry_number}, after ${counted(pairs, 'pair')} of games`,
      make('span', 'spacer'),
      make('button', { className: 'small quiet', onclick: close }, 'Dismiss')),
    make('p', {}, 'The draft scored ', make('b', {}, rounded(scores[1], 3)),
      ` and the entry ${rounded(scores[0], 3)}: `,
      `${signed(scores[1] - scores[0], 3)}${better + worse > 0 ? ` (${certainty})` : ''}. `,
      `It did better in ${better}, worse in ${worse} and the same in ${equal}.`),
    make('p', 'muted', comparison.legend, comparison.is_out_of_time && ' There was no time for more games.'),
    faults[1] > 0 && make('p', 'note bad', `The draft faulted in ${counted(faults[1], 'pair')}.`),
    regressions.length > 0 && make('h3', {}, 'Worst regressions'),
    make('ul', 'column', ...regressions.map((each) => regressionRow(each, comparison, roles))));
}

/**
 * @param {Regression} regression
 * @param {Comparison} comparison
 * @param {string[]} roles
 */
function regressionRow({ title, gain, endings: [before, after], trial }, { entry, entry_number: number }, roles) {
  const buttons = roles.flatMap((role) => {
    const as = roles.length > 1 ? ` as ${role}` : '';
    const watch = (/** @type {string} */ who, /** @type {number | undefined} */ submission) => make('button', {
      className: 'small',
      onclick: () => playPinned({ title: `${title}${as}`, path: 'practice', trial, choices: { role } }, submission),
    }, `Watch ${who}${as}`);
    return [watch('the draft', undefined), watch(`#${number}`, entry)];
  });
  return make('li', 'row',
    make('span', {}, make('b', 'worse', signed(gain, 3)), ` ${capitalised(title)}: ${after} (before: ${before})`),
    ...buttons);
}

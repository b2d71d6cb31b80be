// How a submission is getting on, in the same words in the editor and on the team's page.

import { make } from './dom.js';
import { distinctFaults, faultCard } from './faults.js';
import { figure, sentence } from './words.js';

/**
 * @import { Measure, Submission } from './answers.js'
 * @import { GoTo } from './faults.js'
 */

/** @param {Submission} submission */
export function isSettled({ state, is_superseded: isSuperseded }) {
  return state === 'ranked' || state === 'rejected' || isSuperseded;
}

/** @param {Submission} submission */
export function stateBadge(submission) {
  const { state, progress, check } = submission;
  if (state === 'rejected') return make('span', 'badge bad', 'Rejected');
  if (state === 'ranked') return make('span', 'badge good', 'Ranked');
  if (submission.is_superseded && !check) return make('span', 'badge', 'Not checked under the present rules');
  if (submission.is_superseded) return make('span', 'badge', 'Replaced before it played');
  if (!check) return make('span', 'badge busy', state === 'queued' ? 'Waiting for its check' : 'Being checked');
  return make('span', 'badge busy', progress?.games ? `Playing ${progress.played} of ${progress.games}` : 'Playing');
}

/**
 * Lists each figure, with its change from the submission before.
 * @param {Submission} submission
 * @param {Measure[]} measures
 */
export function figureList({ figures, change }, measures) {
  const known = measures.filter(({ key }) => typeof figures?.[key] === 'number');
  return known.length > 0 && make('dl', 'figures', ...known.map((measure) => make('div', {},
    make('dt', {}, measure.title),
    make('dd', {}, make('b', {}, figure(figures?.[measure.key], measure)), changeMark(change?.[measure.key], measure)),
  )));
}

/**
 * @param {number | null | undefined} difference
 * @param {Measure} measure
 */
function changeMark(difference, measure) {
  if (typeof difference !== 'number') return null;
  const size = figure(Math.abs(difference), measure);
  if (Number(size) === 0) return make('span', 'change muted', 'no change');
  const isBetter = measure.lower_is_better ? difference < 0 : difference > 0;
  const title = `${isBetter ? 'Better' : 'Worse'} than the one before`;
  const className = `change ${isBetter ? 'better' : 'worse'}`;
  return make('span', { className, title }, `${difference > 0 ? '+' : '−'}${size}`);
}

/** @param {Submission} submission */
export function faultsOf({ fault, check }) {
  const found = check?.faults ?? [];
  return distinctFaults(fault ? [...found, fault] : found);
}

/**
 * Shows what the check found.
 * @param {Submission} submission
 * @param {GoTo} [goTo]
 */
export function findings(submission, goTo) {
  return [
    ...faultsOf(submission).map((fault) => faultCard(fault, goTo)),
    ...(submission.check?.warnings ?? []).map((warning) => make('p', 'note warning', sentence(warning))),
  ];
}

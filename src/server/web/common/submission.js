// How a submission is getting on, in the same words in the editor and on the team's page.

import { make } from './dom.js';
import { distinctFaults, faultCard } from './faults.js';
import { counted, figure, ordinal, sentence, signed } from './words.js';

/**
 * @import { MapNote, Measure, Submission } from './answers.js'
 * @import { GoTo } from './faults.js'
 */

/** @param {Submission} submission */
export function isSettled({ state, is_superseded: isSuperseded, is_being_scored: isBeingScored }) {
  return !isBeingScored && (state === 'ranked' || state === 'rejected' || isSuperseded);
}

/** @param {Submission} submission */
export function stateBadge(submission) {
  const { state, progress, check } = submission;
  if (state === 'rejected') return make('span', 'badge bad', 'Rejected');
  if (submission.is_being_scored) return make('span', 'badge busy', 'Being scored again');
  if (state === 'ranked' && ladderFaults(submission) > 0) return make('span', 'badge warning', 'Ranked, with faults');
  if (state === 'ranked') return make('span', 'badge good', 'Ranked');
  if (submission.is_superseded && !check) return make('span', 'badge', 'Not checked under the present rules');
  if (submission.is_superseded) return make('span', 'badge', 'Replaced before it played');
  if (!check) return make('span', 'badge busy', state === 'queued' ? 'Waiting for its check' : 'Being checked');
  return make('span', 'badge busy', progress?.games ? `Playing ${progress.played} of ${progress.games}` : 'Playing');
}

/** @param {Submission} submission */
function ladderFaults({ figures }) {
  return figures?.faults ?? 0;
}

/**
 * Lists a submission's figures, those that decide first.
 * @param {Submission} submission
 * @param {Measure[]} measures
 * @param {{change?: Submission['change'], hasRanks?: boolean, isExplained?: boolean}} options
 */
export function figureList({ figures }, measures, { change, hasRanks, isExplained }) {
  const known = measures.filter(({ key }) => typeof figures?.[key] === 'number');
  const item = (/** @type {Measure} */ measure) => {
    const rank = hasRanks && measure.decides && figures?.[`${measure.key}_rank`];
    return make('div', measure.decides ? '' : 'minor',
      make('dt', { title: measure.meaning }, measure.title),
      make('dd', {},
        make('b', {}, figure(figures?.[measure.key], measure)),
        rank ? make('span', 'place', ordinal(rank)) : null,
        changeMark(change?.[measure.key], measure),
        isExplained && make('span', 'meaning', measure.meaning)));
  };
  known.sort((one, other) => Number(other.decides) - Number(one.decides));
  return known.length > 0 && make('dl', 'figures', ...known.map(item));
}

/**
 * @param {number | null | undefined} difference
 * @param {Measure} measure
 */
function changeMark(difference, measure) {
  if (typeof difference !== 'number') return null;
  const text = signed(difference, measure.decimals);
  if (Number(text) === 0) return make('span', 'change muted', 'no change');
  const isBetter = measure.lower_is_better ? difference < 0 : difference > 0;
  const className = `change ${isBetter ? 'better' : 'worse'}`;
  return make('span', { className, title: isBetter ? 'Better' : 'Worse' }, text);
}

/** @param {Submission} submission */
export function faultsOf({ fault, check }) {
  const found = check?.faults ?? [];
  return distinctFaults(fault ? [...found, fault] : found);
}

/**
 * Shows what the check and the ladder found.
 * @param {Submission} submission
 * @param {GoTo} [goTo]
 */
export function findings(submission, goTo) {
  const faults = ladderFaults(submission);
  return [
    faults > 0 && make('p', 'note warning',
      `It passed the check, but faulted in ${counted(faults, 'ladder game')}. Its games, on My team, show where.`),
    ...mapNotes(submission.maps),
    ...faultsOf(submission).map((fault) => faultCard(fault, goTo)),
    ...(submission.check?.warnings ?? []).map((warning) => make('p', 'note warning', sentence(warning))),
  ];
}

/** @param {MapNote[]} notes */
export function mapNotes(notes) {
  return notes.map(({ name, reason }) => make('p', reason ? 'note bad' : 'note good',
    'The map ', make('b', {}, name), sentence(reason ? ` is left out: ${reason}` : ' is handed in')));
}

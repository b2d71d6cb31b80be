// A submission's source, to read.

import { listing } from '../code/area.js';
import { openDialog } from '../common/dialogs.js';
import { make } from '../common/dom.js';
import { get } from '../common/server.js';

/**
 * @import { Source, SourceFile, SubmissionStatus } from '../common/answers.js'
 * @import { Place } from '../common/faults.js'
 */

/**
 * @param {SubmissionStatus} submission
 * @param {{query: string, place: Place, mayEdit: boolean}} options The line at `place` is marked.
 */
export async function showSource({ id, number }, { query, place, mayEdit }) {
  /** @type {Source} */
  const { files, can_be_edited: canBeEdited } = await get(`submissions/${id}/source${query}`);
  const section = (/** @type {SourceFile} */ file) => make('section', 'column',
    make('h3', {}, file.name),
    listing(file, files.length === 1 || place.file === file.name ? place.line : null));
  openDialog(`Source of #${number}`, 'source',
    ...files.map(section),
    files.length === 0 && make('p', 'empty', 'It holds no text to show.'),
    mayEdit && canBeEdited && make('footer', {},
      make('a', { className: 'button', href: `editor?submission=${id}` }, 'Open it in the editor')));
}

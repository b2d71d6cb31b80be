// A submission's source, to read.

import { colouredLine, colourLines, languageOf } from '../common/colouring.js';
import { openDialog } from '../common/dialogs.js';
import { make } from '../common/dom.js';
import { get } from '../common/server.js';

/**
 * @import { SourceFile, SubmissionStatus } from '../common/answers.js'
 * @import { Place } from '../common/faults.js'
 */

/**
 * @param {SubmissionStatus} submission
 * @param {{query: string, place: Place, mayEdit: boolean}} options The line at `place` is marked.
 */
export async function showSource({ id, number }, { query, place, mayEdit }) {
  /** @type {{files: SourceFile[]}} */
  const { files } = await get(`submissions/${id}/source${query}`);
  const listing = (/** @type {SourceFile} */ { name, text }) => {
    const lines = colourLines(text, languageOf(name)).map(colouredLine);
    if (place.line && (files.length === 1 || place.file === name)) lines[place.line - 1]?.classList.add('faulty');
    return make('section', 'column', make('h3', {}, name), make('div', 'code-lines', ...lines));
  };
  const isScript = files.some(({ name }) => languageOf(name));
  const dialog = openDialog(`Source of #${number}`, 'source',
    ...files.map(listing),
    files.length === 0 && make('p', 'empty', 'It holds no text to show.'),
    mayEdit && isScript && make('footer', {},
      make('a', { className: 'button', href: `editor?submission=${id}` }, 'Open it in the editor')));
  dialog.querySelector('.faulty')?.scrollIntoView({ block: 'center' });
}

// Handing maps in, and the list of those that are.

import { askWhether, orSayWhyNot } from '../common/dialogs.js';
import { fill, find, make, setText, showRows, whenFilesArePicked } from '../common/dom.js';
import { get, poll, post, reasonFor, upload } from '../common/server.js';
import { isSignedOut, takesSubmissions, watchContest } from '../common/shell.js';
import { mapNotes } from '../common/submission.js';
import { moment, sentence } from '../common/words.js';
import { Design } from './design.js';

/**
 * @import { HandedInMap, MapNotes, TeamMaps } from '../common/answers.js'
 * @import { Desk } from './desk.js'
 */

const POLL_MS = 10_000;

/**
 * @param {Desk} desk
 * @param {() => void} showList
 * @param {boolean} isTeam Staff only look.
 */
export function bindHandIns(desk, showList, isTeam) {
  /** @type {HandedInMap[]} */
  let own = [];
  const updateNow = poll(async () => {
    if (isSignedOut()) return;
    /** @type {TeamMaps} */
    const { maps, are_shared: areShared } = await get('maps');
    own = maps.filter((map) => map.is_own);
    const others = maps.filter((map) => !map.is_own);
    showRows(find('own-maps'), own, ({ id }) => id, row);
    showRows(find('other-maps'), others, ({ id }) => id, row);
    setText(find('allowance'), `${own.length} of ${desk.limits.count}`);
    find('own-heading').hidden = find('privacy').hidden = !isTeam;
    const privacy = areShared ? 'Every team sees them at once, and can practise on them.' : 'No other team sees them.';
    setText(find('privacy'), `${privacy} They play in the final, where your walker’s games on your own do not count.`);
    find('others-heading').hidden = others.length === 0;
  }, POLL_MS);

  /** @param {HandedInMap} map */
  function row({ id, name, author, is_own: isOwn, time_ms: time, objection }) {
    const action = (/** @type {string} */ label, /** @type {() => Promise<void>} */ act) =>
      make('button', { className: 'small', ariaLabel: `${label} ${name}`, onclick: () => orSayWhyNot(act) }, label);
    return make('li', 'row',
      make('b', {}, make('bdi', {}, isOwn ? name : `${author}/${name}`)),
      make('span', 'muted spacer', moment(time)),
      action('Open', async () => {
        desk.nameField.value = name;
        desk.replace(Design.of(await get(`maps/${id}`)));
      }),
      make('a', { className: 'button small', href: `api/maps/${id}`, download: `${name}.json` }, 'Download'),
      isOwn && action('Withdraw', async () => {
        if (!await askWhether(`Withdraw ${name}?`, 'The server will keep no copy of it.', 'Withdraw')) return;
        await post(`maps/${id}/withdraw`);
        fill(find('receipt'));
        updateNow();
      }),
      objection && make('p', 'note bad', sentence(`under the present rules it is left out: ${objection}`)));
  }

  /** @param {File[]} files */
  async function send(files) {
    showList();
    const say = (/** @type {string} */ words) =>
      fill(find('receipt'), make('p', {}, make('span', 'badge busy', words)));
    say('Checking');
    try {
      /** @type {MapNotes} */
      const { maps } = await upload('maps', files, () => say('No answer yet: trying again'));
      fill(find('receipt'), ...mapNotes(maps));
      updateNow();
    } catch (error) {
      fill(find('receipt'), make('p', 'note bad', make('b', {}, 'Not handed in. '), reasonFor(error)));
    }
    find('receipt').scrollIntoView({ block: 'nearest' });
  }

  find('hand-in').onclick = async () => {
    const { name, file } = desk;
    const isTaken = own.some((map) => map.name.toLowerCase() === name.toLowerCase());
    const consequence = 'To keep that one too, give this one another name.';
    if (isTaken && !await askWhether(`Replace ${name}?`, consequence, 'Replace')) return;
    send([new File([file], `${name}.json`)]);
  };
  find('upload').onclick = () => find('uploaded-files').click();
  whenFilesArePicked('uploaded-files', send);
  watchContest((contest) => {
    for (const id of ['hand-in', 'upload']) find(id).toggleAttribute('disabled', !isTeam || !takesSubmissions(contest));
  });
}

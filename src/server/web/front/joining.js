// Joining the contest, and what stands in the form's place for those who have joined or cannot.

import { copyable, fullAddress } from '../common/copyable.js';
import { askWhether, orSayWhyNot } from '../common/dialogs.js';
import { find, make, setText, showOne } from '../common/dom.js';
import { post, reasonFor } from '../common/server.js';
import { refreshContest, watchContest } from '../common/shell.js';

/** @import { Contest } from '../common/answers.js' */

/** @type {string | null} The private link of a team that has just joined. */
let newLink = null;

export function bindJoining() {
  find('join').onsubmit = (event) => {
    event.preventDefault();
    join();
  };
  field('join-code').value ||= new URLSearchParams(location.search).get('code') ?? '';
  watchContest(showJoining);
}

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement} */ (find(id));
}

async function join() {
  const button = find('join-button');
  if (button.ariaDisabled === 'true') return;
  button.ariaDisabled = 'true';
  setText(find('join-problem'), '');
  try {
    const team = await post('teams', { name: field('team-name').value, join_code: field('join-code').value.trim() });
    newLink = team.link;
    find('bad-link').hidden = true;
    await refreshContest();
    find('welcome').querySelector('a')?.focus();
  } catch (error) {
    setText(find('join-problem'), reasonFor(error));
  } finally {
    button.ariaDisabled = null;
  }
}

async function signOut() {
  if (!await askWhether('Sign out?', 'You will need your private link to come back.', 'Sign out')) return;
  await post('sign-out');
  newLink = null;
  await refreshContest();
}

/** @param {Contest} contest */
function showJoining({ you, joining, phase }) {
  const isOver = phase === 'closed' || phase === 'revealed';
  const mayJoin = !you && (joining === 'open' || joining === 'code') && !isOver;
  find('join').hidden = !mayJoin;
  find('code-field').hidden = field('join-code').disabled = joining !== 'code';
  find('welcome').hidden = mayJoin;
  showOne(find('welcome'), { you, isOver, joining, link: newLink }, welcome);
}

/** @param {{you: Contest['you'], isOver: boolean, joining: Contest['joining'], link: string | null}} visitor */
function welcome({ you, isOver, joining, link }) {
  const goTo = (/** @type {string} */ href, /** @type {string} */ label) =>
    make('a', { href, className: 'button primary' }, label);
  const leave = make('button', { className: 'quiet', onclick: () => orSayWhyNot(signOut) }, 'Sign out');
  if (you?.role === 'staff') {
    return make('div', 'column', make('h2', {}, 'You are staff'), goTo('staff', 'Run the contest'), leave);
  }
  if (you) {
    return make('div', 'column',
      make('h2', {}, 'You are in, as ', make('bdi', {}, you.name)),
      isOver ? goTo('board', 'See the board') : goTo('editor', 'Open the editor'),
      link && make('p', {}, make('b', {}, 'Keep your private link.'), ' It signs in you and your teammates.'),
      link && copyable('Private link', fullAddress(link)),
      leave);
  }
  if (isOver) return make('div', 'column', make('h2', {}, 'The contest is over'), goTo('board', 'See the board'));
  if (joining === 'closed') {
    return make('div', 'column',
      make('h2', {}, 'Joining is closed'),
      make('p', {}, 'If your team has joined, open its private link. If not, ask staff to add it.'));
  }
  return make('div', 'column',
    make('h2', {}, 'Entry is by invitation'),
    make('p', {}, 'Open the private link that staff sent to your team, and it will sign you in.'));
}

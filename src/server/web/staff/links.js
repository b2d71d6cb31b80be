// Making private links, and handing them out.

import { copyable, fullAddress } from '../common/copyable.js';
import { askWhether, openDialog } from '../common/dialogs.js';
import { downloadTable, find, make } from '../common/dom.js';
import { post } from '../common/server.js';

/** @import { TeamLine, TeamLink } from '../common/answers.js' */

/** @type {Map<string, TeamLink>} The server keeps no link, so this page keeps those that it has made. */
const madeLinks = new Map();

export function showMadeLinks() {
  showLinks([...madeLinks.values()]);
}

/** @param {TeamLine} team */
export async function replaceLink({ name }) {
  const consequence = 'Its old link and token stop working, and whoever used them is signed out.';
  if (!await askWhether(`Make a new link for ${name}?`, consequence, 'Make a new link')) return;
  showLinks([await post('staff/link', { team: name })]);
}

export async function linkNewTeams() {
  const consequence = 'Each team that has no link gets one. Those that you have made before still work.';
  if (!await askWhether('Make links for new teams?', consequence, 'Make links')) return;
  showLinks((await post('staff/links')).links);
}

export async function replaceStaffLink() {
  const consequence = 'Every earlier link for staff stops working, and only this browser stays signed in.';
  if (!await askWhether('Replace the staff’s link?', consequence, 'Make a new link')) return;
  showLinks([{ ...await post('staff-link'), name: 'Staff' }]);
}

/** @param {TeamLink[]} links */
export function showLinks(links) {
  if (links.length === 0) {
    openDialog('Private links', '', make('p', {}, 'Every team has a link already.'));
    return;
  }
  for (const link of links) madeLinks.set(link.name, link);
  find('made-links').hidden = false;
  const rows = [['team', 'link'], ...links.map(({ name, link }) => [name, fullAddress(link)])];
  const save = () => downloadTable('links.csv', rows.map((row) => `${row.map(csvCell).join(',')}\n`).join(''));
  openDialog('Private links', 'links',
    make('p', {}, 'A link signs in whoever opens it. Send it on or save it before you leave this page.'),
    make('p', {}, make('button', { onclick: save }, 'Save as CSV')),
    ...links.map(({ name, link }) =>
      make('div', {}, make('b', {}, make('bdi', {}, name)), copyable(`Link for ${name}`, fullAddress(link)))));
}

/**
 * No spreadsheet takes the cell for a formula, even one that splits cells at semicolons.
 * @param {string} text
 */
function csvCell(text) {
  return `"${text.replace(/(^|;)(?=[ "]*[=+@-])/g, "$1'").replaceAll('"', '""')}"`;
}

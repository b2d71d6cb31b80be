// Lines above the code that offer a choice, and do not stop anyone typing.

import { orSayWhyNot } from '../common/dialogs.js';
import { find, make } from '../common/dom.js';

/**
 * Shows a notice, in place of any with the same name.
 * @param {string} name
 * @param {string} text
 * @param {Record<string, () => unknown>} actions By the label of the button.
 */
export function showNotice(name, text, actions) {
  const buttons = Object.entries(actions).map(([label, action]) =>
    make('button', { className: 'small', onclick: () => orSayWhyNot(async () => action()) }, label));
  hideNotice(name);
  find('notices').append(make('p', { id: `${name}-notice`, className: 'note warning row' },
    make('span', {}, text), ...buttons));
}

/** @param {string} name */
export function hideNotice(name) {
  find(`${name}-notice`)?.remove();
}

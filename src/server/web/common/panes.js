// Tabs of panes. The pane `NAME-pane` has the button `show-NAME`.

import { find } from './dom.js';

/**
 * @param {string[]} names
 * @param {(shown: string) => void} onShow
 * @returns {(name: string) => void} Shows one.
 */
export function bindPanes(names, onShow = () => {}) {
  const show = (/** @type {string} */ shown) => {
    for (const name of names) {
      find(`show-${name}`).ariaPressed = String(name === shown);
      find(`${name}-pane`).inert = name !== shown;
    }
    onShow(shown);
  };
  for (const name of names) find(`show-${name}`).onclick = () => show(name);
  return show;
}

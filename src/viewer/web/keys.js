// Sends each key either to a shortcut, or to the control that has the focus.

import { byId, element } from './dom.js';

/** @import { Shortcut } from './scene.js' */

const LIST_KEYS = [' ', 'ArrowUp', 'ArrowDown', 'Home', 'End'];
const SPINNER_KEYS = /^(\d|ArrowUp|ArrowDown)$/;
const TYPING_KEYS = /^([-+]|ArrowLeft|ArrowRight|Home|End)$/;

/** @param {Shortcut[]} shortcuts */
export function bindKeys(shortcuts) {
  for (const { keys, label = keys[0].toUpperCase(), meaning } of shortcuts) {
    byId('key-list').append(element('dt', '', element('kbd', '', label)), element('dd', '', meaning));
  }
  const focus = new FocusWatcher();
  addEventListener('keydown', (event) => {
    // Some keyboards type brackets with AltGr, which arrives as Ctrl and Alt, or with Option.
    const isComposed = event.altKey && ['[', ']'].includes(event.key);
    if (!isComposed && (event.ctrlKey || event.metaKey || event.altKey)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    const control = /** @type {HTMLElement} */ (event.target);
    if (!shortcut || focus.needs(control, key)) return;
    event.preventDefault();
    if (!focus.cameByTab || control.id === 'turn') control.blur();
    shortcut.action(event);
  });
}

/** A control that was clicked keeps the focus, though the person is done with it. One reached by Tab is in use. */
class FocusWatcher {
  constructor() {
    this.cameByTab = false;
    this.isTypingTurn = false;
    addEventListener('keydown', ({ key }) => (this.cameByTab ||= key === 'Tab'));
    addEventListener('pointerdown', () => (this.cameByTab = false));
    const turnBox = byId('turn');
    turnBox.addEventListener('focus', () => (this.isTypingTurn = true));
    turnBox.addEventListener('input', () => (this.isTypingTurn = true));
    turnBox.addEventListener('change', () => (this.isTypingTurn = false));
  }

  /**
   * Whether the control that has the focus needs a key for itself.
   * @param {HTMLElement} control
   * @param {string} key
   */
  needs(control, key) {
    if (control.closest('dialog')) return true;
    if (control.id === 'turn') return SPINNER_KEYS.test(key) || (this.isTypingTurn && TYPING_KEYS.test(key));
    if (!this.cameByTab) return false;
    if (control.matches('select')) return LIST_KEYS.includes(key);
    return control.matches('button, input') && key === ' ';
  }
}

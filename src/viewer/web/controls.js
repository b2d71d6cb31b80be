// The buttons and keys that both games share.

import { byId, element } from './dom.js';

/**
 * @import { Shortcut } from './scene.js'
 * @import { Viewer } from './viewer.js'
 */

const PAN_PX = 80;
const ZOOM_FACTOR = 1.5;

/**
 * @param {Viewer} viewer
 * @param {() => void} switchTheme
 */
export function bindControls(viewer, switchTheme) {
  const { playback, stage } = viewer;
  const step = (/** @type {number} */ turns) => playback.seek(playback.turn + turns);
  const stride = (/** @type {KeyboardEvent} */ event) => (event.shiftKey ? 10 : 1);

  /** @type {Record<string, () => void>} By the id of the button. */
  const actions = {
    'play': () => playback.playOrPause(),
    'first': () => playback.seek(0),
    'last': () => playback.seek(Infinity),
    'back': () => step(-1),
    'forward': () => step(1),
    'previous-event': () => viewer.jump(-1),
    'next-event': () => viewer.jump(1),
    'zoom-in': () => stage.zoom(ZOOM_FACTOR),
    'zoom-out': () => stage.zoom(1 / ZOOM_FACTOR),
    'fit': () => stage.fit(),
    'follow': () => stage.follow(!stage.following),
    'theme': switchTheme,
    'link': () => viewer.copyLink(),
    'help': () => /** @type {HTMLDialogElement} */ (byId('keys')).showModal(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

  /** @type {HTMLInputElement} */
  const turn = byId('turn');
  turn.onchange = () => playback.seek(Number.isNaN(turn.valueAsNumber) ? playback.turn : turn.valueAsNumber);
  turn.onfocus = () => playback.seek(playback.turn);

  const { eventName, shortcuts } = viewer.scene;
  bindKeys([
    { keys: [' '], label: 'Space', meaning: 'Play or pause', action: actions.play },
    { keys: ['ArrowLeft'], label: '←', meaning: 'A turn back; ten with Shift', action: (key) => step(-stride(key)) },
    { keys: ['ArrowRight'], label: '→', meaning: 'A turn on; ten with Shift', action: (key) => step(stride(key)) },
    { keys: ['Home'], label: 'Home', meaning: 'To the start', action: actions.first },
    { keys: ['End'], label: 'End', meaning: 'To the end', action: actions.last },
    { keys: ['['], meaning: `Previous ${eventName}`, action: actions['previous-event'] },
    { keys: [']'], meaning: `Next ${eventName}`, action: actions['next-event'] },
    { keys: ['ArrowUp'], label: '↑', meaning: 'Faster', action: () => playback.changeSpeed(1) },
    { keys: ['ArrowDown'], label: '↓', meaning: 'Slower', action: () => playback.changeSpeed(-1) },
    { keys: ['+', '='], meaning: 'Zoom in', action: actions['zoom-in'] },
    { keys: ['-'], meaning: 'Zoom out', action: actions['zoom-out'] },
    { keys: ['0'], meaning: 'Show everything', action: actions.fit },
    { keys: ['w', 'a', 's', 'd'], label: 'W A S D', meaning: 'Pan', action: (key) => stage.pan(...panOf(key)) },
    { keys: ['f'], meaning: 'Follow', action: actions.follow },
    ...shortcuts,
    { keys: ['t'], meaning: 'Light or dark', action: actions.theme },
    { keys: ['c'], meaning: 'Copy a link to this turn', action: actions.link },
    { keys: ['?'], meaning: 'These keys', action: actions.help },
  ]);
}

/**
 * @param {KeyboardEvent} event
 * @returns {[number, number]}
 */
function panOf({ key }) {
  const held = (/** @type {string} */ letter) => (key.toLowerCase() === letter ? PAN_PX : 0);
  return [held('d') - held('a'), held('s') - held('w')];
}

/** @param {Shortcut[]} shortcuts */
function bindKeys(shortcuts) {
  for (const { keys, label = keys[0].toUpperCase(), meaning } of shortcuts) {
    byId('key-list').append(element('dt', '', element('kbd', '', label)), element('dd', '', meaning));
  }
  // A clicked button gives up the focus, so that Space plays; one reached by Tab keeps it, so that Space presses it.
  addEventListener('click', ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest('button')?.blur();
  });
  addEventListener('keydown', (event) => {
    const { target } = event;
    // Some keyboards type brackets with AltGr, which arrives as Ctrl and Alt, or with Option.
    const composed = event.altKey && /^[[\]]$/.test(event.key);
    if (!composed && (event.ctrlKey || event.metaKey || event.altKey)) return;
    const own = event.key === ' ' ? 'button, input, select, dialog' : '#turn, select, dialog';
    if (target instanceof Element && target.closest(own)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.action(event);
  });
}

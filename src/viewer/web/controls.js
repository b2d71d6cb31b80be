// The buttons and keys that both games share.

import { byId } from './dom.js';
import { bindKeys } from './keys.js';

/**
 * @import { Point } from './replay.js'
 * @import { Viewer } from './viewer.js'
 */

const PAN_PX = 80;
const ZOOM_FACTOR = 1.5;

/** @type {Record<string, Point>} */
const HEADINGS = { w: [0, -1], a: [-1, 0], s: [0, 1], d: [1, 0] };

/**
 * @param {Viewer} viewer
 * @param {() => void} switchTheme
 */
export function bindControls(viewer, switchTheme) {
  const { playback, stage } = viewer;
  const step = (/** @type {number} */ turns) => playback.seek(playback.turn + turns);
  const stride = (/** @type {KeyboardEvent} */ event) => (event.shiftKey ? 10 : 1);
  const panOrMovePin = (/** @type {KeyboardEvent} */ event) => {
    const [right, down] = HEADINGS[event.key.toLowerCase()];
    if (stage.pin) stage.movePin([right, down]);
    else stage.pan(right * PAN_PX, down * PAN_PX);
  };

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
    'inspect': () => stage.togglePin(),
    'theme': switchTheme,
    'link': () => viewer.copyLink(),
    'help': () => /** @type {HTMLDialogElement} */ (byId('keys')).showModal(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;

  bindTurnBox(viewer);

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
    { keys: Object.keys(HEADINGS), label: 'W A S D', meaning: 'Pan, or move what is inspected', action: panOrMovePin },
    { keys: ['i'], meaning: 'Inspect a door or a cell', action: actions.inspect },
    { keys: ['Escape'], label: 'Esc', meaning: 'Stop inspecting', action: () => stage.setPin(null) },
    { keys: ['f'], meaning: 'Follow', action: actions.follow },
    ...shortcuts,
    { keys: ['t'], meaning: 'Light or dark', action: actions.theme },
    { keys: ['c'], meaning: 'Copy a link to this turn', action: actions.link },
    { keys: ['?'], meaning: 'These keys', action: actions.help },
  ]);
}

/** @param {Viewer} viewer */
function bindTurnBox({ playback }) {
  /** @type {HTMLInputElement} */
  const box = byId('turn');
  const showTurn = () => (box.value = String(playback.turn));
  box.onfocus = () => playback.pause();
  box.onblur = showTurn;
  box.onchange = () => {
    if (!Number.isNaN(box.valueAsNumber)) playback.seek(box.valueAsNumber);
    showTurn();
  };
  box.onkeydown = ({ key }) => {
    if (key === 'Escape') showTurn();
    if (key === 'Enter' || key === 'Escape') box.blur();
  };
}

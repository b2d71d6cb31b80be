// The replay viewer, in a frame of its own, since it takes over a whole document and its keys.

import { make } from './dom.js';
import { currentTheme } from './theme.js';

/**
 * @param {string} title
 * @param {string} replay A replay file, in base64.
 */
export function replayFrame(title, replay) {
  const frame = make('iframe', { className: 'replay', title: `Replay: ${title}`, src: 'assets/replay.html' });
  frame.onload = () => {
    const inner = frame.contentDocument;
    // The frame holds the browser's own error page if the server has gone away.
    if (!inner) return;
    const script = (/** @type {object} */ properties) => Object.assign(inner.createElement('script'), properties);
    inner.title = title;
    inner.body.append(
      script({ type: 'application/x-minos-replay', textContent: replay }),
      script({ src: 'viewer.js', onload: () => matchTheme(frame) }),
    );
    // Keys do not cross a frame's edge, and Escape should still close a dialog around it.
    // Ctrl+Enter is the editor's, and the viewer takes Escape itself while it has something to close.
    inner.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
      if (key === 'Enter') dispatchEvent(new KeyboardEvent('keydown', { key, ctrlKey, metaKey }));
      const isViewers = inner.querySelector('dialog[open], #pinned:not([hidden])');
      if (key === 'Escape' && !isViewers) frame.closest('dialog')?.close();
    });
  };
  return frame;
}

/** @param {HTMLIFrameElement} frame */
function matchTheme({ contentDocument: inner }) {
  if (!inner || inner.documentElement.dataset.theme === currentTheme()) return;
  // Once the viewer is showing a game, only its own button repaints the canvases.
  if (inner.body.classList.contains('ready')) inner.getElementById('theme')?.click();
  else inner.documentElement.dataset.theme = currentTheme();
}

addEventListener('themechange', () => document.querySelectorAll('iframe').forEach(matchTheme));

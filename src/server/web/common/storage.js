// What the browser keeps between visits. It may refuse to, when it is full or in a private window.

/**
 * Contests under different sub-paths of one host share a store.
 * @param {string} name
 */
export function storageKey(name) {
  return `minos ${new URL('.', location.href).pathname} ${name}`;
}

/**
 * @param {string} name
 * @param {'localStorage' | 'sessionStorage'} store
 */
export function recall(name, store = 'localStorage') {
  try {
    return JSON.parse(window[store].getItem(storageKey(name)) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {'localStorage' | 'sessionStorage'} store The second is this tab's own.
 * @returns {boolean} Whether it was kept.
 */
export function remember(name, value, store = 'localStorage') {
  try {
    window[store].setItem(storageKey(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

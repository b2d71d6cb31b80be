// Shortens names for tight places, so that different names still read differently.

/** The header's results have room for names of this length. */
export const CHIP_NAME_LENGTH = 24;
const SEED_LENGTH = 12;

/** A shortened name keeps this many characters of what it shares with its neighbour, before they part. */
const LEAD_IN = 2;

/**
 * Gives each of the names a label of at most `limit` characters. No two names get the same label.
 * @param {string[]} names
 * @param {number} limit
 * @returns {(name: string) => string}
 */
export function labeller(names, limit) {
  // In this order, the name that shares the longest beginning with another is next to it.
  const sorted = [...new Set(names)].sort();
  /** @type {Map<string, string>} */
  const labels = new Map();
  const taken = new Set(sorted.filter((name) => [...name].length <= limit));
  sorted.forEach((name, at) => {
    const letters = [...name];
    if (letters.length <= limit) return;
    const shared = Math.max(sharedLength(letters, sorted[at - 1]), sharedLength(letters, sorted[at + 1]));
    let label = shorten(letters, shared, limit);
    for (let number = 2; taken.has(label); number++) {
      const suffix = `#${number}`;
      label = shorten(letters, shared, limit - suffix.length) + suffix;
    }
    taken.add(label);
    labels.set(name, label);
  });
  return (name) => labels.get(name) ?? name;
}

/**
 * @param {string[]} letters
 * @param {string} other
 */
function sharedLength(letters, other = '') {
  const others = [...other];
  const firstDifference = letters.findIndex((letter, at) => letter !== others[at]);
  return firstDifference < 0 ? letters.length : firstDifference;
}

/**
 * Keeps the beginning of a name, and the place where it parts from the name most like it.
 * @param {string[]} letters
 * @param {number} shared How many letters come before that place.
 * @param {number} limit
 */
function shorten(letters, shared, limit) {
  const piece = (/** @type {number} */ from, /** @type {number} */ count) => letters.slice(from, from + count).join('');
  if (shared < limit - 1) return `${piece(0, limit - 1)}…`;
  const headLength = Math.floor((limit - 1) / 3);
  const head = `${piece(0, headLength)}…`;
  const room = limit - headLength - 1;
  const from = shared - (room > 2 * LEAD_IN ? LEAD_IN : 0);
  const reachesEnd = from + room >= letters.length;
  return reachesEnd ? head + piece(letters.length - room, room) : `${head}${piece(from, room - 1)}…`;
}

/** @param {string} seed */
export function shortSeed(seed) {
  return labeller([seed], SEED_LENGTH)(seed);
}

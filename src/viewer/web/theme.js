// Light and dark. The style sheet holds every colour; the canvases look them up here by name.

/** @type {Map<string, string>} */
const themeColours = new Map();

/**
 * Follows the system's theme.
 * @param {() => void} changed
 * @returns {() => void} Switches to the other theme.
 */
export function watchTheme(changed) {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  /** @param {boolean} dark */
  const apply = (dark) => {
    dataset.theme = dark ? 'dark' : 'light';
    themeColours.clear();
    changed();
  };
  system.onchange = () => apply(system.matches);
  apply(system.matches);
  return () => apply(dataset.theme !== 'dark');
}

/**
 * A colour as `#rrggbb`.
 * @param {string} name
 */
export function colour(name) {
  let value = themeColours.get(name);
  if (value === undefined) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    themeColours.set(name, value);
  }
  return value;
}

/**
 * A colour as the four bytes of an image's pixel.
 * @param {string} name
 */
export function pixel(name) {
  const rgb = parseInt(colour(name).slice(1), 16);
  return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

/**
 * The pixel a `share` of the way from one to another.
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
export function blend(from, to, share) {
  let mixed = 0xff000000;
  for (const shift of [0, 8, 16]) {
    mixed |= Math.round(((from >> shift) & 0xff) * (1 - share) + ((to >> shift) & 0xff) * share) << shift;
  }
  return mixed >>> 0;
}

// Everything on the page is built from nodes and text, never from markup, so that a replay's text stays text.

/**
 * @typedef {Node | string} Child
 * @typedef {'block' | 'line' | 'dashes' | 'tab' | 'ring' | 'disc' | 'diamond'} SwatchShape
 * @typedef {[shape: SwatchShape, colour: string, label: string]} LegendEntry
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className = '', ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * An element of the shell.
 * @template {HTMLElement} [Type=HTMLElement]
 * @param {string} id
 */
export function byId(id) {
  return /** @type {Type} */ (document.getElementById(id));
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...Child} children
 */
export function button(className, action, ...children) {
  const node = element('button', className, ...children);
  node.onclick = action;
  return node;
}

/**
 * A button that stays down.
 * @param {string} label
 * @param {boolean} pressed
 * @param {(pressed: boolean) => void} changed
 */
export function toggle(label, pressed, changed) {
  const node = element('button', '', label);
  node.ariaPressed = String(pressed);
  node.onclick = () => {
    pressed = !pressed;
    node.ariaPressed = String(pressed);
    changed(pressed);
  };
  return node;
}

/**
 * A row of buttons of which one is down, at first the first.
 * @param {string[]} labels
 * @param {(index: number) => void} changed
 */
export function choice(labels, changed) {
  let chosen = 0;
  const buttons = labels.map((label, index) => button('', () => choose(index), label));
  const show = () => buttons.forEach((node, index) => (node.ariaPressed = String(index === chosen)));
  /** @param {number} index */
  function choose(index) {
    chosen = index;
    show();
    changed(index);
  }
  show();
  return { node: element('div', 'group', ...buttons), cycle: () => choose((chosen + 1) % labels.length) };
}

/**
 * @param {string} heading
 * @param {...Child} children
 */
export function section(heading, ...children) {
  const node = element('section', '', element('h2', '', heading), ...children);
  node.ariaLabel = heading;
  return node;
}

/** @param {[name: string, value: Child][]} rows */
export function facts(rows) {
  const pairs = rows.flatMap(([name, value]) => [element('dt', '', name), element('dd', '', value)]);
  return element('dl', 'facts', ...pairs);
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = element('tr', '', ...headings.map((heading) => element('th', '', heading)));
  const body = rows.map((row) => element('tr', '', ...row.map((cell) => element('td', '', cell))));
  return element('table', '', head, ...body);
}

/**
 * @param {SwatchShape} shape
 * @param {string} colour The name of a colour in the style sheet.
 */
export function swatch(shape, colour) {
  const node = element('i', `swatch ${shape}`);
  node.style.color = `var(--${colour})`;
  return node;
}

/** @param {LegendEntry[]} entries */
export function legendItems(entries) {
  return entries.map(([shape, colour, label]) => element('li', '', swatch(shape, colour), label));
}

/**
 * Shows `content` beside the pointer, or hides the tooltip if there is none.
 * @param {Child[]} content
 * @param {{clientX: number, clientY: number}} pointer
 */
export function showTooltip(content, { clientX, clientY } = { clientX: 0, clientY: 0 }) {
  const tooltip = byId('tooltip');
  tooltip.hidden = content.length === 0;
  tooltip.replaceChildren(...content);
  if (tooltip.hidden) return;
  const gap = 16;
  const { width, height } = tooltip.getBoundingClientRect();
  const left = clientX + gap + width < innerWidth ? clientX + gap : clientX - gap - width;
  const top = clientY + gap + height < innerHeight ? clientY + gap : clientY - gap - height;
  tooltip.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

/**
 * Matches a canvas's pixels to the screen's, and gives its context.
 * @param {HTMLCanvasElement} canvas
 */
export function sharpContext(canvas) {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

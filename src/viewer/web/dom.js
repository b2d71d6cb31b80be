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
 * Finds an element of shell.html.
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
 * A setting of the view, with the buttons that change it. Its value is the index of one of its states.
 * @typedef {object} Switch
 * @property {HTMLElement} node
 * @property {(index: number) => void} set
 * @property {() => void} cycle Moves on to the next state.
 */

/**
 * Makes a button that is down in state 0, as it is at first, and up in state 1.
 * @param {string} label
 * @param {(isDown: boolean) => void} changed
 * @returns {Switch}
 */
export function toggle(label, changed) {
  const cycle = () => set(node.ariaPressed === 'true' ? 1 : 0);
  const node = button('', cycle, label);
  node.ariaPressed = 'true';
  /** @param {number} index */
  function set(index) {
    node.ariaPressed = String(index === 0);
    changed(index === 0);
  }
  return { node, set, cycle };
}

/**
 * Makes a row of buttons of which one is down, at first the first.
 * @param {Child[]} labels
 * @param {(index: number) => void} changed
 * @returns {Switch}
 */
export function choice(labels, changed) {
  let chosen = 0;
  const buttons = labels.map((label, index) => button('', () => set(index), label));
  const show = () => buttons.forEach((node, index) => (node.ariaPressed = String(index === chosen)));
  /** @param {number} index */
  function set(index) {
    chosen = index;
    show();
    changed(index);
  }
  show();
  return { node: element('div', 'group', ...buttons), set, cycle: () => set((chosen + 1) % labels.length) };
}

/**
 * Shows a name by its label. The whole name appears under the pointer.
 * @param {string} name
 * @param {(name: string) => string} labelOf
 */
export function nameTag(name, labelOf) {
  const node = element('span', '', labelOf(name));
  node.title = name;
  return node;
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
  showBeside(byId('tooltip'), content, [clientX, clientY], [innerWidth, innerHeight]);
}

/**
 * Fills a floating box and puts it beside a point, within its bounds. An empty box is hidden.
 * @param {HTMLElement} box
 * @param {Child[]} content
 * @param {[x: number, y: number]} point
 * @param {[width: number, height: number]} bounds
 */
export function showBeside(box, content, [x, y], [right, bottom]) {
  box.hidden = content.length === 0;
  box.replaceChildren(...content);
  if (box.hidden) return;
  const gap = 16;
  const { width, height } = box.getBoundingClientRect();
  const left = x + gap + width < right ? x + gap : x - gap - width;
  const top = y + gap + height < bottom ? y + gap : y - gap - height;
  box.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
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

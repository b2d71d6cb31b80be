// Pages are built from nodes and text, never from markup, so that whatever an entrant wrote stays text.

/** @typedef {Node | string | false | null | undefined} Content What is neither a node nor text is left out. */

/** @type {WeakMap<Element, {key: unknown, json: string}>} What each row of a list was made from. */
const rowSources = new WeakMap();

const FOCUSABLE = 'a, button, input, summary';
/** A press that lasts longer than this is hardly a click, and must not hold up the page. */
const LONGEST_CLICK_MS = 3000;
const PRESS_TICK_MS = 50;

/** @param {Content[]} content */
function present(content) {
  return content.filter((each) => typeof each === 'string' || each instanceof Node);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Text is the element's classes.
 * @param {...Content} content
 */
export function make(tag, properties = {}, ...content) {
  const node = document.createElement(tag);
  Object.assign(node, typeof properties === 'string' ? { className: properties } : properties);
  node.append(...present(content));
  return node;
}

/**
 * @param {Element} parent
 * @param {...Content} content
 */
export function fill(parent, ...content) {
  parent.replaceChildren(...present(content));
}

/** @param {string} prose Code in it stands between backticks. */
export function withCode(prose) {
  return prose.split('`').map((part, index) => (index % 2 === 1 ? make('code', {}, part) : part));
}

/**
 * Changes an element's text only if it differs, so that a selection lasts and a screen reader does not repeat it.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @template {Element} [Type=HTMLElement]
 * @param {string} id
 */
export function find(id) {
  return /** @type {Type} */ (document.querySelector(`#${id}`));
}

/**
 * Shows a row for each item, and leaves alone the rows of items that have not changed. So a page can update itself
 * while someone is reading it, or moving through it by keyboard.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item) => unknown} keyOf
 * @param {(item: Item) => Element} makeRow It may depend on nothing but the item.
 */
export function showRows(parent, items, keyOf, makeRow) {
  const oldRows = new Map([...parent.children].map((row) => [rowSources.get(row)?.key, row]));
  const focus = focusWithin(oldRows);

  const rows = new Map(items.map((item) => {
    const source = { key: keyOf(item), json: JSON.stringify(item) };
    const old = oldRows.get(source.key);
    const row = old && rowSources.get(old)?.json === source.json ? old : makeRow(item);
    rowSources.set(row, source);
    return [source.key, row];
  }));
  for (const row of [...parent.children]) {
    if (rows.get(rowSources.get(row)?.key) !== row) row.remove();
  }
  [...rows.values()].forEach((row, index) => {
    if (parent.children[index] !== row) parent.insertBefore(row, parent.children[index] ?? null);
  });

  if (!focus) return;
  const successor = rows.get(focus.key)?.querySelectorAll(FOCUSABLE)[focus.index];
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * Finds which control of which row has the focus, so that the row's replacement can take it over.
 * @param {Map<unknown, Element>} rows
 */
function focusWithin(rows) {
  for (const [key, row] of rows) {
    if (!row.contains(document.activeElement)) continue;
    return { key, index: [...row.querySelectorAll(FOCUSABLE)].findIndex((control) => control.matches(':focus')) };
  }
  return null;
}

/** A click is lost if its button is replaced or moved between the press and the release, so news waits for this. */
export async function untilNothingIsPressed() {
  const deadline = performance.now() + LONGEST_CLICK_MS;
  while (document.querySelector(`:is(${FOCUSABLE}):active`) && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, PRESS_TICK_MS));
  }
}

/**
 * Like `showRows`, for a single thing.
 * @template Item
 * @param {Element} parent
 * @param {Item} item
 * @param {(item: Item) => Element} makeNode
 */
export function showOne(parent, item, makeNode) {
  showRows(parent, [item], () => 'only', makeNode);
}

/**
 * Has the browser save a table. Without the mark at its start, Excel would garble its accents.
 * @param {string} name
 * @param {string} csv
 */
export function downloadTable(name, csv) {
  download(name, `\ufeff${csv}`);
}

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} id It names a file input.
 * @param {(files: File[]) => void} picked
 */
export function whenFilesArePicked(id, picked) {
  /** @type {HTMLInputElement} */
  const input = find(id);
  input.onchange = () => {
    const files = [...input.files ?? []];
    // Otherwise the same file could not be picked twice running.
    input.value = '';
    if (files.length > 0) picked(files);
  };
}

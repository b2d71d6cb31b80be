// Sorts and filters a page's tables. Without it they are whole, in their own order.

const UNITS = new Map([['k', 1e3], ['M', 1e6], ['G', 1e9], ['T', 1e12]]);
const collator = new Intl.Collator('en', { numeric: true });

/**
 * What a cell is sorted by: its number, or else its text. Names are always text.
 * @param {HTMLTableCellElement} cell
 */
function sortValue(cell) {
  const text = cell.dataset.value ?? cell.textContent.trim();
  const found = cell.tagName === 'TD' && text.match(/^(-?[\d.]+)([kMGT]?)/);
  return found ? Number(found[1]) * (UNITS.get(found[2]) ?? 1) : text;
}

/**
 * Cells without a number stay below those that have one, whichever way the column runs.
 * @param {string | number} one
 * @param {string | number} other
 * @param {number} direction
 */
function compareValues(one, other, direction) {
  if (typeof one === 'number') return typeof other === 'number' ? direction * (one - other) : -1;
  return typeof other === 'number' ? 1 : direction * collator.compare(one, other);
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const [body] = table.tBodies;
  const rows = [...body.rows];
  const headings = [...table.rows[0].cells].filter((cell) => cell.tagName === 'TH');
  for (const heading of headings) {
    const button = document.createElement('button');
    button.append(...heading.childNodes);
    heading.append(button);
    button.onclick = () => {
      const direction = heading.ariaSort === 'ascending' ? -1 : 1;
      for (const each of headings) each.ariaSort = null;
      heading.ariaSort = direction > 0 ? 'ascending' : 'descending';
      const valued = rows.map((row) => ({ row, value: sortValue(row.cells[heading.cellIndex]) }));
      valued.sort((one, other) => compareValues(one.value, other.value, direction));
      body.replaceChildren(...valued.map(({ row }) => row));
    };
  }
}

/**
 * A row must have every word of the query. A query in quotes is the whole of the row's name.
 * @param {HTMLTableRowElement} row
 * @param {string} query
 */
function fits(row, query) {
  const quoted = query.trim().match(/^["“”„](.*)["“”]$/);
  if (quoted) return folded(row.querySelector('th > :first-child')?.textContent ?? '') === folded(quoted[1]);
  const text = folded([...row.cells].map((cell) => cell.textContent).join(' '));
  return folded(query).split(' ').every((word) => text.includes(word));
}

/**
 * Drops the differences that someone who types a name would not mean.
 * @param {string} text
 */
function folded(text) {
  return text.normalize('NFD').replace(/\p{Mark}/gu, '').replace(/[‘’]/g, "'").toLowerCase();
}

/** @param {HTMLTableElement} table */
function makeFilterable(table) {
  const input = document.createElement('input');
  Object.assign(input, { type: 'search', placeholder: 'Filter', ariaLabel: `Filter: ${table.ariaLabel}` });
  const count = document.createElement('output');
  const bar = document.createElement('p');
  bar.className = 'filter';
  bar.append(input, count);
  (table.closest('.scroll') ?? table).before(bar);
  const filter = () => {
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) row.hidden = !fits(row, input.value);
    const whole = 'isCut' in table.dataset ? `the ${rows.length} that are listed; games.csv has more` : rows.length;
    count.value = input.value && `${rows.filter((row) => !row.hidden).length} of ${whole}`;
  };
  input.oninput = filter;
  // After Back, the browser puts the text in again without saying so.
  addEventListener('pageshow', () => setTimeout(filter));
}

/** A head-to-head cell leads to `#against=NAME`. */
function showRival() {
  const rival = new URLSearchParams(location.hash.slice(1)).get('against');
  const games = document.getElementById('games');
  if (rival === null || !games) return;
  for (const input of games.querySelectorAll('input')) {
    input.value = `"${rival}"`;
    input.dispatchEvent(new Event('input'));
  }
  games.scrollIntoView();
}

for (const table of document.querySelectorAll('table')) {
  if ('sorts' in table.dataset) makeSortable(table);
  if ('filters' in table.dataset) makeFilterable(table);
}
addEventListener('hashchange', showRival);
showRival();

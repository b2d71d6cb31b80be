// What a script printed, drew and plotted, and how it faulted.

import { button, element, section } from './dom.js';
import { plotLane } from './lanes.js';
import { adjacentTurn, countUpTo, formatNumber, plural } from './numbers.js';

/**
 * @import { Fault, JournalRecord, Point, Shape } from './replay.js'
 * @import { Host } from './scene.js'
 * @import { Surface } from './surface.js'
 */

const PLOTS_LISTED = 32;
const LOG_CHARACTERS_SHOWN = 8000;

export class Journal {
  /**
   * @param {JournalRecord} record
   * @param {string} owner Whose it is, where there are several; otherwise empty.
   * @param {Host} host
   */
  constructor({ log, drawings, notices }, owner, host) {
    this.owner = owner;
    this.host = host;
    this.notices = notices;
    /** @type {Map<number, string[]>} */
    this.lines = new Map();
    /** @type {Map<number, Shape[]>} */
    this.shapes = new Map();
    /** @type {Map<string, {turns: number[], values: number[], charted: boolean, readout: Text}>} */
    this.plots = new Map();
    for (const { turn, text } of log) entryOf(this.lines, turn, () => []).push(text);
    for (const { turn, shape } of drawings) {
      if (!shape.plot) entryOf(this.shapes, turn, () => []).push(shape);
      else if (typeof shape.plot.value === 'number') this.addPoint(shape.plot.name, turn, shape.plot.value);
    }
    this.loggedTurns = [...this.lines.keys()];
    this.text = element('pre', 'log printed');
    this.turn = -1;
  }

  /**
   * @param {string} name
   * @param {number} turn
   * @param {number} value
   */
  addPoint(name, turn, value) {
    const charted = this.plots.size === 0;
    const plot = entryOf(this.plots, name, () => ({ turns: [], values: [], charted, readout: new Text() }));
    plot.turns.push(turn);
    plot.values.push(value);
  }

  lanes() {
    return [...this.plots].filter(([, plot]) => plot.charted).map(([name, plot]) => plotLane(name, plot));
  }

  panel() {
    const suffix = this.owner && ` · ${this.owner}`;
    const notices = this.notices.map((notice) => element('p', 'notice', notice));
    const sections = [];
    if (this.lines.size + notices.length > 0) {
      const steps = element('div', 'group corner', this.logStep('Earlier', -1), this.logStep('Later', 1));
      sections.push(section(`Log${suffix}`, steps, this.text, ...notices));
    }
    if (this.plots.size > 0) sections.push(section(`Plots${suffix}`, ...this.plotList()));
    return sections;
  }

  /**
   * @param {string} label
   * @param {number} direction
   */
  logStep(label, direction) {
    return button('', () => this.host.seek(adjacentTurn(this.loggedTurns, this.turn, direction) ?? this.turn), label);
  }

  plotList() {
    const rows = [...this.plots].slice(0, PLOTS_LISTED).map(([name, plot]) => {
      const box = Object.assign(element('input'), { type: 'checkbox', checked: plot.charted });
      box.title = 'Show on the timeline';
      box.onchange = () => {
        plot.charted = box.checked;
        this.host.rebuild();
      };
      return element('label', 'plot', box, element('span', '', name), element('b', '', plot.readout));
    });
    const unlisted = this.plots.size - rows.length;
    return unlisted > 0 ? [...rows, element('p', 'muted', `and ${plural(unlisted, 'other')}`)] : rows;
  }

  /** @param {number} turn */
  update(turn) {
    if (turn === this.turn) return;
    this.turn = turn;
    for (const { turns, values, readout } of this.plots.values()) {
      readout.data = String(values[countUpTo(turns, turn) - 1] ?? '–');
    }
    const text = this.lines.get(turn)?.join('\n');
    if (text === undefined) return this.text.replaceChildren(element('span', 'muted', 'Nothing printed on this turn'));
    this.text.textContent = text.slice(0, LOG_CHARACTERS_SHOWN);
    if (text.length > LOG_CHARACTERS_SHOWN) this.text.append(button('', () => (this.text.textContent = text), 'More'));
  }

  /**
   * @param {Surface} surface
   * @param {number} turn
   * @param {(place: Point) => Point | null} centreOf
   */
  paint(surface, turn, centreOf) {
    for (const { mark, line } of this.shapes.get(turn) ?? []) {
      const at = mark && centreOf(mark.at);
      const from = line && centreOf(line.from);
      const to = line && centreOf(line.to);
      if (at) surface.paint(surface.square(at, surface.length(0.17, 2)), `pen-${mark.colour}`, 0.9);
      if (from && to) {
        surface.stroke(surface.line([from, to]), { colour: `pen-${line.colour}`, width: surface.length(0.05, 1.5) });
      }
    }
  }
}

/**
 * @param {Fault | null} fault
 * @param {Host} host
 */
export function faultPanel(fault, host) {
  if (!fault) return [];
  const place = (/** @type {(string | number | null)[]} */ ...parts) => parts.filter(Boolean).join(':');
  const frames = fault.stack.map((frame) => `in ${frame.function ?? '?'} ${place(frame.file, frame.line)}`);
  const trace = [place(fault.file, fault.line, fault.column), ...frames].filter(Boolean).join('\n');
  const node = section(
    `Fault · ${fault.kind}`,
    button('corner', () => host.seek(fault.turn), `Turn ${formatNumber(fault.turn)}`),
    element('pre', 'log', fault.message, element('div', 'muted', trace)),
    element('p', '', fault.hint ?? ''),
  );
  node.className = 'fault';
  return [node];
}

/**
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key
 * @param {() => NoInfer<Value>} create
 */
function entryOf(map, key, create) {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

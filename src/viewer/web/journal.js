// What a script printed, drew and plotted, and how it faulted.

import { button, element, section } from './dom.js';
import { plotLane } from './lanes.js';
import { adjacentTurn, countUpTo, distance, formatNumber, plural } from './numbers.js';

/**
 * @import { Fault, JournalRecord, Point, Shape } from './replay.js'
 * @import { Host } from './scene.js'
 * @import { Surface } from './surface.js'
 */

const PLOTS_LISTED = 32;
const LOG_CHARACTERS_SHOWN = 8000;

/** A replay records a cap only as a notice, so docs/formats.md fixes how these two begin. */
const LOG_CUT = /^the log was cut on turn (\d+)/;
const DRAWINGS_CUT = /^drawings were cut on turn (\d+)/;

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
    this.logCutTurn = turnOfNotice(notices, LOG_CUT);
    this.drawingsCutTurn = turnOfNotice(notices, DRAWINGS_CUT);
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
    const charted = [...this.plots].filter(([, plot]) => plot.charted);
    return charted.map(([name, plot]) => plotLane(name, plot, (turn) => this.plotValue(plot, turn)));
  }

  /**
   * Gives the latest value by a turn, as text.
   * @param {{turns: number[], values: number[]}} plot
   * @param {number} turn
   */
  plotValue({ turns, values }, turn) {
    const latest = countUpTo(turns, turn) - 1;
    if (turn >= this.drawingsCutTurn && turns[latest] !== turn) return 'not kept';
    return String(values[latest] ?? '–');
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
    for (const plot of this.plots.values()) plot.readout.data = this.plotValue(plot, turn);
    this.showLog(LOG_CHARACTERS_SHOWN);
  }

  /** @param {number} mostCharacters */
  showLog(mostCharacters) {
    const text = this.lines.get(this.turn)?.join('\n');
    const note = (/** @type {string} */ words) => this.text.append(element('div', 'muted', words));
    this.text.textContent = text?.slice(0, mostCharacters) ?? '';
    if (text && text.length > mostCharacters) this.text.append(button('', () => this.showLog(Infinity), 'More'));
    else if (this.turn >= this.logCutTurn) note(`The log was full on turn ${formatNumber(this.logCutTurn)}`);
    else if (text === undefined) note('Nothing printed on this turn');
  }

  /**
   * Lines go under the walker or runner.
   * @param {Surface} surface
   * @param {number} turn
   * @param {(place: Point) => Point | null} centreOf
   */
  paintLines(surface, turn, centreOf) {
    for (const { line } of this.shapes.get(turn) ?? []) {
      if (!line) continue;
      const from = centreOf(line.from);
      const to = centreOf(line.to);
      const pen = { colour: `pen-${line.colour}`, width: surface.length(0.05, 1.5) };
      if (from && to) surface.stroke(surface.line([from, to]), pen);
    }
  }

  /**
   * Marks go over everything. One that lies on a figure is small and outlined, so that both can be seen.
   * @param {Surface} surface
   * @param {number} turn
   * @param {(place: Point) => Point | null} centreOf
   * @param {Point[]} figures Where the walkers or the runner are, and the goal.
   */
  paintMarks(surface, turn, centreOf, figures) {
    for (const { mark } of this.shapes.get(turn) ?? []) {
      const at = mark && centreOf(mark.at);
      if (!at) continue;
      const colour = `pen-${mark.colour}`;
      if (figures.some((figure) => distance(figure, at) < 0.5)) {
        const radius = surface.length(0.08, 2);
        surface.paint(surface.square(at, radius + surface.ratio), 'floor');
        surface.paint(surface.square(at, radius), colour);
      } else {
        surface.paint(surface.square(at, surface.length(0.17, 2)), colour, 0.9);
      }
    }
  }
}

/**
 * Gives the turn that a notice names, or Infinity if there is no such notice.
 * @param {string[]} notices
 * @param {RegExp} pattern
 */
function turnOfNotice(notices, pattern) {
  const match = notices.map((notice) => pattern.exec(notice)).find(Boolean);
  return match ? Number(match[1]) : Infinity;
}

/**
 * @param {Fault | null} fault
 * @param {Host} host
 */
export function faultPanel(fault, host) {
  if (!fault) return [];
  const place = (/** @type {(string | number | null)[]} */ ...parts) => parts.filter(Boolean).join(':');
  const frames = fault.stack.map((frame) => `in ${frame.function ?? '?'} ${place(frame.file, frame.line)}`);
  const where = place(fault.file, fault.line, fault.column);
  const trace = [where, ...frames, `strategy: ${fault.plugin}`].filter(Boolean).join('\n');
  const node = section(
    `Fault · ${fault.kind}`,
    button('corner', () => host.visit(fault.turn), `Turn ${formatNumber(fault.turn)}`),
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

// What a game gives to the rest of the viewer, and what it may ask of it.

/**
 * @import { Child, LegendEntry } from './dom.js'
 * @import { Lane } from './lanes.js'
 * @import { Point } from './replay.js'
 * @import { Surface } from './surface.js'
 * @typedef {{keys: string[], label?: string, meaning: string, action: (event: KeyboardEvent) => void}} Shortcut
 */

/**
 * @typedef {object} Scene
 * @property {string} subtitle
 * @property {Child[]} results The outcome, for the header.
 * @property {Child[]} options The game's own controls.
 * @property {Shortcut[]} shortcuts
 * @property {LegendEntry[]} legend
 * @property {LegendEntry[]} timelineLegend
 * @property {string} eventName What `events` lists.
 * @property {() => number[]} events Turns worth jumping to, ascending.
 * @property {() => number} lastTurn
 * @property {() => Lane[]} lanes
 * @property {() => Child[]} panel
 * @property {(turn: number) => void} update Brings the panel to a turn.
 * @property {(width: number, height: number) => Point} arrange Lays out for so many pixels; gives the size in cells.
 * @property {(surface: Surface, turn: number, progress: number) => void} paint
 * @property {(turn: number, progress: number) => Point} focus The place to follow.
 * @property {(surface: Surface, place: Point, turn: number) => Child[]} inspect Outlines and describes a place.
 * @property {(turn: number) => Point} [firstPin] Where inspecting begins, if not at the focus.
 * @property {(place: Point, heading: Point) => Point} neighbour Gives the next place to inspect in a direction.
 * @property {(place: Point) => boolean} [click] Gives whether the click changed anything.
 * @property {() => Record<string, string>} link Gives what a link holds besides the turn.
 * @property {(link: URLSearchParams) => void} open Goes where a link says.
 * @property {() => Promise<void>} analyse Works out whatever the first picture can do without.
 */

/**
 * @typedef {object} Host
 * @property {(turn: number) => void} seek
 * @property {(turn: number) => void} visit Goes to a turn, and brings the walker or runner into view.
 * @property {() => void} reveal Pans to the walker or runner, if it is out of view.
 * @property {() => void} refresh Shows the same turn again, with whatever has changed.
 * @property {(refit?: boolean) => void} rebuild Also asks again for the panel and lanes; with `refit`, for the layout.
 * @property {(task: import('./tasks.js').Task) => Promise<void>} work Runs a task, refreshing as it goes.
 */

export {};

// What the viewer works out for itself, against the engine and against slow, plain methods.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { CHANGED, Labyrinth, WALL } from '../../src/viewer/web/dynalab/labyrinth.js';
import { Space } from '../../src/viewer/web/dynalab/space.js';
import { parseJson } from '../../src/viewer/web/json.js';
import { Router } from '../../src/viewer/web/timing/router.js';
import { play } from './minos.js';
import { fifths, surveyor, thirds, wanderer } from './players.js';
import { finish, walkOf } from './viewer.js';

/** Plays every possible walker at once, a turn at a time. */
function floodArrival({ width, doors, target }, cell, turn) {
  const open = (at, side) => doors[4 * at + side] > 0 && turn % doors[4 * at + side] === 0;
  const reached = new Set([cell]);
  while (!reached.has(target[1] * width + target[0])) {
    turn++;
    for (const at of [...reached]) {
      [-1, -width, 1, width].forEach((offset, side) => {
        if (open(at, side) && open(at + offset, (side + 2) % 4)) reached.add(at + offset);
      });
    }
  }
  return turn;
}

test('the best arrival agrees on every turn with flooding the maze, in whatever order it is worked out', () => {
  for (const [strategy, size, frequency] of [[wanderer, '9x7', 4], [wanderer, '14x1', 7], ['explorer', '12x12', 6]]) {
    const { replay, result } = play('run', strategy, '--size', size, '-m', frequency, '-r', 2, '--max-turns', 400);
    const { maze, cells, outlook } = walkOf(replay);
    const router = new Router(maze);
    for (let round = 0; !outlook.complete; round++) finish(outlook.advance(router, (round * 37) % 200));
    const expected = Array.from(cells, (cell, turn) => floodArrival(replay.map, cell, turn));
    assert.equal(expected[0], result.par);
    assert.deepEqual([...outlook.best], expected);
    assert.deepEqual(outlook.rises, [...expected.keys()].filter((turn) => expected[turn] > expected[turn - 1]));
    assert.ok(outlook.rises.length > 0, `${strategy} should have lost some turns`);
  }
});

test('par and its route agree with the engine, however long the periods', () => {
  for (const frequency of [1, 5, 150, 1e6, 1e8, 2 ** 31 - 1]) {
    const { replay, result } = play('run', wanderer, '--size', '40x30', '-m', frequency, '--max-turns', 1);
    const { maze } = walkOf(replay);
    const router = new Router(maze);
    assert.equal(finish(router.arrival(maze.start, 0)), result.par ?? Infinity, `L = ${frequency}`);
    if (result.par === null) continue;
    const route = router.route().reverse();
    const arrival = route.slice(1).reduce((turn, cell, at) => {
      const period = maze.period(route[at], maze.offsets.indexOf(cell - route[at]));
      return turn - (turn % period) + period;
    }, 0);
    assert.deepEqual([route[0], route.at(-1), arrival], [maze.start, maze.target, result.par]);
  }
});

test('as many doors count as seen on each turn as the engine had shown', () => {
  for (const radius of [1, 2, 5, 13]) {
    const flags = ['--size', '31x23', '-m', 2, '-r', radius, '--max-turns', 150, '--step-fuel', 'unlimited'];
    const { replay } = play('run', surveyor, ...flags);
    const { sight, cells, lastTurn } = walkOf(replay);
    finish(sight.survey(cells));
    assert.equal(replay.record.journal.log.length, lastTurn);
    for (const { turn, text } of replay.record.journal.log) {
      const seen = sight.doors.filter((first) => first > 0 && first <= turn).length;
      assert.equal(seen, Number(text), `radius ${radius}, turn ${turn}`);
    }
  }
});

test('a labyrinth’s grid and walks agree with the engine, in any order of turns', () => {
  for (const flags of [[], ['--order', 'walk-first'], ['--size', 3, '--dimensions', 6, '--initial-walls', 700]]) {
    const duel = (turns) => play('duel', thirds, fifths, '--max-turns', turns, ...flags);
    const { rules, labyrinths } = duel(25).replay;
    const labyrinth = new Labyrinth(labyrinths[0], new Space(rules.size, rules.dimensions), rules);
    finish(labyrinth.prepare());
    for (const turn of [25, 2, 17, 16, 1, 9]) {
      const { grid, position } = duel(turn).result.labyrinths[0];
      const before = labyrinth.index.grid(turn - 1).slice();
      const cells = labyrinth.index.grid(turn);
      assert.equal(cells.map((state) => state & WALL).join(''), grid);
      assert.ok(cells.every((state, cell) => Boolean(state & CHANGED) === Boolean((state ^ before[cell]) & WALL)));
      const { cells: route, walked, bump } = labyrinth.journey(turn);
      assert.equal(labyrinth.walksFirst && bump ? bump[1] : route[walked], position);
    }
  }
});

test('every cell of a grid has its own place among the slices', () => {
  for (let dimensions = 2; dimensions <= 6; dimensions++) {
    const space = new Space(3, dimensions);
    for (let cell = 0; cell < space.cellCount; cell++) assert.equal(space.cellAt(space.centre(cell)), cell);
  }
});

test('JSON parsed in pieces of any size is what JSON.parse gives', () => {
  const awkward = {
    'quote " and ] in a key': ['\\', '"}],', 'é🙂', '', [], {}, [[1, 2], [3]], null, true],
    'numbers': [0, 1, 2 ** 32 - 1, 2 ** 32, -1, 0.5, 1e21],
    'whole': Array.from({ length: 40 }, (_, index) => index ** 6),
  };
  const plain = (key, value) => (value instanceof Uint32Array ? [...value] : value);
  for (const text of [JSON.stringify(awkward), JSON.stringify(awkward, null, 2)]) {
    for (let pieceBytes = 1; pieceBytes <= text.length; pieceBytes++) {
      const parsed = finish(parseJson(Buffer.from(text), pieceBytes));
      assert.equal(JSON.stringify(parsed, plain), JSON.stringify(awkward));
    }
    for (let length = 0; length < text.length; length++) {
      assert.throws(() => finish(parseJson(Buffer.from(text).subarray(0, length), 16)), SyntaxError);
    }
  }
});

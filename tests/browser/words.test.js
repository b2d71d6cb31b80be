// Numbers on the contest's pages.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { figure, signed } from '../../src/server/web/common/words.js';

test('a figure is rounded as the results site rounds it', () => {
  // These are what Rust's `{:.2}` gives. Only the first three are exact halves.
  const expected = [[8.625, '8.62'], [8.875, '8.88'], [-0.125, '-0.12'], [2.675, '2.67'], [0.025, '0.03'], [3, '3.00']];
  assert.deepEqual(expected.map(([value]) => [value, figure(value, { decimals: 2 })]), expected);
  assert.equal(signed(-0.0625, 3), '−0.062');
});

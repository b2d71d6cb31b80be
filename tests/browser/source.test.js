// What the bundler and the palette rely on.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const viewer = new URL('../../src/viewer/', import.meta.url);
const read = (path) => readFileSync(new URL(path, viewer), 'utf8');
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, group]) => group);
const modules = matches(read('mod.rs'), /include_str!\("(.*\.js)"\)/g);

test('each module is bundled after those that it imports', () => {
  assert.ok(modules.includes('web/main.js'));
  const urls = modules.map((path) => new URL(path, viewer).href);
  urls.forEach((url, index) => {
    for (const path of matches(read(url), /^import [^;]* from '(.*)';$/gm)) {
      assert.ok(urls.slice(0, index).includes(new URL(path, url).href), `${modules[index]} needs ${path} before it`);
    }
  });
});

test('no two modules declare the same name, and none could end the script element', () => {
  const source = modules.map(read).join('\n');
  const names = matches(source, /^(?:export )?(?:async )?(?:function\*?|class|const|let) (\w+)/gm);
  assert.ok(names.includes('startViewer'));
  assert.deepEqual(names.filter((name, index) => names.indexOf(name) < index), []);
  assert.doesNotMatch(source, /<\/script|<!--/i);
});

// Machado, Oliveira and Fernandes's matrices for complete dichromacy, on linear RGB.
const VISIONS = {
  typical: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
};
const TO_XYZ_OVER_WHITE = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];

function cielab(hex, vision) {
  const apply = (matrix, vector) => matrix.map((row) => row.reduce((sum, weight, at) => sum + weight * vector[at], 0));
  const linear = matches(hex, /(\w\w)/g).map((digits) => ((parseInt(digits, 16) / 255 + 0.055) / 1.055) ** 2.4);
  const seen = apply(vision, linear).map((value) => Math.min(1, Math.max(0, value)));
  const [x, y, z] = apply(TO_XYZ_OVER_WHITE, seen).map((v) => (v > 0.008856 ? Math.cbrt(v) : 7.787 * v + 16 / 116));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

test('colours that share a lane or a board stay apart under each kind of colour blindness', () => {
  const [light, dark] = matches(read('web/viewer.css'), /^:root.*\{([^}]*)\}/gm).map((block) => {
    return Object.fromEntries([...block.matchAll(/--([\w-]+): #(\w{6});/g)].map(([, name, hex]) => [name, hex]));
  });
  const groups = [
    ['first', 'second', 'par', 'waited', 'blocked', 'ink'],
    ['first', 'floor'],
    ['second', 'floor'],
    ['par', 'floor'],
    ['block', 'raised', 'floor'],
    ['block', 'par'],
  ];
  const pairs = groups.flatMap((group) => group.flatMap((one, at) => group.slice(at + 1).map((other) => [one, other])));
  const tooClose = [];
  for (const [theme, colours] of Object.entries({ light, dark })) {
    for (const [eyes, vision] of Object.entries(VISIONS)) {
      for (const [one, other] of pairs) {
        const [first, second] = [cielab(colours[one], vision), cielab(colours[other], vision)];
        const distance = Math.hypot(...first.map((value, at) => value - second[at]));
        if (!(distance >= 20)) tooClose.push(`${theme}, ${eyes}: ${one} and ${other} (${distance.toFixed(1)})`);
      }
    }
  }
  assert.deepEqual(tooClose, []);
});

// Small players that make every kind of turn happen.

import { write } from './minos.js';

/** Moves, waits and walks into shut doors at random. */
export const wanderer = write('wanderer.lua', `
function step()
  local direction = random(4)
  if can_move(direction) or random(4) == 0 then return direction end
  return WAIT
end`);

/** Prints, plots and draws on every turn. */
export const annotator = write('annotator.lua', `
function step()
  print("this is turn " .. turn())
  plot("square", turn() * turn())
  if turn() == 3 then draw_mark(2, 0, 6) end
  if turn() == 4 then draw_line(2, -1, 2, 1, 7) end
  return WAIT
end`);

/** Prints how many doors the referee has shown it so far. */
export const surveyor = write('surveyor.lua', `
local seen, count = {}, 0
function step()
  local reach = radius() + 1
  for dx = -reach, reach do
    for dy = -reach, reach do
      for side = 0, 3 do
        local key = ((dx - start_dx()) * 1000 + dy - start_dy()) * 4 + side
        if not seen[key] and door(dx, dy, side) ~= UNSEEN then seen[key], count = true, count + 1 end
      end
    end
  end
  print(count)
  return random(4)
end`);

const DYNALAB_PLAYER = `
function step()
  print("runner at " .. position())
  for _ = 1, 4 do route_add(random(2 * dimensions())) end
end
function initiate()
  for cell = 2, cell_count() - 2, 4 do switch_wall(cell) end
  fill_holes()
end
function transform()
  print("keeper on turn " .. turn())
  for cell = 1 + turn() % PITCH, cell_count() - 2, PITCH do switch_wall(cell) end
  fill_holes()
end`;

/** Runners that stumble about, and keepers that switch every third or fifth cell. */
export const thirds = write('thirds.lua', DYNALAB_PLAYER.replaceAll('PITCH', 3));
export const fifths = write('fifths.lua', DYNALAB_PLAYER.replaceAll('PITCH', 5));

/** A map file whose inner doors have the periods that `periodOf(x, y, side)` gives. */
export function writeMap(name, { size, start, target, periodOf }) {
  const onRim = (x, y) => [x === 0, y === 0, x === size - 1, y === size - 1];
  const cell = (x, y) => onRim(x, y).map((rim, side) => (rim ? 0 : periodOf(x, y, side)));
  const frequencies = Array.from({ length: size }, (_, x) => Array.from({ length: size }, (_, y) => cell(x, y)));
  return write(name, JSON.stringify({ frequencies, start_pos: start, end_pos: target }));
}

/** Every door is always open, but for the two between (1, 1) and (2, 1), whose periods are 4 and 6. */
export const gate = writeMap('gate.json', {
  size: 9,
  start: [4, 4],
  target: [8, 4],
  periodOf: (x, y, side) => ({ '1,1,2': 4, '2,1,0': 6 })[[x, y, side]] ?? 1,
});

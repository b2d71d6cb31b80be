// A first walker: take the open crossing that looks best, and remember where you have been.
// greedy.lua and greedy.wat make the same moves.

const DX = [-1, 0, 1, 0];
const DY = [0, -1, 0, 1];

// Top-level variables last for the whole game, and functions can see them.
let wear = []; // turns spent in each cell
wear.pad(256 * 256, 0);

// Folds the maze onto 256 x 256 slots, by each cell's offset from the start.
fn slot(dx, dy) {
    ((dx - start_dx()) & 255) * 256 + ((dy - start_dy()) & 255)
}

// Lower is better. Wear pushes the walker out of dead ends, and around the maze while it sees no target.
fn cost(dx, dy) {
    let worn = wear[slot(dx, dy)];
    if !target_visible() { return worn; }
    worn + 8 * (abs(target_dx() - dx) + abs(target_dy() - dy))
}

fn step() {
    wear[slot(0, 0)] += 1;

    let best = WAIT;
    let lowest = cost(0, 0);
    for dir in LEFT..=DOWN {
        if can_move(dir) && cost(DX[dir], DY[dir]) < lowest {
            best = dir;
            lowest = cost(DX[dir], DY[dir]);
        }
    }
    best
}

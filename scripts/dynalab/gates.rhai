// Keeper: barriers lie across the labyrinth, each with two or three gates that take turns to open.
// Legal in classic, hunter, stepwise and hardcore: it needs set_wall, turn and memory.

const LAYER = cell_count() / size(); // the cells in one barrier

let barriers = []; // for each barrier, its gates in the order in which they open

fn open_gates(now) {
    for gates in barriers {
        for (gate, index) in gates {
            if index == now % gates.len() { set_wall_off(gate); } else { set_wall_on(gate); }
        }
    }
}

fn initiate() {
    for level in range(1, size() - 1, 2) {
        if changes_left() < LAYER { break; }
        let first = level * LAYER;
        for cell in first..first + LAYER { set_wall_on(cell); }

        let period = 2 + random(2);
        let gates = [];
        while gates.len() < period {
            let gate = first + random(LAYER);
            if !gates.contains(gate) { gates.push(gate); }
        }
        barriers.push(gates);
    }
    open_gates(0);
}

fn transform() {
    open_gates(turn());
}

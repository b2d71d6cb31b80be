// Your rule for the walls. Cell 0 is the start, and the last cell
// is the exit. There must always be a way between them.

// Called once, to build the first grid.
fn initiate() {
    for throws in 0..cell_count() {
        if changes_left() > 0 { set_wall_on(random(cell_count())); }
    }
    fill_holes(); // This opens a way, if none is left.
}

// Called every turn. Here each row slides one cell to the right.
fn transform() {
    for cell in 0..cell_count() {
        let x = coord(cell, 0);
        let left = cell - x + (x - 1 + size()) % size();
        if was_wall(left) != was_wall(cell) { switch_wall(cell); }
    }
    fill_holes();
}

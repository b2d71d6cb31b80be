// Keeper: even rows slide one cell to the right and odd rows one to the left, wrapping round.
// Legal in every preset, but hunter and stepwise refuse so many changes, so there it stands still.

fn initiate() {
    for throws in 0..cell_count() {
        if changes_left() > 0 { set_wall_on(random(cell_count())); }
    }
    fill_holes();
}

fn transform() {
    for cell in 0..cell_count() {
        let x = coord(cell, 0);
        let slide = if coord(cell, 1) % 2 == 0 { 1 } else { -1 };
        let source = cell - x + (x - slide + size()) % size();
        // Switching is all that newcomer allows.
        if was_wall(source) != was_wall(cell) { switch_wall(cell); }
    }
    fill_holes();
}

//! The Timing maze, as its users meet it.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod champion;
mod course;
mod course_flags;
mod designing;
mod map_check;
mod maps;
mod rules;
mod splits;
mod stepping;
mod walkers;

use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: minos::CountingAllocator = minos::CountingAllocator;

/// A corridor from the start on the left to the target on the right. Each crossing is a
/// pair of periods.
fn corridor(crossings: &[[u32; 2]]) -> Value {
    let cell = |x: usize| {
        let left = x.checked_sub(1).map_or(0, |before| crossings[before][1]);
        json!([[left, 0, crossings.get(x).map_or(0, |next| next[0]), 0]])
    };
    let frequencies: Vec<_> = (0..=crossings.len()).map(cell).collect();
    json!({"frequencies": frequencies, "start_pos": [0, 0], "end_pos": [crossings.len(), 0]})
}

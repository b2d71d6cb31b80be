//! Measures Minos beside the limits of its runtimes, in one run.
//! `cargo bench --bench speed -- WORD` runs only the parts whose name holds WORD. It needs Unix,
//! `cc`, and a `clang` that targets wasm.

#[path = "../../support/mod.rs"]
mod support;

mod bare;
mod clock;
#[path = "../cost.rs"]
mod cost;
mod instructions;
mod maps;
mod processes;
mod runaway;
mod scripts;

#[global_allocator]
static ALLOCATOR: minos::CountingAllocator = minos::CountingAllocator;

const PARTS: [(&str, fn()); 15] = [
    // First, while this process is small: a child's peak memory starts from its parent's.
    ("course grid", processes::course_grid),
    ("kernels", scripts::kernels),
    ("instructions", instructions::run),
    ("doors", scripts::doors),
    ("wasm calls", scripts::wasm_calls),
    ("profile", processes::profile),
    ("idle turns", scripts::idle_turns),
    ("stepping", scripts::stepping),
    ("bulk read", scripts::bulk_read),
    ("dynalab", scripts::dynalab),
    ("map loading", maps::loading),
    ("map scaling", maps::scaling),
    ("cache", processes::cache),
    ("endless loops", processes::endless_loops),
    ("runaway", runaway::run),
];

fn main() {
    if let [_, flag, side, file, turns] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == instructions::PLAY
    {
        return instructions::play(side, file, turns.parse().unwrap());
    }
    clock::stay_on_one_core();
    let word = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    for (name, run) in PARTS.into_iter().filter(|(name, _)| name.contains(&word)) {
        println!("\n{name}");
        run();
    }
}

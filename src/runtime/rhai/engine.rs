//! The settings that every Rhai engine has, whether it parses or runs.

use rhai::{Engine, OptimizationLevel};

pub const MAX_CALL_DEPTH: usize = 200;
const MAX_EXPRESSION_DEPTH: usize = 128;
const MAX_VARIABLES: usize = 1000;
const MAX_FUNCTIONS: usize = 2000;

/// An engine whose limits are the same in debug and release builds, and that has no functions yet.
pub fn strict_engine() -> Engine {
    // Only the first call counts, and all pass the same seed.
    rhai::config::hashing::set_hashing_seed(Some([1, 2, 3, 4])).ok();
    let mut engine = Engine::new_raw();
    // The optimiser would run script code at compile time, unmetered. Interning would make fuel
    // depend on hashes.
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_strings_interned(0);
    engine
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    engine
        .set_max_variables(MAX_VARIABLES)
        .set_max_functions(MAX_FUNCTIONS)
        .disable_symbol("eval");
    engine
}

//! What a reading of a plugin finds, in any language.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Synopsis {
    /// The functions that the host could call.
    pub defines: BTreeSet<String>,
    /// The functions and constants that it takes from outside.
    pub uses: BTreeSet<String>,
    /// Whether any of its functions gives a result; in wasm, any that the host could call.
    pub returns_a_value: bool,
}

//! The walker's role: all that a strategy defines and can call, in the order of the reference.

use super::helpers;
use super::walker::{self, HELPERS, SETUP, STEP, Walker};
use crate::api::{Binder, EntryPoint, Role};

impl Role for Walker {
    const ENTRIES: &'static [EntryPoint] = &[SETUP, STEP];
    const PERMISSIONS: &'static [(u32, &'static str)] =
        &[(HELPERS, "the helpers, which --no-help turns off")];

    fn declare(api: &mut impl Binder<Self>) {
        walker::declare_constants(api);
        walker::declare_drone(api);
        walker::declare_bulk_read(api);
        helpers::declare(api);
        walker::declare_drawing(api);
    }
}

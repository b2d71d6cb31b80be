//! What a module may hold. Compiling is not metered, so a module that would take long or much
//! memory is refused.

use super::meter::FunctionShape;
use super::outline::Outline;
use wasmtime::{Result, ensure};

pub const MAX_SEGMENTS: u64 = 10_000;
const MAX_LOOP_DEPTH: u64 = 100;
const MAX_TABLE_USES: u64 = 4000;
const MAX_VALUES_ACROSS_BRANCHES: u64 = 4_000_000;
/// A whole module may have this many times what one function may.
const FULL_FUNCTIONS: u64 = 10;

/// These limits are checked before the module is validated.
pub fn check_sizes(outline: &Outline) -> Result<()> {
    let counts = &outline.counts;
    ensure!(
        counts.code_bytes <= 2 << 20,
        "its code is {} bytes; the limit is 2MiB",
        counts.code_bytes
    );
    for (count, limit, what) in [
        (counts.functions, 20_000, "functions"),
        (outline.types.into(), 10_000, "types"),
        (
            counts.most_signature_values,
            64,
            "parameters and results in one function type",
        ),
        (counts.imports, 10_000, "imports"),
        (counts.exports, 40_000, "exports"),
        (counts.globals, 10_000, "globals"),
        (counts.segments, MAX_SEGMENTS, "data and element segments"),
        (counts.elements, 20_000, "entries in its element segments"),
        (
            counts.expression_bytes,
            256 << 10,
            "bytes of constant expressions",
        ),
    ] {
        ensure!(
            count <= limit,
            "it has {count} {what}; the limit is {limit}"
        );
    }
    for (function, body) in outline.functions() {
        let bytes = body.len();
        ensure!(
            bytes <= 128 << 10,
            "the function `{}` is {bytes} bytes; the limit is 128KiB",
            outline.name(function)
        );
    }
    Ok(())
}

/// These limits are checked before the module is compiled. There is a shape for each function that
/// is not imported.
pub fn check_shapes(outline: &Outline, shapes: &[FunctionShape]) -> Result<()> {
    let check = |measure: fn(&FunctionShape) -> u64, limit: u64, what: &str| {
        for ((function, _), count) in outline.functions().zip(shapes.iter().map(measure)) {
            ensure!(
                count <= limit,
                "the function `{}` has {count} {what}; the limit is {limit}",
                outline.name(function)
            );
        }
        Ok(())
    };
    let check_with_total = |measure: fn(&FunctionShape) -> u64, limit: u64, what: &str| {
        check(measure, limit, what)?;
        let total: u64 = shapes.iter().map(measure).sum();
        let limit = FULL_FUNCTIONS * limit;
        ensure!(
            total <= limit,
            "its functions have {total} {what}; the limit is {limit}"
        );
        Ok(())
    };
    check(
        |shape| shape.loop_depth,
        MAX_LOOP_DEPTH,
        "loops inside each other",
    )?;
    check_with_total(
        |shape| shape.table_uses,
        MAX_TABLE_USES,
        "indirect calls and table instructions",
    )?;
    check_with_total(
        FunctionShape::values_across_branches,
        MAX_VALUES_ACROSS_BRANCHES,
        "locals times branches",
    )
}

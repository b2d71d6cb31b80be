//! Joins a module's data segments. Go leaves every run of zeros out of its data, which cuts it into
//! tens of thousands.

use wasm_encoder::{ConstExpr, DataSection, Module, RawSection};
use wasmparser::{Data, DataKind, DataSectionReader, Operator, Parser, Payload};

/// These two bound the zeros that are put back. The second is also the most that Go writes.
const MAX_GAP_BYTES: usize = 256;
const MAX_SEGMENTS: u32 = 100_000;

struct Segment {
    address: usize,
    bytes: Vec<u8>,
}

impl Segment {
    fn end(&self) -> usize {
        self.address + self.bytes.len()
    }
}

/// A module that starts with the same memory, from fewer segments. Gives `None` if that
/// cannot be promised.
pub fn joined(binary: &[u8]) -> Option<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(binary) {
        match payload.ok()? {
            // Code may name a segment by its index only in a module that has this section.
            Payload::DataCountSection { .. } => return None,
            Payload::DataSection(segments) => {
                module.section(&joined_section(segments)?);
            }
            other => {
                if let Some((id, range)) = other.as_section() {
                    let data = binary.get(range)?;
                    module.section(&RawSection { id, data });
                }
            }
        }
    }
    Some(module.finish())
}

/// No two segments may overlap, since the order of writing them would then matter.
fn joined_section(segments: DataSectionReader) -> Option<DataSection> {
    if segments.count() > MAX_SEGMENTS {
        return None;
    }
    let mut pieces = Vec::new();
    for segment in segments {
        let segment = segment.ok()?;
        pieces.push((fixed_address(&segment)?, segment.data));
    }
    pieces.sort_by_key(|(address, _)| *address);
    let mut joined: Vec<Segment> = Vec::new();
    for (address, bytes) in pieces {
        match joined.last_mut() {
            Some(last) if address < last.end() => return None,
            Some(last) if address - last.end() <= MAX_GAP_BYTES => {
                last.bytes.resize(address - last.address, 0);
                last.bytes.extend(bytes);
            }
            _ => joined.push(Segment {
                address,
                bytes: bytes.to_vec(),
            }),
        }
    }
    let mut section = DataSection::new();
    for Segment { address, bytes } in joined {
        section.active(0, &ConstExpr::i32_const(address as i32), bytes);
    }
    Some(section)
}

fn fixed_address(segment: &Data) -> Option<usize> {
    let DataKind::Active {
        memory_index: 0,
        offset_expr,
    } = &segment.kind
    else {
        return None;
    };
    let mut operators = offset_expr.get_operators_reader();
    match [operators.read().ok()?, operators.read().ok()?] {
        [Operator::I32Const { value }, Operator::End] => value.try_into().ok(),
        _ => None,
    }
}

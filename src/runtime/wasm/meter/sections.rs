//! A module as a list of sections, to which items can be added.

use wasm_encoder::{CodeSection, Encode, Module, RawSection, SectionId};
use wasmparser::{BinaryReader, Result};

/// The sections, in the module's order.
#[derive(Default)]
pub struct Sections(Vec<Section>);

struct Section {
    id: u8,
    content: Vec<u8>,
}

impl Sections {
    pub fn push(&mut self, id: u8, content: &[u8]) {
        let content = content.to_vec();
        self.0.push(Section { id, content });
    }

    /// Adds one item to a section, which is made if need be. Up to the exports, sections are
    /// in order of id.
    pub fn append(&mut self, id: SectionId, fields: &[&dyn Encode]) -> Result<()> {
        let id = id as u8;
        let at = self.0.partition_point(|section| section.id < id);
        if self.0.get(at).is_none_or(|section| section.id != id) {
            // An empty section holds only its count of items.
            let content = vec![0];
            self.0.insert(at, Section { id, content });
        }
        let mut old = BinaryReader::new(&self.0[at].content, 0);
        let mut new = Vec::new();
        (old.read_var_u32()? + 1).encode(&mut new);
        new.extend(old.read_bytes(old.bytes_remaining())?);
        for field in fields {
            field.encode(&mut new);
        }
        self.0[at].content = new;
        Ok(())
    }

    /// The module, with `code` in place of its own.
    pub fn with_code(&self, code: &CodeSection) -> Vec<u8> {
        let mut module = Module::new();
        for section in &self.0 {
            if section.id == SectionId::Code as u8 {
                module.section(code);
            } else {
                module.section(&RawSection {
                    id: section.id,
                    data: &section.content,
                });
            }
        }
        module.finish()
    }
}

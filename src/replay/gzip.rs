//! gzip, in which replays and stored games are packed.

use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};
use std::borrow::Cow;
use std::io::{self, Read, Write};

const MARK: [u8; 2] = [0x1f, 0x8b];

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(&MARK)
}

pub fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    pack_at(Compression::default(), bytes)
}

/// Packs less tightly, for a contest's many games.
pub fn pack_quickly(bytes: &[u8]) -> io::Result<Vec<u8>> {
    pack_at(Compression::fast(), bytes)
}

fn pack_at(level: Compression, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = GzEncoder::new(Vec::new(), level);
    packer.write_all(bytes)?;
    packer.finish()
}

/// Unpacks gzip, and leaves other bytes as they are. Gives `None` for more than `limit` bytes.
pub fn unpack(bytes: &[u8], limit: u64) -> io::Result<Option<Cow<'_, [u8]>>> {
    if !is_packed(bytes) {
        return Ok(Some(bytes.into()));
    }
    // It is measured first, so that refusing it takes no memory.
    let size = io::copy(
        &mut MultiGzDecoder::new(bytes).take(limit + 1),
        &mut io::sink(),
    )?;
    if size > limit {
        return Ok(None);
    }
    let mut unpacked = Vec::with_capacity(size as usize);
    MultiGzDecoder::new(bytes).read_to_end(&mut unpacked)?;
    Ok(Some(unpacked.into()))
}

/// The first `count` bytes of what a file holds, or as many as can be read from `head`.
pub fn unpack_start(head: &[u8], count: usize) -> Vec<u8> {
    if !is_packed(head) {
        return head.iter().copied().take(count).collect();
    }
    let mut start = Vec::new();
    MultiGzDecoder::new(head)
        .take(count as u64)
        .read_to_end(&mut start)
        .ok();
    start
}

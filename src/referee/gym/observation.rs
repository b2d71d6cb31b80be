//! Every game's observation in one buffer. Each part's values for all the games lie together, so
//! that the agent makes its arrays without copying.

use crate::error::Error;
use serde::Serialize;
use std::io::{self, IoSlice, Write};

const MOST_BYTES: usize = 1 << 30;

/// One array of an observation. Those of numbers must come first, which keeps them aligned.
#[derive(Serialize)]
pub struct Part {
    name: &'static str,
    shape: Vec<usize>,
    /// As numpy names it.
    dtype: &'static str,
    low: i32,
    high: i32,
    #[serde(skip)]
    bytes: usize,
}

impl Part {
    pub fn of_numbers(name: &'static str, shape: &[usize], [low, high]: [i32; 2]) -> Self {
        let bytes = size_of::<i32>() * shape.iter().product::<usize>();
        Self {
            name,
            shape: shape.to_vec(),
            dtype: "int32",
            low,
            high,
            bytes,
        }
    }

    pub fn of_bytes(name: &'static str, shape: &[usize], high: u8) -> Self {
        Self {
            name,
            shape: shape.to_vec(),
            dtype: "uint8",
            low: 0,
            high: high.into(),
            bytes: shape.iter().product(),
        }
    }

    /// The last observation is of the turn that would have come next.
    pub fn turn(max_turns: u32) -> Self {
        Self::of_numbers("turn", &[1], [1, max_turns as i32 + 1])
    }
}

pub struct Observations {
    buffer: Vec<u8>,
    /// For each part: where it begins, and its length for one game.
    places: Vec<(usize, usize)>,
}

impl Observations {
    pub fn new(parts: &[Part], count: usize) -> Result<Self, Error> {
        let mut length = 0usize;
        let mut places = Vec::new();
        for part in parts {
            places.push((length, part.bytes));
            length = length.saturating_add(part.bytes.saturating_mul(count));
        }
        if length > MOST_BYTES {
            return Err(Error::new(
                "one step's observations would pass the limit of 1GiB; use fewer games, or a smaller view",
            ));
        }
        Ok(Self {
            buffer: vec![0; length],
            places,
        })
    }

    pub fn slots(&mut self, game: usize) -> Slots<'_> {
        Slots {
            buffer: &mut self.buffer,
            places: self.places.iter(),
            game,
        }
    }

    /// Sends a note and the buffer, as two frames.
    pub fn send(&self, note: &str, output: &mut impl Write) -> io::Result<()> {
        let lengths = [note.len(), self.buffer.len()].map(|length| (length as u64).to_le_bytes());
        let mut pieces =
            [&lengths[0], note.as_bytes(), &lengths[1], &self.buffer].map(IoSlice::new);
        let mut unsent = &mut pieces[..];
        while !unsent.is_empty() {
            let count = output.write_vectored(unsent)?;
            IoSlice::advance_slices(&mut unsent, count);
        }
        Ok(())
    }
}

/// One game's places in the buffer, part after part.
pub struct Slots<'a> {
    buffer: &'a mut [u8],
    places: std::slice::Iter<'a, (usize, usize)>,
    game: usize,
}

impl Slots<'_> {
    pub fn next_bytes(&mut self) -> &mut [u8] {
        let (start, length) = self.places.next().copied().unwrap_or_default();
        &mut self.buffer[start + self.game * length..][..length]
    }

    pub fn put_numbers(&mut self, numbers: impl IntoIterator<Item = i32>) {
        let (slots, _) = self.next_bytes().as_chunks_mut();
        for (slot, number) in slots.iter_mut().zip(numbers) {
            *slot = number.to_ne_bytes();
        }
    }
}

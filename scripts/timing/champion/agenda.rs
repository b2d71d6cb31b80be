//! A priority queue keyed by turn. A list for each near turn costs a fraction of the fuel of
//! a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Items due this many turns ahead, or more, go to the heap after all.
const HORIZON: usize = 8192;

pub struct Agenda<T> {
    /// For each turn ahead, the head of its list: a position in `items` counting from 1, or 0
    /// for none.
    heads: Vec<usize>,
    /// Each item, and the next in its list.
    items: Vec<(T, usize)>,
    /// Only the lists in `first..end` may hold anything.
    first: usize,
    end: usize,
    distant: BinaryHeap<Reverse<(usize, T)>>,
}

impl<T: Copy + Ord> Agenda<T> {
    pub fn new() -> Self {
        Self {
            heads: vec![0; HORIZON],
            items: Vec::new(),
            first: 0,
            end: 0,
            distant: BinaryHeap::new(),
        }
    }

    pub fn clear(&mut self) {
        self.heads[self.first..self.end].fill(0);
        (self.first, self.end) = (0, 0);
        self.items.clear();
        self.distant.clear();
    }

    /// The item must not be due before the last one popped.
    pub fn push(&mut self, turns_ahead: usize, item: T) {
        if let Some(head) = self.heads.get_mut(turns_ahead) {
            self.items.push((item, *head));
            *head = self.items.len();
            self.end = self.end.max(turns_ahead + 1);
        } else {
            self.distant.push(Reverse((turns_ahead, item)));
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        while self.first < self.end {
            let head = &mut self.heads[self.first];
            if *head != 0 {
                let (item, next) = self.items[*head - 1];
                *head = next;
                return Some(item);
            }
            self.first += 1;
        }
        self.distant.pop().map(|Reverse((_, item))| item)
    }
}

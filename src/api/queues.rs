//! The priority queues that the host keeps for a plugin. They are numbered, so there is
//! nothing to free.

use crate::fault::{Fallible, Fault};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const QUEUES: usize = 256;

/// An item is its priority, its order of arrival and its value, and so sorts by those in turn.
type Item = Reverse<(i64, u64, i64)>;

#[derive(Default)]
pub struct Queues {
    heaps: Vec<BinaryHeap<Item>>,
    /// How many items have ever been pushed, which gives each its order of arrival.
    pushed: u64,
    /// How many items all the queues hold now.
    held: u64,
}

impl Queues {
    pub fn push(&mut self, queue: i32, priority: i64, value: i64, memory_cap: u64) -> Fallible<()> {
        let bytes = (self.held + 1) * size_of::<Item>() as u64;
        if bytes > memory_cap {
            return Err(Fault::out_of_memory(bytes, memory_cap));
        }
        let order = self.pushed;
        self.heap(queue)?.push(Reverse((priority, order, value)));
        self.pushed += 1;
        self.held += 1;
        Ok(())
    }

    pub fn pop(&mut self, queue: i32) -> Fallible<i64> {
        let heap = self.heap(queue)?;
        let Reverse((_, _, value)) = heap.pop().ok_or_else(|| empty(queue))?;
        // Otherwise each queue could keep a full cap's worth of spare room.
        if heap.capacity() > 4096 && heap.len() < heap.capacity() / 4 {
            heap.shrink_to(heap.len() * 2);
        }
        self.held -= 1;
        Ok(value)
    }

    pub fn lowest_priority(&mut self, queue: i32) -> Fallible<i64> {
        self.heap(queue)?
            .peek()
            .map(|Reverse((priority, ..))| *priority)
            .ok_or_else(|| empty(queue))
    }

    pub fn len(&mut self, queue: i32) -> Fallible<i32> {
        Ok(i32::try_from(self.heap(queue)?.len()).unwrap_or(i32::MAX))
    }

    pub fn clear(&mut self, queue: i32) -> Fallible<()> {
        self.held -= std::mem::take(self.heap(queue)?).len() as u64;
        Ok(())
    }

    fn heap(&mut self, queue: i32) -> Fallible<&mut BinaryHeap<Item>> {
        let index = usize::try_from(queue).ok().filter(|&index| index < QUEUES);
        let index = index.ok_or_else(|| {
            Fault::error(format!(
                "queues are numbered 0 to {}, not {queue}",
                QUEUES - 1
            ))
        })?;
        if self.heaps.len() <= index {
            self.heaps.resize_with(index + 1, BinaryHeap::new);
        }
        Ok(&mut self.heaps[index])
    }
}

fn empty(queue: i32) -> Box<Fault> {
    Fault::error(format!("queue {queue} is empty")).with_hint("check queue_len(queue) first")
}

//! Counts a Rhai instance's heap in the global allocator.
//!
//! Rhai's own size limits are per value and slow. Counting allocations gives one cap for the
//! instance, and makes copies cost fuel. What is counted must be the same in every build and on
//! every processor, and hash tables are not:
//!
//! - A table ends in one group of control bytes, which is as wide as the processor's vectors. Every
//!   table is counted as if that were 8 bytes.
//! - When Rhai's function caches grow depends on the compiler's type ids. Blocks of their sizes are
//!   left out, whatever they really are, so that the rule needs to know nothing else about a block.
//!
//! `tests/sandbox/portable.rhai` depends on each of these rules, and `.ci/platforms` plays it on
//! each platform.

use rhai::{Caches, FnResolutionCacheEntry};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Strings from this size up make every operation dearer, since one operation can scan them whole.
pub const LONG_STRING_BYTES: usize = 1024;
/// Rhai's strings, alone among its values, ask for this alignment.
const STRING_ALIGN: usize = 2;
/// The function caches keep a built-in operator in an `Rc` of this size.
const CACHED_OPERATOR_BYTES: usize = size_of::<(usize, usize, fn())>();
/// The size of a bucket of a function cache, with its control byte.
const CACHE_BUCKET_BYTES: usize = size_of::<(u64, Option<FnResolutionCacheEntry>)>() + 1;
/// This is more than a script's caches need. The rest counts against the cap, since a script can
/// ask for any number of names.
const FREE_CACHE_BYTES: i64 = 1 << 20;
const NARROW_GROUP_BYTES: usize = 8;
/// Where groups are this wide, tables are aligned to them, and nothing else of Rhai's is.
const WIDE_GROUP_BYTES: usize = 16;

thread_local!(static COUNTING: Cell<*const HeapUse> = const { Cell::new(ptr::null()) });

/// The system allocator, plus the counting that Rhai plugins need. A program that plays them
/// must install it:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: minos::CountingAllocator = minos::CountingAllocator;
/// ```
pub struct CountingAllocator;

#[derive(Default)]
pub struct HeapUse {
    /// Bytes held, as far as they count against the cap.
    pub live: Cell<i64>,
    /// Bytes held in blocks that could be function caches.
    cache_bytes: Cell<i64>,
    /// Bytes allocated since the meter last looked.
    pub fresh: Cell<u64>,
    /// False while an operation costs just 1: nothing was allocated since the meter last looked,
    /// and no string is long.
    pub needs_a_look: Cell<bool>,
    /// Bit n is set while a long string of about 2ⁿ bytes is held.
    pub string_sizes: Cell<u32>,
    string_counts: [Cell<u32>; 32],
}

impl HeapUse {
    /// Counts this thread's allocations here until the guard is dropped.
    #[inline]
    pub fn count(&self) -> Counting<'_> {
        Counting {
            previous: COUNTING.replace(self),
            _ledger: Some(self),
        }
    }

    /// Bytes held, whether they count against the cap or not.
    pub fn all_held(&self) -> i64 {
        self.live.get() + self.cache_bytes.get().min(FREE_CACHE_BYTES)
    }

    #[inline]
    fn record(&self, mut size: usize, align: usize, change: i32) {
        if align == WIDE_GROUP_BYTES {
            size = size.saturating_sub(WIDE_GROUP_BYTES - NARROW_GROUP_BYTES);
        }
        if align >= NARROW_GROUP_BYTES && could_be_a_cache(size) {
            return self.record_cache(i64::from(change) * size as i64);
        }
        self.live
            .update(|live| live + i64::from(change) * size as i64);
        self.needs_a_look.update(|needs| needs | (change > 0));
        if change > 0 && size != CACHED_OPERATOR_BYTES {
            self.fresh.update(|fresh| fresh + size as u64);
        }
        if size >= LONG_STRING_BYTES && align == STRING_ALIGN {
            let class = size.ilog2().min(31);
            let count = &self.string_counts[class as usize];
            count.set(count.get().saturating_add_signed(change));
            let other_classes = self.string_sizes.get() & !(1 << class);
            let this_class = u32::from(count.get() > 0) << class;
            self.string_sizes.set(other_classes | this_class);
        }
    }

    fn record_cache(&self, growth: i64) {
        let excess = || (self.cache_bytes.get() - FREE_CACHE_BYTES).max(0);
        let excess_before = excess();
        self.cache_bytes.update(|bytes| bytes + growth);
        self.live.update(|live| live + excess() - excess_before);
        self.needs_a_look.update(|needs| needs || excess() > 0);
    }
}

#[inline]
fn could_be_a_cache(size: usize) -> bool {
    let bucket_bytes = size.saturating_sub(NARROW_GROUP_BYTES);
    let buckets = bucket_bytes / CACHE_BUCKET_BYTES;
    buckets >= 4 && buckets.is_power_of_two() && buckets * CACHE_BUCKET_BYTES == bucket_bytes
}

/// An instance's function caches. Rhai keeps a function once a filter of 512 bits says that it has
/// been called before, and the filter's mistakes depend on the build. A full filter always says so.
pub fn caches() -> Caches {
    let mut caches = Caches::new();
    let filter = &mut caches.fn_resolution_cache_mut().bloom_filter;
    (0..512).for_each(|bit| _ = filter.mark(bit));
    caches
}

pub struct Counting<'a> {
    previous: *const HeapUse,
    _ledger: Option<&'a HeapUse>,
}

/// Stops counting until the guard is dropped, for the host's own work.
#[inline]
pub fn pause() -> Counting<'static> {
    Counting {
        previous: COUNTING.replace(ptr::null()),
        _ledger: None,
    }
}

impl Drop for Counting<'_> {
    #[inline]
    fn drop(&mut self) {
        COUNTING.set(self.previous);
    }
}

pub fn allocator_is_installed() -> bool {
    let heap_use = HeapUse::default();
    let _counting = heap_use.count();
    drop(std::hint::black_box(Box::new(0u64)));
    std::hint::black_box(&heap_use).fresh.get() > 0
}

#[inline]
fn record(size: usize, align: usize, change: i32) {
    // SAFETY: a `Counting` guard borrows the `HeapUse` for as long as the pointer is set.
    if let Some(heap_use) = unsafe { COUNTING.get().as_ref() } {
        heap_use.record(size, align, change);
    }
}

// SAFETY: every request goes to the system allocator unchanged, and recording neither
// allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size(), layout.align(), 1);
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size(), layout.align(), 1);
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(layout.size(), layout.align(), -1);
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(layout.size(), layout.align(), -1);
        record(size, layout.align(), 1);
        unsafe { System.realloc(block, layout, size) }
    }
}

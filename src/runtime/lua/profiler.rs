//! Attributes fuel to lines. The VM ticks before every instruction, so the figures are exact.
//!
//! `minos_tick` in vm/meter.c does the counting. It asks this file for help only when another
//! function starts to run, and for an instruction that has not run before.

use super::trace::PRELUDE_CHUNK;
use crate::api::{FuelByPlace, Place, Plugin, Profile};
use crate::runtime::TOP_LEVEL;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::{mem, ptr};

/// A script can `load` under any number of names. Those past this limit are all shown as one.
const MAX_CHUNKS: usize = 1000;
const LOADED_CHUNK: &str = "(load)";

/// Says which of the profile's counts an instruction pays into. vm/meter.c has the same two
/// special values.
type Bucket = u32;
/// The instruction has not run yet.
const UNKNOWN: Bucket = Bucket::MAX;
/// The prelude's work counts towards the line that called it.
const CALLER: Bucket = Bucket::MAX - 1;

/// `MinosCursor` in vm/meter.c: where this thread's profiled call has got to.
#[repr(C)]
struct Cursor {
    /// The function that is running, and the bucket of each of its instructions.
    function: Cell<*const c_void>,
    buckets: Cell<*mut Bucket>,
    counts: Cell<*mut u64>,
    /// The bucket of the instruction that is running, and the fuel that was left before it.
    bucket: Cell<Bucket>,
    fuel_on_arrival: Cell<i64>,
}

unsafe extern "C" {
    safe fn minos_cursor() -> *const Cursor;
}

fn cursor() -> &'static Cursor {
    // SAFETY: it is a C thread-local, which lasts as long as the thread, and a `&Cursor` cannot
    // leave the thread.
    unsafe { &*minos_cursor() }
}

thread_local! {
    /// The attribution of the call in progress, where the VM's callbacks can find it.
    static IN_PROGRESS: RefCell<Option<Box<Attribution>>> = const { RefCell::new(None) };
}

/// One instance's profiler. Each of its calls must be given the same profile.
#[derive(Default)]
pub struct Profiler {
    /// This is `None` before the first call, and during a call.
    attribution: Option<Box<Attribution>>,
}

impl Profiler {
    pub fn begin(&mut self, fuel: i64, plugin: &Plugin, profile: &mut Profile) {
        let mut attribution = self
            .attribution
            .take()
            .unwrap_or_else(|| Attribution::new(plugin));
        attribution.places = mem::take(&mut profile.places);
        assert!(attribution.places.counts().len() >= attribution.counts_in_use);
        let cursor = cursor();
        cursor.counts.set(attribution.places.counts().as_mut_ptr());
        cursor.function.set(ptr::null());
        cursor.bucket.set(UNKNOWN);
        cursor.fuel_on_arrival.set(fuel);
        IN_PROGRESS.set(Some(attribution));
    }

    pub fn finish(&mut self, fuel: i64, profile: &mut Profile) {
        let cursor = cursor();
        cursor.function.set(ptr::null());
        let last_bucket = cursor.bucket.replace(UNKNOWN);
        let spent = cursor.fuel_on_arrival.get() - fuel.max(0);
        self.attribution = IN_PROGRESS.take();
        if let Some(attribution) = &mut self.attribution {
            if let Some(count) = attribution.places.counts().get_mut(last_bucket as usize) {
                *count += spent.max(0) as u64;
            }
            profile.places = mem::take(&mut attribution.places);
        }
    }
}

struct Attribution {
    plugin: Plugin,
    /// These are the profile's own, borrowed for the length of a call.
    places: FuelByPlace,
    /// No bucket is this large.
    counts_in_use: usize,
    /// The bucket of each instruction of each function that has run, by the function's address.
    functions: BTreeMap<usize, Vec<Bucket>>,
    chunks: HashMap<String, Chunk>,
}

struct Chunk {
    shown_path: String,
    /// The name of the function that begins on each line, where one can be read.
    function_names: HashMap<c_int, String>,
    /// The bucket of each line that has run, by the function's first line and its own.
    lines: BTreeMap<(c_int, c_int), Bucket>,
}

impl Attribution {
    fn new(plugin: &Plugin) -> Box<Self> {
        Box::new(Self {
            plugin: plugin.clone(),
            places: FuelByPlace::default(),
            counts_in_use: 0,
            functions: BTreeMap::new(),
            chunks: HashMap::new(),
        })
    }

    fn bucket_of(&mut self, chunk_name: &str, function_line: c_int, line: c_int) -> Bucket {
        if chunk_name == PRELUDE_CHUNK {
            return CALLER;
        }
        let file = chunk_name
            .strip_prefix('@')
            .filter(|file| self.chunks.len() < MAX_CHUNKS || self.chunks.contains_key(*file))
            .unwrap_or(LOADED_CHUNK);
        let chunk = self.chunks.entry(file.to_owned());
        let chunk = chunk.or_insert_with(|| Chunk::new(&self.plugin, file));
        if let Some(&bucket) = chunk.lines.get(&(function_line, line)) {
            return bucket;
        }
        let number = self.places.number_of(chunk.place(function_line, line));
        self.counts_in_use = self.counts_in_use.max(number + 1);
        chunk.lines.insert((function_line, line), number as Bucket);
        number as Bucket
    }
}

impl Chunk {
    fn new(plugin: &Plugin, file: &str) -> Self {
        let source = plugin.sources().get(file).map_or("", String::as_str);
        let function_names = (1..)
            .zip(source.lines())
            .filter_map(|(line, text)| Some((line, function_name(text)?.to_owned())))
            .collect();
        Self {
            shown_path: plugin.shown_path(file),
            function_names,
            lines: BTreeMap::new(),
        }
    }

    fn place(&self, function_line: c_int, line: c_int) -> Place {
        let function = match self.function_names.get(&function_line) {
            Some(name) => name.clone(),
            None if function_line == 0 => TOP_LEVEL.to_owned(),
            None => format!("(function on line {function_line})"),
        };
        Place {
            function,
            file: Some(self.shown_path.clone()),
            line: u32::try_from(line).ok().filter(|&line| line > 0),
        }
    }
}

/// Gives the buckets of a function's instructions, or null if no call is being profiled.
#[unsafe(no_mangle)]
extern "C" fn minos_buckets_of(function: *const c_void, instructions: c_int) -> *mut Bucket {
    IN_PROGRESS.with_borrow_mut(|attribution| {
        let Some(attribution) = attribution else {
            return ptr::null_mut();
        };
        let buckets = attribution.functions.entry(function.addr()).or_default();
        if buckets.len() != instructions as usize {
            *buckets = vec![UNKNOWN; instructions as usize];
        }
        buckets.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn minos_bucket_of(
    chunk_name: *const c_char,
    function_line: c_int,
    line: c_int,
) -> Bucket {
    // SAFETY: the VM passes the running function's chunk name.
    let chunk_name = unsafe { CStr::from_ptr(chunk_name) }
        .to_str()
        .unwrap_or_default();
    IN_PROGRESS.with_borrow_mut(|attribution| {
        let Some(attribution) = attribution else {
            return CALLER;
        };
        let bucket = attribution.bucket_of(chunk_name, function_line, line);
        // A new place may have moved the counts.
        cursor()
            .counts
            .set(attribution.places.counts().as_mut_ptr());
        bucket
    })
}

/// Lua is freeing a function, whose address may then go to another.
#[unsafe(no_mangle)]
extern "C" fn minos_forget_function(function: *const c_void) {
    cursor().function.set(ptr::null());
    // A state may be closed as its thread ends, when the attribution is gone already.
    let _ = IN_PROGRESS.try_with(|attribution| {
        if let Some(attribution) = &mut *attribution.borrow_mut() {
            attribution.functions.remove(&function.addr());
        }
    });
}

/// Lua's functions have no names of their own, so this reads `function NAME(` or `NAME = function`.
fn function_name(heading: &str) -> Option<&str> {
    let (before, after) = heading.split_once("function")?;
    let declared = after
        .split('(')
        .next()
        .map(str::trim)
        .filter(|name| !name.is_empty());
    declared.or_else(|| {
        before
            .trim_end()
            .strip_suffix('=')?
            .split_whitespace()
            .last()
    })
}

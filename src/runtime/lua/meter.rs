//! The Rust half of the meter: the sandbox of a running instance, and the functions that the
//! edited VM calls.
//!
//! The VM calls back at any allocation, while Rust code further up the stack still looks at the
//! same sandbox. So it is only ever shared, and changes through cells.

use super::profiler::Profiler;
use super::trace;
use crate::api::Plugin;
use crate::fault::Fault;
use crate::runtime::stop::Stop;
use mlua::ffi::{self, lua_State};
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::c_void;
use std::ptr;

/// Fuel for the host's own work in a state, and the debt that keeps a stopped instance stopped.
const PLENTY: i64 = 1 << 61;
const BYTES_PER_FUEL: i64 = 8;
const FUEL_PER_ALLOCATION: i64 = 4;

/// `MinosMeter` in vm/meter.h. There is one to a thread, lent to whichever instance is running.
#[repr(C)]
pub struct Meter {
    fuel: Cell<i64>,
    reserve: Cell<i64>,
    sandbox: Cell<*const Sandbox>,
}

unsafe extern "C-unwind" {
    safe fn minos_meter() -> *const c_void;
    pub fn minos_throw(state: *mut lua_State) -> !;
}

/// This thread's meter.
#[inline(always)]
pub fn meter() -> &'static Meter {
    // SAFETY: it is a C thread-local, which lasts as long as the thread, and a `&Meter` cannot
    // leave the thread.
    unsafe { &*minos_meter().cast() }
}

impl Meter {
    #[inline(always)]
    pub fn left(&self) -> i64 {
        self.fuel.get() + self.reserve.get()
    }

    #[inline(always)]
    pub fn set_left(&self, left: i64) {
        self.fuel.set(left - self.reserve.get());
    }

    /// The next instruction or allocation raises, if this was too much.
    #[inline(always)]
    pub fn charge(&self, fuel: i64) {
        self.fuel.set(self.fuel.get() - fuel);
    }

    #[inline(always)]
    pub fn refund(&self, fuel: i64) {
        self.charge(-fuel);
    }

    /// The sandbox of the instance that is running, or null.
    #[inline(always)]
    pub fn sandbox(&self) -> *const Sandbox {
        self.sandbox.get()
    }

    pub fn lend(&self, sandbox: *const Sandbox, fuel: i64, profiling: bool) {
        self.reserve.set(if profiling { fuel + PLENTY } else { 0 });
        self.set_left(fuel);
        self.sandbox.set(sandbox);
    }

    /// Lets the host work in a state that no script has touched.
    pub fn open(&self) {
        self.lend(ptr::null(), PLENTY, false);
    }

    /// No script code runs from here on.
    pub fn shut(&self) {
        self.lend(ptr::null(), -PLENTY, false);
    }
}

/// An instance's limits, and all else that the VM's callbacks need to know about it.
pub struct Sandbox {
    pub plugin: Plugin,
    /// The `Host<R>` of the call in progress.
    pub host: Cell<*mut c_void>,
    pub stop: OnceCell<Stop>,
    /// The error that is unwinding to the host.
    pub error: Cell<Option<Box<Fault>>>,
    pub profiler: Option<RefCell<Profiler>>,
    /// Holds a result while Lua copies it, since a failed copy unwinds without running destructors.
    pub outgoing: RefCell<Vec<u8>>,
    /// How much more of the plugin's own source may be compiled for nothing.
    pub free_source_bytes: Cell<usize>,
    /// The message of the last file that did not compile, by which the error is known when it
    /// reaches the host.
    pub syntax_error: RefCell<Option<String>>,
    /// Whether `math.random` has its seed.
    pub is_seeded: Cell<bool>,
    /// What was typed at the debugger's prompt, and then its answer.
    pub prompt: RefCell<String>,
    pub heap: Heap,
}

pub struct Heap {
    /// mlua's own allocator, and the pointer that it is called with.
    pub inner: ffi::lua_Alloc,
    pub inner_data: *mut c_void,
    pub cap: i64,
    pub used: Cell<i64>,
    /// The size that the heap would have had, if the last allocation was refused.
    pub refused: Cell<Option<i64>>,
}

impl Sandbox {
    /// Ends the instance with a fault that no script can catch.
    ///
    /// # Safety
    /// `state` is a thread of this instance.
    pub unsafe fn stop(&self, state: *mut lua_State, fault: Box<Fault>) {
        self.stop.get_or_init(|| {
            let fuel_left = meter().left();
            // SAFETY: passed on from the caller.
            let (frames, _fuel) = unsafe { trace::frames(state) };
            meter().set_left(-PLENTY);
            Stop {
                fault: fault.with_stack(frames),
                fuel_left,
            }
        });
    }
}

/// Charges for growth and holds the cap, around mlua's own allocator.
pub unsafe extern "C" fn allocate(
    heap: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: this allocator is installed with a pointer to the instance's `Heap`,
    // which outlives it.
    let heap = unsafe { &*heap.cast::<Heap>() };
    // For a new block, `old` is a type tag.
    let old_size = if block.is_null() { 0 } else { old as i64 };
    let growth = new.min(PLENTY as usize) as i64 - old_size;
    let wanted = heap.used.get() + growth;
    if growth > 0 {
        heap.refused.set((wanted > heap.cap).then_some(wanted));
        if wanted > heap.cap {
            return ptr::null_mut();
        }
        let meter = meter();
        meter.charge(FUEL_PER_ALLOCATION + growth / BYTES_PER_FUEL);
        if meter.left() < 0 {
            return ptr::null_mut();
        }
    }
    // SAFETY: the arguments are Lua's own.
    let moved = unsafe { (heap.inner)(heap.inner_data, block, old, new) };
    if new == 0 || !moved.is_null() {
        heap.used.set(wanted);
    }
    moved
}

/// Both running out of fuel and running out of memory unwind as memory errors; the stack is
/// still whole here.
#[unsafe(no_mangle)]
unsafe extern "C" fn minos_on_memory_error(state: *mut lua_State) {
    // SAFETY: a lent sandbox is alive, and `state` is the running thread.
    unsafe {
        let Some(sandbox) = meter().sandbox().as_ref() else {
            return;
        };
        if meter().left() < 0 {
            sandbox.stop(state, Fault::out_of_fuel());
        } else if let Some(wanted) = sandbox.heap.refused.get() {
            sandbox.stop(
                state,
                Fault::out_of_memory(wanted as u64, sandbox.heap.cap as u64),
            );
        }
    }
}

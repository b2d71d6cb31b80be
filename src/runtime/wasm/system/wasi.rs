//! WASI preview 1, for a process that has a terminal and nothing else: no arguments, environment,
//! files or sockets.

use super::call::{
    INERT, RANDOM, SystemBody, SystemCall, SystemFunction, SystemResult, exit, region,
};
use crate::api::Kind::{self, Int, Long};
use crate::api::{LOOKUP, Meta, PRINT};
use crate::fault::Fallible;
use wasmtime::Val;

const SUCCESS: i32 = 0;
const BAD_DESCRIPTOR: i32 = 8;
const INVALID: i32 = 28;
const NOT_SUPPORTED: i32 = 58;
const NOT_SEEKABLE: i32 = 70;

const STANDARD_INPUT: u32 = 0;
const STANDARD_OUTPUT: u32 = 1;
const STANDARD_ERROR: u32 = 2;
const CHARACTER_DEVICE: u8 = 2;
/// Output with no newline is logged in pieces of this size.
const MAX_UNFINISHED_BYTES: usize = 64 << 10;

#[rustfmt::skip]
pub const FUNCTIONS: &[SystemFunction] = &[
    inert("args_get", &[Int, Int], succeed),
    inert("args_sizes_get", &[Int, Int], empty_list_sizes),
    inert("environ_get", &[Int, Int], succeed),
    inert("environ_sizes_get", &[Int, Int], empty_list_sizes),
    inert("clock_res_get", &[Int, Int], clock_resolution),
    inert("clock_time_get", &[Int, Long, Int], clock_time),
    inert("poll_oneoff", &[Int, Int, Int, Int], poll),
    inert("sched_yield", &[], succeed),
    inert("proc_raise", &[Int], |_| status(NOT_SUPPORTED)),
    SystemFunction { result: Kind::Nothing, ..inert("proc_exit", &[Int], exit) },
    priced(RANDOM, "random_get", &[Int, Int], random_bytes),

    priced(PRINT, "fd_write", &[Int, Int, Int, Int], write),
    inert("fd_read", &[Int, Int, Int, Int], read),
    inert("fd_close", &[Int], succeed),
    inert("fd_fdstat_get", &[Int, Int], descriptor_status),
    inert("fd_filestat_get", &[Int, Int], file_status),
    // On this error, libraries turn from positions to plain reads and writes.
    inert("fd_seek", &[Int, Long, Int, Int], not_seekable),
    inert("fd_tell", &[Int, Int], not_seekable),
    inert("fd_pread", &[Int, Int, Int, Long, Int], not_seekable),
    inert("fd_pwrite", &[Int, Int, Int, Long, Int], not_seekable),
    // On this error, libraries stop looking for the folders that they were given.
    inert("fd_prestat_get", &[Int, Int], |_| status(BAD_DESCRIPTOR)),
    inert("fd_prestat_dir_name", &[Int, Int, Int], |_| status(BAD_DESCRIPTOR)),

    inert("fd_advise", &[Int, Long, Long, Int], refuse),
    inert("fd_allocate", &[Int, Long, Long], refuse),
    inert("fd_datasync", &[Int], refuse),
    inert("fd_fdstat_set_flags", &[Int, Int], refuse),
    inert("fd_fdstat_set_rights", &[Int, Long, Long], refuse),
    inert("fd_filestat_set_size", &[Int, Long], refuse),
    inert("fd_filestat_set_times", &[Int, Long, Long, Int], refuse),
    inert("fd_readdir", &[Int, Int, Int, Long, Int], refuse),
    inert("fd_renumber", &[Int, Int], refuse),
    inert("fd_sync", &[Int], refuse),
    inert("path_create_directory", &[Int, Int, Int], refuse),
    inert("path_filestat_get", &[Int, Int, Int, Int, Int], refuse),
    inert("path_filestat_set_times", &[Int, Int, Int, Int, Long, Long, Int], refuse),
    inert("path_link", &[Int, Int, Int, Int, Int, Int, Int], refuse),
    inert("path_open", &[Int, Int, Int, Int, Int, Long, Long, Int, Int], refuse),
    inert("path_readlink", &[Int, Int, Int, Int, Int, Int], refuse),
    inert("path_remove_directory", &[Int, Int, Int], refuse),
    inert("path_rename", &[Int, Int, Int, Int, Int, Int], refuse),
    inert("path_symlink", &[Int, Int, Int, Int, Int], |_| status(BAD_DESCRIPTOR)),
    inert("path_unlink_file", &[Int, Int, Int], refuse),
    inert("sock_accept", &[Int, Int, Int], refuse),
    inert("sock_recv", &[Int, Int, Int, Int, Int, Int], refuse),
    inert("sock_send", &[Int, Int, Int, Int, Int], refuse),
    inert("sock_shutdown", &[Int, Int], refuse),
];

const fn inert(
    name: &'static str,
    parameters: &'static [Kind],
    body: SystemBody,
) -> SystemFunction {
    priced(INERT, name, parameters, body)
}

const fn priced(
    meta: Meta,
    name: &'static str,
    parameters: &'static [Kind],
    body: SystemBody,
) -> SystemFunction {
    SystemFunction {
        name,
        parameters,
        result: Int,
        meta,
        body,
    }
}

fn status(code: i32) -> SystemResult {
    Ok(Some(Val::I32(code)))
}

fn succeed(_: &mut SystemCall) -> SystemResult {
    status(SUCCESS)
}

fn not_seekable(_: &mut SystemCall) -> SystemResult {
    status(NOT_SEEKABLE)
}

/// The first argument is a descriptor, which is either the terminal's or not open.
fn refuse(call: &mut SystemCall) -> SystemResult {
    match call.int(0) {
        ..=STANDARD_ERROR => status(NOT_SUPPORTED),
        _ => status(BAD_DESCRIPTOR),
    }
}

fn empty_list_sizes(call: &mut SystemCall) -> SystemResult {
    let [count, bytes] = call.ints();
    call.write(count, &[0; 4])?;
    call.write(bytes, &[0; 4])?;
    status(SUCCESS)
}

fn clock_resolution(call: &mut SystemCall) -> SystemResult {
    const NANOS: u64 = 1;
    call.write(call.int(1), &NANOS.to_le_bytes())?;
    status(SUCCESS)
}

/// Every clock is the same one.
fn clock_time(call: &mut SystemCall) -> SystemResult {
    let now = call.state.clock.nanos();
    call.write(call.int(2), &now.to_le_bytes())?;
    status(SUCCESS)
}

/// What `poll_oneoff` is asked to wait for.
struct Subscription {
    user_data: [u8; 8],
    kind: u8,
    /// Descriptors are always ready, so only a clock makes this more than zero.
    nanos_to_wait: u64,
}

impl Subscription {
    const BYTES: u32 = 48;
    const EVENT_BYTES: u32 = 32;

    fn read(call: &mut SystemCall, address: u32) -> Fallible<Self> {
        const CLOCK: u8 = 0;
        const ABSOLUTE_TIME: u8 = 1;
        let field = |offset| address.saturating_add(offset);
        let [kind] = call.read(field(8))?;
        let timeout = u64::from_le_bytes(call.read(field(24))?);
        let [flags] = call.read(field(40))?;
        let nanos_to_wait = match kind {
            CLOCK if flags & ABSOLUTE_TIME != 0 => timeout.saturating_sub(call.state.clock.nanos()),
            CLOCK => timeout,
            _ => 0,
        };
        Ok(Self {
            user_data: call.read(address)?,
            kind,
            nanos_to_wait,
        })
    }

    fn event(&self) -> [u8; Self::EVENT_BYTES as usize] {
        let mut event = [0; _];
        event[..8].copy_from_slice(&self.user_data);
        event[10] = self.kind;
        event
    }
}

/// Returns at once, with the clock moved on to the first thing that was waited for.
fn poll(call: &mut SystemCall) -> SystemResult {
    let [subscriptions, events, count, event_count] = call.ints();
    call.host.charge(u64::from(count) * u64::from(LOOKUP))?;
    let subscription = |call: &mut SystemCall, index| {
        Subscription::read(call, element(subscriptions, index, Subscription::BYTES))
    };
    if count == 0 {
        return status(INVALID);
    }
    let mut shortest_wait = u64::MAX;
    for index in 0..count {
        shortest_wait = shortest_wait.min(subscription(call, index)?.nanos_to_wait);
    }
    let mut written = 0;
    for index in 0..count {
        let each = subscription(call, index)?;
        if each.nanos_to_wait == shortest_wait {
            let address = element(events, written, Subscription::EVENT_BYTES);
            call.write(address, &each.event())?;
            written += 1;
        }
    }
    call.state.clock.sleep(shortest_wait);
    call.write(event_count, &written.to_le_bytes())?;
    status(SUCCESS)
}

fn random_bytes(call: &mut SystemCall) -> SystemResult {
    let [start, length] = call.ints();
    call.host.charge(length.into())?;
    match call.host.stream("random_get") {
        Ok(stream) => {
            for chunk in region(&mut call.memory, start, length)?.chunks_mut(8) {
                chunk.copy_from_slice(&stream.bits().to_le_bytes()[..chunk.len()]);
            }
        }
        // Go's runtime asks for a seed as it starts, even in a role that may not draw.
        Err(_) if call.state.is_starting => region(&mut call.memory, start, length)?.fill(0),
        Err(refusal) => return Err(refusal),
    }
    status(SUCCESS)
}

fn write(call: &mut SystemCall) -> SystemResult {
    let [descriptor, pieces, count, written] = call.ints();
    if !matches!(descriptor, STANDARD_OUTPUT | STANDARD_ERROR) {
        return status(BAD_DESCRIPTOR);
    }
    let mut total = 0u32;
    for index in 0..count {
        let piece = element(pieces, index, 8);
        let start = call.read_u32(piece)?;
        let length = call.read_u32(piece.saturating_add(4))?;
        call.host.charge(u64::from(length) + u64::from(LOOKUP))?;
        log(call, start, length)?;
        total = total.saturating_add(length);
    }
    call.write(written, &total.to_le_bytes())?;
    status(SUCCESS)
}

/// Prints each line that these bytes complete.
fn log(call: &mut SystemCall, start: u32, length: u32) -> Fallible<()> {
    let mut line = std::mem::take(&mut call.state.unfinished_line);
    for &byte in region(&mut call.memory, start, length)?.iter() {
        if byte == b'\n' || line.len() == MAX_UNFINISHED_BYTES {
            call.host.charge(LOOKUP.into())?;
            call.host.print(&String::from_utf8_lossy(&line))?;
            line.clear();
        }
        if byte != b'\n' {
            line.push(byte);
        }
    }
    call.state.unfinished_line = line;
    Ok(())
}

/// Standard input is at its end.
fn read(call: &mut SystemCall) -> SystemResult {
    let [descriptor, _, _, bytes_read] = call.ints();
    if descriptor != STANDARD_INPUT {
        return status(BAD_DESCRIPTOR);
    }
    call.write(bytes_read, &[0; 4])?;
    status(SUCCESS)
}

/// Looking like a terminal makes C flush each line, so that output lands on the right turn.
fn descriptor_status(call: &mut SystemCall) -> SystemResult {
    let mut fdstat = [0; 24];
    fdstat[0] = CHARACTER_DEVICE;
    describe_terminal(call, &fdstat)
}

fn file_status(call: &mut SystemCall) -> SystemResult {
    let mut filestat = [0; 64];
    filestat[16] = CHARACTER_DEVICE;
    describe_terminal(call, &filestat)
}

fn describe_terminal(call: &mut SystemCall, description: &[u8]) -> SystemResult {
    let [descriptor, address] = call.ints();
    if descriptor > STANDARD_ERROR {
        return status(BAD_DESCRIPTOR);
    }
    call.write(address, description)?;
    status(SUCCESS)
}

/// The address of an element of an array. One that would wrap round lies outside the memory.
fn element(array: u32, index: u32, element_bytes: u32) -> u32 {
    array.saturating_add(index.saturating_mul(element_bytes))
}

//! The `minos` command.

#[global_allocator]
static ALLOCATOR: minos::CountingAllocator = minos::CountingAllocator;

fn main() -> std::process::ExitCode {
    minos::run_command_line()
}

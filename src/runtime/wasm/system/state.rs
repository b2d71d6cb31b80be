//! All that the system functions remember of an instance.

#[derive(Default)]
pub struct SystemState {
    /// What has been written since the last newline.
    pub unfinished_line: Vec<u8>,
    /// Whether the start function or `_initialize` is running.
    pub is_starting: bool,
    pub clock: FuelClock,
}

/// Shows a nanosecond for each unit of fuel that the instance has spent, and all the time that it
/// has asked to sleep.
///
/// A clock that moved only when read would not do. Go times its collector against the rest of the
/// program, and would stop collecting.
#[derive(Default)]
pub struct FuelClock {
    nanos: u64,
    /// The fuel that was left when the clock was last set.
    fuel_left: i64,
}

impl FuelClock {
    #[inline]
    pub fn begin_call(&mut self, fuel_left: i64) {
        self.fuel_left = fuel_left;
    }

    /// Moves on by the fuel that this call has spent since the clock was last set.
    #[inline]
    pub fn catch_up(&mut self, fuel_left: i64) {
        self.sleep(self.fuel_left.abs_diff(fuel_left));
        self.fuel_left = fuel_left;
    }

    #[inline]
    pub fn sleep(&mut self, nanos: u64) {
        self.nanos = self.nanos.saturating_add(nanos);
    }

    pub fn nanos(&self) -> u64 {
        self.nanos
    }
}

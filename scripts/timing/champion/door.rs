//! What watching one door proves about its period.

/// The period divides every turn on which the door was open, and exceeds every run of turns for
/// which it stayed shut.
/// Those two numbers hold nearly all the evidence, in a size that does not depend on L.
#[derive(Clone, Copy, Default)]
pub struct Door {
    /// The gcd of the turns on which it was seen open; 0 if there were none.
    pub opens_every: u32,
    longest_finished_run: u32,
    /// The first turn of the current run; 0 while the door is out of sight.
    shut_since: u32,
}

impl Door {
    pub fn seen_shut(&mut self, turn: u32) {
        if self.shut_since == 0 {
            self.shut_since = turn;
        }
    }

    pub fn goes_out_of_sight(&mut self, turn: u32) {
        self.longest_finished_run = self.longest_run(turn - 1);
        self.shut_since = 0;
    }

    pub fn seen_open(&mut self, turn: u32) {
        self.longest_finished_run = self.longest_run(turn - 1);
        self.shut_since = turn + 1;
        self.opens_every = gcd(turn, self.opens_every);
    }

    pub fn was_seen(&self) -> bool {
        self.shut_since | self.longest_finished_run | self.opens_every != 0
    }

    /// The most turns in a row for which it has been seen shut. Meaningless once the period
    /// is proved.
    pub fn longest_run(&self, turn: u32) -> u32 {
        let current = if self.shut_since == 0 {
            0
        } else {
            turn + 1 - self.shut_since
        };
        self.longest_finished_run.max(current)
    }

    /// The shortest period that it could have.
    pub fn least_period(&self, turn: u32) -> u32 {
        self.proved_period()
            .unwrap_or_else(|| self.longest_run(turn) + 1)
    }

    /// The period, once every smaller divisor of `opens_every` is ruled out.
    pub fn proved_period(&self) -> Option<u32> {
        (self.opens_every != 0 && self.longest_finished_run >= self.opens_every / 2)
            .then_some(self.opens_every)
    }
}

fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The period of a crossing between two doors.
pub fn lcm(a: u32, b: u32) -> u32 {
    (a / gcd(a, b)).saturating_mul(b)
}

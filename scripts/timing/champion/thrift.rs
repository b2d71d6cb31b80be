//! Spreads the game's fuel over its turns.

/// Over 10,000 turns these come to 9.3G, inside the default total of 10G.
const OPENING_BALANCE: i64 = 300_000_000;
const INCOME: i64 = 900_000;
/// A plan that still holds is kept for a turn for each such number of cells that its
/// search visited.
/// Cells are counted rather than fuel so that the compiler and the host's prices seldom change
/// a move.
const VISITS_PER_TURN_KEPT: u32 = 300;
/// Early plans rest on little evidence, so none is kept for longer than the game's age divided
/// by this.
const AGE_PER_TURN_KEPT: u32 = 16;

pub struct Thrift {
    balance: i64,
    plan_kept_until: u32,
    /// The fuel on offer on the first turn.
    step_budget: Option<i64>,
}

impl Thrift {
    pub fn new() -> Self {
        Self {
            balance: OPENING_BALANCE,
            plan_kept_until: 0,
            step_budget: None,
        }
    }

    /// Whether the game's total is running out, as it may under a raised turn limit. The host then
    /// offers less.
    pub fn is_spent(&mut self, fuel_left: i64) -> bool {
        fuel_left < *self.step_budget.get_or_insert(fuel_left)
    }

    pub fn in_credit(&self) -> bool {
        self.balance > 0
    }

    pub fn may_reconsider(&self, turn: u32) -> bool {
        turn >= self.plan_kept_until
    }

    pub fn planned(&mut self, turn: u32, visits: u32) {
        self.plan_kept_until =
            turn + (1 + visits / VISITS_PER_TURN_KEPT).min(turn / AGE_PER_TURN_KEPT);
    }

    pub fn end_turn(&mut self, spent: i64) {
        self.balance += INCOME - spent;
    }
}

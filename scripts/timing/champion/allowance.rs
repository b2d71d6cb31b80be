//! Spreads the game's fuel over its turns.

/// Under the default budgets, these come to under 10G in 10,000 turns.
const OPENING_BALANCE: i64 = 300_000_000;
const INCOME: f32 = 900_000.0;

pub struct Allowance {
    balance: i64,
}

impl Allowance {
    pub fn new() -> Self {
        Self { balance: OPENING_BALANCE }
    }

    pub fn in_credit(&self) -> bool {
        self.balance > 0
    }

    pub fn end_turn(&mut self, spent: i64) {
        self.balance += INCOME as i64 - spent;
    }
}

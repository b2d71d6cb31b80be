//! What one role has spent in one game, and the turns that it owes for borrowing.
//!
//! Both games and both audits keep their books here, so they cannot disagree about an overdraft.

use crate::fuel::{Amount, Budgets};

/// One role's spending in one game.
pub struct Account {
    budgets: Budgets,
    spent: u64,
    /// The turns that the last call still takes, counting the one on which its answer applies.
    busy_turns: u32,
}

impl Account {
    /// A role that does not remember has no overdraft, since idling would tell it the turn.
    pub fn new(mut budgets: Budgets, remembers: bool) -> Self {
        if !remembers {
            budgets.overdraft = 0;
        }
        Self {
            budgets,
            spent: 0,
            busy_turns: 0,
        }
    }

    pub fn budgets(&self) -> &Budgets {
        &self.budgets
    }

    /// What is left of the total.
    pub fn total_left(&self) -> Amount {
        self.budgets.total_fuel.minus(self.spent)
    }

    /// Whether the role is still paying for an earlier call, and so is not called on this turn.
    #[inline]
    pub fn is_in_debt(&self) -> bool {
        self.busy_turns > 0
    }

    /// Whether the role could have spent this much on this turn.
    pub fn allows_on_turn(&self, fuel: u64) -> bool {
        let limit = self.budgets.step_limit().min(self.total_left());
        fuel == 0 || (!self.is_in_debt() && fuel <= limit.ceiling())
    }

    /// Whether `count` pre-games could have spent this much between them. A swap
    /// brings a second one.
    pub fn allows_in_pre_games(&self, fuel: u64, count: usize) -> bool {
        let each = self.budgets.setup_fuel.ceiling();
        fuel <= each.saturating_mul(count as u64) && fuel <= self.total_left().ceiling()
    }

    pub fn pay_for_pre_game(&mut self, fuel: u64) {
        self.spent = self.spent.saturating_add(fuel);
    }

    /// Pays for the call that begins on this turn. It takes a turn for each step budget begun.
    #[inline]
    pub fn pay_for_call(&mut self, fuel: u64) {
        self.spent = self.spent.saturating_add(fuel);
        let budget = self.budgets.step_fuel.ceiling();
        self.busy_turns = if fuel <= budget {
            1
        } else {
            u32::try_from(fuel.div_ceil(budget.max(1))).unwrap_or(u32::MAX)
        };
    }

    /// Ends a turn, and says whether the role idled through it. If not, its answer applies.
    #[inline]
    pub fn end_turn(&mut self) -> bool {
        self.busy_turns = self.busy_turns.saturating_sub(1);
        self.is_in_debt()
    }

    /// Follows one recorded turn, and says whether the role idled through it.
    pub fn follow_turn(&mut self, fuel: u64) -> bool {
        if !self.is_in_debt() {
            self.pay_for_call(fuel);
        }
        self.end_turn()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account(remembers: bool) -> Account {
        let budgets = Budgets {
            step_fuel: Amount::new(100),
            total_fuel: Amount::new(600),
            ..Budgets::default()
        };
        Account::new(budgets, remembers)
    }

    #[test]
    fn a_turn_is_owed_for_each_extra_budget_begun() {
        let idle_turns = |fuel| {
            let mut account = account(true);
            account.pay_for_call(fuel);
            (0..).take_while(|_| account.end_turn()).count()
        };
        assert_eq!(
            [0, 100, 101, 200, 250, 400].map(idle_turns),
            [0, 0, 1, 1, 2, 3]
        );
    }

    #[test]
    fn a_turn_may_spend_its_overdraft_unless_it_is_in_debt_or_past_the_total() {
        assert!(account(false).allows_on_turn(100) && !account(false).allows_on_turn(101));
        let mut account = account(true);
        assert!(account.allows_on_turn(400) && !account.allows_on_turn(401));
        assert!(account.follow_turn(400) && !account.allows_on_turn(1));
        while account.follow_turn(0) {}
        assert!(account.allows_on_turn(200) && !account.allows_on_turn(201));
    }
}

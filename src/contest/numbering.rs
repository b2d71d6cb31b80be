//! The order of a contest's games: round by round, each way of casting entries in the roles, at each setting.

/// No game is held in memory. Each follows from its number.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub rounds: usize,
    pub entries: usize,
    pub roles: usize,
    pub settings: usize,
}

/// Which game a number stands for.
#[derive(Debug, PartialEq)]
pub struct Slot {
    pub round: usize,
    /// The entry in each role. No entry has two roles in one game.
    pub cast: Vec<usize>,
    pub setting: usize,
}

impl Numbering {
    /// How many entries are left for a role, once the roles before it are cast.
    fn choices(&self, role: usize) -> usize {
        self.entries.saturating_sub(role)
    }

    pub fn games_per_round(&self) -> usize {
        (0..self.roles).fold(self.settings, |count, role| {
            count.saturating_mul(self.choices(role))
        })
    }

    pub fn game_count(&self) -> usize {
        self.games_per_round().saturating_mul(self.rounds)
    }

    pub fn number(&self, round: usize, cast: &[usize], setting: usize) -> usize {
        let casting = cast
            .iter()
            .enumerate()
            .fold(round, |number, (role, &entry)| {
                let taken_before = cast[..role].iter().filter(|&&other| other < entry).count();
                number * self.choices(role) + entry - taken_before
            });
        casting * self.settings + setting
    }

    /// The inverse of [`Self::number`].
    pub fn slot(&self, number: usize) -> Slot {
        let mut rest = number / self.settings;
        let mut cast = vec![0; self.roles];
        for role in (0..self.roles).rev() {
            cast[role] = rest % self.choices(role);
            rest /= self.choices(role);
            // The later roles chose among the entries that this one left.
            let (earlier, later) = cast.split_at_mut(role + 1);
            later
                .iter_mut()
                .filter(|entry| **entry >= earlier[role])
                .for_each(|entry| *entry += 1);
        }
        Slot {
            round: rest,
            cast,
            setting: number % self.settings,
        }
    }

    /// The games in which an entry has a role, in order.
    pub fn games_of(
        &self,
        entry: usize,
        role: usize,
    ) -> impl Iterator<Item = usize> + Send + Clone + use<> {
        let all = *self;
        let among_the_others = Self {
            entries: all.entries - 1,
            roles: all.roles - 1,
            ..all
        };
        (0..among_the_others.game_count()).map(move |nth| {
            let Slot {
                round,
                mut cast,
                setting,
            } = among_the_others.slot(nth);
            cast.iter_mut()
                .filter(|other| **other >= entry)
                .for_each(|other| *other += 1);
            cast.insert(role, entry);
            all.number(round, &cast, setting)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn every_game_has_one_number_with_any_count_of_roles() {
        for (roles, casts) in [(1, 4), (2, 12), (3, 24)] {
            let numbering = Numbering {
                rounds: 2,
                entries: 4,
                roles,
                settings: 3,
            };
            assert_eq!(numbering.game_count(), 2 * casts * 3);
            let all = || 0..numbering.game_count();
            for number in all() {
                let Slot {
                    round,
                    cast,
                    setting,
                } = numbering.slot(number);
                assert_eq!(
                    cast.iter()
                        .filter(|&&entry| entry < 4)
                        .collect::<HashSet<_>>()
                        .len(),
                    roles
                );
                assert_eq!(numbering.number(round, &cast, setting), number);
            }
            let last = roles - 1;
            let with_entry_2_last = all().filter(|&number| numbering.slot(number).cast[last] == 2);
            assert!(numbering.games_of(2, last).eq(with_entry_2_last));
        }
    }
}

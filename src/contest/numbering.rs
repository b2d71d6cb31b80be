//! The order of a contest's games: round by round, each way of casting entries in the roles,
//! at each setting.

/// A worker can keep about this many entries compiled, in each of two roles.
const MOST_IN_A_GROUP: usize = 100;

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

    /// Every game once, in the order to play them in. A large field is split into groups, and each
    /// way of giving a group to each role plays all its rounds before the next, so that workers
    /// need not load an entry for every game.
    pub fn order_of_play(&self) -> impl Iterator<Item = usize> + Send + use<> {
        let all = *self;
        let groups = all.entries.div_ceil(MOST_IN_A_GROUP);
        let group_size = all.entries.div_ceil(groups.max(1));
        let numbers_among = move |cast_groups: Vec<usize>| {
            let casts: Vec<_> = sequences(all.roles, group_size)
                .map(|members| {
                    let entry = |(group, member)| group * group_size + member;
                    cast_groups
                        .iter()
                        .zip(members)
                        .map(entry)
                        .collect::<Vec<_>>()
                })
                .filter(|cast| all.is_cast(cast))
                .collect();
            let games_per_round = casts.len() * all.settings;
            (0..all.rounds * games_per_round).map(move |nth| {
                let cast = &casts[nth % games_per_round / all.settings];
                all.number(nth / games_per_round, cast, nth % all.settings)
            })
        };
        sequences(all.roles, groups).flat_map(numbers_among)
    }

    /// Whether these are entries, and no two are the same.
    fn is_cast(&self, cast: &[usize]) -> bool {
        (0..cast.len()).all(|role| cast[role] < self.entries && !cast[..role].contains(&cast[role]))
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

/// Every sequence of `length` numbers below `limit`, in order.
fn sequences(length: usize, limit: usize) -> impl Iterator<Item = Vec<usize>> + Send {
    let length = length as u32;
    (0..limit.pow(length)).map(move |nth| {
        (0..length)
            .rev()
            .map(|place| nth / limit.pow(place) % limit)
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn a_large_field_is_played_a_group_at_a_time_and_a_small_one_in_order() {
        let numbering = |entries, roles| Numbering {
            rounds: 3,
            entries,
            roles,
            settings: 2,
        };
        for small in [numbering(0, 1), numbering(100, 1), numbering(7, 2)] {
            assert!(small.order_of_play().eq(0..small.game_count()));
        }
        for large in [numbering(251, 1), numbering(103, 2)] {
            let mut order: Vec<_> = large.order_of_play().collect();
            order.sort();
            assert!(order.into_iter().eq(0..large.game_count()));
        }
        let large = numbering(2000, 1);
        let order: Vec<_> = large.order_of_play().collect();
        for games in order.chunks(600) {
            let casts: HashSet<_> = games
                .iter()
                .map(|&number| large.slot(number).cast)
                .collect();
            assert_eq!(casts.len(), 100);
        }
    }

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

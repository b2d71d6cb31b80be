//! Stable sorting that is compiled once.
//!
//! The standard sort is compiled again for each comparison that it is given, and each copy is
//! some 7 KB of code. It is the quicker one, so games and resampling still use it.

use std::cmp::Ordering;

pub trait Sorting<T> {
    /// As [`slice::sort_by`].
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As [`slice::sort_by_cached_key`].
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sorting<T> for Vec<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &|one, other| compare(&self[one], &self[other]));
        rearrange(self, order);
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = sorted_indices(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        rearrange(self, order);
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&one, &other| compare(one, other));
    indices
}

/// Puts the item that was at `order[place]` at `place`, by following each cycle round.
fn rearrange<T>(items: &mut [T], mut order: Vec<usize>) {
    for start in 0..items.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start || source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn it_agrees_with_the_standard_sort_even_on_ties(
            items in prop::collection::vec((0..5u8, any::<u8>()), 0..40)
        ) {
            let [mut standard, mut by_key, mut by_comparison] = [(); 3].map(|()| items.clone());
            standard.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            by_comparison.order_by(|one, other| one.0.cmp(&other.0));
            prop_assert_eq!(&by_key, &standard);
            prop_assert_eq!(&by_comparison, &standard);
        }
    }
}

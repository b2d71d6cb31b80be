//! What a thread has compiled, so that a contest does not compile an entry again for every game.

use super::per_thread;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// Each language may keep this much. A contest plays its entries in groups, and this
/// must hold a group.
const MOST_BYTES: usize = 256 << 20;

/// Values of `T` by their source's content.
pub struct Compiled<T> {
    known: HashMap<String, Kept<T>>,
    bytes: usize,
    /// How many values have been asked for.
    requests: u64,
}

struct Kept<T> {
    value: Rc<T>,
    bytes: usize,
    last_request: u64,
}

impl<T: 'static> Compiled<T> {
    /// `compile` also says about how many bytes its result holds.
    pub fn get(key: &str, compile: impl FnOnce() -> (T, usize)) -> Rc<T> {
        let cache = per_thread(|| {
            RefCell::new(Self {
                known: HashMap::new(),
                bytes: 0,
                requests: 0,
            })
        });
        if let Some(known) = cache.borrow_mut().find(key) {
            return known;
        }
        let (value, bytes) = compile();
        let value = Rc::new(value);
        cache.borrow_mut().keep(key, value.clone(), bytes);
        value
    }

    fn find(&mut self, key: &str) -> Option<Rc<T>> {
        self.requests += 1;
        let kept = self.known.get_mut(key)?;
        kept.last_request = self.requests;
        Some(kept.value.clone())
    }

    fn keep(&mut self, key: &str, value: Rc<T>, bytes: usize) {
        while self.bytes + bytes > MOST_BYTES && !self.known.is_empty() {
            self.forget_the_idlest();
        }
        self.bytes += bytes;
        let last_request = self.requests;
        self.known.insert(
            key.to_owned(),
            Kept {
                value,
                bytes,
                last_request,
            },
        );
    }

    /// Forgets the quarter of the values that have gone unused longest, so that the sorting is
    /// seldom needed.
    fn forget_the_idlest(&mut self) {
        let mut requests: Vec<_> = self.known.values().map(|kept| kept.last_request).collect();
        requests.sort_unstable();
        let newest_to_go = requests[requests.len() / 4];
        self.known
            .retain(|_, kept| kept.last_request > newest_to_go);
        self.bytes = self.known.values().map(|kept| kept.bytes).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_it_is_full_it_forgets_what_has_gone_unused_longest() {
        // Two values fit. Each is the round in which it was compiled.
        let compile = |key: &str, round: u32| *Compiled::get(key, || (round, 100 << 20));
        assert_eq!(
            [compile("a", 1), compile("b", 1), compile("a", 2)],
            [1, 1, 1]
        );
        assert_eq!(
            [compile("c", 3), compile("a", 3), compile("b", 3)],
            [3, 1, 3]
        );
    }
}

//! Limits on how often something may be done, and on how much at once.

use super::reply::header_text;
use crate::server::clock;
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use crate::sync::lock;
use axum::http::request::Parts;
use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const MINUTE_MS: i64 = 60_000;

/// Allows each key a minute's worth at once, and then a steady rate.
pub struct Rate<Key> {
    what: &'static str,
    per_minute: i64,
    /// By key: when all that it has done will have been forgotten.
    clear_at_ms: Mutex<HashMap<Key, i64>>,
}

impl<Key: Hash + Eq> Rate<Key> {
    pub fn new(per_minute: i64, what: &'static str) -> Self {
        Self {
            what,
            per_minute,
            clear_at_ms: Mutex::default(),
        }
    }

    pub fn take(&self, key: Key) -> Result<(), Refusal> {
        let now_ms = clock::now_ms();
        let mut all = lock(&self.clear_at_ms);
        // One that is further ahead is from before the clock was put back.
        all.retain(|_, clear_at_ms| (1..=MINUTE_MS).contains(&(*clear_at_ms - now_ms)));
        let clear_at_ms = all.entry(key).or_insert(now_ms);
        let then_ms = *clear_at_ms + MINUTE_MS / self.per_minute;
        let wait_ms = then_ms - now_ms - MINUTE_MS;
        if wait_ms > 0 {
            let limit = format!("the limit is {} {} a minute", self.per_minute, self.what);
            return Err(Refusal::too_often(
                &limit,
                Duration::from_millis(wait_ms as u64),
            ));
        }
        *clear_at_ms = then_ms;
        Ok(())
    }

    fn give_back(&self, key: &Key) {
        if let Some(clear_at_ms) = lock(&self.clear_at_ms).get_mut(key) {
            *clear_at_ms -= MINUTE_MS / self.per_minute;
        }
    }
}

/// Limits the guessing of a secret. Only wrong guesses count, so a whole class can come
/// from one address.
pub struct Guesses {
    by_address: Rate<IpAddr>,
    /// The limit for a guesser who has many addresses, or can claim to.
    from_anywhere: Rate<()>,
}

impl Guesses {
    pub fn new(what: &'static str) -> Self {
        Self {
            by_address: Rate::new(60, what),
            from_anywhere: Rate::new(600, what),
        }
    }

    /// Counts a guess. Past the limit even a right one is refused, or the refusal would tell it
    /// from a wrong one.
    pub fn admit(&self, request: &Parts, is_right: bool) -> Result<(), Refusal> {
        let address = address(request);
        self.by_address.take(address)?;
        let admitted = self.from_anywhere.take(());
        if is_right || admitted.is_err() {
            self.by_address.give_back(&address);
        }
        if is_right && admitted.is_ok() {
            self.from_anywhere.give_back(&());
        }
        admitted
    }
}

/// Where a request comes from. A proxy on this machine is believed when it says whose
/// request it passes on.
pub fn address(request: &Parts) -> IpAddr {
    let peer = request.extensions.get::<SocketAddr>();
    let peer = peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| {
        peer.ip().to_canonical()
    });
    let forwarded = header_text(&request.headers, "x-forwarded-for")
        .filter(|_| peer.is_loopback())
        .and_then(|list| list.rsplit(',').next()?.trim().parse().ok());
    forwarded.unwrap_or(peer)
}

/// Limits a team's requests that cost the server something: uploads, practice games and replays.
pub struct Effort {
    rate: Rate<TeamId>,
    under_way: Arc<Mutex<HashMap<TeamId, usize>>>,
}

/// One such request, until this is dropped.
pub struct UnderWay {
    team: TeamId,
    all: Arc<Mutex<HashMap<TeamId, usize>>>,
}

impl Effort {
    const MOST_AT_ONCE: usize = 6;

    pub fn new() -> Self {
        Self {
            rate: Rate::new(240, "uploads, practice games and replays"),
            under_way: Arc::default(),
        }
    }

    pub fn begin(&self, team: TeamId) -> Result<UnderWay, Refusal> {
        self.rate.take(team)?;
        let mut under_way = lock(&self.under_way);
        let count = under_way.entry(team).or_default();
        if *count == Self::MOST_AT_ONCE {
            let limit = format!("the limit is {count} {} at once", self.rate.what);
            return Err(Refusal::too_often(&limit, Duration::from_secs(1)));
        }
        *count += 1;
        let all = self.under_way.clone();
        Ok(UnderWay { team, all })
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        let mut all = lock(&self.all);
        all.entry(self.team).and_modify(|count| *count -= 1);
    }
}

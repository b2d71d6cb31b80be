//! The editor's Compare: `minos compare` of a team's entry and its draft, on practice games.

use super::answers::{Comparison, Regression, SourceFile};
use super::live::Live;
use super::practice::seed_text;
use super::refusal::Refusal;
use super::team::TeamId;
use crate::contest::Candidate;
use crate::practice::compare::{self, DEFAULT_ALPHA, DEFAULT_PAIRS, NEW, OLD};
use crate::practice::{Arena, PlayedTrial, Repeats, Series};
use crate::referee::{Player, Pool};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use std::time::{Duration, Instant};

/// No pair of games begins after this, and the verdict is that of those before.
const PLAYING_TIME: Duration = Duration::from_secs(45);
/// A game that is still going then is stopped.
pub const LONGEST: Duration = Duration::from_secs(100);

#[derive(Deserialize)]
pub struct ComparisonOrder {
    files: Vec<SourceFile>,
    #[serde(default)]
    seed: Value,
}

pub fn compare(
    live: &Live,
    team: TeamId,
    order: ComparisonOrder,
    pool: &Pool,
) -> Result<Comparison, Refusal> {
    let deadline = Instant::now() + PLAYING_TIME;
    let register = live.ledger.register();
    let team = register.team(team)?;
    team.check_not_removed()?;
    let no_entry =
        || Refusal::conflict("there is no entry to compare with yet, so submit one first");
    let entry = team.entry().ok_or_else(no_entry)?;
    let (entry, entry_number) = (entry.id, team.number_of(entry));
    drop(register);
    let draft = live.ground.read_player(order.files, "draft");
    let draft =
        draft.map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))?;
    let candidates = [Player::new(live.ledger.plugin(entry)?), draft].map(Candidate::of);

    let Arena { rules, roles, .. } = &*live.ground.arena;
    let arena =
        Arena::new(rules.clone(), roles.clone(), Vec::new(), &[], pool)?.ready_to_score(pool)?;
    let series = Series {
        arena: &arena,
        candidates: &candidates,
        seed: &seed_text(&order.seed),
        most: DEFAULT_PAIRS,
        is_out_of_time: &|| Instant::now() > deadline,
    };
    let found = compare::compare(&series, DEFAULT_ALPHA, Repeats::default(), pool, &|_| {})?;
    let regression = |pair: &PlayedTrial| Regression {
        title: arena.sparring.describe(&pair.trial),
        gain: pair.gain(),
        endings: [OLD, NEW].map(|version| pair.attempts[version].ending.clone()),
        trial: pair.trial.clone(),
    };
    Ok(Comparison {
        entry,
        entry_number,
        verdict: found.verdict,
        is_exact: found.is_exact,
        is_out_of_time: Instant::now() > deadline,
        pairs: found.pairs.len(),
        scores: [OLD, NEW].map(|version| found.mean(version)),
        faults: [OLD, NEW].map(|version| found.faults(version)),
        interval: found.interval,
        tally: found.tally(),
        legend: arena.sparring.legend(),
        regressions: found.regressions().into_iter().map(regression).collect(),
    })
}

//! The editor's Run, in a contest or the playground.

use super::bodies;
use super::reply::{self, Reply, playing};
use crate::referee::Pool;
use crate::server::practice::{PracticeGround, PracticeOrder};
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use axum::body::Body;
use std::sync::Arc;

const MAX_ORDER_BYTES: usize = 2 << 20;

pub async fn read_order(body: Body) -> Result<PracticeOrder, Refusal> {
    let (bytes, _) = bodies::read(body, MAX_ORDER_BYTES, 0).await?;
    bodies::parse_json(&bytes)
}

pub async fn run(
    ground: Arc<PracticeGround>,
    pool: &Pool,
    team: TeamId,
    order: PracticeOrder,
) -> Reply {
    reply::ok(playing(pool, team, move |worker| ground.play(order, worker)).await?)
}

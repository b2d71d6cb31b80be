//! The editor's Run, in a contest or the playground.

use super::bodies;
use super::reply::{self, Reply, blocking};
use crate::error::Error;
use crate::server::crew::Crew;
use crate::server::practice::{PracticeGround, PracticeOrder, PracticeTask};
use crate::server::refusal::Refusal;
use crate::server::register::TeamId;
use axum::body::Body;
use std::sync::Arc;
use tokio::sync::oneshot;

const MAX_ORDER_BYTES: usize = 2 << 20;

pub async fn read_order(body: Body) -> Result<PracticeOrder, Refusal> {
    let (bytes, _) = bodies::read(body, MAX_ORDER_BYTES, 0).await?;
    bodies::parse_json(&bytes)
}

/// Plays a practice game. If the asker goes away, the game is dropped from the queue.
pub async fn run(
    ground: Arc<PracticeGround>,
    crew: &Crew,
    team: TeamId,
    order: PracticeOrder,
) -> Reply {
    let (asker, answer) = oneshot::channel();
    if let Some(task) = blocking(move || Ok(PracticeTask::new(&ground, order, asker))).await? {
        crew.add(team, task);
    }
    reply::ok(answer.await.map_err(Error::new)??)
}

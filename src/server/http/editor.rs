//! What the editor does in both a contest and the playground: Run, and finding syntax errors.

use super::bodies;
use super::reply::{self, Reply, playing};
use crate::referee::{Pool, SyntaxJob};
use crate::server::answers::{SourceFile, Syntax};
use crate::server::practice::{PracticeGround, PracticeOrder};
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use crate::server::upload::{MAX_DRAFT_BYTES, Upload};
use axum::body::Body;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// Reads a body that holds the editor's files.
pub async fn read_order<T: DeserializeOwned>(body: Body) -> Result<T, Refusal> {
    let (bytes, _) = bodies::read(body, MAX_DRAFT_BYTES, 0).await?;
    bodies::parse_json(&bytes)
}

pub async fn run(
    ground: Arc<PracticeGround>,
    pool: &Pool,
    team: TeamId,
    order: PracticeOrder,
    upload: Option<Upload>,
) -> Reply {
    reply::ok(playing(pool, team, move |worker| ground.play(order, upload, worker)).await?)
}

/// The language's own parser reads the file, in a worker, since the text is a stranger's.
pub async fn syntax(pool: &Pool, team: TeamId, body: Body) -> Reply {
    let SourceFile { name, text } = read_order(body).await?;
    let fault = match SyntaxJob::of(&name, text) {
        Some(job) => playing(pool, team, move |worker| Ok(worker.run(&job)?)).await?,
        None => None,
    };
    reply::ok(Syntax { fault })
}

//! What the map editor does in both a contest and the playground.

use super::bodies;
use super::editor::read_order;
use super::reply::{self, Reply, blocking, playing};
use crate::contest::{MapLimits, MapRules, Rulebook, workshop};
use crate::error::Error;
use crate::referee::Pool;
use crate::server::answers::{MapKit, MapText};
use crate::server::practice::PracticeGround;
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use crate::server::upload::{MAX_DRAFT_BYTES, Upload};
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::request::Parts;

/// Map files may be indented, which makes them ten times as large.
const MAX_FILE_BYTES: usize = 4 * MAX_DRAFT_BYTES;

fn limits(rules: &Rulebook) -> Result<MapLimits, Refusal> {
    let limits = rules.format.map_rules().map(MapRules::limits);
    limits.ok_or_else(|| Refusal::conflict("this game has no maps"))
}

fn unusable(error: Error) -> Refusal {
    Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string())
}

/// `rules` are those under which maps are handed in.
pub fn kit(rules: &Rulebook, ground: &PracticeGround) -> Reply {
    let mut choices = ground.kit().choices;
    choices.retain(|list| list.key == "setting");
    reply::ok(MapKit {
        limits: limits(rules)?,
        players: workshop::built_in_walkers(),
        choices,
        starter: workshop::STARTER,
        reference: workshop::designer_catalog().to_json(),
    })
}

/// Does what the address ends in: `report` on a map, `mend` it, or `open` a file or a script.
pub async fn work(
    rules: &Rulebook,
    pool: &Pool,
    team: TeamId,
    request: Parts,
    body: Body,
) -> Reply {
    let most = limits(rules)?.max_frequency;
    match request.uri.path().rsplit('/').next() {
        Some("report") => {
            let MapText { map } = read_order(body).await?;
            blocking(move || reply::ok(workshop::report(map.as_bytes(), most).map_err(unusable)?))
                .await
        }
        Some("mend") => {
            let MapText { map } = read_order(body).await?;
            let map =
                blocking(move || workshop::mend(map.as_bytes(), most).map_err(unusable)).await?;
            reply::ok(MapText { map })
        }
        Some("open") => {
            let size = bodies::query(&request.uri, "size").unwrap_or_default();
            let (bytes, _room) = bodies::read(body, MAX_FILE_BYTES, bodies::FRAMING_BYTES).await?;
            let upload =
                Upload::of_files(bodies::files(request, bytes).await?).map_err(unusable)?;
            let map = playing(pool, team, move |worker| {
                workshop::open(upload.root().map_err(unusable)?, &size, worker)?.map_err(unusable)
            });
            reply::ok(MapText { map: map.await? })
        }
        _ => Err(Refusal::not_found("page or route")),
    }
}

//! A team's drafts, and what it can learn of one before it submits.

use super::caller::{App, Caller, ForTeam};
use super::editor;
use super::reply::{self, Reply, blocking};
use crate::referee::Priority;
use crate::server::answers::{DraftConflict, DraftSaved, DraftVersions, Source, TeamNews};
use crate::server::comparison;
use crate::server::drafts::{self, Saved};
use crate::server::refusal::Refusal;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;

pub async fn read(State(app): State<App>, ForTeam(team): ForTeam) -> Reply {
    app.typing.take(team)?;
    blocking(move || {
        reply::ok(drafts::read(
            &app.live.ledger,
            team,
            app.live.ground.kind(),
        )?)
    })
    .await
}

pub async fn save(State(app): State<App>, caller: Caller, body: Body) -> Reply {
    let Caller::Team(team) = caller else {
        return Err(Refusal::forbidden("only a team may change its draft"));
    };
    app.live.ledger.register().team(team)?.check_not_removed()?;
    app.typing.take(team)?;
    let save = editor::read_order(body).await?;
    blocking(move || {
        let (ledger, kind) = (&app.live.ledger, app.live.ground.kind());
        match drafts::save(ledger, team, kind, save)? {
            Saved::As(revision) => reply::ok(DraftSaved { revision }),
            Saved::TooLate => {
                let conflict = DraftConflict {
                    error: "that is not the draft's latest revision",
                    draft: drafts::read(ledger, team, kind)?,
                };
                Ok(reply::with_status(StatusCode::CONFLICT, conflict))
            }
        }
    })
    .await
}

pub async fn versions(State(app): State<App>, ForTeam(team): ForTeam) -> Reply {
    blocking(move || {
        let versions = app.live.ledger.database().draft_versions(team)?;
        reply::ok(DraftVersions { versions })
    })
    .await
}

pub async fn version(
    State(app): State<App>,
    ForTeam(team): ForTeam,
    Path(id): Path<String>,
) -> Reply {
    app.typing.take(team)?;
    let id = id.parse().map_err(|_| Refusal::not_found("draft"))?;
    blocking(move || {
        let files = app.live.ledger.database().draft_files(team, id)?;
        reply::ok(Source {
            files,
            binary: Vec::new(),
            can_be_edited: true,
        })
    })
    .await
}

pub async fn news(State(app): State<App>, ForTeam(team): ForTeam) -> Reply {
    blocking(move || {
        let versions = app.live.ledger.database().draft_versions(team)?;
        let register = app.live.ledger.register();
        let team = register.team(team)?;
        reply::ok(TeamNews {
            revision: drafts::present(&versions)
                .and_then(|each| each.revision)
                .unwrap_or(0),
            latest: team.submissions.last().map(|each| each.id),
            entry: team.entry().map(|each| each.id),
        })
    })
    .await
}

pub async fn syntax(State(app): State<App>, caller: Caller, body: Body) -> Reply {
    app.typing.take(caller.account())?;
    editor::syntax(&app.live.pool, caller.account(), body).await
}

/// It plays on one worker, in the team's turn and after all that anyone waits for.
pub async fn compare(State(app): State<App>, ForTeam(team): ForTeam, body: Body) -> Reply {
    let _under_way = app.effort.begin(team)?;
    let order = editor::read_order(body).await?;
    let pool = app.live.pool.clone().divided_by(app.live.pool.size());
    let app = app.clone();
    let compared = reply::with_pool(&pool, Priority::Background, team, move |pool| {
        comparison::compare(&app.live, team, order, pool)
    });
    let too_slow = |_| {
        let message =
            "the comparison took too long, since a game is very slow or the server is busy";
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    };
    reply::ok(
        tokio::time::timeout(comparison::LONGEST, compared)
            .await
            .map_err(too_slow)??,
    )
}

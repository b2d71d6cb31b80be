//! The routes of `minos race`. They all lie under its invitation, and a person proves who they are
//! with the token that they got on joining.

use super::editor::{self, read_order};
use super::reply::{self, Reply, blocking, header_text, playing};
use super::throttle::{Effort, Rate};
use super::{files, origin};
use crate::error::Error;
use crate::race::{KeeperChoice, Refused, Rival, Room, Terms, Trial, TrialOrder};
use crate::referee::Pool;
use crate::server::answers::{self, RaceReplay, RaceSeat};
use crate::server::refusal::Refusal;
use crate::server::team::TeamId;
use crate::server::{clock, names, tokens};
use crate::sync::lock;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;
use std::sync::{Arc, Mutex};

pub const PAGE: &str = "race";

pub struct Race {
    terms: Terms,
    room: Mutex<Room>,
    kit: Vec<u8>,
    invitation_hash: String,
    pool: Pool,
    effort: Effort,
    typing: Rate<TeamId>,
}

type Shared = State<Arc<Race>>;

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Self {
        match refused {
            Refused::NotNow(reason) => Self::conflict(reason),
            Refused::Malformed(error) => Self::malformed(error.to_string()),
            Refused::Failed(error) => error.into(),
        }
    }
}

impl Race {
    pub fn new(terms: Terms, invitation: &str, pool: Pool) -> Result<Self, Error> {
        let room = Room::new(terms.clone(), tokens::new()?, clock::now_ms)?;
        Ok(Self {
            kit: answers::to_json(&room.kit()),
            room: room.into(),
            terms,
            invitation_hash: tokens::hash(invitation),
            pool,
            effort: Effort::new(),
            typing: Rate::new(600, "checks of syntax"),
        })
    }

    /// Does something in the room, and then whatever that makes due. Keepers may run meanwhile.
    async fn visit<T: Send + 'static>(
        self: Arc<Self>,
        headers: &HeaderMap,
        act: impl FnOnce(&mut Room, Option<usize>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let token =
            header_text(headers, "authorization").and_then(|text| text.strip_prefix("Bearer "));
        let key = tokens::hash(token.unwrap_or_default());
        blocking(move || {
            let mut room = lock(&self.room);
            let who = room.greet(&key);
            room.catch_up()?;
            act(&mut room, who)
        })
        .await
    }

    /// Does something as a person who has joined, and answers with how things then stand.
    async fn act(
        self: Arc<Self>,
        headers: &HeaderMap,
        act: impl FnOnce(&mut Room, usize) -> Result<(), Refused> + Send + 'static,
    ) -> Reply {
        let visit = self.visit(headers, |room, who| {
            act(room, joined(who)?)?;
            room.catch_up()?;
            reply::ok(room.state(who))
        });
        visit.await
    }

    /// A person's share of the workers and of the limits.
    async fn account(self: &Arc<Self>, headers: &HeaderMap) -> Result<TeamId, Refusal> {
        Ok(self.clone().visit(headers, |_, who| joined(who)).await? as TeamId)
    }

    async fn try_out(
        self: &Arc<Self>,
        headers: &HeaderMap,
        order: TrialOrder,
    ) -> Result<Trial, Refusal> {
        let account = self.account(headers).await?;
        let _under_way = self.effort.begin(account)?;
        let terms = self.terms.clone();
        let unusable =
            |error: Error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string());
        playing(&self.pool, account, move |worker| {
            terms.try_out(&order, worker)?.map_err(unusable)
        })
        .await
    }
}

fn joined(who: Option<usize>) -> Result<usize, Refusal> {
    who.ok_or_else(|| Refusal::forbidden("join the race first"))
}

/// Shows nothing to a request without the invitation.
pub async fn guard(State(race): Shared, request: Request) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let invitation = head.uri.path().split('/').nth(1).unwrap_or_default();
    if tokens::hash(invitation) != race.invitation_hash {
        return Err(Refusal::forbidden(
            "this race is by invitation; ask its host for the link",
        ));
    }
    origin::check(&head, false)?;
    Ok(Request::from_parts(head, body))
}

pub async fn page(headers: HeaderMap) -> Reply {
    files::page(&headers, PAGE)
}

pub async fn asset(headers: HeaderMap, Path((_, file)): Path<(String, String)>) -> Reply {
    files::page(&headers, &format!("assets/{file}"))
}

pub async fn kit(State(race): Shared) -> Reply {
    Ok(([(header::CONTENT_TYPE, reply::JSON)], race.kit.clone()).into_response())
}

pub async fn state(State(race): Shared, headers: HeaderMap) -> Reply {
    race.visit(&headers, |room, who| reply::ok(room.state(who)))
        .await
}

pub async fn join(State(race): Shared, headers: HeaderMap, body: Body) -> Reply {
    #[derive(Deserialize)]
    struct Order {
        name: String,
    }
    let Order { name } = read_order(body).await?;
    let name = names::team_name(&name)
        .map_err(|cause| Refusal::malformed(cause.replace("a team's", "a")))?;
    let token = tokens::new()?;
    let visit = race.visit(&headers, |room, _| {
        if room.names().any(|taken| names::are_alike(taken, &name)) {
            return Err(Refusal::conflict(
                "someone here has that name; choose another",
            ));
        }
        room.join(name, tokens::hash(&token))?;
        reply::ok(RaceSeat { token })
    });
    visit.await
}

pub async fn syntax(State(race): Shared, headers: HeaderMap, body: Body) -> Reply {
    let account = race.account(&headers).await?;
    race.typing.take(account)?;
    editor::syntax(&race.pool, account, body).await
}

pub async fn trial(State(race): Shared, headers: HeaderMap, body: Body) -> Reply {
    reply::ok(race.try_out(&headers, read_order(body).await?).await?)
}

/// A keeper is locked only if it lasts a whole game. Otherwise the refusal has its fault.
pub async fn ready(State(race): Shared, headers: HeaderMap, body: Body) -> Reply {
    #[derive(Deserialize)]
    struct Order {
        keeper: Option<KeeperChoice>,
    }
    let Order { keeper } = read_order(body).await?;
    if let Some(keeper) = keeper.clone() {
        let trial = race
            .try_out(
                &headers,
                TrialOrder {
                    keeper,
                    routes: Vec::new(),
                    seed: 0,
                },
            )
            .await?;
        if let Some(fault) = &trial.fault {
            let refusal = serde_json::json!({"error": fault.message, "fault": fault});
            return Ok(reply::with_status(
                StatusCode::UNPROCESSABLE_ENTITY,
                refusal,
            ));
        }
    }
    race.act(&headers, |room, who| room.set_ready(who, keeper))
        .await
}

pub async fn start(State(race): Shared, headers: HeaderMap, body: Body) -> Reply {
    #[derive(Deserialize)]
    struct Order {
        #[serde(default)]
        rival: Rival,
    }
    let Order { rival } = read_order(body).await?;
    race.act(&headers, move |room, who| room.start(who, rival))
        .await
}

pub async fn route(State(race): Shared, headers: HeaderMap, body: Body) -> Reply {
    #[derive(Deserialize)]
    struct Order {
        race: u32,
        turn: u32,
        route: Vec<u8>,
    }
    let order: Order = read_order(body).await?;
    race.act(&headers, move |room, who| {
        room.commit(who, [order.race, order.turn], order.route)
    })
    .await
}

pub async fn rematch(State(race): Shared, headers: HeaderMap) -> Reply {
    race.act(&headers, Room::leave_result).await
}

pub async fn replay(State(race): Shared, headers: HeaderMap) -> Reply {
    let visit = race.visit(&headers, |room, _| {
        let file = room
            .replay()
            .ok_or_else(|| Refusal::conflict("there is a replay only when a race is over"))?;
        reply::ok(RaceReplay {
            replay: BASE64.encode(file),
        })
    });
    visit.await
}

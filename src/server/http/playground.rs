//! The editor alone, for one person on their own machine, with every game under its default rules.

use super::reply::{self, Reply};
use super::{bodies, editor, map_editor, origin};
use crate::contest::{Draft, GAMES, game_named};
use crate::error::Error;
use crate::referee::Pool;
use crate::server::answers::{self, Front, GameName};
use crate::server::clock;
use crate::server::hours::Phase;
use crate::server::practice::{PracticeGround, PracticeOrder};
use crate::server::refusal::Refusal;
use crate::server::team::HOUSE;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::Uri;
use axum::http::request::Parts;
use std::sync::Arc;

pub struct Playground {
    /// A ground for each game.
    grounds: Vec<Arc<PracticeGround>>,
    pool: Pool,
}

impl Playground {
    pub fn start(pool: Pool) -> Result<Self, Error> {
        let ground = |game| {
            let mut draft = Draft::default();
            draft.choose_game(game);
            PracticeGround::new(draft.rulebook()?, &[], None, &pool).map(Arc::new)
        };
        Ok(Self {
            grounds: GAMES.into_iter().map(ground).collect::<Result<_, _>>()?,
            pool,
        })
    }

    fn ground_with_maps(&self) -> Result<&Arc<PracticeGround>, Refusal> {
        let has_maps =
            |ground: &&Arc<PracticeGround>| ground.arena.rules.format.map_rules().is_some();
        self.grounds
            .iter()
            .find(has_maps)
            .ok_or_else(|| Refusal::not_found("game"))
    }

    fn ground(&self, game: Option<&str>) -> Result<Arc<PracticeGround>, Refusal> {
        let game = game.map(game_named).transpose();
        let game = game.map_err(Refusal::malformed)?.unwrap_or(GAMES[0]);
        let ground = self.grounds.iter().find(|ground| ground.kind().is(game));
        ground.cloned().ok_or_else(|| Refusal::not_found("game"))
    }
}

/// Refuses a request that is not the owner's own, since the playground has no sign-in.
pub async fn guard(request: Request) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    origin::check_is_local(&head)?;
    origin::check(&head, false)?;
    Ok(Request::from_parts(head, body))
}

pub async fn contest(State(playground): State<Arc<Playground>>) -> Reply {
    let rules = &playground.grounds[0].arena.rules;
    let kind = rules.kind();
    let front = Front {
        name: "Playground".to_owned(),
        playground: true,
        game: kind.name,
        game_title: kind.title,
        roles: kind.roles.iter().map(|role| role.name).collect(),
        phase: Phase::Open,
        now_ms: clock::now_ms(),
        closes_ms: None,
        freezes_ms: None,
        you: None,
    };
    let games = GAMES
        .map(|game| GameName {
            game: game.name,
            title: game.title,
        })
        .into();
    reply::ok(answers::Playground { front, games })
}

pub async fn kit(State(playground): State<Arc<Playground>>, uri: Uri) -> Reply {
    let game = bodies::query(&uri, "game");
    reply::ok(playground.ground(game.as_deref())?.kit())
}

pub async fn practice(State(playground): State<Arc<Playground>>, body: Body) -> Reply {
    let order: PracticeOrder = editor::read_order(body).await?;
    let ground = playground.ground(order.game.as_deref())?;
    editor::run(ground, &playground.pool, HOUSE, order, None).await
}

pub async fn syntax(State(playground): State<Arc<Playground>>, body: Body) -> Reply {
    editor::syntax(&playground.pool, HOUSE, body).await
}

pub async fn map_kit(State(playground): State<Arc<Playground>>) -> Reply {
    let ground = playground.ground_with_maps()?;
    map_editor::kit(&ground.arena.rules, ground)
}

pub async fn map_work(
    State(playground): State<Arc<Playground>>,
    request: Parts,
    body: Body,
) -> Reply {
    let rules = &playground.ground_with_maps()?.arena.rules;
    map_editor::work(rules, &playground.pool, HOUSE, request, body).await
}

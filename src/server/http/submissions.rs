//! One submission: its state, its source and its games on the ladder. Only its team and staff know
//! that it exists.

use super::caller::{App, Caller};
use super::reply::{self, Reply, blocking};
use crate::referee::Player;
use crate::server::ladder::LadderEntrant;
use crate::server::ledger::Receipt;
use crate::server::refusal::Refusal;
use crate::server::secrecy::{self, Side};
use crate::sync::lock;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

/// The submission that the address names, if the caller may see it.
pub struct Visible {
    caller: Caller,
    receipt: Receipt,
    has_passed: bool,
    description: Value,
    /// The number of a game, if the address goes on to one.
    game: Option<usize>,
}

impl FromRequestParts<App> for Visible {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let caller = Caller::from_request_parts(request, app).await?;
        let numbers = Path::<HashMap<String, u32>>::from_request_parts(request, app).await;
        let numbers = numbers.map(|Path(numbers)| numbers).unwrap_or_default();
        let register = app.live.ledger.register();
        let teams = register.teams.values();
        let found = teams
            .filter(|team| [Caller::Staff, Caller::Team(team.id)].contains(&caller))
            .find_map(|team| Some((team, team.submission(*numbers.get("id")?)?)));
        let (team, submission) = found.ok_or_else(|| Refusal::not_found("submission"))?;
        Ok(Self {
            caller,
            receipt: Receipt::of(team, submission),
            has_passed: submission.has_passed(),
            description: team.describe(submission),
            game: numbers.get("game").map(|&number| number as usize),
        })
    }
}

pub async fn state(visible: Visible) -> Reply {
    reply::ok(visible.description)
}

/// Lists a submission's source files. A compiled module has none, and nor has an upload that
/// holds no strategy.
pub async fn source(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible| {
        let upload = app
            .live
            .ledger
            .database()
            .upload(visible.receipt.submission)?;
        let plugin = upload.plugin("", app.live.ledger.python.as_ref()).ok();
        let sources = plugin.iter().flat_map(|plugin| plugin.sources());
        let files: Vec<_> = sources
            .map(|(name, text)| json!({"name": name, "text": text}))
            .collect();
        Ok(json!({"files": files}))
    })
    .await
}

pub async fn games(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible| {
        let ladder = &app.live.ladder;
        let is_revealed = app.live.ledger.hours().is_revealed;
        let mut games = Vec::new();
        for meeting in meetings(app, visible)? {
            let contest = ladder.among(&meeting.cast)?;
            let kind = contest.kind();
            for fixture in (0..ladder.per_cast()).map(|number| ladder.fixture(number)) {
                let Ok(summary) = ladder.store.summary(&contest.key(&fixture), kind) else {
                    continue;
                };
                let mut game = secrecy::outcome(kind, &summary, &meeting.sides, is_revealed);
                game["number"] = (meeting.number * ladder.per_cast() + fixture.number).into();
                game["role"] = kind.roles[meeting.own_role].name.into();
                game["title"] = contest.describe(&fixture).into();
                game["time"] = contest.rules.format.time(&summary).into();
                games.push(game);
            }
        }
        Ok(json!({"games": games}))
    })
    .await
}

pub async fn game(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible| {
        let ladder = &app.live.ladder;
        let number = visible.game.unwrap_or_default();
        let meeting = meetings(app, visible)?
            .into_iter()
            .find(|meeting| meeting.number == number / ladder.per_cast())
            .ok_or_else(|| Refusal::not_found("game"))?;
        if !secrecy::can_watch(&meeting.sides, app.live.ledger.hours().is_revealed) {
            let message = "a game in a rival's labyrinth is a secret until the reveal";
            return Err(Refusal::forbidden(message));
        }
        let contest = ladder.among(&meeting.cast)?;
        let fixture = ladder.fixture(number % ladder.per_cast());
        if !ladder.has(&contest.key(&fixture)) {
            return Err(Refusal::not_found("game"));
        }
        let record = ladder.store.record(&contest, &fixture)?;
        let record = record.ok_or_else(|| Refusal::conflict("the game was too long to keep"))?;
        let players: Vec<_> = meeting
            .cast
            .iter()
            .map(|each| each.player.clone())
            .collect();
        Ok(secrecy::watched(
            &contest.rules,
            record,
            &players,
            &meeting.sides,
        )?)
    })
    .await
}

/// Does work for a caller, within its team's limit on costly requests.
async fn with_effort(
    app: App,
    visible: Visible,
    work: fn(&App, &Visible) -> Result<Value, Refusal>,
) -> Reply {
    let under_way = app.effort.begin(visible.caller.account())?;
    blocking(move || {
        let answer = work(&app, &visible);
        drop(under_way);
        reply::ok(answer?)
    })
    .await
}

/// A submission in one role, with one of those who are on the board now.
struct Meeting {
    /// A number that stays the same when other teams come and go.
    number: usize,
    own_role: usize,
    cast: Vec<Arc<LadderEntrant>>,
    /// How the caller stands to each role.
    sides: Vec<Side>,
}

fn meetings(app: &App, visible: &Visible) -> Result<Vec<Meeting>, Refusal> {
    if !visible.has_passed {
        return Ok(Vec::new());
    }
    let player = Player::new(app.live.ledger.plugin(visible.receipt)?);
    let own = Arc::new(LadderEntrant::of_team(visible.receipt, player));
    let is_own = |entrant: &Arc<LadderEntrant>| Arc::ptr_eq(entrant, &own);
    let side = |entrant: &Arc<LadderEntrant>| match entrant.receipt() {
        _ if is_own(entrant) || visible.caller == Caller::Staff => Side::Own,
        Some(_) => Side::Rival,
        None => Side::House,
    };
    let meeting = |cast: Vec<Arc<LadderEntrant>>| {
        let own_role = cast.iter().position(is_own).unwrap_or_default();
        let rival = cast.iter().find(|entrant| !is_own(entrant));
        Meeting {
            number: rival.map_or(0, |rival| rival.seat_number()) * cast.len() + own_role,
            own_role,
            sides: cast.iter().map(side).collect(),
            cast,
        }
    };
    let seated = lock(&app.live.ladder_view).seated.clone();
    let casts = app.live.ladder.casts(&own, seated.iter());
    Ok(casts.into_iter().map(meeting).collect())
}

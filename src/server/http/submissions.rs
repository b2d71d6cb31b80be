//! One submission: its state, its source and its games on the ladder. Only its team and staff know
//! that it exists.

use super::caller::{App, Caller};
use super::editor;
use super::reply::{self, Reply, playing};
use crate::contest::{Contest, Fixture, Lookup, StoredGame};
use crate::referee::{Player, Worker};
use crate::server::answers::{
    Done, LadderGame, LadderGames, SourceFile, SubmissionState, SubmissionStatus, Workings,
};
use crate::server::ladder::Member;
use crate::server::practice::{self, while_someone_waits};
use crate::server::refusal::Refusal;
use crate::server::secrecy::{self, Side};
use crate::server::team::View;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::Arc;

/// The submission that the address names, if the caller may see it.
pub struct Visible {
    caller: Caller,
    status: SubmissionStatus,
    /// Whether the ladder has a use for it, and so plays any of its games that it lacks.
    is_on_the_ladder: bool,
    /// The number of a game, if the address goes on to one.
    game: Option<usize>,
}

impl Visible {
    /// A team meets those on the public board, so that a freeze hides its rivals' news from it too.
    fn view(&self) -> View {
        match self.caller {
            Caller::Staff => View::Live,
            Caller::Team(_) => View::Public,
        }
    }
}

impl FromRequestParts<App> for Visible {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let caller = Caller::from_request_parts(request, app).await?;
        let numbers = Path::<HashMap<String, u32>>::from_request_parts(request, app).await;
        let numbers = numbers.map(|Path(numbers)| numbers).unwrap_or_default();
        let register = app.live.ledger.register();
        let (team, submission) = register.submission(numbers.get("id").copied().unwrap_or(0))?;
        if ![Caller::Staff, Caller::Team(team.id)].contains(&caller) {
            return Err(Refusal::not_found("submission"));
        }
        Ok(Self {
            caller,
            status: SubmissionStatus::of(team, submission),
            is_on_the_ladder: team.on_the_ladder().any(|each| each.id == submission.id),
            game: numbers.get("game").map(|&number| number as usize),
        })
    }
}

pub async fn state(visible: Visible) -> Reply {
    reply::ok(visible.status)
}

/// Lists a submission's source files. A compiled module has none, and nor has an upload that
/// holds no strategy.
pub async fn source(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible, _| {
        let ledger = &app.live.ledger;
        let upload = ledger.database().upload(visible.status.id)?;
        reply::ok(upload.source(ledger.policy.python.as_ref()))
    })
    .await
}

/// Gives the upload as it was sent.
pub async fn file(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible, _| {
        let upload = app.live.ledger.database().upload(visible.status.id)?;
        let name = utf8_percent_encode(&upload.file_name, NON_ALPHANUMERIC);
        let headers = [
            (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
            (
                header::CONTENT_DISPOSITION,
                format!("attachment; filename*=UTF-8''{name}"),
            ),
        ];
        Ok((headers, upload.bytes).into_response())
    })
    .await
}

pub async fn games(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible, _| {
        let is_revealed = app.live.ledger.register().hours.is_revealed;
        let mut games = Vec::new();
        let mut games_to_come = 0;
        for meeting in meetings(app, visible)? {
            let contest = meeting.contest(app)?;
            let kind = contest.kind();
            let mut fixtures: Vec<_> = contest.all_fixtures().collect();
            fixtures.sort_by_key(own_role);
            for fixture in fixtures {
                let Some(game) = stored(app, &contest, &fixture)? else {
                    games_to_come += usize::from(visible.is_on_the_ladder);
                    continue;
                };
                let summary = game.summary;
                games.push(LadderGame {
                    number: meeting.number * contest.game_count() + fixture.number,
                    role: kind.roles[own_role(&fixture)].name,
                    title: contest.describe(&fixture),
                    time: contest.rules.format.time(&summary),
                    outcome: secrecy::outcome(
                        kind,
                        &summary,
                        &meeting.own,
                        &meeting.sides(&fixture),
                        is_revealed,
                    ),
                });
            }
        }
        reply::ok(LadderGames {
            games,
            games_to_come,
        })
    })
    .await
}

/// The ladder keeps no record of a game that repeats, so that is played again.
pub async fn game(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible, worker| {
        let (meeting, contest, fixture) = watchable(app, visible, None)?;
        let game = stored(app, &contest, &fixture)?.ok_or_else(|| Refusal::not_found("game"))?;
        let record = match game.record(&fixture) {
            Ok(Some(record)) => record,
            _ if contest.is_timed(&fixture) || !game.summary.is_repeatable() => {
                return Err(Refusal::conflict("the game was too long to keep"));
            }
            _ => while_someone_waits(worker, |worker| contest.play_game(&fixture, worker))?,
        };
        let (players, sides) = (meeting.players(&fixture), meeting.sides(&fixture));
        reply::ok(secrecy::watched(&contest.rules, record, &players, &sides)?)
    })
    .await
}

#[derive(Deserialize)]
struct DraftFiles {
    files: Vec<SourceFile>,
}

/// Plays a ladder game with the editor's files in the submission's place.
pub async fn play_again(State(app): State<App>, visible: Visible, body: Body) -> Reply {
    let DraftFiles { files } = editor::read_order(body).await?;
    with_effort(app, visible, |app, visible, worker| {
        let team = app
            .live
            .ledger
            .register()
            .submission(visible.status.id)?
            .0
            .name
            .clone();
        let draft = match app.live.ground.read_player(files, &team) {
            Ok(draft) => draft,
            Err(error) => return reply::ok(practice::not_a_strategy(&error)),
        };
        let (meeting, contest, fixture) = watchable(app, visible, Some(draft))?;
        let record = while_someone_waits(worker, |worker| contest.play_game(&fixture, worker))?;
        let (players, sides) = (meeting.players(&fixture), meeting.sides(&fixture));
        reply::ok(practice::report(&contest.rules, record, &players, &sides)?)
    })
    .await
}

/// The game that the address names, if the caller may watch it. A `stand_in` takes the submission's place.
fn watchable(
    app: &App,
    visible: &Visible,
    stand_in: Option<Player>,
) -> Result<(Meeting, Contest, Fixture), Refusal> {
    let missing = || Refusal::not_found("game");
    let number = visible.game.unwrap_or_default();
    let per_pairing = app.live.ladder.games.per_pairing();
    let mut meeting = meetings(app, visible)?
        .into_iter()
        .find(|meeting| meeting.number == number / per_pairing)
        .ok_or_else(missing)?;
    if let Some(stand_in) = stand_in {
        meeting.own = stand_in.into();
    }
    let contest = meeting.contest(app)?;
    let fixture = contest
        .all_fixtures()
        .nth(number % per_pairing)
        .ok_or_else(missing)?;
    let is_revealed = app.live.ledger.register().hours.is_revealed;
    if !secrecy::can_watch(&meeting.sides(&fixture), is_revealed) {
        let message = "a game in a rival's labyrinth is a secret until the reveal";
        return Err(Refusal::forbidden(message));
    }
    Ok((meeting, contest, fixture))
}

/// Has the ladder score it in the present field, so that it compares with the entry.
pub async fn score_again(State(app): State<App>, visible: Visible) -> Reply {
    let _under_way = app.effort.begin(visible.caller.account())?;
    let mut register = app.live.ledger.register();
    let team = register.submission(visible.status.id)?.0.id;
    let team = register
        .teams
        .get_mut(&team)
        .ok_or_else(|| Refusal::not_found("team"))?;
    team.score_again(visible.status.id)?;
    reply::ok(Done {})
}

pub async fn workings(State(app): State<App>, visible: Visible) -> Reply {
    with_effort(app, visible, |app, visible, _| {
        let id = visible.status.id;
        let ranked = app.live.ladder.ranked_with(id, visible.view())?;
        let ranked = ranked.ok_or_else(|| {
            Refusal::conflict(match visible.is_on_the_ladder {
                true => "the ladder is still playing this submission's games",
                false => "this submission is not on the ladder now",
            })
        })?;
        reply::ok(Workings {
            workings: ranked.workings(id),
        })
    })
    .await
}

/// Does work for a caller, within its team's limit on costly requests.
async fn with_effort(
    app: App,
    visible: Visible,
    work: impl FnOnce(&App, &Visible, &mut Worker) -> Reply + Send + 'static,
) -> Reply {
    let account = visible.caller.account();
    let under_way = app.effort.begin(account)?;
    let pool = app.live.pool.clone();
    playing(&pool, account, move |worker| {
        let answer = work(&app, &visible, worker);
        drop(under_way);
        answer
    })
    .await
}

fn stored(app: &App, contest: &Contest, fixture: &Fixture) -> Result<Option<StoredGame>, Refusal> {
    let store = &app.live.ladder.games.store;
    Ok(
        match store.look_up(&contest.key(fixture), contest.kind())? {
            Lookup::Found(game) => Some(*game),
            Lookup::Missing | Lookup::Damaged(_) => None,
        },
    )
}

/// The submission is the first entry of its pairing.
fn own_role(fixture: &Fixture) -> usize {
    fixture
        .cast
        .iter()
        .position(|&entry| entry == 0)
        .unwrap_or_default()
}

/// A submission's pairing with one of those who are on the board now.
struct Meeting {
    /// A number that stays the same when other teams come and go.
    number: usize,
    own: Arc<Player>,
    rival: Option<Arc<Member>>,
    /// How the caller stands to the rival.
    rival_side: Side,
}

impl Meeting {
    fn contest(&self, app: &App) -> Result<Contest, Refusal> {
        Ok(app.live.ladder.games.pairing(&self.own, &self.rival)?)
    }

    fn players(&self, fixture: &Fixture) -> Vec<Player> {
        let player = |&entry: &usize| match &self.rival {
            Some(rival) if entry > 0 => rival.player.clone(),
            _ => (*self.own).clone(),
        };
        fixture.cast.iter().map(player).collect()
    }

    fn sides(&self, fixture: &Fixture) -> Vec<Side> {
        let side = |&entry: &usize| {
            if entry == 0 {
                Side::Own
            } else {
                self.rival_side
            }
        };
        fixture.cast.iter().map(side).collect()
    }
}

fn meetings(app: &App, visible: &Visible) -> Result<Vec<Meeting>, Refusal> {
    let status = &visible.status;
    let is_past = status.contest as usize <= app.live.past.len();
    if is_past
        || status.check.is_none()
        || status.state == SubmissionState::Rejected
        || status.is_dropped
    {
        return Ok(Vec::new());
    }
    let own = Arc::new(Player::new(app.live.ledger.plugin(status.id)?));
    let is_staff = visible.caller == Caller::Staff;
    let lineup = app.live.ladder.lineup(visible.view());
    let meeting = |rival: Option<Arc<Member>>| Meeting {
        number: rival.as_ref().map_or(0, |rival| rival.lasting_number()),
        own: own.clone(),
        rival_side: match &rival {
            _ if is_staff => Side::Own,
            Some(rival) if rival.is_house() => Side::House,
            _ => Side::Rival,
        },
        rival,
    };
    let rivals = app.live.ladder.games.rivals(&own.name, lineup.members());
    Ok(rivals.into_iter().map(meeting).collect())
}

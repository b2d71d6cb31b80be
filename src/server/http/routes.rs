//! Every route. Who may use one is said by its function's arguments: `Staff`, `ForTeam`,
//! `Caller` or `Visible`.

use super::caller::Gateway;
use super::playground::{self, Playground};
use super::race::{self, Race};
use super::reply::{self, Reply};
use super::{drafts, files, maps, public, staff, submissions, team, term};
use crate::server::live::Live;
use crate::server::problems::ProblemLog;
use crate::server::refusal::Refusal;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{map_request, map_request_with_state, map_response_with_state};
use axum::response::Redirect;
use axum::routing::{get, post};
use std::sync::Arc;

pub fn for_contest(live: Live) -> Router {
    let problems = live.ledger.problems.clone();
    let router = Router::new()
        .route("/enter", get(public::follow_link))
        .route("/final", get(Redirect::to("final/")))
        .route("/final/", get(public::final_results))
        .route("/final/{*file}", get(public::final_results))
        .route("/api/final/", get(public::final_results))
        .route("/api/final/{*file}", get(public::final_results))
        .route("/contests/{*file}", get(term::past_results))
        .route("/api/packets/{*file}", get(term::packet))
        .route("/api/contest", get(public::contest))
        .route("/api/kit", get(public::kit))
        .route("/api/standings", get(public::standings))
        .route("/api/history", get(public::history))
        .route("/api/teams", post(public::join))
        .route("/api/enter", get(public::enter))
        .route("/api/sign-out", post(public::sign_out))
        .route("/api/practice", post(team::practice))
        .route("/api/syntax", post(drafts::syntax))
        .route("/api/compare", post(drafts::compare))
        .route("/api/draft", get(drafts::read).post(drafts::save))
        .route("/api/drafts", get(drafts::versions))
        .route("/api/drafts/{id}", get(drafts::version))
        .route("/api/map-kit", get(maps::kit))
        .route("/api/map/{task}", post(maps::work))
        .route("/api/maps", get(maps::list).post(maps::hand_in))
        .route("/api/maps/{id}", get(maps::file))
        .route("/api/maps/{id}/withdraw", post(maps::withdraw))
        .route("/api/team/news", get(drafts::news))
        .route("/api/team", get(team::overview))
        .route("/api/team/choice", post(team::choose))
        .route("/api/submissions", post(team::submit))
        .route("/api/submissions/{id}", get(submissions::state))
        .route("/api/submissions/{id}/source", get(submissions::source))
        .route("/api/submissions/{id}/file", get(submissions::file))
        .route("/api/submissions/{id}/games", get(submissions::games))
        .route(
            "/api/submissions/{id}/games/{game}",
            get(submissions::game).post(submissions::play_again),
        )
        .route(
            "/api/submissions/{id}/score",
            post(submissions::score_again),
        )
        .route("/api/submissions/{id}/workings", get(submissions::workings))
        .route("/api/staff", get(staff::overview))
        .route("/api/staff-link", post(staff::replace_own_link))
        .route("/api/staff/teams", post(staff::add_team))
        .route("/api/staff/link", post(staff::link))
        .route("/api/staff/links", post(staff::links))
        .route("/api/staff/remove", post(staff::remove))
        .route("/api/staff/extend", post(staff::extend))
        .route("/api/staff/close", post(staff::close))
        .route("/api/staff/close-at", post(staff::close_at))
        .route("/api/staff/rename", post(staff::rename))
        .route("/api/staff/join-teams", post(staff::join_teams))
        .route("/api/staff/grades.csv", get(term::grades))
        .route("/api/staff/thaw", post(staff::thaw))
        .route("/api/staff/joining", post(staff::joining))
        .route("/api/staff/reveal", post(staff::reveal))
        .with_state(Gateway::new(live));
    finished(with_pages(router), problems)
}

pub fn for_playground(playground: Playground, problems: ProblemLog) -> Router {
    let editor = async |request: HeaderMap| files::page(&request, "editor");
    let router = Router::new()
        .route("/", get(editor))
        .route("/api/contest", get(playground::contest))
        .route("/api/kit", get(playground::kit))
        .route("/api/practice", post(playground::practice))
        .route("/api/syntax", post(playground::syntax))
        .route("/api/map-kit", get(playground::map_kit))
        .route("/api/map/{task}", post(playground::map_work))
        .with_state(playground.into());
    let guarded = with_pages(router).layer(map_request(playground::guard));
    finished(guarded, problems)
}

pub fn for_race(race: Race, problems: ProblemLog) -> Router {
    let race = Arc::new(race);
    let router = Router::new()
        .route("/{invitation}/race", get(race::page))
        .route("/{invitation}/assets/{*file}", get(race::asset))
        .route("/{invitation}/api/kit", get(race::kit))
        .route("/{invitation}/api/state", get(race::state))
        .route("/{invitation}/api/replay", get(race::replay))
        .route("/{invitation}/api/join", post(race::join))
        .route("/{invitation}/api/syntax", post(race::syntax))
        .route("/{invitation}/api/trial", post(race::trial))
        .route("/{invitation}/api/ready", post(race::ready))
        .route("/{invitation}/api/start", post(race::start))
        .route("/{invitation}/api/route", post(race::route))
        .route("/{invitation}/api/rematch", post(race::rematch))
        .method_not_allowed_fallback(wrong_method)
        .fallback(async || Refusal::not_found("page or route"))
        .with_state(race.clone());
    finished(
        router.layer(map_request_with_state(race, race::guard)),
        problems,
    )
}

fn with_pages(router: Router) -> Router {
    router
        .method_not_allowed_fallback(wrong_method)
        .fallback(page)
}

async fn page(request: Parts) -> Reply {
    let path = request.uri.path().trim_start_matches('/');
    if path == race::PAGE {
        return Err(Refusal::not_found("page or route"));
    }
    let page = files::page(&request.headers, path)?;
    match request.method.is_safe() {
        true => Ok(page),
        false => Err(wrong_method().await),
    }
}

async fn wrong_method() -> Refusal {
    let message = "this route does not take that method";
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message)
}

fn finished(router: Router, problems: ProblemLog) -> Router {
    router
        // Each route reads its body under a limit of its own.
        .layer(DefaultBodyLimit::disable())
        .layer(map_response_with_state(problems, reply::finish))
}

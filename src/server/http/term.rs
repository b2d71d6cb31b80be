//! Finals, past and present: their pages, each team's packet, and the grades.

use super::caller::{App, Caller, Staff};
use super::reply::Reply;
use super::{bodies, files};
use crate::server::answers::{Grade, TeamFinal};
use crate::server::live::Live;
use crate::server::refusal::Refusal;
use crate::server::results::Results;
use crate::server::team::TeamId;
use crate::server::term::past_final;
use crate::site::{entry_page_address, packet_name};
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect};
use std::borrow::Cow;

/// The contests whose finals everyone may see, oldest first.
fn revealed(live: &Live) -> impl DoubleEndedIterator<Item = Cow<'_, Results>> {
    let is_revealed = live.ledger.register().hours.is_revealed;
    let present = is_revealed.then(|| Cow::Owned(live.results()));
    live.past.iter().map(Cow::Borrowed).chain(present)
}

fn is_own(live: &Live, team: TeamId, grade: &Grade) -> bool {
    let register = live.ledger.register();
    let team = register.team(team).ok().zip(grade.team);
    team.is_some_and(|(team, id)| team.has_had_id(id))
}

pub fn finals_of(live: &Live, team: TeamId) -> Vec<TeamFinal> {
    let own_final = |results: Cow<Results>| {
        let grade = results
            .grades
            .iter()
            .find(|grade| is_own(live, team, grade))?;
        let number = results.number;
        let site = match live.past.len() < number as usize {
            true => "final".to_owned(),
            false => format!("contests/{number}"),
        };
        let has_packet = live
            .finale
            .packets_folder(number)
            .join(packet_name(&grade.name))
            .is_dir();
        Some(TeamFinal {
            contest: number,
            name: results.name.clone(),
            field: results
                .grades
                .iter()
                .filter(|each| each.rank.is_some())
                .count(),
            measures: results.measures.clone(),
            page_url: grade
                .submission
                .map(|_| format!("{site}/{}", entry_page_address(&grade.name))),
            packet_url: has_packet.then_some(format!("api/packets/{number}/{}/", grade.team?)),
            grade: grade.clone(),
        })
    };
    revealed(live).rev().filter_map(own_final).collect()
}

/// The number at the start of a path, and what follows its slash.
fn numbered(path: &str) -> Result<(u32, &str), Refusal> {
    let (number, rest) = path.split_once('/').unwrap_or((path, ""));
    Ok((
        number.parse().map_err(|_| Refusal::not_found("contest"))?,
        rest,
    ))
}

pub async fn past_results(State(app): State<App>, request: Parts) -> Reply {
    let path = request
        .uri
        .path()
        .trim_start_matches("/contests/")
        .to_owned();
    let (number, file) = numbered(&path)?;
    if !(1..=app.live.past.len()).contains(&(number as usize)) {
        return Err(Refusal::not_found("contest"));
    }
    if !path.contains('/') {
        return Ok(Redirect::to(&format!("{number}/")).into_response());
    }
    files::result(&past_final(&app.live.folder, number), file, request).await
}

/// Serves `CONTEST/TEAM/FILE`.
pub async fn packet(State(app): State<App>, caller: Caller, request: Parts) -> Reply {
    let live = &app.live;
    let path = request
        .uri
        .path()
        .trim_start_matches("/api/packets/")
        .to_owned();
    let missing = || Refusal::not_found("packet");
    let (number, rest) = numbered(&path).map_err(|_| missing())?;
    let (owner, file) = numbered(rest).map_err(|_| missing())?;
    let results = revealed(live)
        .find(|results| results.number == number)
        .ok_or_else(missing)?;
    let may_read = |grade: &&Grade| match caller {
        Caller::Staff => true,
        Caller::Team(team) => is_own(live, team, grade),
    };
    let grade = results
        .grades
        .iter()
        .find(|grade| grade.team == Some(owner));
    let name = packet_name(&grade.filter(may_read).ok_or_else(missing)?.name);
    files::result(
        &live.finale.packets_folder(number).join(name),
        file,
        request,
    )
    .await
}

/// Gives the present contest's grades, or with `?contest=N` an earlier one's.
pub async fn grades(State(app): State<App>, _: Staff, uri: Uri) -> Reply {
    let present = app.live.results();
    let number = bodies::query(&uri, "contest").unwrap_or(present.number.to_string());
    let mut all = app.live.past.iter().chain([&present]);
    let results = all.find(|results| results.number.to_string() == number);
    let csv = results.ok_or_else(|| Refusal::not_found("contest"))?.csv();
    let csv = csv.map_err(crate::error::Error::new)?;
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], csv).into_response())
}

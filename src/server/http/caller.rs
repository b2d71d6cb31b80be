//! Who makes a request: a team, staff or anyone.

use super::reply::{blocking, header_text};
use super::throttle::{Effort, Guesses, Rate};
use super::{bodies, origin};
use crate::server::live::Live;
use crate::server::refusal::Refusal;
use crate::server::team::{HOUSE, TeamId};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use std::sync::Arc;

const COOKIE_SECONDS: u32 = 90 * 24 * 3600;

/// What every route of a contest is given.
pub type App = Arc<Gateway>;

/// A live contest, and the limits on those who call it.
pub struct Gateway {
    pub live: Live,
    pub code_guesses: Guesses,
    token_guesses: Guesses,
    pub effort: Effort,
    /// The limit on what the editor sends while someone types.
    pub typing: Rate<TeamId>,
    /// The cookie's name. Browsers send a cookie to every port of a host, so each contest has a
    /// name of its own.
    cookie_name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Team(TeamId),
    Staff,
}

impl Caller {
    /// Whose share of the workers and the limits its requests take.
    pub fn account(self) -> TeamId {
        match self {
            Self::Team(team) => team,
            Self::Staff => HOUSE,
        }
    }
}

impl Gateway {
    pub fn new(live: Live) -> App {
        Arc::new(Self {
            code_guesses: Guesses::new("wrong join codes"),
            token_guesses: Guesses::new("wrong tokens"),
            effort: Effort::new(),
            typing: Rate::new(600, "drafts and checks of syntax"),
            cookie_name: format!("minos_{}", live.id),
            live,
        })
    }

    /// The header that signs a browser in, or out. Only a route directly in `api/` may send
    /// it: having no path, the cookie then belongs to that folder, under whatever sub-path a
    /// proxy puts it.
    pub fn cookie(
        &self,
        request: &Parts,
        token: Option<&str>,
    ) -> [(header::HeaderName, String); 1] {
        let header = |name| header_text(&request.headers, name).unwrap_or_default();
        let is_https = [header("x-forwarded-proto"), header("origin")]
            .iter()
            .any(|text| text.starts_with("https"));
        let cookie = format!(
            "{}={}; Max-Age={}; HttpOnly; SameSite=Lax{}",
            self.cookie_name,
            token.unwrap_or_default(),
            token.map_or(0, |_| COOKIE_SECONDS),
            if is_https { "; Secure" } else { "" }
        );
        [(header::SET_COOKIE, cookie)]
    }

    pub fn token<'a>(&self, request: &'a Parts) -> Option<&'a str> {
        let lines = request.headers.get_all(header::COOKIE).into_iter();
        let mut cookies = lines
            .filter_map(|line| line.to_str().ok())
            .flat_map(|line| line.split(';'));
        let own = |cookie: &'a str| {
            cookie
                .trim()
                .strip_prefix(&self.cookie_name)?
                .strip_prefix('=')
        };
        bearer(request).or_else(|| cookies.find_map(own))
    }

    fn holder(&self, token: &str) -> Option<Caller> {
        let register = self.live.ledger.register();
        if register.is_staff_token(token) {
            return Some(Caller::Staff);
        }
        Some(Caller::Team(register.team_with_token(token)?.id))
    }

    /// Who calls a route that anyone may read, where a token that no longer works is no error.
    pub fn visitor(&self, request: &Parts) -> Option<Caller> {
        self.holder(self.token(request)?)
    }

    /// Finds a token's holder. A right token is never refused, or one guesser could shut out all
    /// who share its address.
    pub fn recognise(&self, request: &Parts, token: &str) -> Result<Caller, Refusal> {
        if let Some(caller) = self.holder(token) {
            return Ok(caller);
        }
        self.token_guesses.admit(request, false)?;
        let message = "this token or link is wrong, or staff have replaced it";
        Err(Refusal::new(StatusCode::UNAUTHORIZED, message))
    }

    /// A team's page says whose it is, since another tab may have signed the browser in as someone else.
    fn check_is_page_s_team(&self, request: &Parts, caller: Caller) -> Result<(), Refusal> {
        let Some(expected) = header_text(&request.headers, "minos-team") else {
            return Ok(());
        };
        let register = self.live.ledger.register();
        match (register.team(caller.account()), expected.parse()) {
            (Ok(team), Ok(expected)) if team.has_had_id(expected) => Ok(()),
            _ => Err(Refusal::forbidden(
                "this browser is now signed in as someone else",
            )),
        }
    }

    /// Also notes a team's first visit. To follow its link is none, since mail scanners do that.
    async fn admit(&self, request: &Parts, token: &str) -> Result<Caller, Refusal> {
        let caller = self.recognise(request, token)?;
        if let Caller::Team(team) = caller
            && !self.live.ledger.register().team(team)?.status.has_signed_in
        {
            let ledger = self.live.ledger.clone();
            blocking(move || {
                ledger.change_team(team, |status, _, _| {
                    status.has_signed_in = true;
                    Ok(None)
                })
            })
            .await?;
        }
        Ok(caller)
    }
}

fn bearer(request: &Parts) -> Option<&str> {
    let (scheme, token) = header_text(&request.headers, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl FromRequestParts<App> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let Some(token) = app.token(request) else {
            let message = "sign in first, or send a token as `Authorization: Bearer TOKEN`";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, message));
        };
        if bearer(request).is_none() {
            origin::check(request, true)?;
        }
        let caller = app.admit(request, token).await?;
        app.check_is_page_s_team(request, caller)?;
        Ok(caller)
    }
}

/// The team that calls, or the one that staff name with `?team=`.
pub struct ForTeam(pub TeamId);

impl FromRequestParts<App> for ForTeam {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Refusal> {
        if let Caller::Team(team) = Caller::from_request_parts(request, app).await? {
            return Ok(Self(team));
        }
        let name = bodies::query(&request.uri, "team");
        let name = name.ok_or_else(|| Refusal::malformed("staff must name a team with ?team="))?;
        Ok(Self(app.live.ledger.register().team_named(&name)?.id))
    }
}

/// Proof that staff call.
pub struct Staff;

impl FromRequestParts<App> for Staff {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Refusal> {
        match Caller::from_request_parts(request, app).await? {
            Caller::Staff => Ok(Self),
            Caller::Team(_) => Err(Refusal::forbidden("only staff may do this")),
        }
    }
}

//! The server's routes, and the limits on those who use them.

mod bodies;
mod caller;
mod connection;
mod drafts;
mod editor;
mod files;
mod listener;
mod map_editor;
mod maps;
mod origin;
mod playground;
mod public;
mod race;
mod reply;
mod routes;
mod staff;
mod submissions;
mod team;
mod term;
mod throttle;

use super::ledger::{EarlierTokens, Ledger};
use super::live::Live;
use super::opening::Orders;
use super::problems::ProblemLog;
use super::tokens;
use crate::error::Error;
use crate::race::Terms;
use crate::referee::Pool;
use axum::Router;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

/// A server that has its address and its data, and is about to answer.
pub struct Server {
    listener: TcpListener,
    router: Router,
    /// Where others can reach it.
    pub address: SocketAddr,
    /// The staff's link, relative to the front page. The playground has no staff.
    pub staff_link: Option<String>,
    pub join_code: Option<String>,
    /// What was read from the roster.
    pub roster: Option<String>,
    ledger: Option<Arc<Ledger>>,
}

impl Server {
    pub fn for_contest(
        file: &Path,
        orders: &Orders,
        data: &Path,
        address: &str,
        workers: usize,
        problems: ProblemLog,
    ) -> Result<Self, Error> {
        let (listener, address) = listener::bind(address, listener::Exposure::Anywhere)?;
        let live = Live::start(file, orders, data, Pool::shared(workers)?, &problems)?;
        // Only hashes are kept, so each start needs a new link to print.
        let token = live.ledger.new_staff_token(EarlierTokens::Keep)?;
        Ok(Self {
            listener,
            join_code: live.join_code().map(str::to_owned),
            roster: live.roster.as_ref().map(|roster| roster.summary.clone()),
            ledger: Some(live.ledger.clone()),
            router: routes::for_contest(live),
            address,
            staff_link: Some(tokens::link(&token)),
        })
    }

    pub fn playground(address: &str, workers: usize, problems: ProblemLog) -> Result<Self, Error> {
        let (listener, address) = listener::bind(address, listener::Exposure::LoopbackOnly)?;
        let playground = playground::Playground::start(Pool::shared(workers)?)?;
        Ok(Self::without_data(
            listener,
            address,
            routes::for_playground(playground, problems),
        ))
    }

    /// Also gives the invitation, relative to the front page.
    pub fn race(
        terms: Terms,
        address: &str,
        workers: usize,
        problems: ProblemLog,
    ) -> Result<(Self, String), Error> {
        let (listener, address) = listener::bind(address, listener::Exposure::Anywhere)?;
        // 128 bits cannot be guessed, and fit a message.
        let invitation = &tokens::new()?[..32];
        let race = race::Race::new(terms, invitation, Pool::shared(workers)?)?;
        let server = Self::without_data(listener, address, routes::for_race(race, problems));
        Ok((server, format!("{invitation}/{}", race::PAGE)))
    }

    fn without_data(listener: TcpListener, address: SocketAddr, router: Router) -> Self {
        Self {
            listener,
            router,
            address,
            staff_link: None,
            join_code: None,
            roster: None,
            ledger: None,
        }
    }

    /// Answers until `should_stop` says so, which is asked several times a second. The process
    /// must then end, since nothing more can be written.
    pub fn run(self, should_stop: &dyn Fn() -> bool) -> Result<(), Error> {
        listener::serve(self.listener, self.router, should_stop)
            .map_err(|error| Error::new(format!("the server cannot run: {error}")))?;
        if let Some(ledger) = &self.ledger {
            let database = ledger.database();
            database.settle()?;
            // Held for ever, it lets no change begin that the end of the process would cut short.
            std::mem::forget(database);
        }
        Ok(())
    }
}

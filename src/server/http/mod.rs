//! The server's routes, and the limits on those who use them.

mod bodies;
mod caller;
mod editor;
mod files;
mod listener;
mod origin;
mod playground;
mod public;
mod reply;
mod routes;
mod staff;
mod submissions;
mod team;
mod throttle;

use super::ledger::EarlierTokens;
use super::live::Live;
use super::problems::ProblemLog;
use super::tokens;
use crate::error::Error;
use axum::Router;
use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;

/// A server that has its address and its data, and is about to answer.
pub struct Server {
    listener: TcpListener,
    router: Router,
    pub address: SocketAddr,
    /// The staff's link, relative to the front page. The playground has no staff.
    pub staff_link: Option<String>,
}

impl Server {
    pub fn for_contest(
        file: &Path,
        data: &Path,
        address: &str,
        workers: usize,
        problems: ProblemLog,
    ) -> Result<Self, Error> {
        let (listener, address) = listener::bind(address, listener::Exposure::Anywhere)?;
        let live = Live::start(file, data, workers, problems)?;
        // Only hashes are kept, so each start needs a new link to print.
        let token = live.ledger.new_staff_token(EarlierTokens::Keep)?;
        Ok(Self {
            listener,
            router: routes::for_contest(live),
            address,
            staff_link: Some(tokens::link(&token)),
        })
    }

    pub fn playground(address: &str, workers: usize, problems: ProblemLog) -> Result<Self, Error> {
        let (listener, address) = listener::bind(address, listener::Exposure::LoopbackOnly)?;
        let playground = playground::Playground::start(workers, &problems)?;
        Ok(Self {
            listener,
            router: routes::for_playground(playground, problems),
            address,
            staff_link: None,
        })
    }

    pub fn run(self) -> Result<Infallible, Error> {
        listener::serve(self.listener, self.router)
            .map_err(|error| Error::new(format!("the server cannot run: {error}")))
    }
}

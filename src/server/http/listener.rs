//! The listening socket, and how many connections there may be.

use super::connection;
use crate::error::Error;
use crate::server::answers::{self, Refused};
use axum::Router;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

const MOST_CONNECTIONS: usize = 2000;
const STOP_INTERVAL: Duration = Duration::from_millis(100);
/// The threads that may wait for the disk at once.
const MOST_BLOCKING_THREADS: usize = 16;

#[derive(PartialEq)]
pub enum Exposure {
    Anywhere,
    LoopbackOnly,
}

pub fn bind(
    address: &str,
    exposure: Exposure,
) -> Result<(std::net::TcpListener, SocketAddr), Error> {
    let failed = |error: io::Error| {
        let advice = match error.kind() {
            ErrorKind::InvalidInput => "; write an address and a port, like 127.0.0.1:8080",
            ErrorKind::AddrInUse => "; choose another with --listen",
            _ => "",
        };
        Error::new(format!("cannot listen on {address}: {error}{advice}"))
    };
    let choices: Vec<_> = address.to_socket_addrs().map_err(failed)?.collect();
    if exposure == Exposure::LoopbackOnly && !choices.iter().all(|each| each.ip().is_loopback()) {
        return Err(Error::new(format!(
            "the playground has no sign-in, so it listens only on loopback, not on {address}; give \
             a contest file to let others in"
        )));
    }
    let listener = std::net::TcpListener::bind(&choices[..]).map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, reachable(bound)))
}

/// An address that stands for every interface leads nowhere from another machine, so this gives
/// that of the default route.
fn reachable(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    // To connect a UDP socket sends nothing. These addresses are kept for examples.
    let outward = |(own, far): (&str, &str)| {
        let socket = UdpSocket::bind(own).ok()?;
        socket.connect(far).ok()?;
        Some(socket.local_addr().ok()?.ip())
    };
    let routes = [("0.0.0.0:0", "192.0.2.1:9"), ("[::]:0", "[2001:db8::1]:9")];
    let (route, loopback): (_, IpAddr) = match bound {
        SocketAddr::V4(_) => (routes[0], Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => (routes[1], Ipv6Addr::LOCALHOST.into()),
    };
    SocketAddr::new(outward(route).unwrap_or(loopback), bound.port())
}

pub fn serve(
    listener: std::net::TcpListener,
    router: Router,
    should_stop: &dyn Fn() -> bool,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(MOST_BLOCKING_THREADS)
        .enable_all()
        .build()?;
    let most_connections = most_connections();
    let places = Arc::new(Semaphore::new(most_connections));
    listener.set_nonblocking(true)?;
    let result = runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        while !should_stop() {
            let Ok(accepted) = timeout(STOP_INTERVAL, listener.accept()).await else {
                continue;
            };
            let Ok((stream, peer)) = accepted else {
                // The system is short of something, which the end of other connections
                // may give back.
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let Ok(place) = places.clone().try_acquire_owned() else {
                turn_away(stream, most_connections).ok();
                continue;
            };
            let (router, places) = (router.clone(), places.clone());
            tokio::spawn(async move {
                let is_crowded = || places.available_permits() < most_connections / 4;
                connection::converse(stream, peer, router, is_crowded).await;
                drop(place);
            });
        }
        Ok(())
    });
    runtime.shutdown_background();
    result
}

/// Answers without waiting for anything, since there is no room to keep the connection.
fn turn_away(stream: TcpStream, most_connections: usize) -> io::Result<()> {
    let error = format!("the server has its limit of {most_connections} connections; try again");
    let body = answers::to_json(&Refused { error });
    let head = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         retry-after: 5\r\nconnection: close\r\n\r\n",
        body.len()
    );
    io::Write::write_all(&mut stream.into_std()?, &[head.as_bytes(), &body].concat())
}

/// Asks the system for more open files, and leaves half of them for the data and the workers.
#[cfg(unix)]
fn most_connections() -> usize {
    let wanted = 2 * MOST_CONNECTIONS as libc::rlim_t;
    let mut limit = libc::rlimit {
        rlim_cur: wanted,
        rlim_max: wanted,
    };
    // SAFETY: each pointer is to one live struct.
    unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
        limit.rlim_cur = limit.rlim_cur.max(wanted.min(limit.rlim_max));
        libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
    }
    (limit.rlim_cur.min(wanted) / 2) as usize
}

#[cfg(not(unix))]
fn most_connections() -> usize {
    MOST_CONNECTIONS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_of_every_interface_is_never_given_out() {
        for bound in ["0.0.0.0:8080", "[::]:8080"] {
            let given = reachable(bound.parse().unwrap());
            assert!(
                !given.ip().is_unspecified() && given.port() == 8080,
                "{given}"
            );
        }
    }
}

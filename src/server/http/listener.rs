//! Connections: how many there may be, and for how long.

use crate::error::Error;
use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

const MOST_CONNECTIONS: usize = 2000;
const MAX_HEADER_BYTES: usize = 32 << 10;
/// How long the headers may take to arrive, and also how long a connection may be idle.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// A connection takes requests for this long, and then has as long again to finish its last. This
/// is what ends one whose client has stopped reading.
const CONNECTION_TIME: Duration = Duration::from_secs(300);
const LINGERING_TIME: Duration = Duration::from_secs(2);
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
    Ok((listener, bound))
}

pub fn serve(listener: std::net::TcpListener, router: Router) -> io::Result<Infallible> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(MOST_BLOCKING_THREADS)
        .enable_all()
        .build()?;
    let most_connections = most_connections();
    let places = Arc::new(Semaphore::new(most_connections));
    listener.set_nonblocking(true)?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                // The system is short of something, which the end of other connections
                // may give back.
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let Ok(place) = places.clone().try_acquire_owned() else {
                turn_away(stream, most_connections).ok();
                continue;
            };
            let router = router.clone();
            tokio::spawn(async move {
                converse(stream, peer, router).await;
                drop(place);
            });
        }
    })
}

async fn converse(mut stream: TcpStream, peer: SocketAddr, router: Router) {
    stream.set_nodelay(true).ok();
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIME)
                .max_header_size(MAX_HEADER_BYTES)
                .max_buf_size(2 * MAX_HEADER_BYTES)
                .serve_connection(TokioIo::new(&mut stream), service)
        );
        if timeout(CONNECTION_TIME, connection.as_mut()).await.is_err() {
            connection.as_mut().graceful_shutdown();
            timeout(CONNECTION_TIME, connection).await.ok();
        }
    }
    // To close on a client that is still sending would reset the connection, and it would never
    // read its refusal.
    timeout(LINGERING_TIME, discard_input(&stream)).await.ok();
}

async fn discard_input(stream: &TcpStream) {
    let mut unwanted = vec![0; 64 << 10];
    while stream.readable().await.is_ok() {
        match stream.try_read(&mut unwanted) {
            Ok(0) => break,
            Err(error) if error.kind() != ErrorKind::WouldBlock => break,
            _ => tokio::task::yield_now().await,
        }
    }
}

/// Answers without waiting for anything, since there is no room to keep the connection.
fn turn_away(stream: TcpStream, most_connections: usize) -> io::Result<()> {
    let body = format!(
        r#"{{"version":1,"error":"the server has its limit of {most_connections} connections; try again"}}"#
    );
    let answer = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         retry-after: 5\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    io::Write::write_all(&mut stream.into_std()?, answer.as_bytes())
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

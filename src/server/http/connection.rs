//! One connection, and how long it may take over each thing.
//!
//! A proxy sends a request on any connection that it believes open, and does not repeat a POST. So
//! an idle connection is kept for longer than proxies keep theirs, and then closed outright.

use crate::sync::lock;
use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::timeout;

const MAX_HEADER_BYTES: usize = 32 << 10;
const HEADER_TIME: Duration = Duration::from_secs(10);
/// Caddy keeps an idle connection for two minutes, and nginx for one.
const IDLE_TIME: Duration = Duration::from_secs(600);
/// When connections are running out, idle ones make room for new.
const IDLE_TIME_IN_A_CROWD: Duration = Duration::from_secs(10);
const LINGERING_TIME: Duration = Duration::from_secs(2);
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
enum Activity {
    /// Nothing has been sent since this time. That also ends a client that has stopped reading.
    Idle(Instant),
    ReadingHeaders(Instant),
    /// A route has the request, under limits of its own.
    Answering,
}

pub async fn converse(
    mut stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    is_crowded: impl Fn() -> bool,
) {
    stream.set_nodelay(true).ok();
    let activity = Arc::new(Mutex::new(Activity::Idle(Instant::now())));
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        *lock(&activity) = Activity::Answering;
        let (answer, activity) = (router.call(request), activity.clone());
        async move {
            let answer = answer.await;
            *lock(&activity) = Activity::Idle(Instant::now());
            answer
        }
    });
    let is_overdue = || match *lock(&activity) {
        Activity::Idle(since) if is_crowded() => since.elapsed() > IDLE_TIME_IN_A_CROWD,
        Activity::Idle(since) => since.elapsed() > IDLE_TIME,
        Activity::ReadingHeaders(since) => since.elapsed() > HEADER_TIME,
        Activity::Answering => false,
    };
    {
        let watched = Watched {
            stream: &mut stream,
            activity: &activity,
        };
        let mut connection = pin!(
            http1::Builder::new()
                .header_read_timeout(None)
                .max_header_size(MAX_HEADER_BYTES)
                .max_buf_size(2 * MAX_HEADER_BYTES)
                .serve_connection(TokioIo::new(watched), service)
        );
        while timeout(WATCH_INTERVAL, connection.as_mut()).await.is_err() {
            if is_overdue() {
                return;
            }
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

/// A stream that notes when a request begins, and when an answer last moved.
struct Watched<'a> {
    stream: &'a mut TcpStream,
    activity: &'a Mutex<Activity>,
}

impl AsyncRead for Watched<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let result = ready!(Pin::new(&mut *self.stream).poll_read(context, buffer));
        if let activity @ Activity::Idle(_) = &mut *lock(self.activity) {
            *activity = Activity::ReadingHeaders(Instant::now());
        }
        Poll::Ready(result)
    }
}

impl AsyncWrite for Watched<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let result = ready!(Pin::new(&mut *self.stream).poll_write(context, bytes));
        if let activity @ (Activity::Idle(_) | Activity::ReadingHeaders(_)) =
            &mut *lock(self.activity)
        {
            *activity = Activity::Idle(Instant::now());
        }
        Poll::Ready(result)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(context)
    }
}

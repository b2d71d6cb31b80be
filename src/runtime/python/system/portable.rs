//! A process on any system but Linux. It is timed by how long it keeps the referee waiting, and
//! is not confined.

use super::{Holdings, SAMPLE_INTERVAL, Walls};
use crate::fuel::Amount;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

pub fn check_confinable() -> Result<(), String> {
    Err("Python can be confined only on Linux".to_owned())
}

pub fn spawn(
    mut command: Command,
    _memory: Amount,
    _walls: Option<&Walls>,
) -> io::Result<(Child, Link)> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    // A pipe cannot be read with a timeout everywhere, so a thread reads it.
    let (sender, pieces) = mpsc::sync_channel(1);
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 1 << 14];
        while let Ok(count @ 1..) = output.read(&mut buffer)
            && sender.send(buffer[..count].to_vec()).is_ok()
        {}
    })?;
    let link = Link {
        input: child.stdin.take(),
        pieces,
        waited: Duration::ZERO,
    };
    Ok((child, link))
}

pub struct Link {
    input: Option<ChildStdin>,
    pieces: Receiver<Vec<u8>>,
    waited: Duration,
}

impl Link {
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.input
            .as_mut()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .write_all(bytes)
    }

    /// Waits a moment at most, and says whether anything came.
    pub fn wait_for_more(&mut self, received: &mut Vec<u8>) -> io::Result<bool> {
        let began = Instant::now();
        let piece = self.pieces.recv_timeout(SAMPLE_INTERVAL);
        // A laptop that was shut in the middle of a turn is not the player's doing.
        self.waited += began.elapsed().min(2 * SAMPLE_INTERVAL);
        match piece {
            Ok(piece) => received.extend(piece),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
        }
        Ok(true)
    }

    pub fn time_used(&self) -> Duration {
        self.waited
    }

    pub fn time_asleep(&self) -> Duration {
        Duration::ZERO
    }

    pub fn holdings(&self) -> Holdings {
        Holdings::default()
    }

    /// There is no way here to ask a busy process where it is.
    pub fn interrupt(&self) -> bool {
        false
    }

    pub fn hang_up(&mut self) {
        self.input = None;
    }
}

//! Where the keeper of an [`Escape`](crate::Escape) runs: on a thread, or in a worker process.

use super::beacon::JobHeader;
use super::escape_game::{Answer, EscapeGame};
use super::games::{Job, deep_thread};
use super::worker_process::{Breakdown, Heard, WorkerProcess, failed};
use crate::api::Monitor;
use crate::dynalab::Record;
use crate::error::Error;
use crate::runtime::PythonProcesses;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};

pub(super) trait Venue: Send {
    /// Begins a game, once any earlier one has ended.
    fn begin(&mut self, game: &EscapeGame) -> Result<Heard<Record>, Error>;

    fn answer(&mut self, game: &EscapeGame, answer: Answer) -> Result<Heard<Record>, Error>;
}

/// How deep a keeper may call must not depend on the caller's stack, so it has a thread of its own.
#[derive(Default)]
pub(super) struct OwnThread(Option<Line>);

struct Line {
    answers: Sender<Vec<u8>>,
    heard: Receiver<Heard<Record>>,
}

struct Asking(Sender<Heard<Record>>, Receiver<Vec<u8>>);

impl Monitor for Asking {
    fn ask_player(&self, question: &[u8]) -> Option<Vec<u8>> {
        self.0.send(Heard::Question(question.to_vec())).ok()?;
        self.1.recv().ok()
    }
}

impl OwnThread {
    fn listen(&self) -> Result<Heard<Record>, Error> {
        let heard = self.0.as_ref().and_then(|line| line.heard.recv().ok());
        heard.ok_or_else(|| Error::new("the game's thread panicked"))
    }
}

impl Venue for OwnThread {
    fn begin(&mut self, game: &EscapeGame) -> Result<Heard<Record>, Error> {
        let (game, (say, heard), (answer, answers)) = (game.clone(), channel(), channel());
        let play = move || {
            let output = game.run(Rc::new(Asking(say.clone(), answers)));
            say.send(Heard::Output {
                output,
                retire: false,
            })
            .ok();
        };
        deep_thread()
            .spawn(play)
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        self.0 = Some(Line {
            answers: answer,
            heard,
        });
        self.listen()
    }

    fn answer(&mut self, _: &EscapeGame, answer: Answer) -> Result<Heard<Record>, Error> {
        let bytes = postcard::to_extend(&answer, Vec::new()).map_err(Error::new)?;
        if let Some(line) = &self.0 {
            // If the thread has gone, listening says so.
            line.answers.send(bytes).ok();
        }
        self.listen()
    }
}

/// A confined and watched process. If the keeper kills it, the game is played again with the same
/// answers, and without the call that did it, which then faults.
pub(super) struct OwnWorker {
    process: Option<WorkerProcess>,
    python: PythonProcesses,
    header: JobHeader,
    answers: Vec<Answer>,
    /// How many answers the process has had. There is no count until it has had the game.
    answers_sent: Option<usize>,
}

impl Default for OwnWorker {
    fn default() -> Self {
        Self {
            process: None,
            python: PythonProcesses::new(&[]),
            header: JobHeader::of::<EscapeGame>(false),
            answers: Vec::new(),
            answers_sent: None,
        }
    }
}

impl OwnWorker {
    /// Sends all that the process has not had, starting another as often as it dies.
    fn catch_up(&mut self, game: &EscapeGame) -> Result<Heard<Record>, Error> {
        loop {
            let mut process = match self.process.take() {
                Some(process) => process,
                None => WorkerProcess::start(None).map_err(failed)?,
            };
            match self.send_the_rest(game, &mut process) {
                Ok(heard) => {
                    let must_retire = matches!(heard, Heard::Output { retire: true, .. });
                    self.process = (!must_retire).then_some(process);
                    return Ok(heard);
                }
                Err(Breakdown::Python(error)) => return Err(error),
                Err(Breakdown::WorkerDied) => self.answers_sent = None,
            }
            self.header.recovery.recover_from(process.post_mortem())?;
        }
    }

    fn send_the_rest(
        &mut self,
        game: &EscapeGame,
        process: &mut WorkerProcess,
    ) -> Result<Heard<Record>, Breakdown> {
        loop {
            match self.answers_sent {
                Some(count) => process.send(&self.answers[count])?,
                None => {
                    self.python = PythonProcesses::new(&game.plugins());
                    process.page.beacon().calls.store(0, Relaxed);
                    let job = process.cache.lighten(game);
                    process.send(&self.header)?;
                    process.send(&job)?;
                }
            }
            self.answers_sent = Some(self.answers_sent.map_or(0, |count| count + 1));
            let heard = process.listen::<EscapeGame>(&mut |_, _| {}, &mut self.python)?;
            if self.answers_sent == Some(self.answers.len())
                || matches!(heard, Heard::Output { .. })
            {
                return Ok(heard);
            }
        }
    }
}

impl Venue for OwnWorker {
    fn begin(&mut self, game: &EscapeGame) -> Result<Heard<Record>, Error> {
        *self = Self {
            process: self.process.take(),
            ..Self::default()
        };
        self.catch_up(game)
    }

    fn answer(&mut self, game: &EscapeGame, answer: Answer) -> Result<Heard<Record>, Error> {
        self.answers.push(answer);
        self.catch_up(game)
    }
}

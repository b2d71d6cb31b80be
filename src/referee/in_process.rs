//! Plays a job for the library, in the calling process.
//!
//! How deep a plugin may call must not depend on the caller's stack, so each calling thread has a
//! companion with a deep one. The companion lasts as long as its caller, because it keeps the
//! plugins that it has compiled.

use super::games::{Job, deep_thread};
use crate::api::Unwatched;
use crate::error::Error;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc::{self, Sender};

type Closure = Box<dyn FnOnce() + Send>;

thread_local!(static COMPANION: Cell<Option<Sender<Closure>>> = const { Cell::new(None) });

pub fn run_in_process<J: Job + Send + 'static>(job: &J) -> Result<J::Output, Error> {
    let companion = COMPANION.take().map_or_else(start_companion, Ok)?;
    let (job, (answer, answered)) = (job.clone(), mpsc::channel());
    let task = move || drop(answer.send(job.run(Rc::new(Unwatched))));
    // If the companion has died, the task is dropped and no answer comes.
    companion.send(Box::new(task)).ok();
    let output = answered
        .recv()
        .map_err(|_| Error::new("the game's thread panicked"))?;
    COMPANION.set(Some(companion));
    Ok(output)
}

fn start_companion() -> Result<Sender<Closure>, Error> {
    let (companion, tasks) = mpsc::channel::<Closure>();
    deep_thread()
        .spawn(|| tasks.into_iter().for_each(|task| task()))
        .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
    Ok(companion)
}

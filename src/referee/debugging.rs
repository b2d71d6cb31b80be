//! The parent's side of looking inside a game: stopping it before a call, and finding a fault's
//! local variables.
//!
//! Both play the game again, which gives the same game. A game that has been stopped is never
//! resumed, so nothing that is evaluated in it can change a result.

use super::beacon::{Breakpoint, Inspection, WorkerMessage};
use super::games::Job;
use super::worker_process::{Printer, WorkerProcess};
use crate::api::{Evaluation, Language, Pause, Plugin};
use crate::error::Error;
use crate::fault::{Fault, FaultKind};
use crate::runtime::PythonProcesses;

/// A game that waits in a worker of its own.
pub struct PausedGame {
    pub pause: Pause,
    process: WorkerProcess,
}

impl PausedGame {
    /// Plays a job up to a breakpoint. There is nothing to show if the game ends first,
    /// however it ends.
    pub fn reach<J: Job>(
        job: &J,
        breakpoint: &Breakpoint,
        print: Printer,
    ) -> Result<Option<Self>, Error> {
        let mut process = WorkerProcess::inspecting(job, Inspection::Break(breakpoint.clone()))?;
        Ok(match process.next_answer(print) {
            Ok(WorkerMessage::Paused(pause)) => Some(Self { pause, process }),
            _ => None,
        })
    }

    /// After [`Evaluation::Fatal`] the game must be reached again.
    pub fn evaluate(&mut self, source: &str, print: Printer) -> Evaluation {
        let sent = self.process.send(&source);
        match sent.and_then(|()| self.process.next_answer(print)) {
            Ok(WorkerMessage::Evaluated(evaluation)) => evaluation,
            _ => Evaluation::Fatal(Fault::new(FaultKind::Crash, "the worker process died")),
        }
    }
}

/// Gives a Rhai fault the local variables that a Lua fault has from the start. `fault_of` finds it
/// in the job's output.
pub fn add_locals<'a, J: Job>(
    fault: &mut Fault,
    job: &J,
    plugins: impl IntoIterator<Item = &'a Plugin>,
    fault_of: fn(J::Output) -> Option<Fault>,
) {
    let plugins = Vec::from_iter(plugins);
    let is_culprit =
        |plugin: &&Plugin| plugin.language() == Language::Rhai && plugin.name() == fault.plugin;
    let game_repeats =
        fault.repeatable && plugins.iter().all(|plugin| !plugin.language().is_timed());
    let lacks_locals = fault.stack.iter().any(|frame| frame.locals.is_empty());
    if !game_repeats || !lacks_locals || !plugins.iter().any(is_culprit) {
        return;
    }
    let mut no_python = PythonProcesses::new(&[]);
    let again = WorkerProcess::inspecting(job, Inspection::Locals(Box::new(fault.clone())))
        .ok()
        .and_then(|mut process| {
            process
                .await_output::<J>(&mut |_, _| {}, &mut no_python)
                .ok()
        })
        .and_then(|(output, _)| fault_of(output))
        .filter(|again| (again.turn, &again.message) == (fault.turn, &fault.message));
    for (frame, twin) in fault
        .stack
        .iter_mut()
        .zip(again.into_iter().flat_map(|again| again.stack))
    {
        if (&frame.file, frame.line) == (&twin.file, twin.line) {
            frame.locals = twin.locals;
        }
    }
}

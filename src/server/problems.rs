//! What goes wrong on the server's side, which staff must hear of and teams need not.

use crate::sync::lock;
use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// Shows each problem on the terminal, and keeps the latest for the staff's page.
#[derive(Clone)]
pub struct ProblemLog {
    show: fn(&str),
    latest: Arc<Mutex<Option<String>>>,
}

impl ProblemLog {
    pub fn new(show: fn(&str)) -> Self {
        Self {
            show,
            latest: Arc::default(),
        }
    }

    /// Shows a warning on the terminal alone.
    pub fn show(&self, warning: &str) {
        (self.show)(warning);
    }

    /// Shows a problem, but not twice running, since work that fails is tried again and again.
    pub fn report(&self, problem: impl Display) {
        let problem = problem.to_string();
        let before = lock(&self.latest).replace(problem.clone());
        if before.as_ref() != Some(&problem) {
            (self.show)(&problem);
        }
    }

    /// The same, for work that is about to be tried again.
    pub fn report_and_pause(&self, problem: impl Display) {
        self.report(problem);
        std::thread::sleep(PAUSE_AFTER_FAILURE);
    }

    pub fn latest(&self) -> Option<String> {
        lock(&self.latest).clone()
    }
}

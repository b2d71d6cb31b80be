//! How to play a job again after it has killed its worker.
//!
//! Games repeat exactly, so playing again recovers all that came before the death. What killed the
//! worker is left out the second time, and the game's own rules decide what that means.

use super::worker_process::failed;
use crate::error::Error;
use crate::fault::{Fallible, Fault, FaultKind};
use serde::{Deserialize, Serialize};

/// After this many deaths that no plugin can have caused, the worker cannot run at all.
const MOST_UNEXPLAINED_DEATHS: usize = 5;

/// What a worker was doing when it died.
pub struct Death {
    /// The number of the last call that had begun, from 1. Compiling a plugin counts as a call.
    pub call: u64,
    pub was_freeing_an_instance: bool,
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct ForcedFault {
    call: u64,
    kind: FaultKind,
    message: String,
}

/// What a worker must leave out of a job.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recovery {
    /// There may be several, since each plugin of a game may kill the worker as it is compiled.
    forced_faults: Vec<ForcedFault>,
    /// Instances that have made their last call are not freed, and the worker is replaced after
    /// the job. Whether freeing overflows the stack depends on the machine, so it must not
    /// change the game.
    pub abandons_instances: bool,
    #[serde(skip)]
    unexplained_deaths: usize,
}

impl Recovery {
    /// Prepares the next try after a death. It is an error if trying again is no use.
    pub fn recover_from(&mut self, death: Death) -> Result<(), Error> {
        self.unexplained_deaths += usize::from(!self.learn_from(&death));
        if self.unexplained_deaths == MOST_UNEXPLAINED_DEATHS {
            return Err(failed(std::io::Error::other(death.message)));
        }
        Ok(())
    }

    /// Leaves out the cause of one more death. False if no plugin can have caused it.
    fn learn_from(&mut self, death: &Death) -> bool {
        if death.was_freeing_an_instance && !self.abandons_instances {
            self.abandons_instances = true;
            return true;
        }
        // A call that was left out did not run, so an earlier one left the harm behind. Halving
        // finds it in few tries.
        let mut call = death.call;
        while self.check(call).is_err() {
            call /= 2;
        }
        if call > 0 {
            self.forced_faults.push(ForcedFault {
                call,
                kind: death.kind,
                message: death.message.clone(),
            });
        }
        call > 0
    }

    /// The fault that takes the place of a call, if there is one.
    #[inline]
    pub fn check(&self, call: u64) -> Fallible<()> {
        match self.forced_faults.iter().find(|fault| fault.call == call) {
            Some(fault) => Err(Fault::new(fault.kind, &fault.message)),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The calls that fault after deaths in these calls, and whether a plugin explains
    /// the last death.
    fn after_deaths_in(calls: &[u64]) -> (Vec<u64>, bool) {
        let mut recovery = Recovery::default();
        let mut is_explained = false;
        for &call in calls {
            is_explained = recovery.learn_from(&Death {
                call,
                was_freeing_an_instance: false,
                kind: FaultKind::Crash,
                message: String::new(),
            });
        }
        let faulting = (0..100).filter(|&call| recovery.check(call).is_err());
        (faulting.collect(), is_explained)
    }

    #[test]
    fn two_plugins_that_each_kill_the_compiler_both_fault() {
        assert_eq!(after_deaths_in(&[1, 2]), (vec![1, 2], true));
    }

    #[test]
    fn a_death_after_a_call_that_was_left_out_ends_the_game_earlier() {
        assert_eq!(after_deaths_in(&[80, 80, 40]), (vec![20, 40, 80], true));
    }

    #[test]
    fn a_death_before_any_plugin_has_run_is_no_plugin_s_doing() {
        assert_eq!(after_deaths_in(&[0]), (vec![], false));
        assert_eq!(after_deaths_in(&[1, 1]), (vec![1], false));
    }
}

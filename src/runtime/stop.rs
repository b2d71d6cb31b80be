//! The end of a script's instance by the host's decision.

use crate::fault::Fault;

/// The fault that stopped an instance for good. A script cannot catch it.
pub struct Stop {
    pub fault: Box<Fault>,
    /// The meter is emptied to keep the instance stopped, so what it held at that
    /// moment is kept here.
    pub fuel_left: i64,
}

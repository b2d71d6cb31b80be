//! The part of a contest's rules that every game has.

use crate::api::{Params, Plugin, PythonLimits};
use crate::fuel::Budgets;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What each plugin may spend, and the params that it is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub budgets: Budgets,
    pub params: Params,
    /// Only a contest file with a `[python]` table has these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub python: Option<PythonLimits>,
}

impl Conditions {
    /// The plugin, as it plays under these conditions.
    pub fn applied_to(&self, plugin: &Plugin) -> Plugin {
        let mut plugin = plugin.clone();
        if let Some((setup, limits)) = plugin.python.as_mut().zip(self.python) {
            Arc::make_mut(setup).limits = limits;
        }
        plugin
    }
}

//! Warnings about mistakes that would otherwise pass in silence. None changes a game.

use super::{kit, terminal};
use crate::api::{Params, Plugin};

pub fn before_play<'a>(plugins: impl Iterator<Item = &'a Plugin> + Clone, params: &Params) {
    for name in params
        .keys()
        .filter(|name| !plugins.clone().any(|plugin| plugin.mentions(name)))
    {
        terminal::warn(&format!(
            "no strategy mentions `{name}`, so --param {name} may change nothing"
        ));
    }
    kit::warn_if_stale(plugins);
}

pub fn after_walker_fault(walker: &Plugin) {
    if ["cell_count", "route_add", "switch_wall"]
        .iter()
        .any(|name| walker.mentions(name))
        && !walker.mentions("WAIT")
    {
        terminal::warn(&format!(
            "{} looks like a Dynalab player, which `minos duel` plays",
            walker.name()
        ));
    }
}

//! `minos verify`, with plugins that play a replay's game again.

use crate::api::{Language, Plugin, PluginId};
use crate::cli::terminal;
use crate::fault::Fault;
use crate::referee::Player;
use crate::referee::difference::Difference;
use crate::referee::rematch::{self, Finding};
use crate::replay::{DuelReplay, ENGINE_VERSION, PlayerId, Replay, Stint, TimingReplay};
use crate::text::{self, counted};
use anyhow::{Result, ensure};

const BY_HAND: &str = "a person or a Gymnasium agent played this game, so it cannot be played \
    again; name no plugins to check its moves";

pub fn compare(replay: &Replay, plugins: &[String]) -> Result<Option<Difference>> {
    if replay.engine() != ENGINE_VERSION {
        terminal::warn(&format!(
            "the replay is from engine {}, so moves are compared but not fuel",
            replay.engine()
        ));
    }
    let is_timed = match replay {
        Replay::Timing(replay) => replay.is_timed(),
        Replay::Dynalab(replay) => replay.is_timed(),
    };
    if is_timed {
        terminal::warn(
            "Python is timed, not counted, so moves are compared but not fuel, and they may differ \
             in a true replay",
        );
    }
    let finding = match replay {
        Replay::Timing(replay) => rerun_timing(replay, plugins)?,
        Replay::Dynalab(replay) if replay.is_by_hand() => rerun_keepers(replay, plugins)?,
        Replay::Dynalab(replay) => rerun_duel(replay, plugins)?,
    };
    for Fault { kind, turn, .. } in &finding.trusted {
        terminal::warn(&format!(
            "the {kind} fault on turn {turn} depends on the machine, so it is taken on trust"
        ));
    }
    Ok(finding.difference)
}

fn rerun_timing(replay: &TimingReplay, paths: &[String]) -> Result<Finding> {
    let is_by_hand = |stint: &Stint| stint.plugin.language == Language::Human;
    ensure!(!replay.walkers.iter().any(is_by_hand), BY_HAND);
    ensure!(
        paths.len() == replay.walkers.len(),
        "this game needs {}",
        counted(replay.walkers.len(), "plugin")
    );
    let mut walkers = Vec::new();
    for (stint, path) in replay.walkers.iter().zip(paths) {
        let plugin = Plugin::load(path)?;
        warn_if_changed(&stint.plugin, &plugin);
        walkers.push(plugin);
    }
    Ok(rematch::walk_again(replay, walkers)?)
}

/// Keepers that are unchanged may be named in any order. Any others take the places that are left.
fn rerun_keepers(replay: &DuelReplay, specs: &[String]) -> Result<Finding> {
    let recorded: Vec<_> = replay.keepers().collect();
    let names: Vec<_> = recorded
        .iter()
        .map(|player| text::one_line(&player.name))
        .collect();
    ensure!(
        specs.len() == recorded.len(),
        "this game needs {}: {}",
        counted(recorded.len(), "keeper"),
        names.join(", ")
    );
    let load = |spec: &String| Ok(Player::load(spec)?.keeper);
    let mut given: Vec<Plugin> = specs.iter().map(load).collect::<Result<_>>()?;
    let mut take_unchanged = |player: &&PlayerId| {
        let place = given
            .iter()
            .position(|plugin| plugin.hash() == player.keeper.hash)?;
        Some(given.remove(place))
    };
    let unchanged: Vec<_> = recorded.iter().map(&mut take_unchanged).collect();
    let keepers: Vec<_> = unchanged
        .into_iter()
        .map(|found| found.unwrap_or_else(|| given.remove(0)))
        .collect();
    for (player, keeper) in recorded.iter().zip(&keepers) {
        warn_if_changed(&player.keeper, keeper);
    }
    Ok(rematch::keepers_again(replay, &keepers)?)
}

fn rerun_duel(replay: &DuelReplay, specs: &[String]) -> Result<Finding> {
    ensure!(
        specs.len() == replay.players.len(),
        "this duel needs {}",
        counted(replay.players.len(), "player")
    );
    let mut players = Vec::new();
    for (recorded, spec) in replay.players.iter().zip(specs) {
        let given = Player::load(spec)?;
        warn_if_changed(&recorded.runner, &given.runner);
        warn_if_changed(&recorded.keeper, &given.keeper);
        players.push(given);
    }
    Ok(rematch::duel_again(replay, players)?)
}

fn warn_if_changed(recorded: &PluginId, given: &Plugin) {
    if recorded.hash != given.hash() {
        terminal::warn(&format!(
            "{} differs in content from the recorded {}",
            given.origin, recorded.name
        ));
    }
}

//! One labyrinth of a contest, shown as a duel would show it.

use super::{Profiles, conclude, find_locals, note_logs, show_fault, warn_of_refusals};
use crate::cli::diagnostic;
use crate::cli::flags::OutputFlags;
use crate::cli::terminal::Status;
use crate::cli::watch::Figures;
use crate::referee::{LabyrinthGame, Worker};
use crate::replay::{DuelReplay, LabyrinthReplay, PlayerId};
use anyhow::Result;
use serde_json::Value;

/// Plays one labyrinth and shows it. `players` are by role, and `more_keys` gives what to
/// add to its JSON.
pub fn play(
    game: &LabyrinthGame,
    players: Vec<PlayerId>,
    show: bool,
    output: &OutputFlags,
    worker: &mut Worker,
    more_keys: impl FnOnce(&DuelReplay) -> Value,
) -> Result<(Status, Figures)> {
    let (mut record, new_profiles) = worker.run(game)?;
    find_locals(&mut record, game);
    let plugins = [&game.runner, &game.keeper];
    let mut profiles = Profiles::new();
    for (role, profile) in new_profiles.into_iter().enumerate() {
        let label = (players[role].name.clone(), ["runner", "keeper"][role]);
        profiles.extend(profile.map(|profile| (label, (plugins[role].clone(), profile))));
    }
    let replay = game.replay(players, record);
    for labyrinth in &replay.labyrinths {
        note_logs(&labyrinth.record, &role_labels(labyrinth), 0);
        show_fault(&labyrinth.record, plugins, &diagnostic::own_command());
    }
    warn_of_refusals(&replay);
    conclude(&replay, &profiles, None, show, output, more_keys(&replay))
}

/// Shows labyrinths that were played earlier, as [`play`] would have.
pub fn show_recorded(
    replay: &DuelReplay,
    show: bool,
    output: &OutputFlags,
    more_keys: Value,
) -> Result<(Status, Figures)> {
    for labyrinth in &replay.labyrinths {
        note_logs(&labyrinth.record, &role_labels(labyrinth), 0);
        if let Some(fault) = &labyrinth.record.fault {
            diagnostic::show(fault, [], &diagnostic::own_command());
        }
    }
    warn_of_refusals(replay);
    conclude(replay, &Profiles::new(), None, show, output, more_keys)
}

fn role_labels(LabyrinthReplay { runner, keeper, .. }: &LabyrinthReplay) -> [String; 2] {
    [format!("{runner} as runner"), format!("{keeper} as keeper")]
}

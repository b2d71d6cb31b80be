//! What a team may see of a game that it played.
//!
//! The first role plays inside what the others made, and the point of such a game is to work that
//! out. So until the reveal a team cannot watch itself in a rival team's. Even its own logs, fuel
//! and fault messages are kept from it, since its script could write what it saw into any of them.

use super::answers::{GameOutcome, LogLine, ShownFault, Watched};
use super::team::RoleFault;
use crate::api::Journal;
use crate::contest::{AnyRecord, GameKind, Rulebook, Summary};
use crate::error::Error;
use crate::fault::Fault;
use crate::referee::Player;
use crate::replay::{ENGINE_VERSION, PlayerId};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

/// One role of a game, as someone who asks about the game stands to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// The role is the asker's. For staff, every role is.
    Own,
    House,
    Rival,
}

/// Whether a game may be watched by someone who stands so to each of its roles.
pub fn can_watch(sides: &[Side], is_revealed: bool) -> bool {
    is_revealed || !sides[1..].contains(&Side::Rival)
}

/// The fault that ended a game, if it was one's own.
pub fn own_fault(kind: &GameKind, summary: &Summary, sides: &[Side]) -> Option<RoleFault> {
    let (role, fault) = summary.blame()?;
    (sides[role] == Side::Own).then(|| RoleFault {
        role: Some(kind.roles[role].name.to_owned()),
        fault: fault.clone(),
    })
}

/// How a game ended, for the list of the games of `own`.
pub fn outcome(
    kind: &GameKind,
    summary: &Summary,
    own: &Player,
    sides: &[Side],
    is_revealed: bool,
) -> GameOutcome {
    let fault = own_fault(kind, summary, sides);
    if can_watch(sides, is_revealed) {
        return GameOutcome {
            ending: summary.outcome.word,
            fault: fault.map(ShownFault::Whole),
            can_watch: true,
        };
    }
    // A script can make up the name of a file, and so could spell out what it saw.
    let is_real = |file: &String| {
        own.plugins()
            .any(|plugin| plugin.sources().contains_key(file))
    };
    let bare = |RoleFault { fault, .. }| ShownFault::Bare {
        kind: fault.kind,
        file: fault.file.filter(is_real),
        line: fault.line,
    };
    GameOutcome {
        ending: "hidden",
        fault: fault.map(bare),
        can_watch: false,
    }
}

/// A game that may be watched. Of others' roles, only the moves and the fuel are left.
pub fn watched(
    rules: &Rulebook,
    mut record: Box<dyn AnyRecord>,
    players: &[Player],
    sides: &[Side],
) -> Result<Watched, Error> {
    let culprit = record.summary().blame().map(|(role, _)| sides[role]);
    if let Some(fault) = record.fault().filter(|_| culprit != Some(Side::Own)) {
        *fault = Fault {
            turn: fault.turn,
            ..*Fault::new(fault.kind, "only its own team may read this fault")
        };
    }
    let mut log = Vec::new();
    for (role, journal) in record.journals().into_iter().enumerate() {
        if sides[role] != Side::Own {
            *journal = Journal::default();
        }
        let role = rules.kind().roles[role].name;
        let lines = journal.log.iter().map(|line| LogLine {
            role,
            turn: line.turn,
            text: line.text.clone(),
        });
        log.extend(lines);
    }
    log.sort_by_key(|line| line.turn);
    let ids = players.iter().zip(sides).map(player_id).collect();
    let replay = record.into_replay(ENGINE_VERSION, &rules.conditions, ids);
    let replay = Some(BASE64.encode(replay.to_bytes()?));
    Ok(Watched { log, replay })
}

fn player_id((player, &side): (&Player, &Side)) -> PlayerId {
    let mut id = player.id();
    // A hash would tell whether a rival is a script that one already has.
    if side != Side::Own {
        for plugin in id.plugin_ids_mut() {
            plugin.hash.clear();
        }
    }
    id
}

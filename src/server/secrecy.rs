//! What a team may see of a game that it played.
//!
//! The first role plays inside what the others made, and the point of such a game is to work that
//! out. So until the reveal a team cannot watch itself in a rival team's. Even its own logs, fuel
//! and fault messages are kept from it, since its script could write what it saw into any of them.

use super::register::RoleFault;
use crate::api::Journal;
use crate::contest::{AnyRecord, GameKind, Rulebook, Summary};
use crate::error::Error;
use crate::fault::Fault;
use crate::referee::Player;
use crate::replay::{ENGINE_VERSION, PlayerId};
use crate::sorting::Sorting;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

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

/// The keys `ending` and `fault`, for a list of games.
pub fn outcome(kind: &GameKind, summary: &Summary, sides: &[Side], is_revealed: bool) -> Value {
    let fault = own_fault(kind, summary, sides);
    if can_watch(sides, is_revealed) {
        return json!({"ending": summary.outcome.word, "fault": fault, "can_watch": true});
    }
    let fault = fault.map(|own| json!({"kind": own.fault.kind, "line": own.fault.line}));
    json!({"ending": "hidden", "fault": fault, "can_watch": false})
}

/// The keys `log` and `replay`, for a game that may be watched. Of others' roles, only the moves
/// and the fuel are left.
pub fn watched(
    rules: &Rulebook,
    mut record: Box<dyn AnyRecord>,
    players: &[Player],
    sides: &[Side],
) -> Result<Value, Error> {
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
        let lines = journal.log.iter();
        log.extend(lines.map(|line| (line.turn, role, line.text.clone())));
    }
    log.order_by_key(|(turn, ..)| *turn);
    let log: Vec<_> = log
        .into_iter()
        .map(|(turn, role, text)| json!({"role": role, "turn": turn, "text": text}))
        .collect();
    let ids = players.iter().zip(sides).map(player_id).collect();
    let replay = record.into_replay(ENGINE_VERSION, &rules.conditions, ids);
    Ok(json!({"log": log, "replay": BASE64.encode(replay.to_bytes()?)}))
}

fn player_id((player, &side): (&Player, &Side)) -> PlayerId {
    let mut id = PlayerId {
        name: player.name.clone(),
        runner: player.runner.id.clone(),
        keeper: player.keeper.id.clone(),
    };
    // A hash would tell whether a rival is a script that one already has.
    if side != Side::Own {
        id.runner.hash.clear();
        id.keeper.hash.clear();
    }
    id
}

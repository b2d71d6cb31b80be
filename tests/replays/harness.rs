//! Records small games with the real binary, and edits their replays.

use crate::support::Folder;
use flate2::read::GzDecoder;
use minos::Replay;
use serde_json::Value;
use std::io::Read;

/// Moves twice, waits, is blocked, borrows a turn, and arrives on turn 8.
pub const WALKER: &str = "function step()
  print('turn ' .. turn()) draw_mark(1, 0, 2)
  if turn() == 5 then while fuel_left() > 0 do end end
  return turn() == 3 and WAIT or turn() == 4 and UP or RIGHT
end";
/// Six cells in a row. The last crossing opens on even turns.
const CORRIDOR: &str = r#"{"start_pos": [0, 0], "end_pos": [5, 0], "frequencies":
  [[[0,0,1,0]], [[1,0,1,0]], [[1,0,1,0]], [[1,0,1,0]], [[1,0,2,0]], [[1,0,0,0]]]}"#;
pub const RUN: &str = "run walker.lua --maze corridor.json --step-fuel 5k";

/// Walks to cell 2, is bumped to 3 by a wall and walks to 4, and then goes down to the
/// exit on turn 3.
pub const PLAYER: &str = "function step()
  for _, way in ipairs(({{RIGHT, RIGHT}, {RIGHT}, {DOWN, DOWN, DOWN, DOWN}})[turn()] or {}) do route_add(way) end
end
function initiate() set_wall_on(7) end
function transform() plot('turn', turn()) if turn() == 2 then set_wall_on(2) end end";
pub const DUEL: &str = "duel one.lua two.lua --size 5 --max-turns 6";

/// A folder in which [`RUN`] and [`DUEL`] work.
pub fn folder() -> Folder {
    let folder = Folder::new();
    folder
        .write("walker.lua", WALKER)
        .write("corridor.json", CORRIDOR);
    folder.write("one.lua", PLAYER).write("two.lua", PLAYER);
    folder
}

/// Plays a game into `game.minos`, and gives that file's content.
#[track_caller]
pub fn record(folder: &Folder, command: &str) -> Value {
    let ran = folder.minos(&format!("{command} --replay game.minos"));
    assert!(ran.status < 2, "{ran:?}");
    unpacked(&saved(folder))
}

pub fn saved(folder: &Folder) -> Vec<u8> {
    std::fs::read(folder.path("game.minos")).unwrap()
}

pub fn unpacked(file: &[u8]) -> Value {
    let mut json = String::new();
    GzDecoder::new(file).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

#[track_caller]
pub fn edited(replay: &Value, edits: &[(&str, Value)]) -> Value {
    let mut replay = replay.clone();
    for (pointer, value) in edits {
        let place = replay
            .pointer_mut(pointer)
            .unwrap_or_else(|| panic!("no {pointer}"));
        assert_ne!(place, value, "{pointer} is unchanged");
        *place = value.clone();
    }
    replay
}

/// A file with a checksum that fits, as a forger would make it; `None` if the content has not a
/// replay's shape.
pub fn resealed(replay: &Value) -> Option<Vec<u8>> {
    serde_json::from_value::<Replay>(replay.clone())
        .ok()
        .map(|replay| replay.to_bytes().unwrap())
}

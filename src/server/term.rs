//! Going on from one contest to the next, with the same teams.
//!
//! The final's folders are moved first, and the change to the database then makes it so. If the
//! server is killed between the two, its next start moves them back.

use super::board::{self, Snapshot};
use super::database::{Change, Database};
use super::folder::{CONTESTS, ENTRIES, FINAL, LADDER, PAST_ENTRIES};
use super::plan::Plan;
use super::register::Register;
use super::results::Results;
use crate::contest::layout::STORE;
use crate::contest::{self, Contest, Store};
use crate::error::Error;
use crate::referee::files;
use std::fs;
use std::path::{Path, PathBuf};

/// The name under which the database keeps the seed, once that is public.
pub const REVEALED_SEED: &str = "revealed seed";

/// A revealed contest that is about to become a past one.
pub struct Ending {
    results: Results,
    is_same_game: bool,
}

impl Ending {
    /// Judges whether the file may follow the present contest, and changes nothing.
    pub fn new(
        plan: &Plan,
        database: &Database,
        register: &Register,
        folder: &Path,
    ) -> Result<Self, Error> {
        let board = database.board::<Snapshot>(board::FINAL)?;
        let is_sound = !Store::is_damaged(&folder.join(FINAL).join(STORE));
        let (Some(board), Some(last), true) =
            (board, stored_contest(&folder.join(FINAL)), is_sound)
        else {
            let cause = "it is damaged or missing; start the server once with the last contest's \
                file and no --next, which makes it again";
            return Err(Error::in_file(&folder.join(FINAL), cause));
        };
        let is_same_game = last.kind().is(plan.rules().kind());
        let results = Results::new(
            register,
            &board.standings,
            true,
            database.board(REVEALED_SEED)?,
        );
        if let Some(seed) = &plan.seed {
            let past = (1..register.contest)
                .filter_map(|number| stored_contest(&past_final(folder, number)));
            let was_committed = past
                .chain([last])
                .any(|contest| contest.rules.commitment(seed) == contest.commitment());
            let past = database.past_contests()?;
            if was_committed
                || past
                    .iter()
                    .any(|results| results.seed.as_ref() == Some(seed))
            {
                return Err(plan.error(
                    "the seed has been revealed, so anyone could play the final beforehand; delete \
                     the `seed` line, and the server will draw one",
                ));
            }
        }
        Ok(Self {
            results,
            is_same_game,
        })
    }

    pub fn move_folders(&self, folder: &Path) -> Result<(), Error> {
        for (present, past) in moves(folder, self.results.number) {
            move_if_there(&present, &past)?;
        }
        // The ladder's games are of no more use, and can be played again.
        Store::delete_ladder(&folder.join(LADDER)).ok();
        Ok(())
    }

    /// The next contest must be in the database already.
    pub fn record(&self, change: &Change) -> rusqlite::Result<()> {
        change.archive(&self.results)?;
        if self.is_same_game {
            let mut entries = self
                .results
                .grades
                .iter()
                .filter_map(|grade| grade.submission);
            entries.try_for_each(|entry| change.carry_over(entry))?;
        }
        Ok(())
    }
}

/// Undoes a move that the database never came to know of.
pub fn recover(folder: &Path, present_number: u32) -> Result<(), Error> {
    for (present, past) in moves(folder, present_number) {
        if !present.exists() {
            move_if_there(&past, &present)?;
        }
    }
    Ok(())
}

pub fn past_final(folder: &Path, number: u32) -> PathBuf {
    folder.join(CONTESTS).join(number.to_string())
}

fn moves(folder: &Path, number: u32) -> [(PathBuf, PathBuf); 2] {
    [
        (folder.join(FINAL), past_final(folder, number)),
        (
            folder.join(ENTRIES),
            folder.join(PAST_ENTRIES).join(number.to_string()),
        ),
    ]
}

fn move_if_there(from: &Path, to: &Path) -> Result<(), Error> {
    if !from.exists() {
        return Ok(());
    }
    files::make_folder(files::folder_of(to))?;
    fs::rename(from, to).map_err(|error| files::io_error(to, &error))
}

fn stored_contest(results: &Path) -> Option<Contest> {
    contest::Results::new(results).read().ok()?.contest().ok()
}

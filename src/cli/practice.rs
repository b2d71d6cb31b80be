//! The flags that `check`, `compare`, `sweep` and `bench` share.

use super::contest_flags::{GameFlags, JobFlags};
use super::kit;
use super::terminal;
use crate::contest::{Candidate, Draft, GAMES, Pool, Rulebook};
use crate::practice::Arena;
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args, Clone)]
pub struct PracticeFlags {
    /// Play under a contest's rules and budgets. Its entries and its seed are not used
    #[arg(long, value_name = "FILE")]
    pub contest: Option<PathBuf>,
    /// Any text: it picks the maps and the random numbers
    #[arg(short, long, default_value = "0", allow_negative_numbers = true)]
    pub seed: String,
    /// A Dynalab rival; may be repeated [default: several built-ins]
    #[arg(long, value_name = "PLAYER")]
    against: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: JobFlags,
    #[command(flatten)]
    games: GameFlags<false>,
}

impl PracticeFlags {
    pub fn rules(&self, candidates: &[Candidate]) -> Result<Rulebook> {
        let mut draft = self
            .contest
            .as_deref()
            .map_or(Ok(Draft::default()), Draft::read)?;
        if let Some(notice) = draft.do_without_missing_files() {
            terminal::warn(&notice);
        }
        let has_python = candidates
            .iter()
            .any(|candidate| candidate.player.is_timed());
        if has_python && draft.file.is_some() && draft.python.is_none() {
            terminal::warn(
                "this contest does not take Python, since its file has no [python] table",
            );
        }
        let with_rivals = GAMES
            .into_iter()
            .find(|game| game.has_rivals())
            .filter(|_| !self.against.is_empty());
        let game = self.games.apply(
            &mut draft,
            with_rivals,
            candidates.iter().map(|candidate| &candidate.player),
        )?;
        ensure!(
            self.against.is_empty() || game.has_rivals(),
            "--against is for Dynalab"
        );
        let players = candidates.iter().map(|candidate| &candidate.player);
        kit::warn_if_stale(players.flat_map(|player| [&player.runner, &player.keeper]));
        Ok(draft.rulebook()?)
    }

    pub fn rivals(&self) -> Result<Vec<Candidate>> {
        Ok(self
            .against
            .iter()
            .map(|spec| Candidate::load(spec))
            .collect::<Result<_, _>>()?)
    }

    /// An arena that scores the roles that all the candidates have.
    pub fn arena(
        &self,
        candidates: &[Candidate],
        swept: &[&str],
        pool: &mut Pool,
    ) -> Result<Arena> {
        let rules = self.rules(candidates)?;
        let roles = Arena::shared_roles(rules.kind(), candidates)?;
        Ok(Arena::new(rules, roles, self.rivals()?, swept, pool)?.ready_to_score(pool)?)
    }
}

//! The flags that `check`, `compare`, `sweep` and `bench` share.

use super::contest_flags::{GameFlags, JobFlags};
use super::kit;
use super::terminal::{self, DIM};
use crate::contest::{Candidate, Draft, GAMES, GameKind, Rulebook};
use crate::practice::{Arena, PlayedTrial};
use crate::referee::Pool;
use crate::referee::maps::GivenMap;
use crate::text;
use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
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
    /// The rules, and the rivals that were named. Under a contest's rules, they and the candidates
    /// play as its entries do.
    pub fn rules(&self, candidates: &mut [Candidate]) -> Result<(Rulebook, Vec<Candidate>)> {
        let mut draft = self
            .contest
            .as_deref()
            .map_or(Ok(Draft::default()), Draft::read)?;
        if let Some(notice) = draft.do_without_missing_files() {
            terminal::warn(&notice);
        }
        let takes_rivals = |game: &GameKind| game.rivals_in_a_game() > 0;
        let with_rivals = match self.against[..] {
            [] => None,
            _ => GAMES.into_iter().find(|game| takes_rivals(game)),
        };
        let game = self.games.apply(
            &mut draft,
            with_rivals,
            candidates.iter().map(|candidate| &candidate.player),
        )?;
        ensure!(
            self.against.is_empty() || takes_rivals(game),
            "--against is for Dynalab"
        );
        let players = candidates.iter().map(|candidate| &candidate.player);
        kit::warn_if_stale(players.flat_map(|player| player.plugins()));
        let rules = draft.rulebook()?;
        let rivals = self.against.iter().map(|spec| Candidate::load(spec));
        let mut rivals = rivals.collect::<Result<Vec<_>, _>>()?;
        if draft.file.is_some() {
            let everyone = candidates.iter_mut().chain(&mut rivals);
            let players = everyone.map(|each| &mut each.player).collect();
            if let Some(warning) = draft.admit_visitors(&rules, players)? {
                terminal::warn(&warning);
            }
        }
        Ok((rules, rivals))
    }

    /// An arena that scores the roles that all the candidates have.
    pub fn arena(
        &self,
        candidates: &mut [Candidate],
        swept: &[&str],
        pool: &Pool,
    ) -> Result<Arena> {
        let (rules, rivals) = self.rules(candidates)?;
        let given = candidates
            .iter()
            .flat_map(|candidate| candidate.params.keys());
        check_no_map_reads(
            &rules,
            given.map(String::as_str).chain(swept.iter().copied()),
        )?;
        let roles = Arena::shared_roles(rules.kind(), candidates)?;
        Ok(Arena::new(rules, roles, rivals, swept, pool)?.ready_to_score(pool)?)
    }
}

/// Rules fix their maps before any param is known. `minos run` would design another map from the
/// same words, so a param that a map's script reads is refused.
pub fn check_no_map_reads<'a>(
    rules: &Rulebook,
    params: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let designer = |path| GivenMap::find(path).ok()?.designer();
    let designers: Vec<_> = rules
        .format
        .private_files()
        .into_iter()
        .filter_map(designer)
        .collect();
    for name in params {
        if let Some(reader) = designers.iter().find(|designer| designer.mentions(name)) {
            bail!(
                "{}: this command gives a map script no --param, and it reads `{name}`; make its map with `minos map new --script` first",
                reader.origin
            );
        }
    }
    Ok(())
}

/// Says how far exact figures can be trusted.
pub fn say_exact(kind: &GameKind) {
    let opponent = kind.opponent;
    say!(
        "{DIM}A game that no seed changes counts once, and its figures are exact. Exact figures \
         speak for these {opponent}s alone.{DIM:#}"
    );
}

/// A row for each trial, with the score of each of the `shown` candidates, which have a heading and
/// a position among the attempts.
pub fn say_trials(arena: &Arena, trials: &[PlayedTrial], shown: &[(&str, usize)]) {
    let names = shown
        .iter()
        .map(|(name, _)| format!(">{}", text::shortened(name, 40)));
    let headings: Vec<_> = ["Game".to_owned()].into_iter().chain(names).collect();
    let row = |played: &PlayedTrial| {
        let scores = shown
            .iter()
            .map(|&(_, index)| format!("{:.3}", played.attempts[index].score));
        [arena.sparring.describe(&played.trial)]
            .into_iter()
            .chain(scores)
            .collect()
    };
    let headings: Vec<_> = headings.iter().map(String::as_str).collect();
    terminal::say_table(&headings, trials.iter().map(row));
    say_exact(arena.rules.kind());
}

/// [`say_trials`], as JSON.
pub fn trials_json(arena: &Arena, trials: &[PlayedTrial], order: &[usize]) -> Value {
    let object = |played: &PlayedTrial| {
        let scores: Vec<_> = order
            .iter()
            .map(|&index| played.attempts[index].score)
            .collect();
        json!({
            "opponent": arena.sparring.opponent_name(played.trial.opponent),
            "setting": arena.rules.format.setting_name(played.trial.setting),
            "scores": scores,
        })
    };
    trials.iter().map(object).collect()
}

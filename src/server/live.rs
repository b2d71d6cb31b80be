//! A live contest: its parts, set going.

use super::board::Boards;
use super::check::Checker;
use super::clock;
use super::finale::Final;
use super::folder::LADDER;
use super::ladder::{Field, Ladder};
use super::ledger::Ledger;
use super::opening::{self, Opening};
use super::plan::Plan;
use super::practice::PracticeGround;
use super::problems::ProblemLog;
use super::settings::Joining;
use crate::contest::is_guessable;
use crate::error::Error;
use crate::referee::{self, Pool};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The parts of a contest that is being held.
pub struct Live {
    /// A random id, which is the same after a restart.
    pub id: String,
    pub secret: String,
    pub joining: Joining,
    pub folder: PathBuf,
    /// What staff should know of the rules.
    pub warnings: Vec<String>,
    pub pool: Pool,
    pub ledger: Arc<Ledger>,
    pub ground: Arc<PracticeGround>,
    pub checker: Arc<Checker>,
    pub ladder: Arc<Ladder>,
    pub boards: Arc<Boards>,
    pub finale: Arc<Final>,
}

impl Live {
    pub fn start(
        file: &Path,
        folder: &Path,
        pool: Pool,
        problems: &ProblemLog,
    ) -> Result<Self, Error> {
        let plan = Plan::read(file, folder)?;
        let Opening {
            row,
            secret,
            ledger,
        } = opening::open(&plan, folder, problems)?;
        let ledger = Arc::new(ledger);
        let the_final = plan.the_final(&secret, row.edition);
        let mut warnings = the_final.warnings();
        if is_guessable(&secret) {
            warnings.push("the seed is short enough to guess from the commitment, which would reveal the final".to_owned());
        }
        if !clock::is_real() {
            warnings.push(format!("{} sets the clock", clock::TEST_VARIABLE));
        }
        warnings.iter().for_each(|warning| problems.show(warning));

        let ladder = Ladder::open(
            plan.ladder(&secret, row.edition),
            &folder.join(LADDER),
            &ledger,
        )?;
        let rules = ladder.games.contest.rules.clone();
        let ground = PracticeGround::new(rules, &plan.house, plan.python_setup(), &pool)?;
        let empty = ladder.empty_board(&ledger.policy.house_names)?;
        let boards = Arc::new(Boards::open(ledger.clone(), empty)?);
        let field = Field::new(
            ladder.clone(),
            ledger.clone(),
            boards.clone(),
            pool.clone(),
            plan.house.clone(),
        );
        let finale = Final::open(
            ledger.clone(),
            boards.clone(),
            pool.clone(),
            the_final,
            plan.house,
            folder,
        )?;
        let live = Self {
            id: row.id,
            secret,
            joining: match plan.settings.joining {
                Joining::Unsaid => row.join_code.map_or(Joining::Open, Joining::Code),
                said => said,
            },
            folder: folder.to_owned(),
            warnings,
            checker: Checker::new(ledger.clone(), ground.arena.clone(), pool.clone()),
            pool,
            ledger,
            ground: ground.into(),
            ladder,
            boards,
            finale: finale.into(),
        };
        let teams: Vec<_> = live.ledger.register().teams.keys().copied().collect();
        teams.into_iter().for_each(|team| live.checker.wake(team));
        let finale = live.finale.clone();
        referee::spawn(move || finale.run())?;
        referee::spawn(move || field.run())?;
        Ok(live)
    }

    pub fn join_code(&self) -> Option<&str> {
        match &self.joining {
            Joining::Code(code) => Some(code),
            _ => None,
        }
    }
}

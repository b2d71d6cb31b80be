//! A live contest: its parts, set going.

use super::answers::FinalState;
use super::board::Boards;
use super::check::Checker;
use super::clock;
use super::finale::{Final, Setting};
use super::folder::LADDER;
use super::ladder::{Field, Ladder};
use super::ledger::Ledger;
use super::opening::{self, Opening, Orders};
use super::plan::Plan;
use super::practice::PracticeGround;
use super::problems::ProblemLog;
use super::results::Results;
use super::roster::Roster;
use super::settings::Joining;
use super::team::{TeamId, View};
use super::term::REVEALED_SEED;
use crate::contest::{Rulebook, is_guessable};
use crate::error::Error;
use crate::referee::{self, Claim, Pool, Priority, Worker};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The parts of a contest that is being held.
pub struct Live {
    /// A random id, which is the same after a restart.
    pub id: String,
    pub secret: String,
    pub joining: Joining,
    pub roster: Option<Roster>,
    /// Whether teams see each other's maps before the reveal.
    pub shares_maps: bool,
    /// The earlier contests of the term, oldest first.
    pub past: Vec<Results>,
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
        orders: &Orders,
        folder: &Path,
        pool: Pool,
        problems: &ProblemLog,
    ) -> Result<Self, Error> {
        let plan = Plan::read(file, folder)?;
        let Opening {
            row,
            secret,
            ledger,
        } = opening::open(&plan, orders, folder, problems)?;
        let ledger = Arc::new(ledger);
        let past = ledger.database().past_contests()?;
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
        let setting = Setting {
            contest: the_final,
            house: plan.house,
            house_maps: plan.house_maps,
            drawn_seed: row.seed.filter(|drawn| *drawn == secret),
            data_folder: folder.to_owned(),
        };
        let finale = Final::open(ledger.clone(), boards.clone(), pool.clone(), setting)?;
        let live = Self {
            id: row.id,
            secret,
            joining: match plan.settings.joining {
                Joining::Unsaid => row.join_code.map_or(Joining::Open, Joining::Code),
                said => said,
            },
            roster: plan.roster,
            shares_maps: plan.settings.shares_maps,
            past,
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
        live.keep_revealed_seed()?;
        let teams: Vec<_> = live.ledger.register().teams.keys().copied().collect();
        teams.into_iter().for_each(|team| live.checker.wake(team));
        let finale = live.finale.clone();
        referee::spawn(move || finale.run())?;
        referee::spawn(move || field.run())?;
        Ok(live)
    }

    /// The next contest's file will not have this one's seed, which its front page should give.
    pub fn keep_revealed_seed(&self) -> Result<(), Error> {
        let is_revealed = self.ledger.register().hours.is_revealed;
        if is_revealed
            && self
                .ledger
                .database()
                .board::<String>(REVEALED_SEED)?
                .is_none()
        {
            self.ledger.set_board(REVEALED_SEED, &self.secret)?;
        }
        Ok(())
    }

    /// The present contest's results, as far as there are any.
    pub fn results(&self) -> Results {
        let showing = self.boards.showing();
        let is_done = self.finale.describe().state == FinalState::Done;
        let register = self.ledger.register();
        match &showing.of_final {
            Some(board) if is_done || register.hours.is_revealed => {
                Results::new(&register, board.table(), true, None)
            }
            _ => Results::new(
                &register,
                showing.of_ladder(View::Live).table(),
                false,
                None,
            ),
        }
    }

    pub fn final_rules(&self) -> &Rulebook {
        &self.finale.setting.contest.rules
    }

    /// A worker for what a team waits for, and must be done even if it stops waiting.
    pub fn worker_for(&self, team: TeamId) -> Worker {
        self.pool
            .under(Claim::new(Priority::Awaited, team))
            .worker()
    }

    pub fn join_code(&self) -> Option<&str> {
        match &self.joining {
            Joining::Code(code) => Some(code),
            _ => None,
        }
    }
}

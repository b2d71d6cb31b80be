//! A live contest: reading its file, taking its folder, and setting its parts going.

use super::board::{Boards, Snapshot};
use super::check::CheckTask;
use super::crew::{self, Crew};
use super::database::{ContestRow, Database};
use super::finale::Final;
use super::hours::Hours;
use super::ladder::{LadderGames, LadderView, Seating};
use super::ledger::{Ledger, Receipt};
use super::practice::PracticeGround;
use super::problems::ProblemLog;
use super::register::{Register, TeamStatus};
use super::settings::{Joining, LiveSettings};
use super::{clock, names, roster, tokens};
use crate::api::PythonSetup;
use crate::contest::{Contest, Draft, Field, PythonAccess, Rulebook, is_guessable};
use crate::error::Error;
use crate::referee::{Player, files};
use crate::seed;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// What the data folder holds.
const DATABASE: &str = "server.sqlite";
const LADDER: &str = "ladder.sqlite";
const ENTRIES: &str = "entries";
const FINAL: &str = "final";

/// The parts of a contest that is being held.
pub struct Live {
    /// A random id, which is the same after a restart.
    pub id: String,
    pub secret: String,
    pub joining: Joining,
    pub workers: usize,
    pub ledger: Arc<Ledger>,
    pub ground: Arc<PracticeGround>,
    /// The workers for checks and practice games, which people wait for.
    pub prompt_crew: Arc<Crew>,
    pub ladder: Arc<LadderGames>,
    pub ladder_view: Arc<Mutex<LadderView>>,
    pub boards: Arc<Boards>,
    pub finale: Arc<Final>,
    pub problems: ProblemLog,
}

impl Live {
    pub fn start(
        file: &Path,
        folder: &Path,
        workers: usize,
        problems: ProblemLog,
    ) -> Result<Self, Error> {
        let plan = Plan::read(file, folder)?;
        if let Some(warning) = plan.python.as_ref().and_then(PythonAccess::warning) {
            problems.report(warning);
        }
        if is_guessable(&plan.secret) {
            problems.report(
                "the seed is short enough to guess from the commitment, which would reveal the \
                 final: use 20 or more random characters",
            );
        }
        if !clock::is_real() {
            problems.report(format!("{} sets the clock", clock::TEST_VARIABLE));
        }
        let (id, ledger) = plan.open_ledger(file, folder, &problems)?;
        let ground =
            PracticeGround::new(plan.ladder.rules.clone(), &plan.house, plan.python_setup())?;
        let house_names = plan.house_names();
        let ladder = Arc::new(LadderGames::open(plan.ladder, &folder.join(LADDER))?);
        let (nobody, standings) = ladder.standings(&[])?;
        let empty = Snapshot::new(&nobody, &standings, &house_names);
        let boards = Arc::new(Boards::open(ledger.clone(), empty)?);
        let mut seating = Seating::new(
            ledger.clone(),
            ladder.clone(),
            boards.clone(),
            Crew::start(workers, &problems)?,
            plan.house.clone(),
        );
        seating.advance()?;
        let live = Self {
            id,
            secret: plan.secret,
            joining: plan.settings.joining,
            workers,
            ground: ground.into(),
            prompt_crew: Crew::start(workers, &problems)?,
            ladder,
            ladder_view: seating.view.clone(),
            finale: Arc::new(Final {
                ledger: ledger.clone(),
                boards: boards.clone(),
                contest: plan.the_final,
                house: plan.house,
                entries_folder: folder.join(ENTRIES),
                results_folder: folder.join(FINAL),
                status: Mutex::default(),
            }),
            ledger,
            boards,
            problems: problems.clone(),
        };
        live.resume_checks();
        let finale = live.finale.clone();
        let its_problems = problems.clone();
        crew::spawn(move || finale.run(workers, &its_problems))?;
        crew::spawn(move || seating.run(&problems))?;
        Ok(live)
    }

    fn resume_checks(&self) {
        for team in self.ledger.register().teams.values() {
            for submission in team.submissions.iter().filter(|each| each.check.is_none()) {
                self.queue_check(Receipt::of(team, submission));
            }
        }
    }

    pub fn queue_check(&self, receipt: Receipt) {
        let task = CheckTask::new(self.ledger.clone(), self.ground.arena.clone(), receipt);
        self.prompt_crew.add(receipt.team, task);
    }
}

/// All that a contest file says. It is read whole before the data folder is touched.
struct Plan {
    settings: LiveSettings,
    secret: String,
    /// The final, which like the ladder has no entries yet.
    the_final: Contest,
    ladder: Contest,
    house: Vec<Player>,
    roster: Vec<String>,
    python: Option<PythonAccess>,
}

impl Plan {
    fn read(file: &Path, data_folder: &Path) -> Result<Self, Error> {
        let mut draft = Draft::read(file)?;
        draft.results = Some(data_folder.to_owned());
        let settings = LiveSettings::read(file)?;
        let rules = draft.rulebook()?;
        let house = house(&draft, &rules, file)?;
        let nobody = || Field {
            files: house.files.clone(),
            ..Field::default()
        };
        let the_final = draft.contest_under(rules.clone(), nobody())?;
        let python = the_final.python.clone();
        let mut house_players = house.players.clone();
        if let Some(python) = &python {
            python
                .check_for_strangers()
                .map_err(|error| Error::in_file(file, error))?;
            house_players
                .iter_mut()
                .for_each(|player| python.admit(player));
        }

        let format = rules.format.for_ladder(
            settings.practice_rounds,
            &settings.practice_maps,
            draft.folder(),
        );
        let format = format.map_err(|error| {
            Error::in_file(file, format!("practice_rounds and practice_maps: {error}"))
        })?;
        // Teams see the ladder's seeds, from which no hash leads back to the final's.
        let ladder_secret = seed::hash_of(&[b"minos ladder 1", draft.seed.as_bytes()]);
        let secret = std::mem::replace(&mut draft.seed, ladder_secret.to_hex().to_string());
        draft.publish.logs = true;
        draft.publish.source = false;
        let mut ladder = draft.contest_under(Rulebook { format, ..rules }, nobody())?;
        // The final's maps are private on the ladder too.
        ladder.python.clone_from(&python);
        ladder.manifest.commitment = the_final.commitment().to_owned();
        Ok(Self {
            roster: match &settings.joining {
                Joining::Roster(path) => roster::read(path)?,
                _ => Vec::new(),
            },
            settings,
            secret,
            the_final,
            ladder,
            house: house_players,
            python,
        })
    }

    fn python_setup(&self) -> Option<Arc<PythonSetup>> {
        self.python.as_ref().map(PythonAccess::setup)
    }

    fn house_names(&self) -> Vec<String> {
        self.house.iter().map(|each| each.name.clone()).collect()
    }

    /// Opens or makes the data folder. Gives the contest's id, and its ledger.
    fn open_ledger(
        &self,
        file: &Path,
        folder: &Path,
        problems: &ProblemLog,
    ) -> Result<(String, Arc<Ledger>), Error> {
        claim(folder)?;
        let mut database = Database::open(&folder.join(DATABASE))?;
        let mut register = database.register()?;
        let stored = database.contest()?;
        if let Some(stored) = &stored {
            self.check_against(stored, &register, folder, problems)
                .map_err(|error| Error::in_file(file, error))?;
        }
        let row = self.contest_row(stored)?;
        register.hours = Hours {
            opens_ms: self.settings.opens_ms.unwrap_or(row.started_ms),
            closes_ms: row.closes_ms,
            freeze_ms: self.settings.freeze_ms,
            is_revealed: row.is_revealed,
        };
        self.settings
            .check_closes_after(register.hours.opens_ms, file)?;
        database.set_contest(&row)?;
        let per_hour = self.settings.submissions_per_hour;
        let ledger = Ledger::new(
            database,
            register,
            self.house_names(),
            per_hour,
            self.python_setup(),
        );
        for name in &self.roster {
            if ledger.register().team_named(name).is_err() {
                let added = ledger.add_team(name, TeamStatus::default());
                added.map_err(|refusal| {
                    Error::in_file(file, format!("roster: {}", Error::from(refusal)))
                })?;
            }
        }
        Ok((row.id, ledger.into()))
    }

    /// Refuses a file that would break a promise to the teams that the folder has.
    fn check_against(
        &self,
        stored: &ContestRow,
        register: &Register,
        folder: &Path,
        problems: &ProblemLog,
    ) -> Result<(), String> {
        let teams = || register.teams.values();
        if stored.commitment != self.the_final.commitment() {
            if stored.is_revealed || teams().any(|team| !team.submissions.is_empty()) {
                return Err(format!(
                    "the seed, the rules or the maps are not those that {} was begun with, under \
                     the commitment {}; put them back, or choose another --data",
                    folder.display(),
                    stored.commitment
                ));
            }
            problems
                .report("the commitment has changed, which is allowed until the first submission");
        }
        let is_taken =
            |house: &&Player| teams().any(|team| names::are_alike(&team.name, &house.name));
        match self.house.iter().find(is_taken) {
            Some(house) => Err(format!(
                "the house player `{}` has a team's name",
                house.name
            )),
            None => Ok(()),
        }
    }

    fn contest_row(&self, stored: Option<ContestRow>) -> Result<ContestRow, Error> {
        let mut row = match stored {
            Some(row) => row,
            None => ContestRow {
                id: tokens::new()?[..16].to_owned(),
                commitment: String::new(),
                started_ms: clock::now_ms(),
                file_closes_ms: None,
                closes_ms: None,
                is_revealed: false,
            },
        };
        row.commitment = self.the_final.commitment().to_owned();
        // Of the file and the staff's page, whichever moved the close last decides it.
        if row.file_closes_ms != self.settings.closes_ms && !row.is_revealed {
            row.file_closes_ms = self.settings.closes_ms;
            row.closes_ms = self.settings.closes_ms;
        }
        Ok(row)
    }
}

/// The file's entries. One that cannot play is the staff's slip, and an error.
fn house(draft: &Draft, rules: &Rulebook, file: &Path) -> Result<Field, Error> {
    let mut house = Field::default();
    for found in draft.intake()?.found {
        house.files.insert(found.name.clone(), found.handed_in());
        let name = found.name;
        let cannot_play = |cause: &str| {
            Error::in_file(
                file,
                format!("the house player `{name}` cannot play: {cause}"),
            )
        };
        let player = found.player.map_err(|cause| cannot_play(&cause))?;
        if player.is_pair() && !rules.kind().has_rivals() {
            return Err(cannot_play("the game has only one role"));
        }
        house.players.push(Player { name, ..player });
    }
    Ok(house)
}

/// Makes the folder, unless the server would replace something in it that it did not write.
fn claim(folder: &Path) -> Result<(), Error> {
    let holds = |name: &&str| folder.join(name).symlink_metadata().is_ok();
    if let Some(name) = [LADDER, ENTRIES, FINAL].into_iter().find(holds)
        && !holds(&DATABASE)
    {
        let cause = format!(
            "it has `{name}` but no {DATABASE}, so this is not a server's folder; choose another \
             --data"
        );
        return Err(Error::in_file(folder, cause));
    }
    let mut builder = std::fs::DirBuilder::new();
    // It holds every team's source, and the final before its reveal.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let made = builder.recursive(true).create(folder);
    made.map_err(|error| files::io_error(folder, &error))
}

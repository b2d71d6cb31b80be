//! The ladder's own thread, which follows the register, admits members and makes the boards.

use super::games::Games;
use super::gauntlet::Gauntlet;
use super::lineup::{Fingerprint, Lineup, Ranked};
use super::member::{Member, MemberId};
use crate::contest::{Contest, Edition};
use crate::error::Error;
use crate::referee::{self, Claim, Player, Pool, Priority};
use crate::server::answers::Progress;
use crate::server::board::{Boards, Margin, Snapshot};
use crate::server::ledger::Ledger;
use crate::server::register::Register;
use crate::server::team::{HOUSE, LadderScore, Submission, SubmissionId, Team, View};
use crate::sync::lock;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(150);
/// After making a board, the ladder rests for this many times as long as that took, up to
/// [`LONGEST_REST`].
const REST_PER_WORK: u32 = 10;
const LONGEST_REST: Duration = Duration::from_secs(5);
/// After a restart the stored boards stand for up to this long, while their members play any games
/// that the store lacks.
const GRACE: Duration = Duration::from_secs(60);

/// What other threads may know of the ladder.
pub struct Ladder {
    pub games: Arc<Games>,
    state: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    members: Vec<Arc<Member>>,
    live: Lineup,
    public: Lineup,
    latest: Option<Arc<Ranked>>,
    /// What went wrong in a gauntlet.
    error: Option<Error>,
}

impl Ladder {
    pub fn open(contest: Contest, path: &Path, ledger: &Ledger) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(Self {
            games: Games::open(contest, path, &ledger.problems)?.into(),
            state: Mutex::default(),
        }))
    }

    pub fn empty_board(&self, house_names: &[String]) -> Result<Snapshot, Error> {
        let nobody = Lineup::default().rank(&self.games)?;
        Ok(Snapshot::new(
            &nobody.contest,
            &nobody.standings,
            house_names,
        ))
    }

    pub fn lineup(&self, view: View) -> Lineup {
        let state = lock(&self.state);
        match view {
            View::Live => state.live.clone(),
            View::Public => state.public.clone(),
        }
    }

    /// The progress of each submission that has games to play.
    pub fn progress(&self) -> HashMap<SubmissionId, Progress> {
        let of_member = |member: &Arc<Member>| member.submission().zip(*lock(&member.progress));
        lock(&self.state)
            .members
            .iter()
            .filter_map(of_member)
            .collect()
    }

    /// The standings with a submission in its team's place, if it is on the ladder.
    pub fn ranked_with(&self, id: SubmissionId, view: View) -> Result<Option<Ranked>, Error> {
        let mut lineup = self.lineup(view);
        let members = lock(&self.state).members.clone();
        let is_it = |member: &&Arc<Member>| member.submission() == Some(id) && member.is_ready();
        let Some(member) = members.iter().find(is_it) else {
            return Ok(None);
        };
        lineup.put(member);
        lineup.rank(&self.games).map(Some)
    }

    /// The standings behind the live board.
    pub fn latest(&self) -> Option<Arc<Ranked>> {
        lock(&self.state).latest.clone()
    }
}

/// What the register asks of the ladder at one moment.
#[derive(PartialEq)]
struct Wanted {
    is_frozen: bool,
    removed: Vec<String>,
    /// The entries in each view.
    live: Vec<MemberId>,
    public: Vec<MemberId>,
    /// The submissions that are waiting for figures.
    unscored: Vec<MemberId>,
}

/// One board's lineup, and what it was when the board was last made.
#[derive(Default)]
struct Shown {
    lineup: Lineup,
    fingerprint: Option<Fingerprint>,
}

pub struct Field {
    ladder: Arc<Ladder>,
    ledger: Arc<Ledger>,
    boards: Arc<Boards>,
    pool: Pool,
    house: Vec<Player>,
    /// In the order of their coming.
    members: Vec<Arc<Member>>,
    live: Shown,
    public: Shown,
    /// There is none until the lineups have been found again.
    restored_at: Option<Instant>,
    rests_until: Instant,
    /// Whether anything has changed since the store was last tidied.
    is_untidy: bool,
    /// What was wanted when all of it had been done.
    settled_for: Option<Wanted>,
}

impl Field {
    pub fn new(
        ladder: Arc<Ladder>,
        ledger: Arc<Ledger>,
        boards: Arc<Boards>,
        pool: Pool,
        house: Vec<Player>,
    ) -> Self {
        Self {
            ladder,
            ledger,
            boards,
            pool,
            house,
            members: Vec::new(),
            live: Shown::default(),
            public: Shown::default(),
            restored_at: None,
            rests_until: Instant::now(),
            is_untidy: false,
            settled_for: None,
        }
    }

    pub fn run(mut self) {
        let problems = self.ledger.problems.clone();
        loop {
            let failure = lock(&self.ladder.state).error.take();
            if let Some(error) = self.advance().err().or(failure) {
                match self.ladder.games.mend(&problems) {
                    Ok(true) => self.start_over(),
                    Ok(false) => problems.report_and_pause(error),
                    Err(error) => problems.report_and_pause(error),
                }
            }
            std::thread::sleep(TICK);
        }
    }

    fn start_over(&mut self) {
        self.members.drain(..).for_each(|member| member.leave());
        (self.live, self.public, self.restored_at) = Default::default();
        self.settled_for = None;
    }

    /// Brings the members and the boards up to date with the register.
    fn advance(&mut self) -> Result<(), Error> {
        let now_ms = self.ledger.now().time_ms;
        self.follow_renamings();
        let restored_at = match self.restored_at {
            Some(restored_at) => restored_at,
            None => self.restore()?,
        };
        let wanted = self.wanted();
        if self.settled_for.as_ref() == Some(&wanted) {
            return Ok(());
        }
        self.settled_for = None;
        let public = self.admit(&wanted.public)?;
        let live = self.admit(&wanted.live)?;
        let unscored = self.admit(&wanted.unscored)?;
        let has_no_games_left = self
            .members
            .iter()
            .all(|member| lock(&member.progress).is_none());
        // One that gets ready after this is not in the lineups yet, and must not be called ranked.
        let to_score: Vec<_> = unscored.iter().filter(|member| member.is_ready()).collect();
        let live_unfinished = self.live.lineup.follow(&live);
        if !wanted.is_frozen {
            self.public.lineup = self.live.lineup.clone();
            self.live.fingerprint = None;
            self.boards.thaw()?;
        }
        let public_unfinished = self.public.lineup.follow(&public);
        self.dismiss_all_but(live.iter().chain(&public).chain(&unscored));
        let mut state = lock(&self.ladder.state);
        state.members.clone_from(&self.members);
        state.live = self.live.lineup.clone();
        state.public = self.public.lineup.clone();
        drop(state);

        let start = Instant::now();
        let is_catching_up =
            restored_at.elapsed() < GRACE && self.on_a_board().any(|member| !member.is_ready());
        // A rest leaves the CPU to the games, so without any it would only keep a team waiting.
        let is_awaited = has_no_games_left && !to_score.is_empty();
        let may_rank = (is_awaited || start >= self.rests_until) && !is_catching_up;
        let mut figures = HashMap::new();
        for (view, unfinished) in [
            (View::Public, public_unfinished),
            (View::Live, live_unfinished),
        ] {
            if view == View::Live && !wanted.is_frozen {
                break;
            }
            let removed = wanted.removed.clone();
            let margin = Margin {
                removed,
                unfinished,
            };
            let ranked = self.show(view, margin, may_rank, &wanted, now_ms)?;
            if view == View::Public {
                figures = ranked.map(|ranked| ranked.scores()).unwrap_or_default();
            }
        }
        if !may_rank {
            return Ok(());
        }
        for member in to_score {
            self.score(member, &mut figures)?;
        }
        // This comes last, so that a submission that is called ranked is on the board.
        if !figures.is_empty() {
            self.rests_until = Instant::now() + LONGEST_REST.min(start.elapsed() * REST_PER_WORK);
            self.ledger.set_scores(figures)?;
        }
        self.tidy()?;
        if has_no_games_left && unscored.is_empty() {
            self.settled_for = Some(wanted);
        }
        Ok(())
    }

    /// A member plays under its team's name, so if that changes the field is found again. The store
    /// has its games under any name.
    fn follow_renamings(&mut self) {
        let register = self.ledger.register();
        let mut renamed = BTreeSet::new();
        let mut has_joined_another = false;
        for member in self.members.iter().filter(|member| !member.is_house()) {
            match register.teams.get(&member.team) {
                Some(team) if team.name == member.name() => {}
                Some(team) => _ = renamed.insert((member.name().to_owned(), team.name.clone())),
                None => has_joined_another = true,
            }
        }
        drop(register);
        for (old, new) in &renamed {
            self.boards.rename(old, new);
        }
        if has_joined_another || !renamed.is_empty() {
            self.start_over();
        }
    }

    /// Finds again who was on the boards.
    fn restore(&mut self) -> Result<Instant, Error> {
        let register = self.ledger.register();
        let last_ranked = |view| self.ids(&register, |team| team.last_ranked_in(view));
        let [live, public] = [View::Live, View::Public].map(last_ranked);
        drop(register);
        self.admit(&Vec::from_iter(BTreeSet::from_iter(
            [&live[..], &public].concat(),
        )))?;
        for member in self.admit(&live)? {
            self.live.lineup.put(&member);
        }
        for member in self.admit(&public)? {
            self.public.lineup.put(&member);
        }
        Ok(*self.restored_at.insert(Instant::now()))
    }

    /// The house players, and a submission of each team that has one.
    fn ids<'a>(
        &self,
        register: &'a Register,
        of_team: impl Fn(&'a Team) -> Option<&'a Submission>,
    ) -> Vec<MemberId> {
        let submissions = register.teams.values().filter_map(of_team);
        let house = (0..self.house.len()).map(MemberId::House);
        house
            .chain(submissions.map(|each| MemberId::Submission(each.id)))
            .collect()
    }

    fn wanted(&self) -> Wanted {
        let register = self.ledger.register();
        let teams = || register.teams.values();
        let removed = teams().filter(|team| team.status.is_removed);
        let unscored = teams()
            .flat_map(Team::on_the_ladder)
            .filter(|each| each.awaits_figures());
        Wanted {
            is_frozen: register.hours.is_frozen(),
            removed: removed.map(|team| team.name.clone()).collect(),
            live: self.ids(&register, |team| team.entry_in(View::Live)),
            public: self.ids(&register, |team| team.entry_in(View::Public)),
            unscored: unscored.map(|each| MemberId::Submission(each.id)).collect(),
        }
    }

    /// The members with these ids. Each that is new begins its gauntlet.
    fn admit(&mut self, ids: &[MemberId]) -> Result<Vec<Arc<Member>>, Error> {
        let mut known: HashMap<_, _> = self
            .members
            .iter()
            .map(|each| (each.id, each.clone()))
            .collect();
        let new = BTreeSet::from_iter(ids.iter().filter(|id| !known.contains_key(id)));
        let is_playing = |member: &&Arc<Member>| lock(&member.progress).is_some();
        let sharers = new.len() + self.members.iter().filter(is_playing).count();
        for &id in new {
            let member = match id {
                MemberId::House(position) => Member::new(id, HOUSE, self.house[position].clone()),
                MemberId::Submission(submission) => {
                    let team = self.ledger.register().submission(submission)?.0.id;
                    Member::new(id, team, Player::new(self.ledger.plugin(submission)?))
                }
            };
            self.begin_gauntlet(&member, sharers)?;
            self.members.push(member.clone());
            known.insert(id, member);
        }
        Ok(ids.iter().map(|id| known[id].clone()).collect())
    }

    fn begin_gauntlet(&self, member: &Arc<Member>, sharers: usize) -> Result<(), Error> {
        let ladder = self.ladder.clone();
        let rivals = ladder.games.rivals(member.name(), self.members.iter());
        let mut gauntlet = Gauntlet::new(ladder.games.clone(), member.clone(), rivals);
        if self.restored_at.is_none() {
            gauntlet.resume()?;
        }
        if gauntlet.is_over() {
            return Ok(());
        }
        let claim = Claim::new(Priority::Background, member.team);
        let pool = self.pool.under(claim).divided_by(sharers);
        referee::spawn(move || {
            while !gauntlet.is_over() {
                if let Err(error) = gauntlet.play_pass(&pool) {
                    lock(&ladder.state).error = Some(error);
                    std::thread::sleep(LONGEST_REST);
                }
            }
        })
    }

    fn on_a_board(&self) -> impl Iterator<Item = &Arc<Member>> {
        self.live
            .lineup
            .members()
            .chain(self.public.lineup.members())
    }

    fn dismiss_all_but<'a>(&mut self, wanted: impl Iterator<Item = &'a Arc<Member>>) {
        let mut in_use: BTreeSet<_> = wanted.map(|member| member.id).collect();
        in_use.extend(self.on_a_board().map(|member| member.id));
        let leaving: Vec<_> = self
            .members
            .extract_if(.., |member| !in_use.contains(&member.id))
            .collect();
        for leaver in leaving {
            leaver.leave();
            for member in &self.members {
                lock(&member.results).remove(&Some(leaver.id));
            }
            self.is_untidy = true;
        }
    }

    /// Brings one board up to date. Gives its standings if they were made anew.
    fn show(
        &mut self,
        view: View,
        margin: Margin,
        may_rank: bool,
        wanted: &Wanted,
        now_ms: i64,
    ) -> Result<Option<Arc<Ranked>>, Error> {
        let shown = if view == View::Live {
            &mut self.live
        } else {
            &mut self.public
        };
        let fingerprint = Some(shown.lineup.fingerprint());
        if fingerprint != shown.fingerprint && !may_rank {
            return Ok(None);
        }
        if fingerprint == shown.fingerprint {
            self.boards.update(view, None, margin, now_ms)?;
            return Ok(None);
        }
        let ranked = Arc::new(shown.lineup.rank(&self.ladder.games)?);
        let house_names = &self.ledger.policy.house_names;
        let news = Snapshot::new(&ranked.contest, &ranked.standings, house_names);
        // A folder of version 1 does not say what came after its freeze, so its board stands still.
        let stands_still = view == View::Public
            && wanted.is_frozen
            && ranked.contest.manifest.edition < Edition::Third;
        self.boards
            .update(view, (!stands_still).then_some(news), margin, now_ms)?;
        shown.fingerprint = fingerprint;
        self.is_untidy = true;
        if view == View::Live || !wanted.is_frozen {
            lock(&self.ladder.state).latest = Some(ranked.clone());
        }
        Ok(Some(ranked))
    }

    /// Gives a submission the figures that it would have in its team's place on the public board.
    fn score(
        &self,
        member: &Arc<Member>,
        figures: &mut HashMap<SubmissionId, LadderScore>,
    ) -> Result<(), Error> {
        if let Some(id) = member.submission().filter(|id| !figures.contains_key(id)) {
            let mut lineup = self.public.lineup.clone();
            lineup.put(member);
            figures.extend(lineup.rank(&self.ladder.games)?.scores().remove_entry(&id));
        }
        Ok(())
    }

    fn tidy(&mut self) -> Result<(), Error> {
        if self.is_untidy {
            self.ladder.games.prune(&self.members)?;
            self.ladder.games.store.settle()?;
            self.is_untidy = false;
        }
        Ok(())
    }
}

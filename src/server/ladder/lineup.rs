//! Who stands for each team on a board, and their standings.

use super::games::Games;
use super::member::{Member, MemberId};
use crate::contest::{Contest, GameResult, Line, Numbering, Standings, Working, twins};
use crate::error::Error;
use crate::server::team::{LadderFigures, LadderScore, SubmissionId};
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

/// One member for each team and house player that is on a board.
#[derive(Clone, Default)]
pub struct Lineup(BTreeMap<String, Arc<Member>>);

/// This changes whenever a lineup's standings could.
pub type Fingerprint = Vec<(MemberId, usize)>;

impl Lineup {
    pub fn members(&self) -> impl Iterator<Item = &Arc<Member>> {
        self.0.values()
    }

    /// Puts a member in its team's place.
    pub fn put(&mut self, member: &Arc<Member>) {
        self.0.insert(member.name().to_owned(), member.clone());
    }

    /// Takes in those of the entries that are ready, and drops the teams that have none. Gives the
    /// names of the entries that are still without a place.
    pub fn follow(&mut self, entries: &[Arc<Member>]) -> Vec<String> {
        let mut before = std::mem::take(&mut self.0);
        let mut unfinished = Vec::new();
        for entry in entries {
            match before.remove(entry.name()) {
                _ if entry.is_ready() => self.put(entry),
                Some(earlier) => self.put(&earlier),
                None => unfinished.push(entry.name().to_owned()),
            }
        }
        unfinished
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let members = self.members();
        members
            .map(|member| (member.id, lock(&member.results).len()))
            .collect()
    }

    pub fn rank(&self, games: &Games) -> Result<Ranked, Error> {
        let members: Vec<_> = self.members().cloned().collect();
        let contest = games
            .contest
            .among(members.iter().map(|member| member.player.clone()).collect())?;
        let mut results = results_by_number(&members, contest.numbering);
        let standings =
            Standings::so_far(&contest, &mut |fixture| Ok(results[fixture.number].take()))?;
        Ok(Ranked {
            members: members.iter().map(|member| member.id).collect(),
            contest,
            standings,
            twins: OnceLock::new(),
        })
    }
}

/// The result of each game among these members, where there is one yet. A game is in the results of
/// whichever of its members came later.
fn results_by_number(members: &[Arc<Member>], numbering: Numbering) -> Vec<Option<GameResult>> {
    let entries: HashMap<_, _> = members.iter().map(|member| member.id).zip(0..).collect();
    let in_a_pairing = Numbering {
        entries: numbering.roles,
        ..numbering
    };
    let slots: Vec<_> = (0..in_a_pairing.game_count())
        .map(|number| in_a_pairing.slot(number))
        .collect();
    let mut all = vec![None; numbering.game_count()];
    let mut cast = Vec::new();
    for (own, member) in members.iter().enumerate() {
        for (rival, results) in lock(&member.results).iter() {
            let Some(&rival) = rival.map_or(Some(&own), |rival| entries.get(&rival)) else {
                continue;
            };
            for (slot, result) in slots.iter().zip(results.iter()) {
                cast.clear();
                cast.extend(slot.cast.iter().map(|&entry| [own, rival][entry]));
                all[numbering.number(slot.round, &cast, slot.setting)] = Some(result.clone());
            }
        }
    }
    all
}

/// A lineup's standings.
pub struct Ranked {
    pub contest: Contest,
    pub standings: Standings,
    /// The member that is each entry.
    members: Vec<MemberId>,
    twins: OnceLock<Vec<twins::Twins>>,
}

impl Ranked {
    /// The score of each submission. One that has had nobody to play has no figures in it.
    pub fn scores(&self) -> HashMap<SubmissionId, LadderScore> {
        let hash = |id: &MemberId| BuildHasherDefault::<DefaultHasher>::new().hash_one(id);
        let whole_field = self.members.iter().fold(0, |all, id| all ^ hash(id));
        let of_line = |line: &Line| {
            let member = self.members[line.entry?];
            let score = LadderScore {
                figures: self.figures(line),
                field: self
                    .standings
                    .is_complete
                    .then(|| whole_field ^ hash(&member)),
            };
            Some((member.submission()?, score))
        };
        self.standings.lines.iter().filter_map(of_line).collect()
    }

    fn figures(&self, line: &Line) -> LadderFigures {
        let mut figures = LadderFigures::new();
        if self.contest.game_count() == 0 {
            return figures;
        }
        figures.insert("faults".to_owned(), line.tally.faults as f64);
        figures.insert("rank".to_owned(), line.rank as f64);
        for measure in &self.standings.ranking.measures {
            if let Some(figure) = line.figure(measure) {
                figures.insert(measure.key.to_owned(), figure.value);
                figures.insert(format!("{}_rank", measure.key), figure.rank as f64);
            }
        }
        figures
    }

    /// How a submission's figures come about.
    pub fn workings(&self, id: SubmissionId) -> Vec<Working> {
        let entry = self
            .members
            .iter()
            .position(|member| member.submission() == Some(id));
        entry.map_or_else(Vec::new, |entry| {
            self.standings.workings(&self.contest, entry)
        })
    }

    /// The entries that have the same result in every game. Only staff ask, so it is found then.
    pub fn twins(&self) -> &[twins::Twins] {
        let find = || twins::by_results(&self.contest, &self.standings).unwrap_or_default();
        self.twins.get_or_init(find)
    }
}

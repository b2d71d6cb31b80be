//! Who stands for each team on a board, and their standings.

use super::games::Games;
use super::member::{Member, MemberId};
use crate::contest::{Contest, Fixture, Line, Standings, twins};
use crate::error::Error;
use crate::server::team::{LadderFigures, SubmissionId};
use crate::sync::lock;
use std::collections::{BTreeMap, HashMap};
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
        let results: Vec<_> = members
            .iter()
            .map(|member| lock(&member.results).clone())
            .collect();
        let mut in_a_pairing = contest.numbering;
        in_a_pairing.entries = in_a_pairing.roles;
        // A game is in the results of whichever of its members came later.
        let result_in = |own_role: usize, fixture: &Fixture| {
            let own = fixture.cast[own_role];
            let rival = fixture.cast.iter().find(|&&entry| entry != own);
            let pairing = results[own].get(&rival.map(|&rival| members[rival].id))?;
            let cast = &[own_role, 1 - own_role][..fixture.cast.len()];
            Some(pairing[in_a_pairing.number(fixture.round.number, cast, fixture.setting)].clone())
        };
        let standings = Standings::so_far(&contest, &|fixture| {
            Ok((0..fixture.cast.len()).find_map(|role| result_in(role, fixture)))
        })?;
        Ok(Ranked {
            submissions: members.iter().map(|member| member.submission()).collect(),
            contest,
            standings,
            twins: OnceLock::new(),
        })
    }
}

/// A lineup's standings.
pub struct Ranked {
    pub contest: Contest,
    pub standings: Standings,
    /// The submission of each entry.
    submissions: Vec<Option<SubmissionId>>,
    twins: OnceLock<Vec<twins::Twins>>,
}

impl Ranked {
    /// The figures of each submission. One that has had nobody to play has an empty set.
    pub fn figures(&self) -> HashMap<SubmissionId, LadderFigures> {
        let measures = match self.contest.game_count() {
            0 => &[][..],
            _ => &self.standings.ranking.measures,
        };
        let of_line = |line: &Line| {
            let figures = measures
                .iter()
                .filter_map(|measure| Some((measure.key.to_owned(), line.figure(measure)?.value)));
            Some((self.submissions[line.entry?]?, figures.collect()))
        };
        self.standings.lines.iter().filter_map(of_line).collect()
    }

    /// The entries that have the same result in every game. Only staff ask, so it is found then.
    pub fn twins(&self) -> &[twins::Twins] {
        let find = || twins::by_results(&self.contest, &self.standings).unwrap_or_default();
        self.twins.get_or_init(find)
    }
}

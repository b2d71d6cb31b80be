//! What an entry's page shows, as the templates take it. The site and the private packets
//! both have one.

use super::highlights::{Highlights, RepeatedFault};
use super::{gallery, tables};
use crate::contest::statistics::Better;
use crate::contest::{Contest, Ending, Fixture, Line, Standings, Store, describe_fault};
use crate::error::Error;
use crate::fault::Frame;
use crate::text::{self, counted};
use serde::Serialize;
use serde_json::{Value, json};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// A longer list is cut down to the games that can be watched, and the faults.
const MOST_LISTED: usize = 500;

pub struct EntryPage<'a> {
    pub contest: &'a Contest,
    pub store: &'a Store,
    pub standings: &'a Standings,
    /// The names of the games' pages, by game number.
    pub pages: &'a BTreeMap<usize, String>,
    /// This leads from the entry's page to the folder of those pages.
    pub games_url: &'a str,
    /// How many of the worst games in each role are listed apart.
    pub worst: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    name: String,
    cells: Vec<String>,
    ending: String,
    /// How the entry did against the same rival with their roles exchanged, in a game that has races.
    race: Option<&'static str>,
    fault: Option<String>,
    page: Option<&'a String>,
}

impl EntryPage<'_> {
    /// An entry that played no game has no highlights.
    pub fn content(&self, line: &Line, highlights: Option<&Highlights>) -> Result<Value, Error> {
        let own_maps = self
            .standings
            .maps
            .iter()
            .filter(|map| map.author == line.name);
        let maps: Vec<_> = own_maps
            .map(|map| gallery::card_with_visitors(self.contest, map))
            .collect();
        let mut content = json!({
            "maps": maps,
            "line": tables::line(self.standings, line),
            "field": self.standings.lines.len(),
            "grids": tables::grids(self.standings, &[line]),
            "games_url": self.games_url,
            "void": self.contest.rules.void_rounds(),
        });
        let Some((index, highlights)) = line.entry.zip(highlights) else {
            return Ok(content);
        };
        let entry = &self.contest.manifest.entries[index];
        let mut worst = Vec::new();
        let mut lists = Vec::new();
        for role in 0..self.contest.numbering.roles {
            let games = highlights.worst(role, self.worst);
            let title = format!("Worst games{}", self.as_role(role));
            if !games.is_empty() {
                worst.push(self.list(&title, role, games.iter().copied(), games.len())?);
            }
            lists.push(self.all_games(index, role)?);
        }
        let plugins: Vec<_> = entry.plugins().collect();
        content["plugins"] = json!(plugins);
        content["faults"] = highlights
            .faults
            .iter()
            .map(|each| self.fault(each))
            .collect();
        content["worst"] = worst.into();
        content["lists"] = lists.into();
        content["source"] = json!(entry.source);
        Ok(content)
    }

    /// Gives words such as ` as keeper`, in a game that has several roles.
    pub fn as_role(&self, role: usize) -> String {
        let label = self.contest.kind().label_of(role);
        label.map(|name| format!(" as {name}")).unwrap_or_default()
    }

    fn fault(&self, RepeatedFault { role, fault, games }: &RepeatedFault) -> Value {
        let frame = |frame: &Frame| {
            json!({
                "function": text::one_line(&frame.function),
                "place": place(frame.file.as_deref(), frame.line),
            })
        };
        let first = self.contest.fixtures(games.iter().copied()).next();
        json!({
            "kind": fault.kind,
            "count": format!("{}{}", counted(games.len(), "game"), self.as_role(*role)),
            "place": place(fault.file.as_deref(), fault.line),
            "message": text::printable(&fault.message),
            "hint": fault.hint.as_deref().map(text::printable),
            "stack": fault.stack.iter().map(frame).collect::<Vec<_>>(),
            "turn": fault.turn,
            "game": first.as_ref().map(|fixture| text::one_line(&self.contest.describe(fixture))),
            "key": first.as_ref().map(|fixture| self.contest.key(fixture)),
            "page": self.pages.get(&games[0]),
        })
    }

    fn all_games(&self, entry: usize, role: usize) -> Result<Value, Error> {
        let games = self.contest.numbering.games_of(entry, role);
        let total = games.clone().count();
        let mut room_for_faults = MOST_LISTED;
        let listed = games.filter(move |number| {
            let is_fault = self.standings.marks[*number].ending == Ending::Fault(role as u8);
            let is_listed_fault = is_fault && room_for_faults > 0;
            room_for_faults -= usize::from(is_listed_fault);
            total <= MOST_LISTED || is_listed_fault || self.pages.contains_key(number)
        });
        let title = self.contest.kind().roles[role].list_title;
        self.list(title, role, listed, total)
    }

    fn list(
        &self,
        title: &str,
        role: usize,
        games: impl Iterator<Item = usize> + Send,
        total: usize,
    ) -> Result<Value, Error> {
        let kind = self.contest.kind();
        let rows = self
            .contest
            .fixtures(games)
            .map(|fixture| self.row(&fixture, role));
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let headings = kind.roles[role].list_headings;
        Ok(json!({
            "title": title,
            "name_heading": headings[0],
            "headings": headings[1..],
            "result_heading": kind.result_heading,
            "rows": rows,
            "total": total,
        }))
    }

    fn race(&self, fixture: &Fixture, role: usize) -> Option<&'static str> {
        let (own, rival) = (fixture.cast[role], *fixture.cast.get(1 - role)?);
        let mark = |cast: [usize; 2]| {
            let number =
                self.contest
                    .numbering
                    .number(fixture.round.number, &cast, fixture.setting);
            self.standings.marks[number].value
        };
        Some(
            match (
                mark([own, rival]).cmp(&mark([rival, own])),
                self.contest.kind().better_mark,
            ) {
                (Ordering::Equal, _) => "drawn",
                (Ordering::Less, Better::Lower) | (Ordering::Greater, Better::Higher) => "won",
                _ => "lost",
            },
        )
    }

    fn row(&self, fixture: &Fixture, role: usize) -> Result<Row<'_>, Error> {
        let contest = self.contest;
        let game = self.store.summary(&contest.key(fixture), contest.kind())?;
        let mut cells = contest
            .rules
            .format
            .list_cells(&contest.row(fixture, &game), role);
        let fault = game
            .fault
            .as_ref()
            .map(|fault| format!("{}: {}", fault.kind, describe_fault(fault)));
        Ok(Row {
            name: text::one_line(&cells.remove(0)),
            cells,
            ending: game.outcome.word.replace('-', " "),
            race: self.race(fixture, role),
            fault: fault.map(|fault| text::one_line(&fault)),
            page: self.pages.get(&fixture.number),
        })
    }
}

fn place(file: Option<&str>, line: Option<u32>) -> Option<String> {
    let file = text::one_line(file?);
    Some(match line {
        Some(line) => format!("{file}, line {line}"),
        None => file,
    })
}

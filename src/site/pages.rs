//! The public site: the front page, a page for each entry, the chosen games, and the workbook.

use super::addresses::{ENTRIES, FRONT_PAGE, GAMES, entry_page};
use super::entry_page::EntryPage;
use super::game_pages::{self, GameFolder, RoundMap};
use super::highlights::{DEFAULT_WORST, Highlights};
use super::templates::Templates;
use super::upkeep::{self, ENTRY_FILES};
use super::{gallery, tables, workbook};
use crate::contest::layout::{GALLERY, MAP_FILES, WORKBOOK};
use crate::contest::{Contest, Fixture, Line, MapLine, Standings, Store};
use crate::error::Error;
use crate::referee::{Pool, Worker, files};
use crate::text::{self, counted};
use crate::viewer::{self, Link};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

pub struct Site<'a> {
    pub folder: &'a Path,
    pub contest: &'a Contest,
    pub store: &'a Store,
    pub standings: &'a Standings,
    /// How many of each entry's games get a page in the viewer.
    pub replays: usize,
}

impl Site<'_> {
    /// `progress` is told how many viewer pages there are, and how many more are written.
    pub fn write(&self, pool: &Pool, progress: &dyn Fn(u64, u64)) -> Result<(), Error> {
        let Self {
            folder,
            contest,
            store,
            standings,
            ..
        } = *self;
        let highlights = |entry| Highlights::of(contest, store, standings, entry);
        let mut chosen = BTreeSet::new();
        if self.replays > 0 {
            for entry in 0..contest.numbering.entries {
                chosen.extend(highlights(entry)?.for_site(self.replays));
            }
        }
        let pages = self.write_games(&chosen, pool, progress)?;

        let templates = Templates::new(contest)?;
        let entry_folder = folder.join(ENTRIES);
        files::make_folder(&entry_folder)?;
        let page = EntryPage {
            contest,
            store,
            standings,
            pages: &pages,
            games_url: &format!("../{GAMES}/"),
            worst: DEFAULT_WORST,
        };
        let write_entry = |_: &mut Worker, line: &Line| {
            let name = entry_page(&line.name);
            let highlights = line.entry.map(highlights).transpose()?;
            let content = page.content(line, highlights.as_ref())?;
            templates.write("entry.html", &entry_folder.join(&name), content)?;
            Ok(name)
        };
        let names = pool.map_all(standings.lines.iter(), write_entry, &|_| {})?;
        upkeep::sweep(&entry_folder, ENTRY_FILES, &names.into_iter().collect())?;

        self.write_gallery(&templates)?;
        workbook::write(folder, contest, store, standings)?;
        templates.write("index.html", &folder.join(FRONT_PAGE), self.index())
    }

    fn write_gallery(&self, templates: &Templates) -> Result<(), Error> {
        if self.contest.rules.team_maps().is_some() {
            let cards = self
                .standings
                .maps
                .iter()
                .map(|line| gallery::card(self.contest, line));
            let content = json!({"maps": cards.collect::<Vec<_>>()});
            return templates.write("maps.html", &self.folder.join(GALLERY), content);
        }
        // An earlier contest in this folder may have had maps.
        for (name, kind) in MAP_FILES {
            let path = self.folder.join(name);
            if kind.is_at(&path) {
                std::fs::remove_file(&path).map_err(|error| files::io_error(&path, &error))?;
            }
        }
        Ok(())
    }

    /// Writes a page for each of the `chosen` games whose moves were kept, and gives their names
    /// by game number.
    fn write_games(
        &self,
        chosen: &BTreeSet<usize>,
        pool: &Pool,
        progress: &dyn Fn(u64, u64),
    ) -> Result<BTreeMap<usize, String>, Error> {
        let contest = self.contest;
        let folder = GameFolder::open(self.folder, &viewer::script())?;
        let write = |_: &mut Worker, (fixture, map): (Fixture, Arc<RoundMap>)| {
            match game_pages::stored_record(contest, self.store, &fixture)? {
                Some(record) => {
                    folder.write_page(contest, &fixture, &map, record, &self.links(&fixture))
                }
                None => Ok(()),
            }
        };
        let games = game_pages::with_maps(contest.fixtures(chosen.iter().copied()));
        pool.map_all(games, write, &|more| progress(chosen.len() as u64, more))?;
        folder.finish()
    }

    /// These lead from a game's page to the standings, and to each entry that played.
    fn links(&self, fixture: &Fixture) -> Vec<Link> {
        let standings = Link {
            label: "Standings".into(),
            url: format!("../{FRONT_PAGE}"),
        };
        let to_entry = |&entry: &usize| {
            let name = &self.contest.manifest.entries[entry].name;
            Link {
                label: text::one_line(name),
                url: format!("../{ENTRIES}/{}", entry_page(name)),
            }
        };
        [standings]
            .into_iter()
            .chain(fixture.cast.iter().map(to_entry))
            .collect()
    }

    fn index(&self) -> Value {
        let Self {
            contest, standings, ..
        } = self;
        let games = counted(contest.game_count(), "game");
        let title = contest.kind().title;
        let unfinished: Vec<_> = contest.unfinished.iter().map(|entry| &entry.name).collect();
        let measures = standings.ranking.measures.iter();
        let measures: Vec<_> = measures.map(|measure| measure.title).collect();
        let lines: Vec<_> = standings.lines.iter().collect();
        let rows = lines.iter().map(|line| tables::line(standings, line));
        let is_best = |map: &&MapLine| {
            map.standing
                .as_ref()
                .is_ok_and(|standing| standing.rank == 1 && standing.score > 0.0)
        };
        let best_maps = standings
            .maps
            .iter()
            .filter(is_best)
            .map(|map| text::one_line(&map.name));
        json!({
            "map_count": contest.rules.team_maps().map(|_| counted(standings.maps.len(), "map")),
            "best_maps": best_maps.collect::<Vec<_>>(),
            "subtitle": format!("{title} · {games} · engine {}", contest.manifest.engine),
            "explanation": self.explanation(),
            "unfinished": unfinished,
            "void": contest.rules.void_rounds(),
            "measures": measures,
            "lines": rows.collect::<Vec<_>>(),
            "grids": tables::grids(standings, &lines),
            "not_repeatable": standings.describe_not_repeatable(contest).collect::<Vec<_>>(),
            "rules": contest.rules.shown(),
            "commitment": contest.manifest.commitment,
            "workbook": WORKBOOK,
            "workbook_is_cut": contest.game_count() > workbook::MOST_ROWS,
        })
    }

    fn explanation(&self) -> String {
        let ranking = self.standings.ranking.explanation;
        match self.contest.numbering.rounds {
            1 => ranking.to_owned(),
            _ => format!(
                "{ranking} Bars are 95% intervals, from resampling the {}.",
                self.contest.kind().rounds
            ),
        }
    }
}

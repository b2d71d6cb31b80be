//! Private packets: for each entry, a folder with its standing, its faults, and its worst games
//! with its own logs.
//!
//! A packet's games are the public ones from the store, to which only the entry's own journal and
//! its faults' whole messages are added. So nothing of a rival's can be in it that the results do not show.

use super::addresses::{self, FRONT_PAGE, packet_name};
use super::entry_page::EntryPage;
use super::game_pages::{self, GameFolder, RoundMap};
use super::highlights::{Highlights, RepeatedFault};
use super::templates::Templates;
use crate::api::{Journal, LogLine};
use crate::contest::layout::{self, GAME_LOG, SITE_PAGE};
use crate::contest::{AnyRecord, Contest, Fixture, Line, Standings, Store};
use crate::error::Error;
use crate::referee::{Pool, Worker, files};
use crate::sync::lock;
use crate::text;
use crate::viewer::{self, Link};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// The page shows the end of each log, and links to all of it.
const LOG_LINES_SHOWN: usize = 40;
const LINE_BYTES_SHOWN: usize = 400;
/// How many lines of source are shown on each side of a fault's.
const LINES_AROUND_FAULT: usize = 2;

pub struct Packets<'a> {
    pub folder: &'a Path,
    /// The contest as the store has it, with every game sound.
    pub contest: &'a Contest,
    /// The same contest, with its players.
    pub playable: &'a Contest,
    pub store: &'a Store,
    /// How many of the worst games in each role a packet has.
    pub worst: usize,
}

pub struct PacketSummary {
    pub entry: String,
    pub folder: PathBuf,
    pub rank: usize,
    pub faults: usize,
    /// How many games were played again for it.
    pub games: usize,
    /// How many of those went otherwise than in the contest.
    pub differing: usize,
}

/// A packet that is being written.
struct Packet<'a> {
    line: &'a Line,
    folder: PathBuf,
    highlights: Option<Highlights>,
    games: GameFolder,
    /// The logs, by game number.
    logs: Mutex<BTreeMap<usize, Log>>,
    /// The messages of its faults with the source that they quote, by game number.
    whole_messages: Mutex<HashMap<usize, String>>,
}

#[derive(serde::Serialize)]
struct Log {
    title: String,
    /// A game in which nothing was printed has no file.
    file: Option<String>,
    lines: usize,
    last_lines: Vec<String>,
    is_same_game: bool,
}

impl Packets<'_> {
    /// Writes them in the order of the standings. `progress` is told how many games there are to
    /// play, and how many more are played.
    pub fn write(
        &self,
        pool: &Pool,
        progress: &dyn Fn(u64, u64),
    ) -> Result<Vec<PacketSummary>, Error> {
        let standings = Standings::new(self.contest, self.store)?;
        let folder_of = |line: &Line| self.folder.join(packet_name(&line.name));
        for line in &standings.lines {
            layout::check_private(&folder_of(line).join(addresses::GAMES))?;
            SITE_PAGE.check_file_replaceable(&folder_of(line).join(FRONT_PAGE))?;
        }
        let script = viewer::script();
        let mut packets = Vec::new();
        for line in &standings.lines {
            let highlights = line
                .entry
                .map(|entry| Highlights::of(self.contest, self.store, &standings, entry));
            packets.push(Packet {
                line,
                folder: folder_of(line),
                highlights: highlights.transpose()?,
                games: GameFolder::open(&folder_of(line), &script)?,
                logs: Mutex::default(),
                whole_messages: Mutex::default(),
            });
        }
        self.write_games(&packets, pool, progress)?;
        let templates = Templates::new(self.contest)?;
        let finish = |packet| self.write_page(packet, &standings, &templates);
        packets.into_iter().map(finish).collect()
    }

    /// The packets in the folder that are not among `written`, such as that of an entry that
    /// has been renamed.
    pub fn leftovers(&self, written: &[PacketSummary]) -> Result<Vec<PathBuf>, Error> {
        let entries =
            fs::read_dir(self.folder).map_err(|error| files::io_error(self.folder, &error))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| {
            path.file_name()
                .and_then(|name| name.to_str())
                .is_some_and(addresses::is_our_stem)
                && written.iter().all(|packet| packet.folder != *path)
                && SITE_PAGE.is_at(&path.join(FRONT_PAGE))
        });
        paths.sort();
        Ok(paths)
    }

    fn write_games(
        &self,
        packets: &[Packet],
        pool: &Pool,
        progress: &dyn Fn(u64, u64),
    ) -> Result<(), Error> {
        // Both sides may want the same game, which is then played once.
        let mut wanted_by: HashMap<usize, Vec<(&Packet, usize)>> = HashMap::new();
        for packet in packets {
            let Some(highlights) = &packet.highlights else {
                continue;
            };
            for (game, role) in highlights.for_feedback(self.worst) {
                wanted_by.entry(game).or_default().push((packet, role));
            }
        }
        let mut numbers: Vec<_> = wanted_by.keys().copied().collect();
        numbers.sort_unstable();
        let play = |worker: &mut Worker, (fixture, map): (Fixture, Arc<RoundMap>)| {
            let mut again = self.playable.play_game(&fixture, worker)?;
            for &(packet, role) in &wanted_by[&fixture.number] {
                self.write_game(packet, role, &fixture, &map, &mut *again)?;
            }
            Ok(())
        };
        let games = game_pages::with_maps(self.contest.fixtures(numbers.into_iter()));
        pool.map_all(games, play, &|more| progress(wanted_by.len() as u64, more))
            .map(drop)
    }

    fn write_game(
        &self,
        packet: &Packet,
        role: usize,
        fixture: &Fixture,
        map: &RoundMap,
        again: &mut dyn AnyRecord,
    ) -> Result<(), Error> {
        let contest = self.contest;
        let journal = std::mem::take(again.journals().swap_remove(role));
        let stored = game_pages::stored_record(contest, self.store, fixture)?;
        let first = self.store.summary(&contest.key(fixture), contest.kind())?;
        let second = again.summary();
        let has_same_moves = |stored: &dyn AnyRecord| {
            (0..fixture.cast.len()).all(|role| stored.moves(role) == again.moves(role))
        };
        let is_same_game = first.outcome == second.outcome
            && first.turns == second.turns
            && stored.as_deref().is_none_or(has_same_moves);
        let log = self.write_log(packet, fixture, &journal, is_same_game)?;
        lock(&packet.logs).insert(fixture.number, log);
        let own_fault = second.fault_of(role).filter(|_| is_same_game);
        let message = own_fault.map(|fault| (fixture.number, fault.message.clone()));
        lock(&packet.whole_messages).extend(message);

        let Some(mut record) = stored else {
            return Ok(());
        };
        for each in record.journals() {
            *each = Journal::default();
        }
        // The journal of another game would not fit these moves.
        if is_same_game {
            *record.journals()[role] = journal;
        }
        if let Some((public, own)) = record.fault().zip(own_fault) {
            public.message.clone_from(&own.message);
        }
        let link = Link {
            label: text::one_line(&packet.line.name),
            url: format!("../{FRONT_PAGE}"),
        };
        packet
            .games
            .write_page(contest, fixture, map, record, &[link])
    }

    fn write_log(
        &self,
        packet: &Packet,
        fixture: &Fixture,
        journal: &Journal,
        is_same_game: bool,
    ) -> Result<Log, Error> {
        let title = text::one_line(&self.contest.describe(fixture));
        let with_turn = |LogLine { turn, text: words }: &LogLine| match turn {
            0 => format!("[pre-game] {}", text::printable(words)),
            _ => format!("[turn {turn}] {}", text::printable(words)),
        };
        let notices = journal
            .notices
            .iter()
            .map(|notice| format!("[notice] {notice}"));
        let lines: Vec<_> = journal.log.iter().map(with_turn).chain(notices).collect();
        let file = (!lines.is_empty())
            .then(|| format!("{}.txt", addresses::game_stem(self.contest, fixture)));
        if let Some(file) = &file {
            let content = || format!("{}{title}\n\n{}\n", layout::LOG_OPENING, lines.join("\n"));
            packet.games.write_once(file, &GAME_LOG, content)?;
        }
        let last_lines = &lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..];
        Ok(Log {
            title,
            file,
            lines: lines.len(),
            last_lines: last_lines
                .iter()
                .map(|line| text::shortened(line, LINE_BYTES_SHOWN))
                .collect(),
            is_same_game,
        })
    }

    fn write_page(
        &self,
        packet: Packet,
        standings: &Standings,
        templates: &Templates,
    ) -> Result<PacketSummary, Error> {
        let Packet {
            line,
            folder,
            highlights,
            games,
            logs,
            whole_messages,
        } = packet;
        let page = EntryPage {
            contest: self.contest,
            store: self.store,
            standings,
            pages: &games.finish()?,
            games_url: &format!("{}/", addresses::GAMES),
            worst: self.worst,
        };
        let mut content = page.content(line, highlights.as_ref())?;
        if let Some((entry, highlights)) = line.entry.zip(highlights) {
            for (index, fault) in highlights.faults.iter().enumerate() {
                content["faults"][index]["lines"] = self.source_around(entry, fault).into();
                if let Some(message) = lock(&whole_messages).get(&fault.games[0]) {
                    content["faults"][index]["message"] = text::printable(message).into();
                }
            }
        }
        let logs = lock(&logs);
        content["logs"] = json!(logs.values().collect::<Vec<_>>());
        templates.write("packet.html", &folder.join(FRONT_PAGE), content)?;
        Ok(PacketSummary {
            entry: line.name.clone(),
            folder,
            rank: line.rank,
            faults: line.tally.faults,
            games: logs.len(),
            differing: logs.values().filter(|log| !log.is_same_game).count(),
        })
    }

    fn source_around(
        &self,
        entry: usize,
        RepeatedFault { role, fault, .. }: &RepeatedFault,
    ) -> Vec<Value> {
        let plugin = self.playable.plugin(entry, *role);
        let source = fault
            .file
            .as_deref()
            .and_then(|file| plugin.shown_source(file));
        let Some((source, at_fault)) = source.zip(fault.line) else {
            return Vec::new();
        };
        let is_near =
            |(number, _): &(usize, &str)| number.abs_diff(at_fault as usize) <= LINES_AROUND_FAULT;
        let shown = |(number, line): (usize, &str)| {
            let line = text::shortened(&text::printable(line), LINE_BYTES_SHOWN);
            json!({"number": number, "text": line, "is_at_fault": number == at_fault as usize})
        };
        (1..)
            .zip(source.lines())
            .filter(is_near)
            .map(shown)
            .collect()
    }
}

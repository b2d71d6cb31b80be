//! A table of teams, as a spreadsheet or a course site saves it.
//!
//! Its headings say both which column has the teams and what separates the columns. So a title above
//! them does no harm, as it would to a guess from the look of the lines.

use super::names;
use crate::error::Error;
use crate::referee::files;
use crate::text::{self, counted};
use std::collections::HashMap;
use std::path::Path;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const TEAM_HEADINGS: [&str; 6] = [
    "team",
    "teams",
    "team name",
    "group",
    "groups",
    "group name",
];
/// Where there is no column of teams, each person is one.
const PERSON_HEADINGS: [&str; 6] = [
    "name",
    "names",
    "full name",
    "student",
    "students",
    "student name",
];
/// Moodle writes this for a student who has no team.
const NO_TEAM: &str = "no groups";
const MOST_ROWS_ABOVE_HEADINGS: usize = 10;
const ADVICE: &str = "head the column of teams with `team`";

pub struct Roster {
    pub teams: Vec<String>,
    /// How many were read, and from where.
    pub summary: String,
}

struct Row {
    number: u64,
    /// Its cells, up to the last that is not empty.
    cells: Vec<String>,
}

/// The file as one separator reads it.
struct Table {
    headings: Row,
    /// The positions of the headings that are wanted.
    columns: Vec<usize>,
    rows: Vec<Row>,
}

pub fn read(path: &Path) -> Result<Roster, Error> {
    let source = text::decode_lines(&files::read(path, files::MAX_SOURCE_BYTES)?);
    parse(&source).map_err(|cause| Error::in_file(path, cause))
}

fn parse(source: &str) -> Result<Roster, String> {
    let (cells, origin, has_members) = if let Some(table) = find_table(source, &TEAM_HEADINGS) {
        let (cells, origin) = table.into_column()?;
        (cells, origin, true)
    } else if let Some(table) = find_table(source, &PERSON_HEADINGS) {
        let (cells, origin) = table.into_column()?;
        (cells, origin, false)
    } else {
        (bare_list(source)?, "its only column".to_owned(), false)
    };
    let mut teams = Vec::new();
    let mut first_rows = HashMap::new();
    for (row, cell) in cells
        .iter()
        .filter(|(_, cell)| !cell.eq_ignore_ascii_case(NO_TEAM))
    {
        let name = names::team_name(cell).map_err(|cause| format!("row {row}: {cause}"))?;
        let is_a_team = |part: &str| cells.iter().any(|(_, other)| other == part.trim());
        if name.contains(',') && name.split(',').all(is_a_team) {
            return Err(format!(
                "row {row}: `{name}` names several teams, and a person may have only one"
            ));
        }
        match *first_rows.entry(names::folded(&name)).or_insert(row) {
            first if first == row => teams.push(name),
            first if !has_members => {
                return Err(format!(
                    "rows {first} and {row} are both `{name}`, which may be two people or one \
                     team; {ADVICE}"
                ));
            }
            _ => {}
        }
    }
    let summary = format!("{}, from {origin}", counted(teams.len(), "team"));
    Ok(Roster { teams, summary })
}

fn rows(source: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .trim(csv::Trim::All);
    // Text that is in memory, and may have rows of any length, gives no errors.
    let records = reader
        .from_reader(source.as_bytes())
        .into_records()
        .flatten();
    let row = |record: csv::StringRecord| {
        let mut cells: Vec<_> = record.iter().map(str::to_owned).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // The reader's own position is that of any empty lines before the row.
        let start = record.position()?.byte() as usize;
        let empty_lines = source
            .get(start..)?
            .bytes()
            .take_while(|&byte| byte == b'\n')
            .count();
        let number = record.position()?.line() + empty_lines as u64;
        Some(Row { number, cells })
    };
    records.filter_map(row).collect()
}

/// The reading in which one of these headings is found, and the rows fit the headings best.
fn find_table(source: &str, wanted: &[&str]) -> Option<Table> {
    let is_wanted =
        |cell: &str| wanted.contains(&cell.to_lowercase().replace(['_', '-'], " ").as_str());
    let table = |separator| {
        let mut rows = rows(source, separator);
        let top = rows.iter().enumerate().take(MOST_ROWS_ABOVE_HEADINGS + 1);
        let candidates = top.filter(|(_, row)| row.cells.iter().any(|cell| is_wanted(cell)));
        let (position, _) = candidates.min_by_key(|(_, row)| std::cmp::Reverse(row.cells.len()))?;
        let below = rows.split_off(position + 1);
        let headings = rows.pop()?;
        let columns =
            (0..headings.cells.len()).filter(|&column| is_wanted(&headings.cells[column]));
        Some(Table {
            columns: columns.collect(),
            headings,
            rows: below,
        })
    };
    let tables = SEPARATORS.into_iter().filter_map(table);
    tables.min_by_key(|table| {
        (
            std::cmp::Reverse(table.headings.cells.len()),
            table.overlong_row().is_some(),
        )
    })
}

impl Table {
    fn overlong_row(&self) -> Option<&Row> {
        self.rows
            .iter()
            .find(|row| row.cells.len() > self.headings.cells.len())
    }

    /// The cells that are not empty, with their rows' numbers, and the column in words.
    fn into_column(self) -> Result<(Vec<(u64, String)>, String), String> {
        let heading =
            |position: usize| text::one_line(&self.headings.cells[self.columns[position]]);
        if self.columns.len() > 1 {
            let (row, first, second) = (self.headings.number, heading(0), heading(1));
            return Err(format!(
                "row {row}: either `{first}` or `{second}` could be the teams; rename the one that is not"
            ));
        }
        if let Some(Row { number, .. }) = self.overlong_row() {
            return Err(format!(
                "row {number} has more cells than there are headings; put a name with a separator in quotes"
            ));
        }
        let cell = |row: &Row| Some((row.number, row.cells.get(self.columns[0])?.clone()));
        let cells = self
            .rows
            .iter()
            .filter_map(cell)
            .filter(|(_, cell)| !cell.is_empty());
        Ok((cells.collect(), format!("the column `{}`", heading(0))))
    }
}

/// A file with no headings must have one name on each row, whatever the separator.
fn bare_list(source: &str) -> Result<Vec<(u64, String)>, String> {
    let readings = SEPARATORS.map(|separator| rows(source, separator));
    if let Some(Row { number, .. }) = readings.iter().flatten().find(|row| row.cells.len() > 1) {
        return Err(format!(
            "row {number} has several columns, and none is headed as the teams'; {ADVICE}"
        ));
    }
    // A separator may still follow each name, and only its own reading drops that.
    let length = |rows: &Vec<Row>| rows.iter().map(|row| row.cells[0].len()).sum::<usize>();
    let rows = readings.into_iter().min_by_key(length).unwrap_or_default();
    Ok(rows
        .into_iter()
        .map(|mut row| (row.number, row.cells.remove(0)))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEAMS: [&str; 4] = ["Larks, early", "St. Mary; B", "हिन्दी टीम", "Zoë’s \"C++\""];

    #[test]
    fn every_common_way_of_saving_gives_the_same_teams() {
        for separator in SEPARATORS {
            for heading in ["team", "Team Name", "group_name", "Groups"] {
                for above in [
                    &[][..],
                    &[vec!["Winter cup roster", "", ""], vec!["", "", ""]],
                    &[vec!["Teams"]],
                ] {
                    for style in [csv::QuoteStyle::Necessary, csv::QuoteStyle::Always] {
                        let mut table = above.to_vec();
                        table.push(vec!["Name", heading, "Room"]);
                        table.extend(TEAMS.map(|team| vec!["Ada", team, "1"]));
                        table.extend([
                            vec!["Bo", "", ""],
                            vec!["Cy", "No groups", ""],
                            vec!["Di", "LARKS, EARLY", ""],
                        ]);
                        let mut builder = csv::WriterBuilder::new();
                        let mut out = builder
                            .flexible(true)
                            .delimiter(separator)
                            .quote_style(style)
                            .from_writer(Vec::new());
                        table.iter().for_each(|row| out.write_record(row).unwrap());
                        let source = String::from_utf8(out.into_inner().unwrap()).unwrap();
                        let roster = parse(&source).unwrap();
                        assert_eq!(roster.teams, TEAMS, "{source}");
                        assert_eq!(
                            roster.summary,
                            format!("4 teams, from the column `{heading}`")
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn one_column_is_read_with_or_without_a_heading() {
        for source in [
            "team\nLarks, early\nOwls\n",
            "Student\n\"Larks, early\"\nOwls",
            "\"Larks, early\"\n\nOwls\n",
        ] {
            assert_eq!(
                parse(source).map(|roster| roster.teams),
                Ok(vec!["Larks, early".to_owned(), "Owls".to_owned()]),
                "{source}"
            );
        }
    }

    #[test]
    fn what_could_be_read_in_two_ways_is_refused_with_its_row() {
        for (source, cause) in [
            (
                "Name,Room\nAda Li,1\nBo,2\nada li,3",
                "rows 2 and 4 are both",
            ),
            ("Member,Squad\nAda,Owls", "row 1 has several columns"),
            ("Team,Group\nOwls,Monday", "either `Team` or `Group`"),
            ("team,room\nLarks, early,1", "row 2 has more cells"),
            (
                "Groups;Name\nOwls;Ada\nLarks;Bo\nOwls, Larks;Cy",
                "row 4: `Owls, Larks` names several",
            ),
            (
                "team\n\n\nOw\u{200b}ls",
                "row 4: a team's name cannot have an invisible character, and character 3 is U+200B",
            ),
        ] {
            let found = parse(source).err().unwrap_or_default();
            assert!(found.contains(cause), "{found}");
        }
    }
}

//! A CSV file of teams.

use super::names;
use crate::error::Error;
use crate::referee::files;
use crate::text;
use std::path::Path;

const HEADINGS: [&str; 2] = ["team", "name"];

/// The names in the column headed `team`, or else `name`, or else in the first. A team may have a
/// row for each member.
pub fn read(path: &Path) -> Result<Vec<String>, Error> {
    let source = text::decode_lines(&files::read(path, files::MAX_SOURCE_BYTES)?);
    let rows: Result<Vec<_>, _> = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(source.as_bytes())
        .into_records()
        .collect();
    let rows = rows.map_err(|error| Error::in_file(path, error))?;
    let column_of = |heading: &&str| {
        let mut cells = rows.first()?.iter();
        cells.position(|cell| cell.eq_ignore_ascii_case(heading))
    };
    let column = HEADINGS.iter().find_map(column_of);
    let mut teams = Vec::new();
    for row in rows.iter().skip(column.is_some().into()) {
        if row.iter().all(str::is_empty) {
            continue;
        }
        let line = row.position().map_or(1, csv::Position::line);
        let name = names::team_name(row.get(column.unwrap_or(0)).unwrap_or_default())
            .map_err(|cause| Error::in_file(path, format!("line {line}: {cause}")))?;
        teams.push(name);
    }
    Ok(teams)
}

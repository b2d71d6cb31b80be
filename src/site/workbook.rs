//! The standings and the games as an Excel workbook. Unlike CSV, it says which cells are text, and
//! in what encoding.

use crate::contest::layout::{WORKBOOK, WORKBOOK_MARK};
use crate::contest::tables::{self, RowWriter};
use crate::contest::{Contest, Standings, Store};
use crate::error::Error;
use crate::referee::files;
use crate::text;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, Worksheet, XlsxError};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// The most rows that Excel takes in a sheet, below its headings.
pub const MOST_ROWS: usize = (1 << 20) - 1;
const MOST_CELL_BYTES: usize = 32_000;
const COLUMN_WIDTH: f64 = 18.0;
/// These stay text even where they look like numbers, as do the columns that are
/// named after a role.
const TEXT_COLUMNS: [&str; 8] = [
    "entry", "map", "author", "reason", "message", "seed", "digest", "key",
];

/// Writes the workbook into a results folder. Its rows go to the disk as they come.
pub fn write(
    folder: &Path,
    contest: &Contest,
    store: &Store,
    standings: &Standings,
) -> Result<(), Error> {
    files::write_with(&folder.join(WORKBOOK), |file| {
        let mut unmarked = tempfile::tempfile_in(folder)?;
        fill(folder, contest, store, standings)
            .and_then(|mut workbook| workbook.save_to_writer(&mut unmarked))
            .map_err(io::Error::other)?;
        copy_with_mark(unmarked, file)
    })
}

fn fill(
    folder: &Path,
    contest: &Contest,
    store: &Store,
    standings: &Standings,
) -> Result<Workbook, XlsxError> {
    let mut workbook = Workbook::new();
    // With a fixed date, the same contest gives the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook
        .set_tempdir(folder)?
        .set_zip_compression_level(1)
        .set_properties(&DocProperties::new().set_creation_datetime(&created));
    let sheet = workbook.add_worksheet_with_constant_memory()?;
    fill_sheet(sheet.set_name("Standings")?, contest, |row| {
        tables::standings_rows(contest, standings, row)
    })?;
    let sheet = workbook.add_worksheet_with_constant_memory()?;
    fill_sheet(sheet.set_name("Games")?, contest, |row| {
        tables::games_rows(contest, store, row)
    })?;
    if contest.rules.team_maps().is_some() {
        let sheet = workbook.add_worksheet_with_constant_memory()?;
        fill_sheet(sheet.set_name("Maps")?, contest, |row| {
            tables::maps_rows(standings, row)
        })?;
    }
    Ok(workbook)
}

/// The first of the rows has the headings, which stay in view.
fn fill_sheet(
    sheet: &mut Worksheet,
    contest: &Contest,
    rows: impl FnOnce(RowWriter) -> io::Result<()>,
) -> Result<(), XlsxError> {
    let roles = contest.kind().roles;
    let is_text = |heading: &&str| {
        TEXT_COLUMNS.contains(heading) || roles.iter().any(|role| role.name == *heading)
    };
    let mut text_columns: Vec<bool> = Vec::new();
    let mut row = 0;
    rows(&mut |cells| {
        if row == 0 {
            text_columns = cells.iter().map(is_text).collect();
        }
        if row as usize <= MOST_ROWS {
            for (column, (cell, &is_text)) in (0..).zip(cells.iter().zip(&text_columns)) {
                write_cell(sheet, row, column, cell, is_text).map_err(io::Error::other)?;
            }
            row += 1;
        }
        Ok(())
    })?;
    let last_column = text_columns.len().saturating_sub(1) as u16;
    sheet
        .set_freeze_panes(1, 0)?
        .set_column_range_width(0, last_column, COLUMN_WIDTH)?;
    Ok(())
}

fn write_cell(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: &str,
    is_text: bool,
) -> Result<(), XlsxError> {
    match cell.parse::<f64>() {
        Ok(number) if !is_text && number.is_finite() => sheet.write_number(row, column, number)?,
        _ => {
            let words = text::shortened(&text::one_line(cell), MOST_CELL_BYTES);
            sheet.write_string(row, column, words)?
        }
    };
    Ok(())
}

fn copy_with_mark(unmarked: File, file: &mut File) -> io::Result<()> {
    let mut zip = ZipWriter::new(file);
    zip.start_file(format!("{WORKBOOK_MARK}.xml"), SimpleFileOptions::DEFAULT)?;
    write!(zip, "<{WORKBOOK_MARK}/>")?;
    zip.merge_archive(ZipArchive::new(unmarked)?)?;
    zip.finish()?;
    Ok(())
}

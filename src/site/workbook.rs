//! The standings and the games as an Excel workbook. Unlike CSV, it says which cells are text, and
//! in what encoding.

use crate::contest::layout::WORKBOOK_FIRST_PART;
use crate::contest::tables::{self, RowWriter};
use crate::contest::{Contest, Standings, Store};
use crate::text;
use minijinja::HtmlEscape;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use zip::write::{FileOptions, ZipWriter};

/// The most rows that Excel takes in a sheet, below its headings.
pub const MOST_ROWS: usize = (1 << 20) - 1;
const MOST_CELL_BYTES: usize = 32_000;
/// These stay text even where they look like numbers, as do the columns that are
/// named after a role.
const TEXT_COLUMNS: [&str; 7] = ["entry", "map", "reason", "message", "seed", "digest", "key"];

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const CONTENT_TYPE: &str = "application/vnd.openxmlformats";
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
/// Each sheet has a name, and a part of the archive.
const SHEETS: [(&str, &str); 2] = [
    ("Standings", WORKBOOK_FIRST_PART),
    ("Games", "xl/worksheets/minos-games.xml"),
];

/// The rows go straight to the file, so the workbook is never held in memory.
pub fn write(
    file: &mut File,
    contest: &Contest,
    store: &Store,
    standings: &Standings,
) -> io::Result<()> {
    let mut zip = ZipWriter::new(file);
    // With no date, the same contest gives the same bytes.
    let options = FileOptions::default()
        .compression_level(Some(1))
        .last_modified_time(Default::default());
    let mut add = |name: &str, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        zip.start_file(name, options)?;
        let mut out = BufWriter::new(&mut zip);
        fill(&mut out)?;
        out.flush()
    };
    let [(_, standings_part), (_, games_part)] = SHEETS;
    add(standings_part, &|out| {
        sheet(contest, out, |row| {
            tables::standings_rows(contest, standings, row)
        })
    })?;
    add(games_part, &|out| {
        sheet(contest, out, |row| tables::games_rows(contest, store, row))
    })?;
    for (name, xml) in contents() {
        add(name, &|out| write!(out, "{DECLARATION}{xml}"))?;
    }
    zip.finish()?;
    Ok(())
}

/// Gives the parts that say where the sheets are.
fn contents() -> [(&'static str, String); 4] {
    let relation = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let mut types = String::new();
    let mut sheets = String::new();
    let mut targets = String::new();
    for (number, (name, part)) in (1..).zip(SHEETS) {
        let target = part.trim_start_matches("xl/");
        types += &format!(
            r#"<Override PartName="/{part}" ContentType="{CONTENT_TYPE}-officedocument.spreadsheetml.worksheet+xml"/>"#
        );
        sheets += &format!(r#"<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>"#);
        targets += &format!(
            r#"<Relationship Id="rId{number}" Type="{relation}/worksheet" Target="{target}"/>"#
        );
    }
    let relationships = |list: &str| {
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{list}</Relationships>"#
        )
    };
    let content_types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="{CONTENT_TYPE}-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{CONTENT_TYPE}-officedocument.spreadsheetml.sheet.main+xml"/>
{types}</Types>"#
    );
    let root = format!(
        r#"<Relationship Id="rId1" Type="{relation}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    let workbook = format!(
        r#"<workbook xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{relation}">
<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"#
    );
    [
        ("[Content_Types].xml", content_types),
        ("_rels/.rels", relationships(&root)),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", relationships(&targets)),
    ]
}

/// The first of the rows has the headings, which stay in view.
fn sheet(
    contest: &Contest,
    out: &mut dyn Write,
    rows: impl FnOnce(RowWriter) -> io::Result<()>,
) -> io::Result<()> {
    write!(
        out,
        r#"{DECLARATION}<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>"#
    )?;
    let is_text = |heading: &&str| {
        TEXT_COLUMNS.contains(heading)
            || contest
                .kind()
                .roles
                .iter()
                .any(|role| role.name == *heading)
    };
    let mut text_columns: Vec<bool> = Vec::new();
    let mut count = 0;
    rows(&mut |cells| {
        if count == 0 {
            text_columns = cells.iter().map(is_text).collect();
        }
        count += 1;
        if count > MOST_ROWS + 1 {
            return Ok(());
        }
        out.write_all(b"<row>")?;
        for (cell, &is_text) in cells.iter().zip(&text_columns) {
            write_cell(out, cell, is_text)?;
        }
        out.write_all(b"</row>")
    })?;
    out.write_all(b"</sheetData></worksheet>")
}

fn write_cell(out: &mut dyn Write, cell: &str, is_text: bool) -> io::Result<()> {
    if cell.is_empty() {
        out.write_all(b"<c/>")
    } else if !is_text && cell.parse().is_ok_and(f64::is_finite) {
        write!(out, "<c><v>{cell}</v></c>")
    } else if cell
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        write!(out, r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#)
    } else {
        write!(
            out,
            r#"<c t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>"#,
            escaped(cell)
        )
    }
}

fn escaped(cell: &str) -> String {
    HtmlEscape(&text::shortened(&text::one_line(cell), MOST_CELL_BYTES))
        .to_string()
        // XML has no way to write these.
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        // Excel reads `_x0041_` as `A`.
        .replace("_x", "_x005F_x")
}

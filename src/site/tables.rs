//! Standings and heat maps, as the templates take them.

use super::addresses::{entry_page, rival_fragment};
use crate::contest::{Figure, Grid, Line, Measure, Standings};
use crate::text;
use serde::Serialize;
use serde_json::{Value, json};

/// The style sheet has a class for each shade of a heat map.
const SHADES: f64 = 10.0;

pub fn line(standings: &Standings, line: &Line) -> Value {
    let measures = standings.ranking.measures.iter();
    let figures: Vec<_> = measures.map(|measure| figure(measure, line)).collect();
    json!({
        "rank": line.rank,
        "name": text::one_line(&line.name),
        "page": entry_page(&line.name),
        "figures": figures,
        "games": line.tally.games,
        "arrived": line.tally.arrived,
        "faults": line.tally.faults,
        "timed": line.is_timed,
        "note": line.note.as_deref().map(text::one_line),
    })
}

/// A figure comes with its place, in percent, on a scale that holds 0, 1 and every
/// entry's interval.
fn figure(measure: &Measure, line: &Line) -> Value {
    let Some(Figure {
        value,
        interval,
        rank,
    }) = line.figure(measure)
    else {
        return Value::Null;
    };
    let figures = measure.figures.iter().flatten();
    let ends = figures.flat_map(|each| each.interval.into_iter().flatten().chain([each.value]));
    let bottom = ends.clone().fold(0.0, f64::min);
    let top = ends.fold(1.0, f64::max);
    let shown = |value: f64| format!("{value:.0$}", measure.decimals);
    let place = |value: f64| format!("{:.1}%", (value - bottom) / (top - bottom) * 100.0);
    json!({
        "title": measure.title,
        "value": shown(value),
        "rank": rank,
        "interval": interval.map(|[low, high]| format!("{} to {}", shown(low), shown(high))),
        "at": place(value),
        "ends": interval.unwrap_or([value; 2]).map(place),
    })
}

#[derive(Serialize)]
struct TableCell {
    value: String,
    shade: u8,
    /// Wins, draws and losses.
    #[serde(skip_serializing_if = "Option::is_none")]
    races: Option<String>,
}

pub fn grids(standings: &Standings, lines: &[&Line]) -> Vec<Value> {
    let grids = standings.ranking.grids.iter();
    grids
        .filter(|each| !each.is_redundant)
        .filter_map(|each| grid(each, lines))
        .collect()
}

/// Gives no grid if it would be empty.
fn grid(grid: &Grid, lines: &[&Line]) -> Option<Value> {
    let row = |line: &&Line| {
        let cells: Vec<_> = (0..grid.columns.len())
            .map(|column| cell(grid, line, column))
            .collect();
        let has_figures = cells.iter().any(Option::is_some);
        has_figures.then(|| {
            json!({
                "name": text::one_line(&line.name),
                "page": entry_page(&line.name),
                "cells": cells,
            })
        })
    };
    let rows: Vec<_> = lines.iter().filter_map(row).collect();
    if rows.is_empty() {
        return None;
    }
    let names: Vec<_> = grid
        .columns
        .iter()
        .map(|name| text::one_line(name))
        .collect();
    // Many long headings fit only if they are turned on end.
    let upright = names.len() > 4 && names.iter().any(|name| name.chars().count() > 6);
    let column = |name: &String| {
        let fragment = grid.races.is_some().then(|| rival_fragment(name));
        json!({"name": name, "fragment": fragment})
    };
    let columns: Vec<_> = names.iter().map(column).collect();
    Some(json!({
        "title": grid.title,
        "caption": grid.caption,
        "columns": columns,
        "upright": upright,
        "rows": rows,
    }))
}

fn cell(grid: &Grid, line: &Line, column: usize) -> Option<TableCell> {
    let value = line.cell(grid, column)?;
    let [worst, best] = grid.scale;
    let races = grid
        .races
        .as_ref()
        .zip(line.entry)
        .map(|(races, entry)| races[entry][column]);
    let merit = (value - worst) / (best - worst);
    Some(TableCell {
        value: format!("{value:.0$}", grid.decimals),
        shade: (merit * SHADES).clamp(0.0, SHADES - 1.0) as u8,
        races: races.map(|[wins, draws, losses]| format!("{wins}–{draws}–{losses}")),
    })
}

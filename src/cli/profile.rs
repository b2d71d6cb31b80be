//! `--profile`: where the fuel went.

use super::terminal::{self, BOLD};
use crate::api::{Plugin, Profile};
use crate::fuel::rounded;
use crate::text;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// People see this many of each; `--json` has all.
const ROWS: usize = 10;

/// Each list is dearest first.
#[derive(Serialize)]
pub struct Report {
    functions: Vec<FunctionFuel>,
    lines: Vec<LineFuel>,
    host_calls: Vec<HostCall>,
}

#[derive(Serialize)]
struct FunctionFuel {
    name: String,
    fuel: u64,
}

#[derive(Serialize)]
struct LineFuel {
    file: String,
    line: u32,
    function: String,
    fuel: u64,
    #[serde(skip)]
    source: String,
}

#[derive(Serialize)]
struct HostCall {
    name: String,
    calls: u64,
    fuel: u64,
}

impl Report {
    /// `plugins` are searched for the source of each line.
    pub fn new<'a>(plugins: impl IntoIterator<Item = &'a Plugin>, profile: &Profile) -> Self {
        Self::with_sources(&plugins.into_iter().collect::<Vec<_>>(), profile)
    }

    fn with_sources(plugins: &[&Plugin], profile: &Profile) -> Self {
        let mut by_function = BTreeMap::new();
        let mut lines = Vec::new();
        for (place, &fuel) in profile.places.iter() {
            *by_function.entry(place.function.clone()).or_default() += fuel;
            if let (Some(file), Some(line)) = (place.file.clone(), place.line) {
                let text = plugins.iter().find_map(|plugin| plugin.shown_source(&file));
                let source = text
                    .and_then(|text| text.lines().nth(line as usize - 1))
                    .unwrap_or_default();
                lines.push(LineFuel {
                    file,
                    line,
                    function: place.function.clone(),
                    fuel,
                    source: text::shortened(source.trim(), 70),
                });
            }
        }
        let mut functions: Vec<_> = by_function
            .into_iter()
            .map(|(name, fuel)| FunctionFuel { name, fuel })
            .collect();
        let calls = profile
            .host_calls
            .iter()
            .map(|(name, &(calls, fuel))| HostCall {
                name: name.clone(),
                calls,
                fuel,
            });
        let mut host_calls: Vec<_> = calls.collect();
        functions.sort_by_cached_key(|function| Reverse(function.fuel));
        lines.sort_by_cached_key(|line| Reverse(line.fuel));
        host_calls.sort_by_cached_key(|call| Reverse(call.fuel));
        Self {
            functions,
            lines,
            host_calls,
        }
    }

    pub fn show(&self, title: &str) {
        say!(
            "\n{BOLD}{}{BOLD:#} (a function's or line's fuel includes the host calls that it makes)",
            text::one_line(title)
        );
        let total = self
            .functions
            .iter()
            .map(|function| function.fuel)
            .sum::<u64>()
            .max(1);
        let table = |headings: &[&str], rows: Vec<(u64, Vec<String>)>| {
            let figures = |fuel: u64| {
                vec![
                    rounded(fuel),
                    format!("{:.1}%", 100.0 * fuel as f64 / total as f64),
                ]
            };
            if !rows.is_empty() {
                say!("");
                let rows = rows
                    .into_iter()
                    .take(ROWS)
                    .map(|(fuel, rest)| [figures(fuel), rest].concat());
                terminal::say_table(&[&[">Fuel", ">Share"], headings].concat(), rows);
            }
        };
        table(
            &["Function"],
            self.functions
                .iter()
                .map(|each| (each.fuel, vec![each.name.clone()]))
                .collect(),
        );
        let line = |each: &LineFuel| {
            (
                each.fuel,
                vec![format!("{}:{}", each.file, each.line), each.source.clone()],
            )
        };
        table(&["Line", "Source"], self.lines.iter().map(line).collect());
        let call = |each: &HostCall| (each.fuel, vec![each.name.clone(), each.calls.to_string()]);
        table(
            &["Host function", ">Calls"],
            self.host_calls.iter().map(call).collect(),
        );
    }
}

//! `minos list`

use super::terminal::{self, Status};
use crate::referee::builtin::{BuiltIn, MAPS, PLUGINS};
use crate::text;
use anyhow::{Result, anyhow};
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  minos list
  minos list explorer > mine.lua";

/// List the built-in strategies and maps, or print the source of one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in to print
    #[arg(conflicts_with = "json")]
    name: Option<String>,
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let all = || PLUGINS.iter().chain(MAPS);
    if let Some(name) = &args.name {
        let names: Vec<_> = all().map(|each| each.name).collect();
        let found = all().find(|each| each.name == name);
        let found = found.ok_or_else(|| {
            anyhow!(
                "there is no built-in `{name}`; {}",
                text::suggestion(name, &names)
            )
        })?;
        let source = found
            .source()
            .ok_or_else(|| anyhow!("{name} is compiled; its source is beside {}", found.path))?;
        say!("{}", source.trim_end());
    } else if args.json {
        let entry = |each: &BuiltIn| {
            json!({
                "name": each.name,
                "kind": each.kind,
                "path": each.path,
                "summary": each.summary,
                "grade": each.grade,
            })
        };
        terminal::say_json(json!({"built_ins": all().map(entry).collect::<Vec<_>>()}));
    } else {
        let row = |each: &BuiltIn| {
            [each.name, each.kind, each.summary, each.path]
                .map(str::to_owned)
                .into()
        };
        terminal::say_table(
            &["Name", "Kind", "Summary", "Source"],
            all().filter(|each| each.grade.is_none()).map(row),
        );
        say!("");
        let keeper_row = |each: &BuiltIn| {
            Some(vec![
                each.name.to_owned(),
                each.grade?.to_string(),
                each.summary.to_owned(),
            ])
        };
        terminal::say_table(&["Keeper", "Grade", "Rule"], all().filter_map(keeper_row));
    }
    Ok(Status::Done)
}

//! `minos race`

use super::contest_flags::JobFlags;
use super::flags::{BudgetFlags, RuleFlags};
use super::serve;
use super::terminal::{self, Status};
use crate::race::Terms;
use crate::server::{ProblemLog, Server};
use crate::setting::read::duration;
use anyhow::Result;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  minos race                                  On this machine, alone or in several browsers
  minos race --listen 0.0.0.0:8080            For friends on your network
  minos race --preset hardcore --clock 2m     In three dimensions";
const PRESET_HELP: &str = "newcomer, classic, deduction, hunter, stepwise or hardcore [default: \
    deduction, with --size 7 --initial-walls 22 --max-turns 12]";

/// Race by hand in a browser, each in a labyrinth whose walls move by a friend's secret rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("preset", |preset| preset.help(PRESET_HELP)))]
pub struct Args {
    /// The address and the port; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The time for each turn. Whoever has not committed a route by then stays put
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    clock: Duration,
    /// The time for writing a keeper, such as 10m. Whoever has none by then gets a built-in
    /// [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    prepare: Option<Duration>,
    /// Any text: it picks the keepers' random numbers in the first race [default: random]
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<String>,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    budgets: BudgetFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let settings = args.rules.settings_over(Terms::usual_rules()?)?;
    let terms = Terms {
        rules: settings.rules,
        budgets: args.budgets.over(settings.budgets),
        seed: args.seed,
        clock: args.clock,
        prepare: args.prepare,
    };
    let problems = ProblemLog::new(terminal::warn);
    let (server, invitation) =
        Server::race(terms, &args.listen, args.jobs.pool().size(), problems)?;
    let site = format!("http://{}", server.address);
    let mut lines = vec![
        format!("Listening on {site}"),
        format!("Open this invitation, and send it to your rivals: {site}/{invitation}"),
    ];
    if server.address.ip().is_loopback() {
        lines.push(
            "Only this machine can open it. For others, add --listen 0.0.0.0:8080".to_owned(),
        );
    }
    serve::announce_and_run(server, &lines)
}

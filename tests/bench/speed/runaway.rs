//! The time that a unit of fuel takes in each runaway and slow script, beside its
//! language's plain loop.

#[path = "../../sandbox/corpus.rs"]
mod corpus;

use crate::support::{Folder, Ran};
use corpus::{Game, Placing};

const MOST_TIMES_PLAIN: f64 = 50.0;
/// A script that adds less than both of these to a game has no rate worth the name.
const LEAST_FUEL: u64 = 3_000_000;
const LEAST_SECONDS: f64 = 0.03;
/// These do only what a plain loop does, on memory that is in no cache.
const ONLY_MISS_THE_CACHE: &[&str] = &["pointer_chase.wat"];

/// Each language's suffix, the fuel that its scripts get, and its plain loop.
const LANGUAGES: [(&str, &str, &str); 3] = [
    (
        "lua",
        "40M",
        "local n = 0 while n >= 0 do n = (n + 1) % 9 end",
    ),
    ("rhai", "8M", "let n = 0; while n >= 0 { n = (n + 1) % 9; }"),
    (
        "wat",
        "400M",
        r#"(module (func (export "step") (result i32) (local $n i32)
             (loop (br_if 0 (i32.ge_s (local.tee $n (i32.rem_u (i32.add (local.get $n) (i32.const 1)) (i32.const 9)))
               (i32.const 0))))
             (i32.const -1)))"#,
    ),
];

/// The CPU seconds of all processes that have been waited for, and of their workers.
fn children_s_seconds() -> f64 {
    // SAFETY: all zeros is a valid `rusage`, and the pointer is to a live one.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .iter()
        .sum()
}

/// What a game took.
struct Played {
    seconds: f64,
    fuel: u64,
    met_the_watchdog: bool,
}

fn timed(game: &Game, arguments: &str) -> (f64, Ran) {
    let before = children_s_seconds();
    let ran = Ran::from(&mut game.folder.command(arguments));
    (children_s_seconds() - before, ran)
}

fn play(game: &Game, more_flags: &str) -> Played {
    let (seconds, ran) = timed(game, &format!("{} {more_flags}", game.arguments));
    let result = ran.json();
    Played {
        seconds,
        fuel: corpus::fuel_in(&result),
        met_the_watchdog: corpus::fault_in(&result)
            .is_some_and(|fault| fault["kind"] == "watchdog"),
    }
}

/// After a Rhai fault, `run` may play the game again to find its variables. `bench` plays it only
/// once, as a contest does.
fn play_once(game: &Game) -> Played {
    let flags = game.arguments.strip_prefix("run ").unwrap();
    let one_game = "--game timing --seeds 1 --radius 15 --jobs 1";
    let (seconds, ran) = timed(game, &format!("bench {flags} {one_game}"));
    Played {
        seconds,
        fuel: ran.json()["rows"][0]["mean_fuel"]["walker"]
            .as_u64()
            .unwrap(),
        met_the_watchdog: ran.stderr.contains("error[watchdog]"),
    }
}

impl Played {
    /// What this game took beyond another.
    fn beyond(self, base: Self) -> Self {
        Self {
            seconds: (self.seconds - base.seconds).max(0.0),
            fuel: self.fuel.saturating_sub(base.fuel),
            ..self
        }
    }

    fn nanoseconds_a_unit(&self) -> f64 {
        1e9 * self.seconds / self.fuel as f64
    }
}

fn plain_loop(suffix: &str, body: &str, flags: &str) -> Played {
    let [whole, base] = [Placing::InStep, Placing::OnlyPreparing].map(|placing| {
        let name = format!("plain.{suffix}");
        let folder = Folder::new();
        folder.write(&name, corpus::walker(suffix, body, placing));
        let arguments = format!("run {name} --size 30x30 {flags} --json");
        play_once(&Game {
            name,
            folder,
            arguments,
        })
    });
    whole.beyond(base)
}

pub fn run() {
    let slow_games = corpus::slow_games();
    for (suffix, fuel, plain) in LANGUAGES {
        let flags = format!("--max-turns 1 --step-fuel {fuel} --overdraft 0");
        let plain_rate = || plain_loop(suffix, plain, &flags).nanoseconds_a_unit();
        let mut plain_rates = vec![plain_rate()];
        let mut rows = Vec::new();
        let [wholes, bases] = [Placing::InStep, Placing::OnlyPreparing]
            .map(|placing| corpus::runaways(suffix, placing, &flags));
        for (whole, base) in wholes.iter().zip(&bases) {
            rows.push((&whole.name, play_once(whole).beyond(play_once(base))));
        }
        plain_rates.push(plain_rate());
        for game in slow_games.iter().filter(|game| game.suffix() == suffix) {
            // The first game compiles it.
            let [_, base] = [(); 2].map(|()| play(game, "--max-turns 1"));
            rows.push((&game.name, play(game, "").beyond(base)));
        }
        plain_rates.push(plain_rate());
        plain_rates.sort_by(f64::total_cmp);
        print_table(suffix, plain_rates[1], rows);
    }
}

fn print_table(suffix: &str, plain_rate: f64, mut rows: Vec<(&String, Played)>) {
    println!(
        "  {:<44} {plain_rate:9.2} ns a unit",
        format!("a plain loop in .{suffix}")
    );
    rows.sort_by(|(_, one), (_, other)| {
        other
            .nanoseconds_a_unit()
            .total_cmp(&one.nanoseconds_a_unit())
    });
    let mut brief = Vec::new();
    for (name, excess) in rows {
        if excess.met_the_watchdog {
            println!("  {name:<44} left to the watchdog");
        } else if excess.seconds < LEAST_SECONDS && excess.fuel < LEAST_FUEL {
            brief.push(name.as_str());
        } else {
            let rate = excess.nanoseconds_a_unit();
            let seconds = excess.seconds;
            let ratio = rate / plain_rate;
            let verdict = if ONLY_MISS_THE_CACHE.contains(&name.as_str()) {
                "only misses the cache".to_owned()
            } else {
                format!(
                    "at most {MOST_TIMES_PLAIN}{}",
                    if ratio > MOST_TIMES_PLAIN {
                        ": MISSED"
                    } else {
                        ""
                    }
                )
            };
            println!(
                "  {name:<44} {rate:9.2} ns a unit = {ratio:6.1}, in {seconds:5.2} s  {verdict}"
            );
        }
    }
    println!(
        "  Over in less than {LEAST_SECONDS} s: {}\n",
        brief.join(", ")
    );
}

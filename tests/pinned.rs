//! Games whose moves and fuel are pinned, so that neither tuning nor another platform can
//! change them unseen.
//!
//! A change to `pinned.txt` that is not a shipped script's own needs a new engine version.
//! `SNAPSHOTS=overwrite` rewrites the file.

mod support;

use support::{Folder, MINOS, Ran, needs, repo};

const GAMES: [&str; 13] = [
    "run scripts/timing/greedy.lua --size 30x30 -r 20",
    "run scripts/timing/greedy.rhai --size 30x30 -r 20",
    "run scripts/timing/greedy.wat --size 30x30 -r 20",
    "run scripts/timing/explorer.lua --maze medium -r 10 --step-fuel 40k --overdraft 50 --max-turns 1000",
    "run scripts/timing/explorer.rhai --size 40x40 -m 7 -r 5",
    "run champion --maze easy --no-help",
    "run tests/sandbox/fickle.lua --max-turns 20",
    "run tests/sandbox/fickle.rhai --max-turns 20",
    "run tests/sandbox/fickle.wat --max-turns 20",
    "duel sleuth+rows odds+rings",
    "duel naive+gates odds+switch",
    "duel naive+life sleuth+blocker --preset hunter",
    "duel naive+learner odds+rings --preset hardcore --max-turns 5",
];

/// Each does what platforms would disagree on. What they print is pinned too.
const PROBES: [&str; 3] = [
    "run tests/sandbox/portable.lua --max-turns 1",
    "run tests/sandbox/portable.rhai --max-turns 3",
    "run tests/sandbox/portable.wat --max-turns 2",
];

fn report(program: &str) -> String {
    let folder = Folder::new();
    let mut report = format!("engine {}\n", minos::ENGINE_VERSION);
    for game in GAMES.into_iter().chain(PROBES) {
        let mut command = folder.program(program);
        command.args(game.split(' ')).arg("--json");
        let ran = Ran::from(command.current_dir(repo("")));
        let result = ran.json();
        report += &format!("\n{game}\n");
        for part in result["labyrinths"]
            .as_array()
            .map_or(std::slice::from_ref(&result), Vec::as_slice)
        {
            let keys = ["outcome", "turns", "time", "position", "fuel", "digest"];
            let shown: Vec<_> = keys
                .iter()
                .filter_map(|key| Some(format!("{key} {}", part.get(key)?)))
                .collect();
            report += &format!("  {}\n", shown.join(", "));
        }
        let log: Vec<_> = ran
            .stderr
            .lines()
            .filter(|line| line.starts_with("[turn"))
            .collect();
        for lines in log
            .chunk_by(PartialEq::eq)
            .filter(|_| PROBES.contains(&game))
        {
            report += &format!("  {} × {}\n", lines.len(), lines[0]);
        }
    }
    report
}

#[test]
fn pinned_games_are_unchanged() {
    snapbox::assert_data_eq!(report(MINOS), snapbox::file!["pinned.txt"].raw());
}

/// Programs that run a build for another platform, as `.ci/platforms` makes them.
fn other_platforms() -> Vec<String> {
    let programs = needs("MINOS_OTHER_PLATFORMS");
    let paths = std::env::split_paths(&programs).map(|path| path.display().to_string());
    paths.filter(|path| !path.is_empty()).collect()
}

#[test]
#[ignore = "needs MINOS_OTHER_PLATFORMS"]
fn other_platforms_play_the_pinned_games() {
    for program in other_platforms() {
        println!("{program}");
        snapbox::assert_data_eq!(
            report(&program),
            snapbox::Data::text(include_str!("pinned.txt")).raw()
        );
    }
}

const CONTESTS: [&str; 2] = [
    "game = 'timing'\nseed = 'everywhere'\nentries = ['explorer', 'greedy.rhai', 'greedy.wat']\n\
     [timing]\nrandom_maps = 2\nsize = '12x12'\nradius = [3, 9]\nmax_turns = 200\n",
    "game = 'dynalab'\nseed = 'everywhere'\nentries = ['odds+life', 'naive+rows']\n[dynalab]\nmax_turns = 8\n",
];

#[test]
#[ignore = "needs MINOS_OTHER_PLATFORMS"]
fn other_platforms_play_and_verify_the_same_contests() {
    for program in other_platforms() {
        for contest in CONTESTS {
            let folder = Folder::new();
            folder
                .write("contest.toml", contest)
                .write("greedy.rhai", include_str!("../scripts/timing/greedy.rhai"))
                .write("greedy.wat", include_str!("../scripts/timing/greedy.wat"));
            let run = |program: &str, arguments: &str| {
                Ran::from(folder.program(program).args(arguments.split(' '))).expect(0, &[]);
            };
            run(MINOS, "tournament contest.toml --out here");
            run(&program, "tournament contest.toml --out there");
            for table in ["games.csv", "standings.csv"] {
                let [here, there] =
                    ["here", "there"].map(|out| folder.read(&format!("{out}/{table}")));
                assert_eq!(here, there, "{table} of {program}");
            }
            // With the contest's file, `verify` plays every game again.
            run(MINOS, "verify there contest.toml");
            run(&program, "verify here contest.toml");
        }
    }
}

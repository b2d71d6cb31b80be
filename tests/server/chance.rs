//! The server under seeded runs of random doings.

use crate::harness::*;
use crate::support::Folder;
use serde_json::json;
use std::collections::BTreeMap;

const NAMES: [&str; 4] = ["Owls", "Crows", "Larks", "Wrens"];

/// A script that plays by its number.
fn script(game: &str, number: usize) -> String {
    match game {
        TIMING => format!("{WALKER}\nlocal walk = step\nfunction step() if turn() <= {number} then return WAIT end return walk() end"),
        _ => format!(
            "function step() if turn() > {number} % 5 then route_shortest(position(), cell_count() - 1) end end
            function initiate() set_wall_on({number} % 2 + 5) end function transform() end"
        ),
    }
}

#[derive(Default)]
struct Model {
    passed: Vec<(u64, String)>,
    chosen: Option<usize>,
    is_removed: bool,
}

fn assert_settles_on_the_tournament(server: &Server, folder: &Folder, teams: &[Model]) {
    let expected = Folder::new();
    expected.write("contest.toml", folder.read("contest.toml"));
    for (name, team) in NAMES.iter().zip(teams).filter(|(_, team)| !team.is_removed) {
        if let Some((_, script)) = team
            .chosen
            .map(|index| &team.passed[index])
            .or(team.passed.last())
        {
            expected.write(&format!("bots/{name}.lua"), script);
            edit(
                &expected,
                "entries = [",
                &format!("entries = ['bots/{name}.lua', "),
            );
        }
    }
    edit(&expected, SECRET, &ladder_secret());
    let expected = expected.json("tournament contest.toml --replays 0")["standings"].take();
    server.wait_for_quiet();
    wait_for(&format!("{expected}"), || {
        (server.anyone.read("api/standings")["standings"] == expected).then_some(())
    });
}

#[test]
fn whenever_it_settles_the_board_is_the_tournament_of_the_entries() {
    for (seed, game) in [(1, TIMING), (2, DYNALAB), (3, DYNALAB)] {
        let folder = contest(game, "submissions_per_hour = 100");
        let mut dice = Dice::new(seed);
        let mut server = Server::start(&folder);
        let visitors = NAMES.map(|name| server.join(name));
        let mut teams = NAMES.map(|_| Model::default());
        teams[0]
            .passed
            .push((visitors[0].submit(&script(game, 0)), script(game, 0)));
        for step in 1..=60 {
            let index = dice.below(NAMES.len());
            let (visitor, team) = (visitors[index].at(&server), &mut teams[index]);
            match dice.below(10) {
                0 => {
                    drop(server);
                    server = Server::start(&folder);
                }
                1 if index > 0 => {
                    team.is_removed = !team.is_removed;
                    server.order(
                        "remove",
                        json!({"team": NAMES[index], "removed": team.is_removed}),
                    );
                }
                _ if team.is_removed => {}
                2 | 3 => {
                    let chosen = Some(dice.below(team.passed.len() + 1))
                        .filter(|&index| index < team.passed.len());
                    let id = chosen.map(|index| team.passed[index].0);
                    // One that is still being checked cannot be chosen.
                    if visitor.post("api/team/choice", json!({"id": id})).status == 200 {
                        team.chosen = chosen;
                    }
                }
                4 => _ = visitor.submit(BROKEN),
                _ => {
                    let script = script(game, dice.below(12));
                    team.passed.push((visitor.submit(&script), script));
                }
            }
            std::thread::sleep(std::time::Duration::from_millis(dice.below(120) as u64));
            if step % 12 == 0 {
                assert_settles_on_the_tournament(&server, &folder, &teams);
            }
        }
    }
}

/// What a test knows of the hours. Its times are minutes after 18:00.
struct Hours {
    now: i64,
    closes: i64,
    is_frozen: bool,
    has_closed: bool,
}

impl Hours {
    fn note_the_time(&mut self) {
        self.is_frozen |= self.now >= self.closes - 15;
        self.has_closed |= self.now >= self.closes;
    }
}

#[test]
fn nothing_after_the_freeze_is_public_before_the_reveal_and_nothing_after_a_close_counts() {
    let (mut hidden, mut refused) = (0, 0);
    for seed in 0..4 {
        let folder = contest(TIMING, &format!("{EVENING}\nsubmissions_per_hour = 100"));
        let show = |minutes: i64| {
            set_time(
                &folder,
                &format!("{}:{:02}:00", 18 + minutes / 60, minutes % 60),
            )
        };
        let mut dice = Dice::new(seed);
        let mut hours = Hours {
            now: 95,
            closes: 120,
            is_frozen: false,
            has_closed: false,
        };
        show(hours.now);
        let mut server = Server::start(&folder);
        let visitors = NAMES.map(|name| server.join(name));
        // These are by team: its entry's script and score, and its scores from before the freeze.
        let mut entries = BTreeMap::new();
        let mut public = BTreeMap::new();
        for step in 0..40 {
            match dice.below(12) {
                0..3 => {
                    hours.now = (hours.now + dice.below(30) as i64 - 12).clamp(0, 300);
                    show(hours.now);
                }
                3 => {
                    drop(server);
                    server = Server::start(&folder);
                }
                4 | 5 => {
                    server.order("extend", json!({"minutes": 20}));
                    hours.closes = 20
                        + if hours.has_closed {
                            hours.now
                        } else {
                            hours.closes
                        };
                    hours.has_closed = false;
                }
                6 if step % 2 == 0 => {
                    server.order("close", json!({}));
                    hours.closes = hours.closes.min(hours.now);
                }
                6 if hours.is_frozen => {
                    server.order("thaw", json!({"confirm": true}));
                    hours.is_frozen = false;
                    public.clone_from(&entries);
                }
                _ => {
                    let index = dice.below(NAMES.len());
                    let (visitor, script) = (visitors[index].at(&server), script(TIMING, step));
                    let answer = visitor.upload(&[("bot.lua", &script)]);
                    assert_eq!(answer.status, if hours.has_closed { 403 } else { 202 });
                    refused += usize::from(hours.has_closed);
                    if !hours.has_closed {
                        let score =
                            visitor.wait_until(answer.id(), "ranked")["figures"]["score"].take();
                        entries.insert(NAMES[index], (script, score));
                        hidden += usize::from(hours.is_frozen);
                        if !hours.is_frozen {
                            public.clone_from(&entries);
                        }
                    }
                }
            }
            hours.note_the_time();
            let is_as_expected = || {
                let board = server.anyone.read("api/standings")["standings"].take();
                let lines = board.as_array().unwrap();
                let is_shown = |(name, (_, score)): (&&str, &(String, serde_json::Value))| {
                    lines
                        .iter()
                        .any(|line| line["entry"] == *name && line["score"] == *score)
                };
                lines.len() == public.len() + 1 && public.iter().all(is_shown)
            };
            wait_for("the public board", || is_as_expected().then_some(()));
        }
        server.close_and_reveal();
        assert_eq!(server.anyone.board().len(), entries.len() + 1);
        for (name, (script, _)) in entries {
            assert_eq!(
                folder.read(&format!("data/entries/{name}/main.lua")),
                script
            );
        }
    }
    assert!(hidden > 5 && refused > 5, "{hidden} and {refused}");
}

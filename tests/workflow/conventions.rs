//! What users expect of any command.

use crate::support::{Folder, Ran};
use std::process::Stdio;

#[test]
fn every_command_s_help_has_an_example() {
    let folder = Folder::new();
    let mut checked = 0;
    let mut pending = vec![String::new()];
    while let Some(command) = pending.pop() {
        let help = folder.minos(&format!("{command} --help")).stdout;
        assert!(help.contains("Example"), "minos {command}");
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        pending.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
        checked += 1;
    }
    assert!(checked > 15);
}

#[test]
fn there_are_a_version_and_completions() {
    Folder::new()
        .minos("--version")
        .expect(0, &[env!("CARGO_PKG_VERSION")]);
    for shell in ["bash", "zsh", "fish"] {
        Folder::new()
            .minos(&format!("completions {shell}"))
            .expect(0, &["step-fuel"]);
    }
}

#[test]
fn json_is_one_object_with_its_versions() {
    let folder = Folder::new();
    let commands = [
        "list",
        "map check easy",
        "map solve easy",
        "run greedy --replay a.minos",
        "verify a.minos",
        "duel naive+rows naive+rings",
    ];
    for command in commands {
        let result = folder.json(command);
        assert!(
            result["version"] == 1 && result["engine"] == minos::ENGINE_VERSION,
            "{command}"
        );
    }
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = Folder::new().command("list");
        Ran::from(
            command
                .current_dir(".")
                .env_remove("NO_COLOR")
                .envs(variables.iter().copied()),
        )
        .stdout
        .contains('\x1b')
    };
    let forced = ("CLICOLOR_FORCE", "1");
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&[forced]),
            has_colour(&[forced, ("NO_COLOR", "1")])
        ],
        [false, true, false]
    );
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for command in ["map new", "api", "completions bash", "run greedy"] {
        let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
        drop(reader);
        let output = folder
            .command(command)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (
                output.status.code(),
                String::from_utf8_lossy(&output.stderr).as_ref()
            ),
            (Some(0), "")
        );
    }
}

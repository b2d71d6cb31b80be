//! The manual's commands work, and print what it says.
//!
//! In a `console` block each `$ minos` line is run, and each line shown after it must be in its
//! output, with `...` for anything. `# status 1` after a command expects that status. A block that
//! begins with a comment holding only a file's name is first saved as that file.

use crate::support::{Folder, repo};
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    glob::glob(&repo("docs/*.md"))
        .unwrap()
        .flatten()
        .chain([repo("README.md").into()])
        .collect()
}

fn scratch_checkout() -> Folder {
    let folder = Folder::new();
    for top in ["scripts", "maps"] {
        for path in glob::glob(&repo(&format!("{top}/**/*")))
            .unwrap()
            .flatten()
            .filter(|path| path.is_file())
        {
            folder.write(
                path.strip_prefix(repo("")).unwrap().to_str().unwrap(),
                std::fs::read(&path).unwrap(),
            );
        }
    }
    folder
}

fn fits(pattern: &str, line: &str) -> bool {
    pattern
        .split("...")
        .try_fold(line, |rest, part| Some(rest.split_once(part.trim())?.1))
        .is_some()
}

/// Gives the number of commands.
fn follow(page: &Path) -> usize {
    let folder = scratch_checkout();
    let text = std::fs::read_to_string(page).unwrap();
    let mut commands = 0;
    for block in text.split("\n```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap_or_default();
        if let ["--" | "//" | "#" | ";;", file] = body
            .lines()
            .next()
            .unwrap_or_default()
            .split(' ')
            .collect::<Vec<_>>()[..]
        {
            folder.write(file, body);
        }
        for session in format!("\n{body}")
            .split("\n$ minos ")
            .skip(1)
            .filter(|_| language == "console")
        {
            let (command, shown) = session.split_once('\n').unwrap_or((session, ""));
            let ran = folder.minos(command);
            let status = command
                .split_once("# status ")
                .map_or(0, |(_, status)| status.parse().unwrap());
            let output = format!("{}{}", ran.stderr, ran.stdout);
            assert_eq!(ran.status, status, "{page:?}: minos {command}\n{output}");
            for line in shown.lines().take_while(|line| !line.starts_with("$ ")) {
                assert!(
                    output.lines().any(|real| fits(line, real)),
                    "{page:?}: no `{line}` from minos {command}\n{output}"
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn every_command_runs_as_shown() {
    assert!(pages().iter().map(|page| follow(page)).sum::<usize>() > 20);
}

/// The names by which a link on GitHub can reach the page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let mut words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        words.replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_to_its_heading() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1);
        let links = links.filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            assert!(target.exists(), "{page:?} links to {link}");
            assert!(
                heading.is_empty() || anchors(&target).contains(&heading.to_owned()),
                "{page:?} links to {link}"
            );
        }
    }
}

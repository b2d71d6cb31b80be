//! Where `--view` leaves its page, and how it starts a browser. Ordinary commands stand
//! in for browsers.

use crate::support::{Folder, Ran};
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const RUN: &str = "run explorer --size 9x9";
/// Its name would come apart in a shell, or if `%s` were replaced twice.
const HOME: &str = "Zoë's home; $x %s";
const NO_BROWSER: &str = "no browser could be started";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write(&format!("{HOME}/notes.txt"), "");
    let record = format!("{RUN} --replay game.minos");
    folder.minos(&record).expect(0, &[]);
    folder.minos("view game.minos -o page.html").expect(0, &[]);
    folder
}

/// Gives what the command said, and the page that it named.
fn run(folder: &Folder, command: &str, browser: &str) -> (String, PathBuf) {
    let mut command = folder.command(command);
    command.env("BROWSER", browser);
    command.env("HOME", folder.path(HOME));
    command.env("TMPDIR", folder.path(""));
    let ran = Ran::from(&mut command);
    let said = ran.expect(0, &[]).stderr.clone();
    let page = said
        .lines()
        .find_map(|line| line.strip_prefix("The page is "));
    let page = PathBuf::from(page.unwrap());
    (said, page)
}

/// The browser may outlive the command.
fn comes_true(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    })
}

#[test]
fn each_command_hands_its_page_to_the_browser() {
    let folder = folder();
    let duel = "duel naive+switch naive+rings --max-turns 3 --view";
    for command in ["view game.minos", &format!("{RUN} --view"), duel] {
        let (_, page) = run(&folder, command, "rm");
        assert!(comes_true(|| !page.exists()), "{command}");
    }
}

#[test]
fn the_browser_may_be_a_command_line_or_a_list() {
    let folder = folder();
    let script = folder.path("My Browser");
    std::os::unix::fs::symlink("/bin/rm", &script).unwrap();
    let (_, page) = run(&folder, "view game.minos", script.to_str().unwrap());
    assert!(comes_true(|| !page.exists()));

    let expected = folder.read("page.html");
    for browser in [
        "cp %s 'a copy'",
        "dd if=%s 'of=a copy'",
        "sh -c 'cp \"$0\" \"a copy\"'",
        "no-such-browser %s::false:cp %s 'a copy':touch second",
    ] {
        let (said, _) = run(&folder, "view game.minos", browser);
        let copy = || std::fs::read_to_string(folder.path("a copy"));
        let is_copied = || copy().is_ok_and(|copy| copy == expected);
        assert!(comes_true(is_copied), "{browser}");
        assert!(!said.contains(NO_BROWSER), "{browser}");
        std::fs::remove_file(folder.path("a copy")).unwrap();
    }
    assert!(!folder.path("second").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_browser_the_page_is_named() {
    let folder = folder();
    for browser in ["./no-such-browser", "false:nothing %s", "'unclosed", ":"] {
        let (said, page) = run(&folder, "view game.minos", browser);
        assert!(said.contains(NO_BROWSER), "{browser}");
        assert_eq!(
            folder.read(page.to_str().unwrap()),
            folder.read("page.html")
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pages_lie_where_a_snap_can_read_them_and_only_old_ones_are_removed() {
    let folder = folder();
    let view = || run(&folder, "view game.minos", "true").1;
    let [old, recent, renamed] = [view(), view(), view()];
    let pages = folder.path(HOME).join("minos-pages");
    assert_eq!(old.parent().unwrap(), pages);

    let kept = pages.join("my best game.html");
    std::fs::rename(renamed, &kept).unwrap();
    let foreign = pages.join("minos-notes.html");
    std::fs::write(&foreign, "<p>Mine</p>").unwrap();
    let last_month = SystemTime::now() - Duration::from_secs(30 * 24 * 60 * 60);
    for path in [&old, &kept, &foreign] {
        File::open(path).unwrap().set_modified(last_month).unwrap();
    }
    view();
    let remain = [old, recent, kept, foreign].map(|path| path.exists());
    assert_eq!(remain, [false, true, true, true]);
}

#[test]
fn without_a_home_the_page_goes_to_the_temporary_folder() {
    let folder = folder();
    std::fs::remove_dir_all(folder.path(HOME)).unwrap();
    let (_, page) = run(&folder, "view game.minos", "true");
    assert_eq!(page.parent().unwrap(), folder.path(""));
}

//! Opens a page in the user's browser.

use super::terminal;
use crate::contest::layout::VIEWER_PAGE;
use crate::text;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// Ubuntu's browsers are snaps, which read neither `/tmp` nor the hidden folders of
/// the home folder.
const FOLDER_IN_HOME: &str = "minos-pages";
const PAGE_PREFIX: &str = "minos-";
const PAGE_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// A browser that is still running after this long is taken to have opened the page.
const TIME_TO_FAIL: Duration = Duration::from_secs(1);

/// The page is left on disk, since the browser reads it after this process has gone.
pub fn show(page: &str) -> Result<()> {
    let path = write_in_home(page)
        .or_else(|_| write_in(&env::temp_dir(), page))
        .context("cannot write the page to the temporary folder")?;
    note!(
        "The page is {}",
        text::one_line(&path.display().to_string())
    );
    if !launch(&path) {
        terminal::warn("no browser could be started; open the page yourself");
    }
    Ok(())
}

/// Only Linux has snaps, so other systems' home folders are left alone.
fn write_in_home(page: &str) -> io::Result<PathBuf> {
    let home = env::home_dir().filter(|_| cfg!(target_os = "linux"));
    let folder = home.ok_or(io::ErrorKind::NotFound)?.join(FOLDER_IN_HOME);
    if !folder.is_dir() {
        fs::create_dir(&folder)?;
    }
    remove_old_pages(&folder);
    write_in(&folder, page)
}

fn write_in(folder: &Path, page: &str) -> io::Result<PathBuf> {
    let (mut file, path) = tempfile::Builder::new()
        .prefix(PAGE_PREFIX)
        .suffix(".html")
        .tempfile_in(folder)?
        .keep()?;
    file.write_all(page.as_bytes())?;
    Ok(path)
}

/// The system empties only its own temporary folder. A page that the user has renamed is kept.
fn remove_old_pages(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|metadata| metadata.modified());
        let age = modified.ok().and_then(|time| time.elapsed().ok());
        let is_old = age.is_some_and(|age| age > PAGE_LIFETIME);
        let has_our_name = entry.file_name().to_string_lossy().starts_with(PAGE_PREFIX);
        if is_old && has_our_name && VIEWER_PAGE.is_at(&entry.path()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// `BROWSER` is a list like `PATH`, of commands to try in turn. Gives whether one of them worked.
fn launch(page: &Path) -> bool {
    let Some(list) = env::var_os("BROWSER").filter(|list| !list.is_empty()) else {
        return open::that_detached(page).is_ok();
    };
    env::split_paths(&list).any(|browser| {
        let browser = browser.to_string_lossy();
        match command_line(&browser, page).map(start) {
            Some(Ok(worked)) => worked,
            // It may still be a path with spaces in it, or the name of an application on
            // macOS or Windows.
            _ => open::with_detached(page, browser).is_ok(),
        }
    })
}

/// The page takes the place of `%s`, or else comes last. No shell is run, so its path
/// stays one argument.
fn command_line(browser: &str, page: &Path) -> Option<Command> {
    let words = shlex::split(browser)?;
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    for argument in arguments {
        let pieces: Vec<_> = argument.split("%s").map(OsString::from).collect();
        command.arg(pieces.join(page.as_os_str()));
    }
    if !arguments.iter().any(|argument| argument.contains("%s")) {
        command.arg(page);
    }
    Some(command)
}

/// Gives false if the browser failed at once, as one does that finds no display.
fn start(mut command: Command) -> io::Result<bool> {
    // In a group of its own, the browser outlives a Ctrl-C that is meant for Minos.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let began = Instant::now();
    while began.elapsed() < TIME_TO_FAIL {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success());
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(true)
}

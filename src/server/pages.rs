//! The server's pages and the files that they load. They hold no data: each fetches its own.
//!
//! The source is in `web/`, as plain ES modules, which are served as they are written.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::viewer;

/// A file that is the same for everyone.
#[derive(Clone, Copy)]
pub struct Asset {
    pub content_type: &'static str,
    pub body: &'static str,
}

/// Only our own files may run, and no other site may frame a page to borrow its buttons.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' \
    data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; \
    form-action 'none'";

/// CodeMirror writes its own styles. A page has this where it gives the nonce that allows them.
pub const NONCE: &str = "{nonce}";

const CODEMIRROR: &str = include_str!(concat!(env!("OUT_DIR"), "/codemirror.js"));
const SHELL: &str = include_str!("web/shell.html");

/// Each file's name in `web/`, and its text.
macro_rules! web_files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("web/", $name)))),*]
    };
}

/// What stands inside the shell. The page `NAME.html` is at the path `NAME`, and has its own
/// files in `NAME/`.
const PAGES: &[(&str, &str)] = web_files![
    "front.html",
    "editor.html",
    "maps.html",
    "race.html",
    "team.html",
    "board.html",
    "staff.html",
];

const ASSETS: &[(&str, &str)] = web_files![
    "board/board.css",
    "board/chart.js",
    "board/main.js",
    "board/pens.js",
    "board/projector.js",
    "board/table.js",
    "code/area.js",
    "code/code.css",
    "code/completions.js",
    "code/faults.js",
    "code/languages.js",
    "code/plain.js",
    "code/rich.js",
    "code/topics.js",
    "common/common.css",
    "common/copyable.js",
    "common/dialogs.js",
    "common/dom.js",
    "common/embedded.css",
    "common/events.js",
    "common/facts.js",
    "common/faults.js",
    "common/panes.js",
    "common/replay.js",
    "common/rules.js",
    "common/server.js",
    "common/shell.js",
    "common/storage.js",
    "common/submission.js",
    "common/theme.js",
    "common/words.js",
    "common/workbench.css",
    "editor/compare.js",
    "editor/differences.js",
    "editor/editor.css",
    "editor/file-menu.js",
    "editor/history.js",
    "editor/main.js",
    "editor/notices.js",
    "editor/practice.js",
    "editor/reference.js",
    "editor/saving.js",
    "editor/submit.js",
    "editor/workspace.js",
    "front/front.css",
    "front/joining.js",
    "front/main.js",
    "logo.svg",
    "maps/design.js",
    "maps/desk.js",
    "maps/hand-ins.js",
    "maps/main.js",
    "maps/maps.css",
    "maps/painter.js",
    "maps/tools.js",
    "race/board.js",
    "race/choice.js",
    "race/course.js",
    "race/ending.js",
    "race/geometry.js",
    "race/lesson.js",
    "race/lobby.js",
    "race/main.js",
    "race/people.js",
    "race/race.css",
    "race/racing.js",
    "race/stages.js",
    "race/trial.js",
    "replay.html",
    "staff/final.js",
    "staff/links.js",
    "staff/main.js",
    "staff/staff.css",
    "staff/teams.js",
    "team/finals.js",
    "team/games.js",
    "team/main.js",
    "team/source.js",
    "team/team.css",
    "team/workings.js",
];

static BODIES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let pages = PAGES.iter().map(|(file, content)| {
        let name = file.trim_end_matches(".html");
        let path = if name == "front" { "" } else { name };
        let page = SHELL
            .replace("{page}", name)
            .replace("{content}", content.trim_end());
        (path.to_owned(), page)
    });
    let assets = ASSETS
        .iter()
        .map(|(name, text)| (format!("assets/{name}"), (*text).to_owned()));
    let viewer = ("assets/viewer.js".to_owned(), viewer::script());
    let vendor = (
        "assets/vendor/codemirror.js".to_owned(),
        CODEMIRROR.to_owned(),
    );
    pages.chain(assets).chain([viewer, vendor]).collect()
});

/// The page or asset at `path`, which has no leading slash.
pub fn find(path: &str) -> Option<Asset> {
    let body = BODIES.get(path)?;
    let content_type = match path.rsplit_once('.') {
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some(Asset { content_type, body })
}

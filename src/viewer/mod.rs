//! The replay viewer: an offline page that holds its replays, and the script that shows them.
//!
//! The page's source is in `web/`, as plain ES modules. Browsers will not load modules from
//! `file://`, so they are joined here into one classic script. That asks two things of them: no two
//! share a top-level name, and only declarations are exported.

use std::hash::{DefaultHasher, Hash, Hasher};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

const STYLES: &str = include_str!("web/viewer.css");
const MARKUP: &str = include_str!("web/shell.html");
pub const MAP_SCRIPT_OPENING: &str = "globalThis.minosMap = '";

/// Each module comes after those that it imports.
const MODULES: &[&str] = &[
    include_str!("web/tasks.js"),
    include_str!("web/json.js"),
    include_str!("web/replay.js"),
    include_str!("web/numbers.js"),
    include_str!("web/names.js"),
    include_str!("web/dom.js"),
    include_str!("web/theme.js"),
    include_str!("web/surface.js"),
    include_str!("web/lanes.js"),
    include_str!("web/journal.js"),
    include_str!("web/timing/maze.js"),
    include_str!("web/timing/queue.js"),
    include_str!("web/timing/router.js"),
    include_str!("web/timing/outlook.js"),
    include_str!("web/timing/sight.js"),
    include_str!("web/timing/walk.js"),
    include_str!("web/timing/spells.js"),
    include_str!("web/timing/floor.js"),
    include_str!("web/timing/figures.js"),
    include_str!("web/timing/inspect.js"),
    include_str!("web/timing/causes.js"),
    include_str!("web/timing/losses.js"),
    include_str!("web/timing/scene.js"),
    include_str!("web/dynalab/space.js"),
    include_str!("web/dynalab/labyrinth.js"),
    include_str!("web/dynalab/titles.js"),
    include_str!("web/dynalab/board.js"),
    include_str!("web/dynalab/gallery.js"),
    include_str!("web/dynalab/details.js"),
    include_str!("web/dynalab/scene.js"),
    include_str!("web/stage.js"),
    include_str!("web/timeline.js"),
    include_str!("web/playback.js"),
    include_str!("web/keys.js"),
    include_str!("web/controls.js"),
    include_str!("web/viewer.js"),
    include_str!("web/holdings.js"),
    include_str!("web/main.js"),
];

/// A self-contained page that shows `replays`, each the bytes of a replay file.
///
/// A second replay is laid over the first, and must be of the same Timing map.
pub fn page(title: &str, replays: &[&[u8]]) -> String {
    let data: String = replays
        .iter()
        .map(|replay| replay_element(replay, ""))
        .collect();
    document(title, &data, &[("", &script())])
}

/// The page of one game of a contest, which shares the viewer and the map with its neighbours.
pub struct ContestPage<'a> {
    pub title: &'a str,
    /// These lead back to the rest of the contest.
    pub links: &'a [Link],
    /// This command repeats the game.
    pub command: &'a str,
    pub download_name: &'a str,
    /// The replay file, up to the part that the map's script holds.
    pub game_part: &'a [u8],
    /// Where [`map_script`] is, if the game has a map.
    pub map_url: Option<&'a str>,
    /// Where [`script`] is.
    pub viewer_url: &'a str,
}

pub struct Link {
    pub label: String,
    pub url: String,
}

impl ContestPage<'_> {
    pub fn html(&self) -> String {
        let link = |Link { label, url }: &Link| {
            format!(
                "<a href=\"{}\">{}</a>\n",
                escape_html(url),
                escape_html(label)
            )
        };
        let links: String = self.links.iter().map(link).collect();
        let command = escape_html(self.command);
        let mut attributes = format!(" data-name=\"{}\"", escape_html(self.download_name));
        if let Some(url) = self.map_url {
            attributes += &format!(" data-map=\"{}\"", escape_html(url));
        }
        let body = format!(
            "<nav id=\"contest\" aria-label=\"Contest\">\n{links}<code id=\"command\">{command}</code>\n</nav>\n{}",
            replay_element(self.game_part, &attributes)
        );
        let urls = self.map_url.into_iter().chain([self.viewer_url]);
        let sources: Vec<_> = urls
            .map(|url| format!(" src=\"{}\"", escape_html(url)))
            .collect();
        let scripts: Vec<_> = sources.iter().map(|source| (source.as_str(), "")).collect();
        document(self.title, &body, &scripts)
    }
}

/// The end of a replay file, as a script, since that is all that a page can load from `file://`.
pub fn map_script(map_part: &[u8]) -> String {
    format!("{MAP_SCRIPT_OPENING}{}';\n", BASE64.encode(map_part))
}

/// The whole viewer, with its styles and markup, as one classic script.
pub fn script() -> String {
    let code: String = MODULES
        .iter()
        .map(|module| without_module_syntax(module))
        .collect();
    format!(
        "(() => {{\n'use strict';\n{code}startViewer({}, {});\n}})();\n",
        js_string(STYLES),
        js_string(MARKUP)
    )
}

/// Whether a file that begins with these bytes is a page of Minos's, whose policy next names
/// this directive.
pub fn begins_page(head: &[u8], directive: &str) -> bool {
    let opening = format!(
        "<!doctype html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; {directive}"
    );
    let without_returns = head.iter().filter(|&&byte| byte != b'\r');
    without_returns.take(opening.len()).eq(opening.as_bytes())
}

/// Whether a file that begins with these bytes is the [`script`].
pub fn begins_script(head: &[u8]) -> bool {
    let rest = head.strip_prefix(b"(() => {").unwrap_or_default();
    rest.trim_ascii_start().starts_with(b"'use strict';")
}

fn replay_element(bytes: &[u8], attributes: &str) -> String {
    let data = BASE64.encode(bytes);
    format!("<script{attributes} type=\"application/x-minos-replay\">{data}</script>\n")
}

/// Each of the `scripts` is its attributes and its code.
fn document(title: &str, body: &str, scripts: &[(&str, &str)]) -> String {
    // The nonce is a hash of all that came from outside, so pages repeat and yet no input can quote
    // its own nonce.
    let mut hasher = DefaultHasher::new();
    (title, body).hash(&mut hasher);
    let nonce = format!("{:016x}", hasher.finish());
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'"
    );
    let title = escape_html(title);
    let script = |(attributes, code): &(&str, &str)| {
        format!("<script nonce=\"{nonce}\"{attributes}>{code}</script>\n")
    };
    let scripts: String = scripts.iter().map(script).collect();
    format!(
        r#"<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
</head>
<body>
<noscript>This replay needs JavaScript.</noscript>
{body}{scripts}</body>
</html>
"#
    )
}

fn without_module_syntax(module: &str) -> String {
    let mut code = String::with_capacity(module.len());
    let mut in_import = false;
    for line in module.lines() {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
        } else {
            code.push_str(line.strip_prefix("export ").unwrap_or(line));
            code.push('\n');
        }
    }
    code
}

/// A JavaScript string literal with no `<` in it, which could otherwise end the script element.
fn js_string(text: &str) -> String {
    serde_json::Value::from(text.replace('\r', ""))
        .to_string()
        .replace('<', "\\x3c")
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

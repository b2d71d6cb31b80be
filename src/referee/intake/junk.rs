//! The names of what comes along with a submission and is never a strategy.

const SYSTEM_NAMES: [&str; 7] = [
    "__macosx",
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "icon\r",
    "$recycle.bin",
    "system volume information",
];
const TOOL_FOLDERS: [&str; 4] = ["venv", "node_modules", "__pycache__", "site-packages"];
const DOCUMENT_NAMES: [&str; 6] = ["readme", "license", "licence", "report", "reports", "docs"];
const DOCUMENT_SUFFIXES: [&str; 34] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "tex", "bib", "txt", "md", "html", "htm", "log",
    "ppt", "pptx", "odp", "key", "xls", "xlsx", "ods", "csv", "json", "toml", "yml", "yaml", "png",
    "jpg", "jpeg", "gif", "svg", "heic", "mp4", "mov", "minos",
];

/// Python's environments, Cargo's `target`, a contest's results and a server's data hold one of
/// these files, whatever the folder is called.
pub const TOOL_MARKERS: [&str; 4] = [
    "pyvenv.cfg",
    "CACHEDIR.TAG",
    "results.sqlite",
    "server.sqlite",
];

/// Why a file or folder is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Junk {
    Hidden,
    System,
    Tool,
    Document,
}

impl Junk {
    pub(super) fn by_name(name: &str, is_folder: bool) -> Option<Self> {
        let name = name.to_lowercase();
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        let is_document =
            DOCUMENT_NAMES.contains(&&*name) || !is_folder && DOCUMENT_SUFFIXES.contains(&suffix);
        if name.starts_with('.') {
            Some(Self::Hidden)
        } else if SYSTEM_NAMES.contains(&&*name) {
            Some(Self::System)
        } else if TOOL_FOLDERS.contains(&&*name) {
            Some(Self::Tool)
        } else {
            is_document.then_some(Self::Document)
        }
    }
}

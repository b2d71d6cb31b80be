//! Finding a plugin's modules, for Lua's `require` and Rhai's `import`. Only files read with the
//! plugin can match.

use crate::api::Plugin;
use crate::text;

const MOST_NAMES_SHOWN: usize = 12;

/// The plugin's own spelling of the script at a path, which may hold `.` and `..`.
pub fn find<'a>(plugin: &'a Plugin, path: &str) -> Option<&'a str> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    let (file, _) = plugin.sources().get_key_value(&parts.join("/"))?;
    plugin.is_script(file).then_some(file)
}

/// The folder that a file is in, ending in `/` unless it is the top.
pub fn folder_of(file: &str) -> &str {
    file.trim_end_matches(|c| c != '/')
}

/// What to tell an author whose module was not found. `separator` stands between a folder and a
/// name in the language.
pub fn hint_for_missing(plugin: &Plugin, wanted: &str, separator: &str) -> String {
    let main = plugin.language().main_file();
    let names: Vec<_> = plugin
        .scripts()
        .filter(|&(file, _)| file != main)
        .filter_map(|(file, _)| file.rsplit_once('.'))
        .map(|(path, _suffix)| path.replace('/', separator))
        .collect();
    if names.is_empty() {
        return format!(
            "the strategy has only one file. Modules come from inside the strategy's folder, \
             beside its {main}; if you named a file, pass the folder"
        );
    }
    let names = || names.iter().map(String::as_str);
    let wanted = wanted.trim_start_matches(['.', '/']);
    let elsewhere = || names().find(|name| last_part(name) == last_part(wanted));
    match elsewhere().or_else(|| text::nearest(wanted, names())) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "the modules inside the strategy's folder are {}",
            text::listed(names(), MOST_NAMES_SHOWN)
        ),
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit(['.', '/']).next().unwrap_or(name)
}

/// The message for files that each load the next, while the last loads the first.
pub fn cycle_message(files: &[&str]) -> String {
    let lap: Vec<_> = files.iter().chain(files.first()).copied().collect();
    format!("modules load each other in a cycle: {}", lap.join(" → "))
}

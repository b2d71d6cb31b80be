//! Finding a script's first syntax error without running it.

use super::games::Job;
use crate::api::{Language, Monitor, Plugin};
use crate::fault::Fault;
use crate::runtime;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// One file, as the main file of a plugin.
#[derive(Clone, Serialize, Deserialize)]
pub struct SyntaxJob(Plugin);

impl SyntaxJob {
    /// There is none for a file that is neither Lua nor Rhai.
    pub fn of(name: &str, text: String) -> Option<Self> {
        let mut languages = [Language::Lua, Language::Rhai].into_iter();
        let language = languages.find(|language| language.is_script(name))?;
        let files = vec![(language.main_file().to_owned(), text.into_bytes())];
        Some(Self(Plugin::new("", name, language, files)))
    }
}

impl Job for SyntaxJob {
    const TAG: u8 = 5;
    type Output = Option<Fault>;

    fn run(&self, monitor: Rc<dyn Monitor>) -> Self::Output {
        monitor.enter_compiler().ok()?;
        let fault = runtime::syntax_error(&self.0);
        monitor.leave_compiler();
        fault.map(|fault| *fault)
    }
}

//! Settings, each declared once: its key in a file, its flag and help, how it is read and
//! how it is shown.
//!
//! A type lists its [`Setting`]s in [`Settings::ALL`]. Files and flags both go through that list,
//! and from there on a value travels in its typed field.

pub mod file;
pub mod read;

use std::sync::Arc;

/// A type whose fields are set from files and flags.
pub trait Settings: Sized + 'static {
    const ALL: &'static [Setting<Self>];

    fn setting(key: &str) -> Option<&'static Setting<Self>> {
        Self::ALL.iter().find(|setting| setting.name.key == key)
    }

    fn names() -> impl Iterator<Item = Name> {
        Self::ALL.iter().map(|setting| setting.name)
    }

    fn keys() -> Vec<&'static str> {
        Self::names().map(|name| name.key).collect()
    }

    /// Each key, with its value in force.
    fn shown(&self) -> Vec<(&'static str, String)> {
        let show = |setting: &Setting<Self>| (setting.name.key, setting.show(self, ", "));
        Self::ALL.iter().map(show).collect()
    }

    /// The flags that make these settings out of `base`.
    fn flags_over(&self, base: &Self) -> Vec<String> {
        let flag = |setting: &Setting<Self>| {
            let value = setting.show(self, ",");
            (value != setting.show(base, ",")).then(|| format!("--{} {value}", setting.name.flag()))
        };
        Self::ALL.iter().filter_map(flag).collect()
    }
}

/// One setting of a `T`. The macro [`setting`] makes one for a field.
pub struct Setting<T> {
    pub name: Name,
    /// Reads the words of a value. An error gives only the cause, since the caller knows whether a
    /// key or a flag is at fault.
    pub read: fn(&[String]) -> Result<Change<T>, String>,
    /// Gives the value in force, in the words that `read` would take.
    pub words: fn(&T) -> Vec<String>,
}

/// A value that has been read, and is ready to be put into its field.
pub type Change<T> = Arc<dyn Fn(&mut T) + Send + Sync>;

impl<T> Setting<T> {
    pub fn set(&self, target: &mut T, words: &[String]) -> Result<(), String> {
        (self.read)(words).map(|change| change(target))
    }

    fn show(&self, target: &T, separator: &str) -> String {
        match &(self.words)(target)[..] {
            [] => "none".into(),
            words => words.join(separator),
        }
    }

    /// Gives the setting a flag that differs from its key.
    pub const fn flag(mut self, long: &'static str) -> Self {
        self.name.long = Some(long);
        self
    }

    /// Hides the setting's flag from the commands that only practise.
    pub const fn only_in_contests(mut self) -> Self {
        self.name.is_only_in_contests = true;
        self
    }

    pub const fn short(mut self, letter: char) -> Self {
        self.name.short = Some(letter);
        self
    }
}

/// How users spell a setting, and what its help says.
#[derive(Clone, Copy)]
pub struct Name {
    pub key: &'static str,
    pub form: Form,
    pub help: &'static str,
    pub short: Option<char>,
    pub is_only_in_contests: bool,
    long: Option<&'static str>,
}

impl Name {
    pub const fn new(key: &'static str, form: Form, help: &'static str) -> Self {
        Self {
            key,
            form,
            help,
            short: None,
            is_only_in_contests: false,
            long: None,
        }
    }

    /// The long flag, without its dashes.
    pub fn flag(&self) -> String {
        self.long.unwrap_or(self.key).replace('_', "-")
    }
}

/// What a flag takes.
#[derive(Clone, Copy)]
pub enum Form {
    /// One value, which the help calls this.
    One(&'static str),
    /// Several values with commas between.
    List,
    /// One value each time that the flag is given, since a value may hold commas.
    Repeated(&'static str),
    /// True or false. The flag alone means true.
    Switch,
}

/// Declares the setting of one field. `read` takes a word or, after `list`, all the words.
macro_rules! setting {
    (list $field:ident, $form:expr, $read:expr, $help:expr) => {
        $crate::setting::setting!(@ $field, $form, $read, $help, |target| {
            target.$field.iter().map(ToString::to_string).collect()
        })
    };
    ($field:ident, $form:expr, $read:expr, $help:expr) => {
        $crate::setting::setting!(
            @ $field,
            $form,
            |words: &[String]| $read(words.join(",").trim()),
            $help,
            |target| vec![target.$field.to_string()]
        )
    };
    (@ $field:ident, $form:expr, $read:expr, $help:expr, $words:expr) => {
        $crate::setting::Setting::<Self> {
            name: $crate::setting::Name::new(stringify!($field), $form, $help),
            read: |words| {
                let value = $read(words)?;
                Ok(std::sync::Arc::new(move |target: &mut Self| {
                    target.$field = Clone::clone(&value)
                }))
            },
            words: $words,
        }
    };
}

pub(crate) use setting;

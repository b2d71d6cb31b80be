//! The synopsis of a Lua, Rhai or Python plugin.

use super::findings::Synopsis;
use super::tokens::{is_in_word, tokens};
use crate::api::{Language, Plugin};
use std::collections::BTreeSet;

pub fn synopsis(plugin: &Plugin) -> Synopsis {
    let mut synopsis = Synopsis::default();
    let mut own_names = BTreeSet::new();
    let mut other_names = BTreeSet::new();
    for (_, source) in plugin.scripts() {
        // The course's players call no host function, and may be only an import of their class.
        let is_course_player = ["current_percept", "PLAYER_CLASS"]
            .iter()
            .any(|word| source.contains(word));
        if plugin.language() == Language::Python && is_course_player {
            return Synopsis {
                returns_a_value: true,
                ..Synopsis::default()
            };
        }
        let tokens = tokens(plugin.language(), source);
        for at in 0..tokens.len() {
            let token = Token {
                tokens: &tokens,
                at,
            };
            synopsis.returns_a_value |= token.gives_a_result(plugin.language());
            if !token.is_name() || token.is_member() {
                continue;
            }
            if token.is_entry_point() {
                synopsis.defines.insert(tokens[at].to_owned());
            }
            if token.is_being_defined() {
                own_names.insert(tokens[at]);
            } else if token.near(1) == "(" || !tokens[at].contains(char::is_lowercase) {
                other_names.insert(tokens[at]);
            }
        }
    }
    synopsis.uses = other_names
        .difference(&own_names)
        .map(|&name| name.to_owned())
        .collect();
    synopsis
}

/// Whether a file gives a function of its own to one of these entry points. A class for the
/// course's simulator stands for `step`.
pub fn defines_any(language: Language, source: &str, entry_points: &[&str]) -> bool {
    let tokens = tokens(language, source);
    (0..tokens.len()).any(|at| {
        let token = Token {
            tokens: &tokens,
            at,
        };
        let is_course_player = match (language, token.near(-1), token.near(0), token.near(1)) {
            (Language::Python, "class", "Player", _)
            | (Language::Python, _, "PLAYER_CLASS", "=") => entry_points.contains(&"step"),
            _ => false,
        };
        let is_function = token.near(1) == "(" || token.near(2) == "function";
        let is_global = !token.is_member() && token.is_entry_point();
        is_course_player || entry_points.contains(&token.near(0)) && is_function && is_global
    })
}

/// A function that a script defines.
pub struct DefinedFunction<'a> {
    pub name: &'a str,
    /// False if it is local, private or a field of a table.
    pub is_global: bool,
}

/// The named functions of one file, in order.
pub fn functions(language: Language, source: &str) -> Vec<DefinedFunction<'_>> {
    let tokens = tokens(language, source);
    let defined_at = |at: usize| {
        let token = Token {
            tokens: &tokens,
            at,
        };
        let is_global = match [token.near(-3), token.near(-2), token.near(-1)] {
            [_, modifier, "function" | "fn"] => !["local", "private"].contains(&modifier),
            ["function", _, "." | ":"] => false,
            [.., before] if token.near(1) == "=" && token.near(2) == "function" => {
                !["local", ".", "{", ","].contains(&before)
            }
            _ => return None,
        };
        token.is_name().then_some(DefinedFunction {
            name: tokens[at],
            is_global,
        })
    };
    (0..tokens.len()).filter_map(defined_at).collect()
}

/// One token, with its neighbours.
struct Token<'a> {
    tokens: &'a [&'a str],
    at: usize,
}

impl Token<'_> {
    /// The token this far away, or nothing past either end.
    fn near(&self, offset: isize) -> &str {
        let at = self.at.checked_add_signed(offset);
        at.and_then(|at| self.tokens.get(at)).unwrap_or(&"")
    }

    fn is_name(&self) -> bool {
        self.near(0).starts_with(is_in_word)
    }

    /// As in `a.name` or `a:name`, unless `a` is Lua's table of globals.
    fn is_member(&self) -> bool {
        [".", ":"].contains(&self.near(-1)) && !["_G", "_ENV"].contains(&self.near(-2))
    }

    fn is_being_defined(&self) -> bool {
        ["function", "fn", "def", "local", "let", "const"].contains(&self.near(-1))
            || self.near(1) == "="
    }

    /// A global function with no parameters, or a global that is given a value.
    fn is_entry_point(&self) -> bool {
        let has_no_parameters = |open: isize| self.near(open) == "(" && self.near(open + 1) == ")";
        match (self.near(-2), self.near(-1)) {
            ("local" | "private", "function" | "fn")
            | (_, "local" | "let" | "const" | "{" | ",") => false,
            (_, "function" | "fn" | "def" | ".") if has_no_parameters(1) => true,
            _ if self.near(2) == "function" => self.near(1) == "=" && has_no_parameters(3),
            _ => self.near(1) == "=",
        }
    }

    /// A `return` with a value, or the end of a Rhai block whose last expression is its value.
    fn gives_a_result(&self, language: Language) -> bool {
        match self.near(0) {
            "return" => ![
                "", ";", "}", "end", "else", "elseif", "until", "def", "None",
            ]
            .contains(&self.near(1)),
            "}" => {
                language == Language::Rhai && ![";", "{", "}", "return"].contains(&self.near(-1))
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(language: Language, source: &str) -> (String, String, bool) {
        let synopsis = synopsis(&Plugin::from_bytes("a", language, source));
        let list = |names: BTreeSet<String>| Vec::from_iter(names).join(" ");
        (
            list(synopsis.defines),
            list(synopsis.uses),
            synopsis.returns_a_value,
        )
    }

    #[test]
    fn comments_strings_members_and_own_names_are_not_uses() {
        let lua = "-- size()\n--[=[ door() ]] ]=] local function distance(a) end
            function step() print('is_wall() \\' coord()', [[radius()]], grid.stride(), distance(1) .. turn(), WAIT) end
            function transform(x) end";
        assert_eq!(
            read(Language::Lua, lua),
            ("step".into(), "1 WAIT print turn".into(), false)
        );
        let rhai = "// size()\n/* door() */ fn step() { let a = `coord()`; route_add(UP); } fn transform() {}";
        assert_eq!(
            read(Language::Rhai, rhai),
            ("step transform".into(), "UP route_add".into(), false)
        );
    }

    #[test]
    fn python_is_read_without_its_comments_and_docstrings() {
        let python = "# size()\ndef step():\n  '''it's door()'''\n  route_add(UP)\n  return\ndef transform(): pass";
        assert_eq!(
            read(Language::Python, python),
            ("step transform".into(), "UP route_add".into(), false)
        );
    }

    #[test]
    fn a_result_is_seen_in_either_language() {
        assert!(read(Language::Lua, "function step() return 'RIGHT' end").2);
        assert!(read(Language::Rhai, "fn step() { random(4) }").2);
        assert!(!read(Language::Lua, "function step() if a then return end end").2);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn any_text_is_read(source in "[-/*\\[\\]='\"`\\\\é☕.a( \n]{0,24}") {
            for language in [Language::Lua, Language::Rhai, Language::Python] {
                prop_assert!(tokens(language, &source).iter().all(|token| !token.is_empty()));
            }
        }
    }
}

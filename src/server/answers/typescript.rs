//! Holds the pages' types to the answers. `MINOS_BLESS=1` writes them anew.

use super::*;
use crate::race::{RaceKit, RaceState, Trial};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/src/server/web/common/answers.d.ts"
);
const HEADING: &str =
    "// What the server's routes answer. This is generated from src/server/answers.\n";

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = T::decl(&self.config);
        if self
            .by_name
            .insert(T::ident(&self.config), declaration)
            .is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_fresh() {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        by_name: BTreeMap::new(),
    };
    <(
        Contest,
        Playground,
        Standings,
        History,
        Kit,
        TeamLinks,
        Overview,
    )>::visit_generics(&mut all);
    <(
        Team,
        Accepted,
        Source,
        LadderGames,
        Watched,
        PracticeGame,
        Pass,
    )>::visit_generics(&mut all);
    <(
        Draft,
        DraftSaved,
        DraftVersions,
        TeamNews,
        Syntax,
        Comparison,
        Workings,
    )>::visit_generics(&mut all);
    <(
        MapKit,
        MapText,
        MapNotes,
        TeamMaps,
        crate::contest::workshop::MapReport,
    )>::visit_generics(&mut all);
    <(RaceKit, RaceState, Trial, RaceSeat, RaceReplay)>::visit_generics(&mut all);
    let mut text = HEADING.to_owned();
    for declaration in all.by_name.values() {
        let lines: Vec<_> = declaration.lines().map(str::trim_end).collect();
        text += &format!("\nexport {}\n", lines.join("\n"));
    }
    if std::env::var_os("MINOS_BLESS").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    let found = std::fs::read_to_string(FILE).unwrap().replace('\r', "");
    assert!(found == text, "run this test with MINOS_BLESS=1");
}

//! Attributes fuel to lines.
//!
//! Rhai reports operations without their place, and its debugger copies arguments, which would
//! change the fuel. But it reports each variable by a name that lies in the syntax tree, so the
//! name's address tells the line. Fuel goes to the line of the last variable or host function
//! that was reached.

use super::unit;
use crate::api::{Place, Plugin, Profile};
use crate::runtime::TOP_LEVEL;
use rhai::{AST, ASTNode, Position, Stmt};
use std::collections::HashMap;

#[derive(Default)]
pub struct Profiler {
    /// Each line, with the fuel that it has spent in this call. The other fields hold
    /// indices into this.
    places: Vec<(Place, u64)>,
    by_name_address: HashMap<usize, usize>,
    by_line: HashMap<(String, u32), usize>,
    at: usize,
    fuel_on_arrival: i64,
}

impl Profiler {
    pub fn add_file(&mut self, file: &str, ast: &AST) {
        self.index(file, TOP_LEVEL, ast.statements());
        for function in ast.iter_fn_def() {
            self.index(
                file,
                unit::shown_name(&function.name),
                &unit::body(function),
            );
        }
    }

    fn index(&mut self, file: &str, function: &str, statements: &[Stmt]) {
        for statement in statements {
            statement.walk(&mut Vec::new(), &mut |path: &[ASTNode]| {
                if let Some(node) = path.last()
                    && let Some(line) = node.position().line()
                {
                    let place = self.place_of(file, function, line as u32);
                    if let Some(name) = unit::variable_name(node) {
                        self.by_name_address.insert(name.as_ptr().addr(), place);
                    }
                }
                true
            });
        }
    }

    /// The index of a line in `places`, to which it is added if it is new.
    fn place_of(&mut self, file: &str, function: &str, line: u32) -> usize {
        let next = self.places.len();
        let index = *self.by_line.entry((file.to_owned(), line)).or_insert(next);
        if index == next {
            let place = Place {
                function: function.into(),
                file: Some(file.into()),
                line: Some(line),
            };
            self.places.push((place, 0));
        }
        index
    }

    /// A call begins at `first`, a statement of the main file.
    pub fn begin(&mut self, file: &str, first: Position, fuel: i64) {
        self.fuel_on_arrival = fuel;
        self.reach_call(file, first, fuel);
    }

    pub fn reach_variable(&mut self, name: &str, fuel: i64) {
        if let Some(&place) = self.by_name_address.get(&name.as_ptr().addr()) {
            self.arrive(place, fuel);
        }
    }

    pub fn reach_call(&mut self, file: &str, position: Position, fuel: i64) {
        if let Some(&place) = self
            .by_line
            .get(&(file.to_owned(), position.line().unwrap_or(0) as u32))
        {
            self.arrive(place, fuel);
        }
    }

    fn arrive(&mut self, place: usize, fuel: i64) {
        if let Some((_, spent)) = self.places.get_mut(self.at) {
            *spent += (self.fuel_on_arrival - fuel.max(0)).max(0) as u64;
        }
        self.at = place;
        self.fuel_on_arrival = fuel.max(0);
    }

    pub fn finish(&mut self, fuel: i64, plugin: &Plugin, profile: &mut Profile) {
        self.arrive(self.at, fuel);
        for (place, spent) in self.places.iter_mut().filter(|(_, spent)| *spent > 0) {
            profile.add(plugin, place.clone(), std::mem::take(spent));
        }
    }
}

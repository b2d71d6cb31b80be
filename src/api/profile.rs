//! Where a plugin's fuel went.

use super::{Meta, Plugin};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// Fuel spent at each place, including the host calls made there.
    pub places: FuelByPlace,
    /// Calls and fuel by host function.
    pub host_calls: BTreeMap<String, (u64, u64)>,
}

/// A line of a script, or a whole function of a wasm module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

/// A count of fuel for each place. The counts are numbered, so that a profiler need name a
/// place only once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FuelByPlace {
    numbers: BTreeMap<Place, usize>,
    counts: Vec<u64>,
}

impl FuelByPlace {
    /// The index of a place's count in [`Self::counts`], which never changes.
    pub fn number_of(&mut self, place: Place) -> usize {
        *self.numbers.entry(place).or_insert_with(|| {
            self.counts.push(0);
            self.counts.len() - 1
        })
    }

    pub fn counts(&mut self) -> &mut [u64] {
        &mut self.counts
    }

    pub fn add(&mut self, place: Place, fuel: u64) {
        let number = self.number_of(place);
        self.counts[number] += fuel;
    }

    /// The places where any fuel was spent, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&Place, &u64)> {
        let all = self.numbers.iter();
        all.filter_map(|(place, &number)| Some((place, self.counts.get(number)?)))
            .filter(|(_, fuel)| **fuel > 0)
    }
}

impl Profile {
    /// `place` names its file as it is called inside the plugin.
    pub fn add(&mut self, plugin: &Plugin, mut place: Place, fuel: u64) {
        place.file = place.file.map(|file| plugin.shown_path(&file));
        self.places.add(place, fuel);
    }

    pub fn merge(&mut self, other: Self) {
        for (place, &fuel) in other.places.iter() {
            self.places.add(place.clone(), fuel);
        }
        for (name, (calls, fuel)) in other.host_calls {
            let total = self.host_calls.entry(name).or_default();
            *total = (total.0 + calls, total.1 + fuel);
        }
    }

    #[cold]
    pub(super) fn add_host_call(&mut self, meta: &Meta, fuel: i64) {
        match self.host_calls.get_mut(meta.name()) {
            Some((calls, total)) => (*calls, *total) = (*calls + 1, *total + fuel as u64),
            None => drop(
                self.host_calls
                    .insert(meta.name().to_owned(), (1, fuel as u64)),
            ),
        }
    }
}

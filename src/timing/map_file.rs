//! The course's JSON map format. The reader streams, so that it is quick and can name the
//! cell at fault.

use super::maze::{Direction, MAX_PERIOD, MAX_SIDE, Maze, Size, door_name};
use crate::error::Error;
use crate::text;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt::{self, Write};

const VERSION: u32 = 1;

impl Maze {
    /// Reads and checks a map in the course's format.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_json_unchecked(bytes)?.checked()
    }

    /// Reads a map that may break the rules. It is fit only to have its problems listed or drawn.
    pub(crate) fn from_json_unchecked(bytes: &[u8]) -> Result<Self, Error> {
        let text = text::decode(bytes);
        let mut input = serde_json::Deserializer::from_str(&text);
        let mut file = MapKeys::default();
        match input.deserialize_map(&mut file).and_then(|()| input.end()) {
            Ok(()) => file.into_maze(),
            Err(_) if text.trim().is_empty() => Err(Error::new("the file is empty")),
            Err(error) if error.is_eof() => {
                Err(Error::new(format!("the file is cut short: {error}")))
            }
            Err(error) if error.is_syntax() => Err(Error::new(format!(
                "{}this is not valid JSON: {error}",
                file.grid.place()
            ))),
            Err(error) => Err(Error::new(format!("{}{error}", file.grid.place()))),
        }
    }

    /// The map in the course's format, with one line for each x.
    pub fn to_json(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let mut json = format!(
            "{{\n\"minos_map\": {VERSION},\n\"name\": {},\n\"description\": {},\n\"max_frequency\": {},\n\
             \"start_pos\": {:?},\n\"end_pos\": {:?},\n\"frequencies\": [",
            quoted(&self.name),
            quoted(&self.description),
            self.max_frequency,
            self.start,
            self.target,
        );
        for x in 0..self.width {
            json.push_str(if x == 0 { "\n[" } else { ",\n[" });
            for y in 0..self.height {
                let [left, up, right, down] = Direction::ALL.map(|side| self.period([x, y], side));
                write!(
                    json,
                    "{}[{left},{up},{right},{down}]",
                    if y == 0 { "" } else { "," }
                )
                .ok();
            }
            json.push(']');
        }
        json + "\n]\n}\n"
    }
}

/// The keys of a map file, as far as they have been read.
#[derive(Default)]
struct MapKeys {
    grid: Frequencies,
    start: Option<[Whole; 2]>,
    target: Option<[Whole; 2]>,
    name: Option<String>,
    description: Option<String>,
    max_frequency: Option<Whole>,
}

impl MapKeys {
    fn into_maze(self) -> Result<Maze, Error> {
        let missing = |key: &str| Error::new(format!("the key `{key}` is missing"));
        let height = self.grid.height.ok_or_else(|| missing("frequencies"))?;
        let size = Size::new(self.grid.at[0], height).map_err(Error::new)?;
        let largest = self
            .grid
            .cells
            .as_flattened()
            .iter()
            .copied()
            .max()
            .unwrap_or(0);
        let max_frequency = self.max_frequency.map_or(largest, |Whole(given)| given);
        let mut maze = Maze::shut(size, max_frequency.max(1));
        let cell = |place: [Whole; 2]| place.map(|Whole(coordinate)| coordinate as i32);
        maze.start = cell(self.start.ok_or_else(|| missing("start_pos"))?);
        maze.target = cell(self.target.ok_or_else(|| missing("end_pos"))?);
        maze.name = self.name.unwrap_or_default();
        maze.description = self.description.unwrap_or_default();
        let cells = maze.cells();
        let (doors_by_cell, _) = maze.doors.as_chunks_mut();
        for ([x, y], doors) in cells.zip(doors_by_cell) {
            *doors = self.grid.cells[x as usize * height + y as usize];
        }
        Ok(maze)
    }
}

impl<'de> Visitor<'de> for &mut MapKeys {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a map: an object with frequencies, start_pos and end_pos")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            self.grid.key.clone_from(&key);
            match key.as_str() {
                "frequencies" => {
                    self.grid = Frequencies {
                        height: Some(0),
                        ..Frequencies::default()
                    };
                    entries.next_value_seed(&mut self.grid)?;
                }
                "start_pos" => self.start = entries.next_value()?,
                "end_pos" => self.target = entries.next_value()?,
                "name" => self.name = entries.next_value()?,
                "description" => self.description = entries.next_value()?,
                "max_frequency" => self.max_frequency = entries.next_value()?,
                "minos_map" => {
                    let Whole(version) = entries.next_value()?;
                    if version > VERSION {
                        return Err(de::Error::custom(format!(
                            "version {version} needs a newer Minos"
                        )));
                    }
                }
                _ => drop(entries.next_value::<IgnoredAny>()?),
            }
            self.grid.key.clear();
        }
        Ok(())
    }
}

/// The `frequencies` read so far, and the reader's place in the file.
#[derive(Default)]
struct Frequencies {
    /// Each cell's four periods, column by column.
    cells: Vec<[u32; 4]>,
    /// The length of the first column. There is none until `frequencies` has been met.
    height: Option<usize>,
    /// The key whose value is being read, or nothing between keys.
    key: String,
    /// How many lists are open.
    depth: usize,
    /// The position in each open list: x, y and the side.
    at: [usize; 3],
}

impl Frequencies {
    /// The reader's place in words, to go before an error.
    fn place(&self) -> String {
        let [x, y, side] = self.at;
        match self.depth {
            0 if self.key.is_empty() => String::new(),
            0 => format!("{}: ", text::shortened(&self.key, 40)),
            1 => format!("frequencies[{x}]: "),
            3 if side < 4 => format!(
                "{}: ",
                door_name([x as i32, y as i32], Direction::ALL[side])
            ),
            _ => format!("cell ({x}, {y}): "),
        }
    }

    /// The first column sets the map's height, and every other must have it too.
    fn end_column(&mut self) -> Result<(), String> {
        let [x, count, _] = self.at;
        if x == 0 {
            self.height = Some(count);
        }
        match self.height {
            Some(height) if count != height => Err(format!(
                "it has {count} cells, but frequencies[0] has {height}"
            )),
            _ => Ok(()),
        }
    }

    fn read_cell<'de, A: SeqAccess<'de>>(&mut self, mut items: A) -> Result<(), A::Error> {
        let mut doors = [0; 4];
        self.at[2] = 0;
        while let Some(Whole(period)) = items.next_element()? {
            if let Some(door) = doors.get_mut(self.at[2]) {
                *door = period;
            }
            self.at[2] += 1;
        }
        self.depth -= 1;
        self.cells.push(doors);
        match self.at[2] {
            4 => Ok(()),
            count => Err(de::Error::custom(format!(
                "it has {count} frequencies, not four [left, up, right, down]"
            ))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Frequencies {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Frequencies {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self.depth {
            0 => "frequencies as a list of columns",
            1 => "a list of cells",
            _ => "[left, up, right, down]",
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let axis = self.depth;
        self.depth += 1;
        if axis == 2 {
            return self.read_cell(items);
        }
        self.at[axis] = 0;
        while items.next_element_seed(&mut *self)?.is_some() {
            self.at[axis] += 1;
            if self.at[axis] > MAX_SIDE as usize {
                self.depth = 0;
                return Err(de::Error::custom(format!(
                    "the map is too large: sides run up to {MAX_SIDE}"
                )));
            }
        }
        self.depth -= 1;
        if axis == 1 {
            self.end_column().map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

/// A whole number from 0, which may be written as `3.0`.
#[derive(Clone, Copy)]
struct Whole(u32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_u64(Whole(0))
    }
}

impl Visitor<'_> for Whole {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a whole number from 0 to {MAX_PERIOD}")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        let fitting = u32::try_from(number)
            .ok()
            .filter(|&number| number <= MAX_PERIOD);
        fitting
            .map(Self)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        Err(E::invalid_value(de::Unexpected::Signed(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        if number.fract() == 0.0 && (0.0..=MAX_PERIOD.into()).contains(&number) {
            return Ok(Self(number as u32));
        }
        Err(E::invalid_value(de::Unexpected::Float(number), &self))
    }
}

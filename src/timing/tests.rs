//! Properties that need the game's insides. A binder of its own calls every declared host function,
//! so that a new function is covered as soon as it exists.

use super::maze::Cell;
use super::*;
use crate::api::{
    Agent, Args, Binder, Body, Bulk, Entrant, EntryPoint, GameContext, Host, Kind, Language, Meta,
    Output, Plugin, Program, Reader, Role, Unwatched, Value,
};
use crate::fault::Fallible;
use crate::fuel::{Amount, Budgets};
use crate::seed::Stream;
use proptest::prelude::*;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

type Function = Box<dyn Fn(&mut Host<Walker>, &[i64]) -> Fallible<Value>>;
type Step = Rc<RefCell<dyn FnMut(&Api, &mut Host<Walker>) -> i64>>;

/// Every host function of the walker, callable with whole numbers.
#[derive(Default)]
struct Api(Vec<(Meta, Function)>);

impl Api {
    fn ask(&self, host: &mut Host<Walker>, name: &str, arguments: &[i64]) -> i64 {
        let mut functions = self.0.iter();
        let (_, function) = functions.find(|(meta, _)| meta.name() == name).unwrap();
        match function(host, arguments).unwrap() {
            Value::Bool(flag) => flag.into(),
            value => value.as_whole().unwrap(),
        }
    }
}

impl Binder<Walker> for Api {
    fn constant(&mut self, _: &'static str, _: i32, _: &'static str) {}

    fn function<A: Args, T: Output>(&mut self, meta: Meta, body: impl Body<Walker, A, T>) {
        let call = move |host: &mut Host<Walker>, arguments: &[i64]| {
            host.invoke(&meta, |host| {
                body(host, A::read(&mut arguments.iter(), &meta)?)
            })
            .map(T::into_value)
        };
        self.0.push((meta, Box::new(call)));
    }

    fn bulk(&mut self, meta: Meta, bulk: Bulk<Walker>) {
        let call = move |host: &mut Host<Walker>, _: &[i64]| {
            let mut bytes = vec![0; host.invoke(&meta, bulk.measure)?];
            (bulk.fill)(&host.role, &mut bytes);
            Ok(Value::Text(format!("{bytes:?}")))
        };
        self.0.push((meta, Box::new(call)));
    }
}

impl Reader for std::slice::Iter<'_, i64> {
    fn value(&mut self, kind: Kind) -> Fallible<Value> {
        let number = *self.next().unwrap();
        Ok(if matches!(kind, Kind::Text | Kind::Words) {
            Value::Text(number.to_string())
        } else {
            Value::Int(number)
        })
    }
}

/// A walker whose `step` is a Rust closure.
#[derive(Clone)]
struct Native(Rc<Api>, Step);

impl Program<Walker> for Native {
    fn start(&self, _: &mut Host<Walker>) -> Fallible<Box<dyn Agent<Walker>>> {
        Ok(Box::new(self.clone()))
    }
}

impl Agent<Walker> for Native {
    fn defines(&mut self, entry: &EntryPoint) -> bool {
        entry.name == "step"
    }

    fn call(&mut self, host: &mut Host<Walker>, _: &EntryPoint) -> Fallible<Value> {
        Ok(Value::Int(self.1.borrow_mut()(&self.0, host)))
    }
}

fn walk(
    maze: &Maze,
    radius: u32,
    turns: u32,
    step: impl FnMut(&Api, &mut Host<Walker>) -> i64 + 'static,
) -> Record {
    let mut api = Api::default();
    Walker::declare_all(&mut api);
    let budgets = Budgets {
        step_fuel: Amount::new(1 << 40),
        total_fuel: Amount::UNLIMITED,
        ..Budgets::default()
    };
    let context = GameContext {
        seed: "0".into(),
        budgets,
        params: [].into(),
        profile: false,
        monitor: Rc::new(Unwatched),
    };
    let program: Box<dyn Program<Walker>> =
        Box::new(Native(Rc::new(api), Rc::new(RefCell::new(step))));
    let entrant = Entrant {
        plugin: Plugin::from_bytes("native", Language::Lua, ""),
        program: Ok(program),
    };
    let rules = Rules {
        radius,
        max_turns: turns,
        ..Rules::for_maze(maze)
    };
    play(maze.clone().into(), rules, &context, entrant, Vec::new()).0
}

fn random(width: u32, height: u32, max_frequency: u32, seed: u32) -> Maze {
    Maze::random(width, height, max_frequency, &seed.to_string()).unwrap()
}

/// A walker's answers, which wander at random.
fn wandering(seed: u32) -> impl FnMut() -> i64 {
    let mut stream = Stream::new(&seed.to_string(), "moves");
    move || stream.below(4) as i64
}

/// Every answer of every host function on every turn, with its price, and where the walker stood.
fn interview(maze: &Maze, radius: u32, turns: u32, seed: u32) -> (Vec<String>, Vec<Cell>) {
    let notes = Rc::new(RefCell::new((Vec::new(), Vec::new())));
    let shared = notes.clone();
    let mut answer = wandering(seed);
    let mut draws = Stream::new("", "arguments");
    walk(maze, radius, turns, move |api, host| {
        for (meta, function) in &api.0 {
            for _ in 0..if meta.parameters().count() > 2 { 40 } else { 3 } {
                let mut draw = |name: &str| {
                    if name.starts_with("dx") || name.starts_with("dy") {
                        draws.below(15) as i64 - 7
                    } else {
                        draws.below(4) as i64
                    }
                };
                let (arguments, before): (Vec<_>, _) =
                    (meta.parameters().map(&mut draw).collect(), host.fuel);
                let result = function(host, &arguments).map_err(|fault| fault.message);
                shared.borrow_mut().0.push(format!(
                    "{}{arguments:?} = {result:?} for {}",
                    meta.name(),
                    before - host.fuel
                ));
            }
        }
        shared.borrow_mut().1.push(host.role.walk.position);
        answer()
    });
    notes.take()
}

/// For each door that was seen, the turns on which it was.
fn sightings(maze: &Maze, radius: u32, trail: &[Cell]) -> HashMap<(Cell, usize), Vec<u32>> {
    let mut seen: HashMap<_, Vec<_>> = HashMap::new();
    for (turn, &[x, y]) in (1..).zip(trail) {
        for (cell, side) in maze.all_doors() {
            if View::new(maze, [x, y], turn, radius).door(cell[0] - x, cell[1] - y, side)
                != DoorState::Unseen
            {
                seen.entry((cell, side as usize)).or_default().push(turn);
            }
        }
    }
    seen
}

/// The periods, 0 included, that would have looked as `period` did on these turns.
fn lookalikes(period: u32, turns: &[u32], max_frequency: u32) -> Vec<u32> {
    let alike = |other: &u32| {
        turns
            .iter()
            .all(|turn| turn.is_multiple_of(*other) == turn.is_multiple_of(period))
    };
    (0..=max_frequency).filter(alike).collect()
}

proptest! {
    #![proptest_config(crate::seeded_cases(48))]

    #[test]
    fn the_best_route_arrives_on_par_and_nothing_arrives_earlier(
        width in 2..8u32, height in 1..8u32, max_frequency in 1..7u32, seed: u32,
    ) {
        let maze = random(width, height, max_frequency, seed);
        let mut reached = HashSet::from([maze.start]);
        let mut turn = 0;
        while !reached.contains(&maze.target) {
            turn += 1;
            for (cell, side) in reached.clone().into_iter().flat_map(|cell| Direction::ALL.map(|side| (cell, side))) {
                let is_open = |cell, side| maze.period(cell, side) > 0 && turn % maze.period(cell, side) == 0;
                if is_open(cell, side) && is_open(side.from(cell), side.opposite()) {
                    reached.insert(side.from(cell));
                }
            }
        }
        prop_assert_eq!(maze.par(), Some(turn.into()));

        let route = best_route(&maze).unwrap();
        let record = walk(&maze, 1, turn, move |_, host| {
            route.iter().find(|step| step.turn == u64::from(host.turn)).map_or(-1, |step| step.direction as i64)
        });
        prop_assert_eq!((record.outcome, record.turns()), (Outcome::Reached, turn));
    }

    #[test]
    fn random_maps_are_valid(width in 2..30u32, height in 1..30u32, seed: u32) {
        for max_frequency in [1, 2, 5, 100_000_000] {
            let maze = random(width, height, max_frequency, seed);
            prop_assert!(maze.validate().and(maze.check_periods(max_frequency)).is_ok());
            prop_assert_eq!(&Maze::from_json(maze.to_json().as_bytes()).unwrap(), &maze);
        }
    }

    #[test]
    fn the_drone_sees_by_the_rule_and_the_bulk_read_agrees(
        width in 2..14u32, height in 1..14u32, radius in 1..12u32, turn in 1..13u32, seed: u32,
    ) {
        let maze = random(width, height, 4, seed);
        let view = View::new(&maze, maze.start, turn, radius);
        let window = view.window();
        let mut bulk = vec![9; window.side_count()];
        view.read(&mut bulk);
        for (cell, side) in maze.all_doors() {
            let [dx, dy] = view.offset_of(cell);
            let [out_x, out_y] = side.from([0, 0]).map(|step| f64::from(step) / 2.0);
            let distance = |along: f64| (f64::from(dx) + out_x + along * out_y).hypot(f64::from(dy) + out_y + along * out_x);
            let is_seen = [-1.0, 0.0, 1.0].into_iter().any(|along| distance(along) <= radius.into());
            prop_assert_eq!(view.door(dx, dy, side) != DoorState::Unseen, is_seen);

            let (column, row) = (dx - window.left, dy - window.top);
            let is_inside = (0..window.width).contains(&column) && (0..window.height).contains(&row);
            let read = if is_inside { bulk[(row * window.width + column) as usize * 4 + side as usize] } else { 0 };
            prop_assert_eq!(read, view.door(dx, dy, side) as u8);
        }
    }

    #[test]
    fn a_part_of_the_view_is_read_door_by_door(
        width in 2..14u32, height in 1..14u32, radius in 1..12u32, reach in 0..14i32, seed: u32,
    ) {
        let maze = random(width, height, 4, seed);
        let view = View::new(&maze, maze.start, 6, radius);
        let part = view.window_within(reach);
        prop_assert!(part.width.max(part.height) <= 2 * reach + 1);
        let mut read = vec![9; part.side_count()];
        view.read_part(part, &mut read);
        let mut asked = Vec::new();
        for dy in part.top..part.top + part.height {
            for dx in part.left..part.left + part.width {
                asked.extend(Direction::ALL.map(|side| view.door(dx, dy, side) as u8));
            }
        }
        prop_assert_eq!(read, asked);
    }

    #[test]
    fn the_bulk_read_is_exact_on_the_latest_turns_and_the_longest_periods(turn in 8_000_000..=Rules::MOST_TURNS, seed: u32) {
        let mut maze = random(12, 12, 40, seed);
        for (x, period) in (1..).zip([turn, turn - 1, turn + 1, turn / 2, turn / 3, 1 << 24, i32::MAX as u32]) {
            maze.set_period([x, 5], Direction::Up, period);
        }
        let (view, mut bulk) = (View::new(&maze, [0, 0], turn, 30), vec![9; maze.doors.len()]);
        view.read(&mut bulk);
        prop_assert_eq!(bulk, maze.all_doors().map(|([x, y], side)| view.door(x, y, side) as u8).collect::<Vec<_>>());
    }

    #[test]
    fn the_host_function_gives_the_view_s_doors(width in 2..14u32, height in 1..14u32, radius in 1..20u32, seed: u32) {
        let mut answer = wandering(seed);
        walk(&random(width, height, 3, seed), radius, 6, move |api, host| {
            for (dx, dy) in (-14..=14).flat_map(|dx| (-14..=14).map(move |dy| (dx, dy))) {
                for side in Direction::ALL {
                    let seen = host.role.view().door(dx, dy, side) as i64;
                    assert_eq!(api.ask(host, "door", &[dx.into(), dy.into(), side as i64]), seen);
                }
            }
            assert_eq!(api.ask(host, "door", &[i64::MAX, i64::MIN, 0]), 0);
            answer()
        });
    }

    /// The second map has other doors out of sight, other periods in sight, another target and
    /// another perimeter.
    #[test]
    fn two_maps_with_one_history_of_views_give_the_same_answers_at_the_same_price(
        radius in 1..4u32, max_frequency in 2..5u32, turns in 1..14u32, shift in [-2..3i32, -2..3i32], seed: u32,
    ) {
        let maze = random(20, 20, max_frequency, seed);
        let (answers, trail) = interview(&maze, radius, turns, seed);
        let seen = sightings(&maze, radius, &trail);
        let is_inland = |&([x, y], _): &(Cell, usize)| (3..17).contains(&x) && (3..17).contains(&y);
        let shift = if seen.keys().all(is_inland) { shift } else { [0, 0] };
        let moved = |[x, y]: Cell| [x + shift[0], y + shift[1]];
        let is_seen = |cell| (0..4).any(|side| seen.contains_key(&(cell, side)));

        let mut other = random(20, 20, max_frequency, !seed);
        for (&(cell, side), turns) in &seen {
            let side = Direction::ALL[side];
            let periods = lookalikes(maze.period(cell, side), turns, max_frequency);
            if !maze.on_perimeter(cell, side) {
                other.set_period(moved(cell), side, periods[(cell[0] + cell[1]) as usize % periods.len()]);
            }
        }
        let hidden = maze.cells().find(|&cell| !is_seen(cell) && other.contains(moved(cell))).unwrap();
        other.start = moved(maze.start);
        other.target = moved(if is_seen(maze.target) { maze.target } else { hidden });

        let (other_answers, _) = interview(&other, radius, turns, seed);
        prop_assert_eq!(answers.len(), other_answers.len());
        prop_assert_eq!(answers.iter().zip(&other_answers).find(|(one, other)| one != other), None);
    }

    #[test]
    fn the_notebook_knows_exactly_what_the_sightings_prove(
        radius in 1..4u32, max_frequency in 1..13u32, turns in 1..60u32, seed: u32,
    ) {
        let maze = random(6, 5, max_frequency, seed);
        let mut answer = wandering(seed);
        walk(&maze.clone(), radius, turns, move |api, host| {
            let ([x, y], seen) = (host.role.walk.position, sightings(&maze, radius, &host.role.trail));
            let is_checked = host.turn % 7 == turns % 7;
 for (cell, side) in maze.all_doors().filter(|_| is_checked) {
                let place = [(cell[0] - x).into(), (cell[1] - y).into(), side as i64, host.turn.into()];
                let turns = seen.get(&(cell, side as usize)).map_or(&[][..], Vec::as_slice);
                let periods = match maze.on_perimeter(cell, side) && !turns.is_empty() {
                    true => vec![0],
                    false => lookalikes(maze.period(cell, side), turns, max_frequency),
                };
                let proved = if let [only] = periods[..] { only.into() } else { -1 };
                assert_eq!(api.ask(host, "door_period", &place), proved);
                assert_eq!(api.ask(host, "door_shut", &place) == 1, proved == 0);
                if let Some(&least) = periods.iter().find(|&&period| period > 0) {
                    assert_eq!(api.ask(host, "door_period_min", &place), i64::from(least));
                }
                let sure = api.ask(host, "next_crossing", &place);
                assert!(sure == -1 || (sure >= host.turn.into() && maze.can_cross(cell, side, sure as u32)));
            }
            answer()
        });
    }

    #[test]
    fn a_route_over_sure_openings_arrives_when_it_says(max_frequency in 1..5u32, seed: u32) {
        let maze = random(7, 7, max_frequency, seed);
        let promised = Rc::new(std::cell::Cell::new(0));
        let promise = promised.clone();
        let record = walk(&maze, 20, 2000, move |api, host| {
            if host.turn < 13 {
                return -1;
            }
            if host.turn == 13 {
                let target = [api.ask(host, "target_dx", &[]), api.ask(host, "target_dy", &[]), 0];
                promise.set(api.ask(host, "plan_route", &target));
            }
            api.ask(host, "plan_move", &[])
        });
        // Every period up to 4 divides 12, so the maze is then as it was at the start.
        prop_assert_eq!([record.turns().into(), promised.get() as u64], [12 + maze.par().unwrap(); 2]);
    }

    #[test]
    fn a_damaged_map_file_is_refused_or_valid(edits in prop::collection::vec((0..400usize, "[-0-9\\[\\],.e\"{} ]{0,3}"), 1..4)) {
        let original = random(3, 3, 5, 0).to_json();
        for count in 1..=edits.len() {
            let mut text = original.clone();
            for (at, new) in &edits[..count] {
                let at = at % text.len();
                text.replace_range(at..=at, new);
            }
            prop_assert!(Maze::from_json(text.as_bytes()).map_or(true, |maze| maze.validate().is_ok()));
        }
    }
}

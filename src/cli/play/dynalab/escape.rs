//! The runner's screen: the grids so far, and the route being drafted.

use super::board::GridLayout;
use crate::api::Plugin;
use crate::cli::play::chrome::{self, ALARM, ARROWS, Captions, FAINT, GOAL};
use crate::cli::play::event_loop::Scene;
use crate::cli::tiles::{self, AXES, Marker, Tile};
use crate::dynalab::{Geometry, OnMiss, Order, Outcome, Rules, Turn};
use crate::referee::Sight;
use crate::referee::builtin::{self, BuiltIn};
use crate::replay::DuelReplay;
use crate::text::{self, counted};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};
use std::time::{Duration, Instant};

/// The status line shows this much of the end of a route.
const SHOWN_STEPS: usize = 40;
const LEAST_SIDE_WIDTH: u16 = 22;
/// The columns between grids.
const GAP: u16 = 2;

pub struct EscapeScene {
    keeper: String,
    /// The keeper's entry among the built-ins, which is told once the game is over.
    puzzle: Option<&'static BuiltIn>,
    is_secret: bool,
    rules: Rules,
    geometry: Geometry,
    position: u32,
    /// The time for each turn, and when this turn's began.
    clock: Option<(Duration, Instant)>,
    /// The grid as each turn began, marked with what happened on the turn before.
    grids: Vec<Vec<Tile>>,
    /// How many turns back the person is looking.
    ago: usize,
    route: Vec<u8>,
    news: Line<'static>,
    is_over: bool,
}

impl EscapeScene {
    pub fn new(rules: &Rules, keeper: &Plugin, is_secret: bool, clock: Option<Duration>) -> Self {
        Self {
            keeper: text::one_line(keeper.name()),
            puzzle: builtin::graded_keeper(keeper),
            is_secret,
            rules: rules.clone(),
            geometry: Geometry::new(rules.size, rules.dimensions),
            position: 0,
            clock: clock.map(|time| (time, Instant::now())),
            grids: Vec::new(),
            ago: 0,
            route: Vec::new(),
            news: "Draw a route from @ to A with the arrows.".into(),
            is_over: false,
        }
    }

    /// Shows the grid that a turn left, marked with what happened on it.
    fn keep_grid(&mut self, walls: &[bool], turn: &Turn) {
        let origin = std::mem::replace(&mut self.position, turn.position);
        let blank = Turn {
            position: turn.position,
            ..Turn::default()
        };
        if !self.rules.runner_memory {
            self.grids.clear();
        }
        let told = if self.rules.runner_memory {
            turn
        } else {
            &blank
        };
        self.grids.push(tiles::tiles(
            &self.geometry,
            walls,
            origin,
            self.rules.order,
            told,
        ));
        self.route.clear();
        self.ago = 0;
    }

    fn time_left(&self) -> Option<Duration> {
        let (time, since) = self.clock.filter(|_| !self.is_over)?;
        Some(time.saturating_sub(since.elapsed()))
    }

    /// The direction that a key adds: z, w, v and u go forwards on their axes, and their
    /// capitals go back.
    fn direction(&self, key: KeyCode) -> Option<u8> {
        let deep = |letter: char| {
            let axis = AXES
                .iter()
                .position(|axis| axis.eq_ignore_ascii_case(&letter))
                .filter(|&axis| axis >= 2)?;
            Some(2 * axis as u8 + u8::from(letter.is_lowercase()))
        };
        let direction = chrome::direction(key).or_else(|| deep(key.as_char()?));
        direction.filter(|&direction| direction < self.geometry.direction_count())
    }

    /// The cell after each step of the draft. It may leave the grid, since a bump can
    /// move its start.
    fn drafted_cells(&self) -> Vec<Option<u32>> {
        let geometry = &self.geometry;
        let coordinate = |axis| i64::from(geometry.coord(self.position, axis));
        let mut place: Vec<_> = (0..geometry.dimensions).map(coordinate).collect();
        let step = |&direction: &u8| {
            let (axis, forward) = Geometry::axis_of(direction);
            place[axis] += if forward { 1 } else { -1 };
            let inside = |at: i64| u32::try_from(at).ok().filter(|&at| at < geometry.size);
            place
                .iter()
                .rev()
                .try_fold(0, |cell, &at| Some(cell * geometry.size + inside(at)?))
        };
        self.route.iter().map(step).collect()
    }

    fn route_line(&self) -> Line<'static> {
        let skipped = self.route.len().saturating_sub(SHOWN_STEPS);
        let step = |&direction: &u8| match ARROWS.get(usize::from(direction)) {
            Some(arrow) => arrow.to_string(),
            None => tiles::direction_name(direction),
        };
        let steps: String = self.route[skipped..].iter().map(step).collect();
        let remark = match self.drafted_cells().last() {
            Some(None) => Span::styled("  off the grid", ALARM),
            Some(&Some(cell)) if cell == self.geometry.exit() => {
                Span::styled("  to the exit", GOAL)
            }
            _ if self.route.len() == self.rules.longest_route() => {
                Span::styled("  as long as it may be", FAINT)
            }
            _ => Span::default(),
        };
        Line::from(vec![
            Span::raw(if skipped > 0 { "Route …" } else { "Route " }),
            steps.cyan().bold(),
            remark,
        ])
    }

    fn label(&self, index: usize) -> String {
        match self.grids.len() - 1 - index {
            0 if self.is_over => "The end".to_owned(),
            0 => "Now".to_owned(),
            _ => format!("Turn {}", index + 1),
        }
    }

    /// Fills the area with the grids before the one at `shown`, oldest first. Returns
    /// whether it drew any.
    fn draw_earlier(&self, shown: usize, area: Rect, buffer: &mut Buffer) -> bool {
        let board = GridLayout::new(&self.geometry, 1, area.width);
        let [width, height] = board.extent();
        let across = (area.width + GAP) / (width + GAP);
        let down = area.height / (height + 1);
        let first = shown.saturating_sub(usize::from(across) * usize::from(down));
        for (slot, index) in (0..).zip(first..shown) {
            let x = area.x + slot % across * (width + GAP);
            let y = area.y + slot / across * (height + 1);
            Line::from(self.label(index)).render(Rect::new(x, y, width, 1), buffer);
            board.draw(
                &self.grids[index],
                0,
                Rect::new(x, y + 1, width, height),
                buffer,
            );
        }
        first < shown
    }

    /// Once the game is over, writes the keeper's rule at the foot of the area. Gives the
    /// room that is left.
    fn draw_solution(&self, area: Rect, buffer: &mut Buffer) -> Rect {
        let Some(puzzle) = self.puzzle.filter(|_| self.is_over) else {
            return area;
        };
        let solution = super::solution(puzzle);
        // Wrapping at words wastes the end of each row, so one more row is allowed for.
        let rows = (solution.len() as u16).div_ceil(area.width) + 1;
        let parts = [Constraint::Min(3), Constraint::Length(rows)];
        let [above, foot] = Layout::vertical(parts).areas(area);
        Paragraph::new(solution)
            .wrap(Wrap { trim: true })
            .render(foot, buffer);
        above
    }

    /// The keys that do something now, each with its action.
    fn keys(&self) -> Vec<(String, &'static str)> {
        let mut keys = Vec::new();
        let mut add = |key: &str, action| keys.push((key.to_owned(), action));
        let is_drafting = !self.is_over && self.rules.longest_route() > 1;
        if !self.is_over {
            add("←↑→↓", if is_drafting { "route" } else { "move" });
            let has_route = is_drafting && !self.route.is_empty();
            add("Enter", if has_route { "commit" } else { "stay" });
            let deep_axes = &AXES[2..self.rules.dimensions as usize];
            if !deep_axes.is_empty() {
                let both_ways = |axis: &char| format!("{axis} {}", axis.to_uppercase());
                let letters: Vec<_> = deep_axes.iter().map(both_ways).collect();
                add(&letters.join(" "), "slice");
            }
        }
        if is_drafting {
            add("Bksp", "undo");
        }
        if self.grids.len() > 1 {
            add("[ ]", "look back");
        }
        if is_drafting {
            add("Esc", "clear");
        }
        keys
    }

    fn briefing(&self) -> Vec<Line<'static>> {
        let turn = match self.rules.order {
            Order::Foresight => {
                "You commit a route, the walls move, and only then do you walk it. A wall ends the \
                 walk."
            }
            Order::WalkFirst => "You walk, and then the walls move.",
        };
        let aim = match self.rules.order {
            Order::Foresight => {
                "So work out the keeper's rule, and draw your route through the next grid."
            }
            Order::WalkFirst => "Find a way that the keeper cannot shut in time.",
        };
        let setback = match self.rules.on_miss {
            OnMiss::Stay => {
                "If a wall lands on you or cuts you off, you are bumped to the nearest cell with a \
                 way out."
            }
            OnMiss::Restart => "Unless your route reaches the exit, you go back to the start.",
        };
        ["", turn, "", aim, "", setback].map(Line::from).into()
    }
}

impl Scene for EscapeScene {
    type Sight = Sight;
    /// The route.
    type Move = Vec<u8>;
    type Result = DuelReplay;

    fn see(&mut self, Sight { walls, last_turn }: Sight) {
        self.keep_grid(&walls, last_turn.as_ref().unwrap_or(&Turn::default()));
        if let Some(turn) = &last_turn {
            self.news = if self.rules.runner_memory {
                narrate(turn, self.rules.order)
            } else {
                "".into()
            };
        }
        self.clock = self.clock.map(|(time, _)| (time, Instant::now()));
    }

    fn idle(&mut self) -> Option<Vec<u8>> {
        self.time_left()?.is_zero().then(Vec::new)
    }

    fn has_clock(&self) -> bool {
        self.time_left().is_some()
    }

    fn finish(&mut self, replay: &DuelReplay) {
        let record = super::record(replay);
        let Sight { walls, last_turn } = Sight::at_end_of(record);
        self.keep_grid(&walls, &last_turn.unwrap_or_default());
        let style = if record.outcome == Outcome::TurnLimit {
            ALARM
        } else {
            GOAL
        };
        self.news = Line::styled(super::verdict(record), style);
        self.is_over = true;
    }

    fn press(&mut self, key: KeyEvent) -> Option<Vec<u8>> {
        if let Some(no_route) = self.idle() {
            return Some(no_route);
        }
        match key.code {
            KeyCode::Char('[') | KeyCode::PageUp => {
                self.ago = (self.ago + 1).min(self.grids.len() - 1)
            }
            KeyCode::Char(']') | KeyCode::PageDown => self.ago = self.ago.saturating_sub(1),
            _ if self.is_over => {}
            KeyCode::Enter | KeyCode::Char(' ') => return Some(self.route.clone()),
            KeyCode::Backspace => drop(self.route.pop()),
            KeyCode::Esc | KeyCode::Delete => self.route.clear(),
            code => {
                let direction = self.direction(code)?;
                let stride = self.rules.longest_route();
                if self.route.len() < stride {
                    self.route.push(direction);
                }
                self.ago = 0;
                return (stride == 1).then(|| self.route.clone());
            }
        }
        None
    }

    fn captions(&self) -> Captions {
        let Rules {
            size,
            dimensions,
            max_turns,
            runner_memory,
            ..
        } = self.rules;
        let turn = self.grids.len() - usize::from(self.is_over);
        let shape = vec![size.to_string(); dimensions as usize].join("x");
        let keeper = if self.is_secret && !self.is_over {
            "a secret keeper"
        } else {
            &self.keeper
        };
        let clock = self
            .time_left()
            .map(|left| format!("{} s left   ", left.as_secs_f64().ceil()));
        let clock = clock.unwrap_or_default();
        Captions {
            title: format!("Dynalab   {shape}, kept by {keeper}"),
            progress: if runner_memory {
                format!("{clock}Turn {turn} of {max_turns}")
            } else {
                format!("{clock}No memory")
            },
            status: if self.route.is_empty() {
                self.news.clone()
            } else {
                self.route_line()
            },
            keys: self.keys(),
        }
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let area = self.draw_solution(area, buffer);
        let shown = self.grids.len() - 1 - self.ago;
        let mut tiles = self.grids[shown].clone();
        let mut focus = self.position;
        if self.ago == 0 {
            let onward = self
                .route
                .iter()
                .skip(1)
                .map(|&direction| Some(direction))
                .chain([None]);
            for (cell, onward) in self.drafted_cells().into_iter().zip(onward) {
                let Some(cell) = cell else { continue };
                if !matches!(tiles[cell as usize].mark, Marker::Runner | Marker::Exit) {
                    tiles[cell as usize].mark = Marker::Planned(onward);
                }
                focus = cell;
            }
        }
        let board = GridLayout::largest(&self.geometry, area, LEAST_SIDE_WIDTH + GAP);
        let [width, height] = board.extent();
        let frame = Rect {
            width: width + 2,
            height: height + 2,
            ..area
        }
        .intersection(area);
        let title = format!(" {} ", self.label(shown));
        let inside = chrome::boxed(title.into(), frame, buffer);
        board.draw(&tiles, focus, inside, buffer);

        let taken = (frame.width + GAP).min(area.width);
        let side = Rect {
            x: area.x + taken,
            width: area.width - taken,
            ..area
        };
        if !self.draw_earlier(shown, side, buffer) && side.width >= LEAST_SIDE_WIDTH {
            let column = Rect {
                width: side.width.min(44),
                ..side
            };
            Paragraph::new(self.briefing())
                .wrap(Wrap { trim: true })
                .render(column, buffer);
        }
    }
}

fn narrate(turn: &Turn, order: Order) -> Line<'static> {
    let walls = match turn.changes.len() {
        0 => "No wall moved. ".to_owned(),
        cells => format!("{} changed. ", counted(cells, "cell")),
    };
    let bump = Span::styled(
        if turn.bump.is_some() {
            "You were bumped. "
        } else {
            ""
        },
        ALARM,
    );
    let walk = match (turn.walked as usize, turn.route.len()) {
        (_, 0) => String::new(),
        (walked, steps) if walked == steps => format!("You walked {}. ", counted(walked, "step")),
        (walked, steps) => format!(
            "You were stopped after {walked} of {}. ",
            counted(steps, "step")
        ),
    };
    let mut news = Line::from(match order {
        Order::Foresight => vec![walls.into(), bump, walk.into()],
        Order::WalkFirst => vec![walk.into(), walls.into(), bump],
    });
    if turn.restarted_from.is_some() {
        news.push_span(Span::styled("Back to the start.", ALARM));
    }
    news
}

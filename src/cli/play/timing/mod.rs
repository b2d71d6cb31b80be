//! The Timing maze by hand.

mod chart;
mod floor;
mod panel;

use super::chrome::{self, ALARM, Captions, GOAL, YOU};
use super::event_loop::{Scene, SeatLink};
use super::{PLAYER, ReplayFlags};
use crate::cli::flags::MazeFlags;
use crate::cli::terminal::{GOOD, Status, WARN};
use crate::referee::person;
use crate::replay::TimingReplay;
use crate::text::counted;
use crate::timing::{Direction, Outcome, Rules, Walk, shown_par};
use anyhow::Result;
use chart::{Chart, Sight};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;

/// The floor keeps at least this many columns; a narrower screen has no panel.
const LEAST_FLOOR_WIDTH: u16 = 29;

/// Walk a Timing maze, seeing only what the drone reports
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  minos play timing --size 12x12 -m 3\n  minos play timing --maze easy -r 40"
)]
pub struct Args {
    #[command(flatten)]
    maze: MazeFlags,
    #[command(flatten)]
    output: ReplayFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let game = args.maze.game(person(PLAYER), Default::default())?;
    let scene = WalkScene {
        rules: game.rules,
        sides: [game.maze.width, game.maze.height],
        chart: Chart::default(),
        news: "Find the target. You can cross where both touching doors are open.",
        queueing: None,
        verdict: None,
    };
    let play = move |link: SeatLink<WalkScene>| {
        let mut walk = Walk::checked(game.maze, game.rules);
        while walk.outcome().is_none()
            && let Some(side) = link.ask(Sight::new(walk.view(), walk.turn()))
        {
            walk.step(side);
        }
        let mut replay = walk.replay(PLAYER);
        replay.seed = game.seed;
        Ok(replay)
    };
    super::play(scene, &args.output, play, |replay| {
        let style = if replay.record.outcome == Outcome::Reached {
            GOOD
        } else {
            WARN
        };
        say!("{style}{}{style:#}", verdict(replay));
        Status::Done
    })
}

fn verdict(TimingReplay { record, par, .. }: &TimingReplay) -> String {
    let turns = record.turns();
    let par = shown_par(*par);
    match record.outcome {
        Outcome::Reached => format!("You reached the target on turn {turns}; par is {par}."),
        Outcome::TurnLimit => format!(
            "You did not arrive in {}; par is {par}.",
            counted(turns, "turn")
        ),
        Outcome::Fault => format!("You gave up on turn {turns}; par is {par}."),
    }
}

struct WalkScene {
    rules: Rules,
    sides: [i32; 2],
    chart: Chart,
    /// What came of the last move.
    news: &'static str,
    /// A standing order: wait until this side opens, and then cross.
    queueing: Option<Direction>,
    verdict: Option<Line<'static>>,
}

impl WalkScene {
    fn attempt(&mut self, side: Option<Direction>) -> Option<Direction> {
        let is_blocked = side.is_some_and(|side| !self.chart.step(side));
        self.news = if is_blocked {
            "Blocked: that cost a turn. Shift and an arrow waits for the doors."
        } else {
            ""
        };
        side
    }
}

impl Scene for WalkScene {
    type Sight = Sight;
    /// A direction, or `None` to wait.
    type Move = Option<Direction>;
    type Result = TimingReplay;

    fn see(&mut self, sight: Sight) {
        self.chart.add(sight);
    }

    fn finish(&mut self, replay: &TimingReplay) {
        let style = if replay.record.outcome == Outcome::Reached {
            GOAL
        } else {
            ALARM
        };
        self.verdict = Some(Line::styled(verdict(replay), style));
        self.queueing = None;
    }

    fn press(&mut self, key: KeyEvent) -> Option<Self::Move> {
        if self.verdict.is_some() || self.queueing.take().is_some() {
            return None;
        }
        match chrome::direction(key.code).map(|code| Direction::ALL[usize::from(code)]) {
            Some(side)
                if key.modifiers.contains(KeyModifiers::SHIFT) && self.chart.is_perimeter(side) =>
            {
                self.news = "That is the edge of the maze, which never opens.";
                None
            }
            Some(side) if key.modifiers.contains(KeyModifiers::SHIFT) => {
                self.queueing = Some(side);
                self.idle()
            }
            Some(side) => Some(self.attempt(Some(side))),
            None => matches!(key.code, KeyCode::Char(' ' | '.')).then(|| self.attempt(None)),
        }
    }

    fn idle(&mut self) -> Option<Self::Move> {
        self.queueing?;
        let side = self.queueing.take_if(|side| self.chart.is_open(*side));
        Some(self.attempt(side))
    }

    fn captions(&self) -> Captions {
        let Rules {
            radius,
            max_frequency,
            max_turns,
            ..
        } = self.rules;
        let [width, height] = self.sides;
        let status = match self.queueing {
            Some(side) => Line::styled(
                format!("Waiting to go {}. Any key stops.", side.name()),
                YOU,
            ),
            None => Line::styled(self.news, Style::new()),
        };
        let keys = [
            ("←↑→↓", "move"),
            ("Space", "wait"),
            ("Shift ←↑→↓", "wait until open, then move"),
        ];
        Captions {
            title: format!("Timing maze   {width}x{height}, L = {max_frequency}, radius {radius}"),
            progress: format!("Turn {} of {max_turns}", self.chart.turn),
            status: self.verdict.clone().unwrap_or(status),
            keys: keys
                .iter()
                .filter(|_| self.verdict.is_none())
                .map(|&(key, action)| (key.into(), action))
                .collect(),
        }
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        if area.width <= panel::WIDTH + LEAST_FLOOR_WIDTH {
            return floor::draw(&self.chart, area, buffer);
        }
        let columns = [Constraint::Fill(1), Constraint::Length(panel::WIDTH)];
        let [left, right] = Layout::horizontal(columns).spacing(1).areas(area);
        floor::draw(&self.chart, left, buffer);
        panel::draw(&self.chart, right, buffer);
    }
}

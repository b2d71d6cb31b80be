//! Beside the maze: the four ways out of the walker's cell, the target's bearing, a key
//! and an overview.

use super::chart::{Chart, ChartedDoor, Spot};
use super::floor::{TARGET, Wall};
use crate::cli::play::chrome::{ARROWS, FAINT, GOAL, YOU, boxed, put};
use crate::timing::Direction;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

pub const WIDTH: u16 = 28;

pub fn draw(chart: &Chart, area: Rect, buffer: &mut Buffer) {
    let mut lines = vec![Line::styled("  yours theirs  opens", FAINT)];
    lines.extend(Direction::ALL.map(|side| way_out(chart, side)));
    let key = [
        (Wall::OpensNext, "opens next turn"),
        (Wall::OpensLater, "opens later"),
        (Wall::Shut, "not seen open"),
    ];
    lines.push(Line::default());
    lines.extend(key.map(|(wall, meaning)| {
        let ([across, _], style) = wall.look();
        Line::from(vec![
            Span::styled(across.to_string().repeat(3), style),
            Span::raw(format!(" {meaning}")),
        ])
    }));
    let rows = [
        Constraint::Length(lines.len() as u16 + 2),
        Constraint::Max(WIDTH / 2 + 1),
    ];
    let [top, bottom] = Layout::vertical(rows).areas(area);
    let padding = Margin::new(1, 0);
    Text::from(lines).render(
        boxed(" Door periods ".into(), top, buffer).inner(padding),
        buffer,
    );
    if bottom.height > 2 {
        overview(
            chart,
            boxed(bearing(chart), bottom, buffer).inner(padding),
            buffer,
        );
    }
}

fn way_out(chart: &Chart, side: Direction) -> Line<'static> {
    let arrow = ARROWS[side as usize];
    let doors = chart.crossing(chart.position, side);
    if chart.is_perimeter(side) {
        return Line::styled(format!("{arrow}     edge      never"), FAINT);
    }
    let period = |door: ChartedDoor, width: usize| match door.beat {
        0 => Span::styled(format!("{:>width$}", "?"), FAINT),
        beat if chart.turn.is_multiple_of(beat) => Span::styled(format!("{beat:>width$}"), GOAL),
        beat => Span::raw(format!("{beat:>width$}")),
    };
    let opens = match chart.wait(doors) {
        Some(0) => Span::styled("  now", GOAL),
        Some(turns) => Span::raw(format!("  in {turns}")),
        None => Span::styled("  ?", FAINT),
    };
    Line::from(vec![
        arrow.to_string().bold(),
        period(doors[0], 6),
        period(doors[1], 7),
        opens,
    ])
}

fn bearing(chart: &Chart) -> Line<'static> {
    let Some(target) = chart.target else {
        return Line::from(" No target in sight ");
    };
    let leg = |axis: usize| match target[axis] - chart.position[axis] {
        0 => String::new(),
        cells => format!(
            "{}{} ",
            cells.abs(),
            ARROWS[axis + 2 * usize::from(cells > 0)]
        ),
    };
    Line::from(Span::styled(
        format!(" {TARGET} Target {}{}", leg(0), leg(1)),
        GOAL,
    ))
}

/// All the ground seen so far, shrunk to fit.
fn overview(chart: &Chart, area: Rect, buffer: &mut Buffer) {
    let [mut least, mut most] = chart.corners;
    for (axis, target) in chart.target.into_iter().flatten().enumerate() {
        least[axis] = least[axis].min(target);
        most[axis] = most[axis].max(target);
    }
    let room = [area.width, area.height].map(f64::from);
    let extent = [0, 1].map(|axis| most[axis] - least[axis] + 1);
    // A character is twice as tall as it is wide.
    let rows_per_cell = (room[0] / 2.0 / f64::from(extent[0]))
        .min(room[1] / f64::from(extent[1]))
        .min(0.5);
    let scale = [2.0 * rows_per_cell, rows_per_cell];
    let mut mark = |place: &Spot, symbol, style| {
        let margin =
            |axis: usize| ((room[axis] - f64::from(extent[axis]) * scale[axis]) / 2.0).floor();
        let at = [0, 1].map(|axis| {
            (margin(axis).max(0.0) + f64::from(place[axis] - least[axis]) * scale[axis]) as i32
        });
        put(buffer, area, at, symbol, style);
    };
    for place in chart.cells.keys() {
        mark(place, '░', FAINT);
    }
    for place in &chart.trail {
        mark(place, '▒', Style::new().yellow());
    }
    if let Some(target) = &chart.target {
        mark(target, TARGET, GOAL);
    }
    mark(&chart.position, '@', YOU);
}

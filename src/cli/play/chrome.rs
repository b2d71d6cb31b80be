//! What both games' screens share: the lines above and below the board, the colours and
//! the arrow keys.
//!
//! Colours are the terminal's own sixteen, so that they suit its theme.

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};

const LEAST_WIDTH: u16 = 24;
const LEAST_HEIGHT: u16 = 8;

pub const YOU: Style = Style::new().yellow().bold();
pub const GOAL: Style = Style::new().green().bold();
pub const ALARM: Style = Style::new().red().bold();
pub const FAINT: Style = Style::new().dark_gray();
/// The arrow of each direction.
pub const ARROWS: [char; 4] = ['←', '↑', '→', '↓'];

/// The words above and below the board.
pub struct Captions {
    pub title: String,
    /// What is shown at the top right, in preference to the title.
    pub progress: String,
    pub status: Line<'static>,
    /// Each key and what it does. Those before the last are dropped from the end when
    /// room is short.
    pub keys: Vec<(String, &'static str)>,
}

/// The direction of an arrow key, or of h, j, k or l in either case.
pub fn direction(key: KeyCode) -> Option<u8> {
    match key {
        KeyCode::Left | KeyCode::Char('h' | 'H') => Some(0),
        KeyCode::Up | KeyCode::Char('k' | 'K') => Some(1),
        KeyCode::Right | KeyCode::Char('l' | 'L') => Some(2),
        KeyCode::Down | KeyCode::Char('j' | 'J') => Some(3),
        _ => None,
    }
}

/// Draws the captions. Gives the room that is left for the board, if there is enough.
pub fn draw(captions: Captions, area: Rect, buffer: &mut Buffer) -> Option<Rect> {
    if area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT {
        let plea = format!("Too small: this needs {LEAST_WIDTH}x{LEAST_HEIGHT}. q quits.");
        Paragraph::new(plea)
            .wrap(Wrap { trim: true })
            .render(area, buffer);
        return None;
    }
    let inner = area.inner(Margin::new(1, 0));
    let rows = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
        Constraint::Length(1),
    ];
    let [header, body, status, keys] = Layout::vertical(rows).areas(inner);
    buffer.set_style(Rect { height: 1, ..area }, Style::new().reversed());
    let progress = Line::from(format!("  {}", captions.progress)).bold();
    let columns = [
        Constraint::Fill(1),
        Constraint::Length(progress.width() as u16),
    ];
    let [left, right] = Layout::horizontal(columns).areas(header);
    Line::from(captions.title).render(left, buffer);
    progress.render(right, buffer);
    captions.status.render(status, buffer);
    key_line(captions.keys, keys.width).render(keys, buffer);
    Some(body)
}

fn key_line(mut keys: Vec<(String, &'static str)>, width: u16) -> Line<'static> {
    loop {
        let spans = |(key, action): &(String, &str)| {
            [
                key.clone().cyan().bold(),
                Span::raw(format!(" {action}   ")),
            ]
        };
        let line: Line = keys.iter().flat_map(spans).collect();
        if line.width() <= usize::from(width) + 3 || keys.len() < 2 {
            return line;
        }
        keys.remove(keys.len() - 2);
    }
}

/// Draws a box, and gives its inside.
pub fn boxed(title: Line, area: Rect, buffer: &mut Buffer) -> Rect {
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(FAINT);
    block
        .title(title)
        .title_style(Style::reset().bold())
        .render(area, buffer);
    area.inner(Margin::new(1, 1))
}

/// Draws a character at an offset in an area, unless that is outside it.
pub fn put(buffer: &mut Buffer, area: Rect, [x, y]: [i32; 2], symbol: char, style: Style) {
    if (0..area.width.into()).contains(&x) && (0..area.height.into()).contains(&y) {
        buffer[(area.x + x as u16, area.y + y as u16)]
            .set_char(symbol)
            .set_style(Style::reset().patch(style));
    }
}

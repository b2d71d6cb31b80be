//! The loop between the keyboard, the screen and the game's thread.

use super::chrome::{self, Captions};
use super::screen::{self, Screen};
use anyhow::{Context, Result, anyhow, bail};
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// The pace of a standing order.
const TICK: Duration = Duration::from_millis(90);
/// How long a turn may take before the screen says so, and before leaving stops waiting for it.
const PATIENCE: Duration = Duration::from_secs(2);

/// One game's screen.
pub trait Scene: 'static {
    /// What the seat can see on one turn.
    type Sight: Send;
    type Move: Send;
    type Result: Send;

    fn see(&mut self, sight: Self::Sight);

    fn finish(&mut self, result: &Self::Result);

    /// Takes a key, and gives the move that it makes, if any. It is also called once the game is
    /// over, when any move is ignored.
    fn press(&mut self, key: KeyEvent) -> Option<Self::Move>;

    /// The move to make when no key has come for a moment.
    fn idle(&mut self) -> Option<Self::Move> {
        None
    }

    /// Whether the screen changes while no key comes.
    fn has_clock(&self) -> bool {
        false
    }

    fn captions(&self) -> Captions;

    fn draw(&self, area: Rect, buffer: &mut Buffer);
}

enum Message<S: Scene> {
    Sight(S::Sight),
    Over(Result<S::Result>),
    Input(Event),
    Signal(i32),
}

/// The game's way to the person.
pub struct SeatLink<S: Scene> {
    outbox: Sender<Message<S>>,
    moves: Receiver<S::Move>,
}

impl<S: Scene> SeatLink<S> {
    /// Shows the person a turn, and waits for their move. Gives `None` if they have left.
    pub fn ask(&self, sight: S::Sight) -> Option<S::Move> {
        self.outbox.send(Message::Sight(sight)).ok()?;
        self.moves.recv().ok()
    }
}

/// How things stood when the person left.
pub struct Departure<T> {
    /// The game's result. There is none if the person left while a plugin was still running.
    pub result: Option<T>,
    /// Whether the game got as far as the person's first turn.
    pub began: bool,
    pub signal: Option<i32>,
}

/// Plays until the person leaves. The terminal is as it was when this returns.
pub fn run<S: Scene>(
    mut scene: S,
    game: impl FnOnce(SeatLink<S>) -> Result<S::Result> + Send + 'static,
) -> Result<Departure<S::Result>> {
    let (outbox, inbox) = channel();
    let (moves, seat_moves) = channel();
    let link = SeatLink {
        outbox: outbox.clone(),
        moves: seat_moves,
    };
    let from_game = outbox.clone();
    let play = move || {
        let result = catch_unwind(AssertUnwindSafe(|| game(link)));
        let result = result.unwrap_or_else(|_| Err(anyhow!("the game's thread panicked")));
        from_game.send(Message::Over(result)).ok();
    };
    std::thread::Builder::new()
        .spawn(play)
        .context("cannot start a thread")?;
    match inbox.recv()? {
        Message::Sight(sight) => scene.see(sight),
        Message::Over(result) => {
            return Ok(Departure {
                result: Some(result?),
                began: false,
                signal: None,
            });
        }
        _ => bail!("the game did not begin"),
    }

    let from_signals = outbox.clone();
    let mut screen = Screen::take(move |signal| drop(from_signals.send(Message::Signal(signal))))?;
    let read_keys = move || {
        while event::read().is_ok_and(|event| outbox.send(Message::Input(event)).is_ok()) {}
        outbox.send(Message::Signal(screen::HANG_UP)).ok();
    };
    std::thread::Builder::new()
        .spawn(read_keys)
        .context("cannot start a thread")?;
    let mut event_loop = EventLoop {
        scene,
        moves,
        keys: VecDeque::new(),
        busy_since: None,
        result: None,
    };
    let signal = event_loop.run(&mut screen, &inbox)?;
    drop(screen);

    // Without its moves, the seat gives up.
    drop(event_loop.moves);
    let mut messages = std::iter::from_fn(|| inbox.recv_timeout(PATIENCE).ok());
    let over = |message| {
        if let Message::Over(result) = message {
            Some(result.ok())
        } else {
            None
        }
    };
    Ok(Departure {
        result: event_loop.result.or_else(|| messages.find_map(over)?),
        began: true,
        signal,
    })
}

struct EventLoop<S: Scene> {
    scene: S,
    moves: Sender<S::Move>,
    /// The keys that were typed ahead of the game.
    keys: VecDeque<KeyEvent>,
    /// When the move was sent that the game has yet to answer.
    busy_since: Option<Instant>,
    result: Option<S::Result>,
}

impl<S: Scene> EventLoop<S> {
    /// Returns when the person leaves, with the signal if that is why.
    fn run(&mut self, screen: &mut Screen, inbox: &Receiver<Message<S>>) -> Result<Option<i32>> {
        let mut changed = true;
        loop {
            let is_slow = self
                .busy_since
                .is_some_and(|since| since.elapsed() > PATIENCE);
            // While the game thinks, keys wait for it. Once it is slow, they are read so that the
            // person can leave.
            while let Some(key) = self
                .keys
                .pop_front_if(|_| self.busy_since.is_none() || is_slow)
            {
                match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                    (KeyCode::Char('c'), true) => return Ok(Some(screen::INTERRUPT)),
                    (KeyCode::Char('q' | 'Q'), _) => return Ok(None),
                    (KeyCode::Char(_), true) => {}
                    _ if is_slow => {}
                    _ => self.act(|scene| scene.press(key)),
                }
            }
            let needs_drawing = is_slow || (changed && self.busy_since.is_none());
            if !screen::is_attached() || (needs_drawing && self.draw(screen, is_slow).is_err()) {
                return Ok(Some(screen::HANG_UP));
            }
            let message = inbox.recv_timeout(TICK).ok();
            changed = message.is_some() || self.scene.has_clock();
            match message {
                Some(Message::Sight(sight)) => {
                    self.scene.see(sight);
                    self.busy_since = None;
                }
                Some(Message::Over(result)) => {
                    let result = result?;
                    self.scene.finish(&result);
                    self.result = Some(result);
                    self.busy_since = None;
                }
                Some(Message::Input(event)) => self.keys.extend(event.as_key_press_event()),
                Some(Message::Signal(signal)) => return Ok(Some(signal)),
                None if self.busy_since.is_none() => self.act(S::idle),
                None => {}
            }
        }
    }

    fn act(&mut self, decide: impl FnOnce(&mut S) -> Option<S::Move>) {
        if let Some(chosen) = decide(&mut self.scene).filter(|_| self.result.is_none()) {
            self.moves.send(chosen).ok();
            self.busy_since = Some(Instant::now());
        }
    }

    fn draw(&self, screen: &mut Screen, is_slow: bool) -> std::io::Result<()> {
        let mut captions = self.scene.captions();
        if is_slow {
            captions.status = "Your opponent is thinking…".into();
            captions.keys.clear();
        }
        let action = if self.result.is_some() {
            "leave"
        } else {
            "give up"
        };
        captions.keys.push(("q".into(), action));
        screen.draw(|frame| {
            if let Some(body) = chrome::draw(captions, frame.area(), frame.buffer_mut()) {
                self.scene.draw(body, frame.buffer_mut());
            }
        })
    }
}

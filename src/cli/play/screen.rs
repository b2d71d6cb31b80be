//! Taking over the terminal, and giving it back however the process ends.

use crate::sync::lock;
use anyhow::{Context, Result, ensure};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Mutex;

pub const INTERRUPT: i32 = 2;
pub const HANG_UP: i32 = 1;

/// While the screen is taken, the panics so far. Printed at once, they would vanish with it.
static PANICS: Mutex<Option<Vec<String>>> = Mutex::new(None);

pub fn check() -> Result<()> {
    let instead = "to play with a script, use `minos run` or `minos duel`";
    ensure!(
        is_attached(),
        "`minos play` needs a terminal for its input and its output; {instead}"
    );
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    ensure!(
        !is_dumb,
        "`minos play` needs a terminal that can move its cursor, and TERM is `dumb`; {instead}"
    );
    Ok(())
}

/// Whether both input and output are a terminal that is still open.
pub fn is_attached() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// The terminal, until this is dropped.
pub struct Screen {
    /// This is never dropped, since its own `drop` panics if the terminal has gone.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl Screen {
    /// Takes over the terminal. `on_signal` is told of each signal that would have
    /// ended the process.
    pub fn take(on_signal: impl Fn(i32) + Send + 'static) -> Result<Self> {
        let take = || -> io::Result<Self> {
            signals::catch(on_signal)?;
            let backend = CrosstermBackend::new(BufWriter::new(io::stdout()));
            let screen = Self {
                terminal: ManuallyDrop::new(Terminal::new(backend)?),
            };
            hold_panics();
            terminal::enable_raw_mode()?;
            execute!(
                io::stdout(),
                EnterAlternateScreen,
                terminal::Clear(terminal::ClearType::All)
            )?;
            Ok(screen)
        };
        take().context("cannot take over the terminal")
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut ratatui::Frame)) -> io::Result<()> {
        self.terminal.draw(paint).map(drop)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
        terminal::disable_raw_mode().ok();
        let held = lock(&PANICS).take();
        held.into_iter()
            .flatten()
            .for_each(|panic| note!("{}", crate::text::printable(&panic)));
    }
}

fn hold_panics() {
    *lock(&PANICS) = Some(Vec::new());
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match &mut *lock(&PANICS) {
        Some(held) => held.push(format!("minos {panic}")),
        None => usual(panic),
    }));
}

/// Ends the process as the signal would have, so that a shell or a script can tell.
pub fn die_of(signal: i32) {
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal).ok();
    std::process::exit(128 + signal);
}

#[cfg(unix)]
mod signals {
    use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use std::io;

    pub fn catch(on_signal: impl Fn(i32) + Send + 'static) -> io::Result<()> {
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        std::thread::Builder::new().spawn(move || signals.forever().for_each(on_signal))?;
        restore_on_abort()
    }

    /// Gives the terminal back on an abort, as after an overflowed stack or a failed allocation,
    /// when nothing is dropped.
    fn restore_on_abort() -> io::Result<()> {
        const LEAVE: &[u8] = b"\x1b[0m\x1b[?1049l\x1b[?25h";
        // SAFETY: all zeros is a valid `termios`, the pointers are to live values, and the handler
        // makes only async-signal-safe calls.
        unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            if libc::tcgetattr(libc::STDIN_FILENO, &mut modes) != 0 {
                return Err(io::Error::last_os_error());
            }
            let restore = move || {
                libc::write(libc::STDOUT_FILENO, LEAVE.as_ptr().cast(), LEAVE.len());
                libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, &modes);
                signal_hook::low_level::emulate_default_handler(SIGABRT).ok();
            };
            signal_hook::low_level::register(SIGABRT, restore).map(drop)
        }
    }
}

#[cfg(not(unix))]
mod signals {
    pub fn catch(_: impl Fn(i32)) -> std::io::Result<()> {
        Ok(())
    }
}

//! One game in a tmux server of its own.

use crate::support::{Folder, MINOS, Ran};
use minos::Replay;
use serde_json::Value;
use std::time::{Duration, Instant};

/// The shell outlives a hang-up, so that it can say how the game ended.
const SCRIPT: &str = r#"
trap : HUP
ulimit -c 0
stty -g > before
sh -c 'echo $$ > pid; exec "$@"' - "$@"
echo $? > status
stty -g > after
touch done
read -r _
"#;

pub struct Terminal<'a> {
    folder: &'a Folder,
}

impl<'a> Terminal<'a> {
    /// Starts `minos play` on 80x24.
    pub fn play(folder: &'a Folder, arguments: &str) -> Self {
        folder.write("session.sh", SCRIPT);
        let terminal = Self { folder };
        terminal.tmux(&format!(
            "new-session -d -x 80 -y 24 sh session.sh '{MINOS}' play {arguments}"
        ));
        terminal
    }

    fn try_tmux(&self, arguments: &str) -> Ran {
        let mut command = self.folder.program("tmux");
        command
            .env_remove("TMUX")
            .args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.folder.path("socket"));
        Ran::from(command.args(shlex::split(arguments).unwrap()))
    }

    #[track_caller]
    pub fn tmux(&self, arguments: &str) -> String {
        self.try_tmux(arguments).expect(0, &[]).stdout.clone()
    }

    /// Keys by their names in tmux.
    pub fn press(&self, keys: &str) -> &Self {
        self.tmux(&format!("send-keys {keys}"));
        self
    }

    pub fn resize(&self, width: u32, height: u32) -> &Self {
        self.tmux(&format!("resize-window -x {width} -y {height}"));
        self
    }

    pub fn signal(&self, name: &str) -> &Self {
        let kill = format!("kill -s {name} {}", self.folder.read("pid"));
        Ran::from(self.folder.program("sh").args(["-c", &kill])).expect(0, &[]);
        self
    }

    /// Waits for a screen that has every phrase.
    #[track_caller]
    pub fn shows(&self, phrases: &[&str]) -> String {
        self.until(&format!("{phrases:?}"), |screen| {
            phrases.iter().all(|phrase| screen.contains(phrase))
        })
    }

    #[track_caller]
    pub fn until(&self, wanted: &str, holds: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        let mut last = None;
        loop {
            // The same twice, so that it is not half drawn.
            let screen = self.try_tmux("capture-pane -p -J").stdout;
            if holds(&screen) && last.as_ref() == Some(&screen) {
                return screen;
            }
            assert!(
                Instant::now() < deadline,
                "waited for {wanted} on:\n{screen}"
            );
            last = Some(screen);
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// Waits for the process to end, and gives the status that its shell saw.
    #[track_caller]
    pub fn status(&self) -> i32 {
        self.until("the end", |_| self.folder.path("done").exists());
        self.folder.read("status").trim().parse().unwrap()
    }

    /// Asserts how the process ends, and that it leaves the terminal as it found it.
    #[track_caller]
    pub fn ends(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status(), status, "{}", self.shows(&[]));
        self.shows(phrases);
        assert_eq!(self.folder.read("after"), self.folder.read("before"));
        assert_eq!(
            self.tmux("display -p '#{alternate_on} #{cursor_flag}'")
                .trim(),
            "0 1"
        );
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.try_tmux("kill-server");
    }
}

/// A replay that `minos verify` accepts.
#[track_caller]
pub fn verified(folder: &Folder, file: &str) -> Value {
    folder
        .minos(&format!("verify {file}"))
        .expect(0, &["true replay"]);
    serde_json::to_value(Replay::load(folder.path(file)).unwrap()).unwrap()
}

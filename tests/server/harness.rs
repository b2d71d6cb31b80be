//! Starts a server, and talks to it as its visitors do.
#![allow(dead_code, reason = "the benchmark uses only a part of this")]

use crate::support::Folder;
use base64::Engine;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Only a test that fails waits this long, so it can suit the slowest machine.
const PATIENCE: Duration = Duration::from_secs(240);
pub const SECRET: &str = "the final's own secret 8f3a61c2";
pub const SERVE: &str = "serve contest.toml --data data";

pub const WALKER: &str = include_str!("../../scripts/kits/lua/timing.lua");
pub const IDLER: &str = "function step() return WAIT end";
pub const BROKEN: &str = "function step()\n  error('a private message')\nend";
pub const DUELLIST: &str = include_str!("../../scripts/kits/lua/dynalab.lua");

/// The ends of contest files, each with one house player.
pub const TIMING: &str = "game = 'timing'\nentries = ['greedy']\n\
    [timing]\nsize = '6x6'\nrandom_maps = 2\nradius = [3]\nmax_turns = 200";
pub const DYNALAB: &str = "game = 'dynalab'\nentries = ['naive+rings']\n\
    [dynalab]\nsize = 4\nmax_turns = 12\nseeds = 2";
/// Lines of `[live]`, for a clock that starts at 17:00.
pub const EVENING: &str =
    "opens = 2027-01-15T18:00:00Z\ncloses = 2027-01-15T20:00:00Z\nfreeze = '15m'";

/// A folder with a contest file, and a clock that stands at 17:00.
pub fn contest(game: &str, live: &str) -> Folder {
    let folder = Folder::new();
    let says_who_may_join = live.contains("join_code") || live.contains("roster");
    let joining = if says_who_may_join {
        ""
    } else {
        "join_code = false\n"
    };
    let (live, tables) = live.split_at(
        live.find("\n[")
            .or(live.starts_with('[').then_some(0))
            .unwrap_or(live.len()),
    );
    let file = format!(
        "seed = \"{SECRET}\"\n{game}\n[live]\npractice_rounds = 2\n{live}\n{joining}{tables}\n"
    );
    folder.write("contest.toml", file);
    set_time(&folder, "17:00:00");
    folder
}

/// What the ladder has in place of [`SECRET`].
pub fn ladder_secret() -> String {
    let mut hasher = blake3::Hasher::new();
    for part in ["minos ladder 1", SECRET] {
        hasher
            .update(&(part.len() as u64).to_le_bytes())
            .update(part.as_bytes());
    }
    hasher.finalize().to_string()
}

/// Expects the server not to start, and fails rather than wait for one that does.
#[track_caller]
pub fn assert_does_not_start(folder: &Folder, phrase: &str) {
    assert_does_not_start_with(folder, "", phrase);
}

#[track_caller]
pub fn assert_does_not_start_with(folder: &Folder, flags: &str, phrase: &str) {
    let mut command = folder.command(&format!("{SERVE} {flags} --listen 127.0.0.1:0"));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    if child.stdout.take().unwrap().read(&mut [0]).unwrap() > 0 {
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && errors.contains(phrase),
        "no `{phrase}` in {errors}"
    );
}

pub fn set_time(folder: &Folder, time: &str) {
    folder.write("clock.new", format!("2027-01-15T{time}Z"));
    std::fs::rename(folder.path("clock.new"), folder.path("clock")).unwrap();
}

pub fn edit(folder: &Folder, old: &str, new: &str) {
    let file = folder.read("contest.toml");
    assert!(file.contains(old), "{old}");
    folder.write("contest.toml", file.replace(old, new));
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("waited in vain for {what}");
}

/// It is killed, with no warning, when this is dropped.
pub struct Server {
    pub child: Child,
    pub anyone: Visitor,
    pub staff: Visitor,
    /// The first part of every path of a race.
    pub invitation: String,
}

impl Server {
    pub fn start(folder: &Folder) -> Self {
        Self::start_with(folder, "")
    }

    pub fn start_with(folder: &Folder, flags: &str) -> Self {
        Self::run(folder, folder.command(&format!("{SERVE} -j 1 {flags}")))
    }

    pub fn playground(folder: &Folder) -> Self {
        Self::run(folder, folder.command("serve -j 1"))
    }

    pub fn run(folder: &Folder, mut command: Command) -> Self {
        if folder.path("clock").exists() {
            command.env("MINOS_TEST_CLOCK", folder.path("clock"));
        }
        let warnings = std::fs::File::create(folder.path("warnings")).unwrap();
        command.args(["--listen", "127.0.0.1:0"]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(warnings)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let first = lines
            .next()
            .unwrap_or_else(|| panic!("{}", folder.read("warnings")));
        let anyone = Visitor {
            address: first
                .strip_prefix("Listening on http://")
                .unwrap()
                .to_owned(),
            headers: String::new(),
        };
        let link = folder
            .path("contest.toml")
            .exists()
            .then(|| lines.next().unwrap());
        let token = link
            .as_ref()
            .map_or("", |link| link.split_once("/enter?token=").unwrap().1);
        let is_race = command
            .get_args()
            .next()
            .is_some_and(|first| first == "race");
        let invitation =
            is_race.then(|| lines.next().unwrap().rsplit('/').nth(1).unwrap().to_owned());
        Self {
            child,
            invitation: invitation.unwrap_or_default(),
            staff: anyone.with_token(token),
            anyone,
        }
    }

    pub fn join(&self, name: &str) -> Visitor {
        let joined = self.anyone.post("api/teams", json!({"name": name}));
        self.anyone
            .with_token(joined.json(201)["token"].as_str().unwrap())
    }

    /// A new team, once this script is on the board.
    pub fn ranked_team(&self, name: &str, script: &str) -> (Visitor, u64) {
        let team = self.join(name);
        let id = team.submit(script);
        team.wait_until(id, "ranked");
        (team, id)
    }

    /// Waits until nothing is being checked or played.
    pub fn wait_for_quiet(&self) {
        wait_for("quiet", || {
            (self.staff.read("api/staff")["queue"] == json!([])).then_some(())
        });
    }

    /// The ids of its processes: its workers, and Python players.
    #[cfg(target_os = "linux")]
    pub fn processes(&self) -> Vec<u32> {
        let parent = format!("\nPPid:\t{}\n", self.child.id());
        let all = std::fs::read_dir("/proc").unwrap().flatten();
        let ids = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_child = |id: &u32| {
            std::fs::read_to_string(format!("/proc/{id}/status"))
                .is_ok_and(|status| status.contains(&parent))
        };
        ids.filter(is_child).collect()
    }

    pub fn wait_for_final(&self, state: &str) -> Value {
        let look = || Some(self.staff.read("api/staff")["final"].take());
        wait_for("the final", || {
            look().filter(|found| found["state"] == state)
        })
    }

    pub fn order(&self, route: &str, body: Value) -> Value {
        self.staff
            .post(&format!("api/staff/{route}"), body)
            .json(200)
    }

    pub fn close_and_reveal(&self) {
        self.order("close", Value::Null);
        self.wait_for_final("done");
        self.order("reveal", Value::Null);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[derive(Clone)]
pub struct Visitor {
    pub address: String,
    headers: String,
}

impl Visitor {
    pub fn with(&self, header: &str, value: &str) -> Self {
        Self {
            address: self.address.clone(),
            headers: format!("{}{header}: {value}\r\n", self.headers),
        }
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with("Authorization", &format!("Bearer {token}"))
    }

    /// The same visitor, after a restart.
    pub fn at(&self, server: &Server) -> Self {
        Self {
            address: server.anyone.address.clone(),
            headers: self.headers.clone(),
        }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// Sends a request's head, and leaves its body to the caller.
    pub fn begin(&self, method: &str, path: &str, length: usize) -> TcpStream {
        let mut head = format!(
            "{method} /{path} HTTP/1.1\r\nConnection: close\r\n{}",
            self.headers
        );
        if !head.contains("\nHost:") {
            head += &format!("Host: {}\r\n", self.address);
        }
        if !head.contains("\nTransfer-Encoding:") {
            head += &format!("Content-Length: {length}\r\n");
        }
        let mut stream = self.connect();
        stream.write_all(format!("{head}\r\n").as_bytes()).unwrap();
        stream
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Answer {
        let mut stream = self.begin(method, path, body.len());
        // A server that refuses may stop listening before the end.
        stream.write_all(body).ok();
        Answer::read(stream)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, b"")
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> Value {
        self.get(path).json(200)
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, body.to_string().as_bytes())
    }

    pub fn with_form(&self) -> Self {
        self.with("Content-Type", "multipart/form-data; boundary=BOUNDARY")
    }

    pub fn upload<C: AsRef<[u8]>>(&self, files: &[(&str, C)]) -> Answer {
        self.with_form()
            .send("POST", "api/submissions", &form(files))
    }

    #[track_caller]
    pub fn submit(&self, script: &str) -> u64 {
        self.upload(&[("bot.lua", script)]).id()
    }

    #[track_caller]
    pub fn wait_until(&self, id: u64, state: &str) -> Value {
        wait_for(state, || {
            let submission = self.read(&format!("api/submissions/{id}"));
            let has_ended = submission["state"] == "ranked" || submission["state"] == "rejected";
            assert!(submission["state"] == state || !has_ended, "{submission}");
            has_ended.then_some(submission)
        })
    }

    pub fn practise(&self, script: &str, choices: Value) -> Answer {
        let files = [json!({"name": "main.lua", "text": script})];
        self.post("api/practice", json!({"files": files, "choices": choices}))
    }

    /// The entries on the board that it sees, in order of name.
    pub fn board(&self) -> Vec<String> {
        let mut names = texts(&self.read("api/standings")["standings"], "entry");
        names.sort();
        names
    }

    pub fn wait_for_board(&self, names: &[&str]) {
        wait_for("the board", || (self.board() == names).then_some(()));
    }

    pub fn line_of(&self, entry: &str) -> Value {
        find(&self.read("api/standings")["standings"], "entry", entry)
    }
}

pub fn form<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, content) in files {
        let head = format!("Content-Disposition: form-data; name=\"file\"; filename=\"{name}\"");
        body.extend(format!("--BOUNDARY\r\n{head}\r\n\r\n").as_bytes());
        body.extend(content.as_ref());
        body.extend(b"\r\n");
    }
    body.extend(b"--BOUNDARY--\r\n");
    body
}

pub fn texts(list: &Value, key: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item[key].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
pub fn find(list: &Value, key: &str, wanted: impl Into<Value>) -> Value {
    let wanted = wanted.into();
    let found = list
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item[key] == wanted);
    found
        .unwrap_or_else(|| panic!("no {wanted} in {list}"))
        .clone()
}

/// The JSON of the replay in an answer, which must be a true one.
pub fn replay_in(answer: &Value) -> Value {
    let base64 = base64::engine::general_purpose::STANDARD;
    let bytes = base64.decode(answer["replay"].as_str().unwrap()).unwrap();
    minos::Replay::from_bytes(&bytes).unwrap().verify().unwrap();
    serde_json::from_reader(flate2::read::GzDecoder::new(&bytes[..])).unwrap()
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).ok();
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n");
        let body = bytes.split_off(end.expect("an answer") + 4);
        let head = String::from_utf8(bytes).unwrap();
        let status = head[9..12].parse().unwrap();
        Self { status, head, body }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines().filter_map(|line| line.split_once(": "));
        lines.find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        let json: Value = serde_json::from_slice(&self.body).unwrap();
        assert_eq!(json["version"], 1);
        json
    }

    #[track_caller]
    pub fn id(&self) -> u64 {
        self.json(202)["id"].as_u64().unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, status: u16, phrase: &str) -> &Self {
        let error = self.json(status)["error"].take();
        assert!(error.as_str().unwrap().contains(phrase), "{error}");
        self
    }
}

/// Copies a folder's files into a test's folder.
pub fn copy_into(folder: &Folder, from: &str, to: &str) {
    for file in glob::glob(&format!("{from}/**/*"))
        .unwrap()
        .map(Result::unwrap)
    {
        if file.is_file() {
            let inner = file.strip_prefix(from).unwrap().to_str().unwrap();
            folder.write(&format!("{to}/{inner}"), std::fs::read(&file).unwrap());
        }
    }
}

/// Choices that a seed repeats.
pub struct Dice(blake3::OutputReader);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(
            blake3::Hasher::new()
                .update(&seed.to_le_bytes())
                .finalize_xof(),
        )
    }

    pub fn below(&mut self, limit: usize) -> usize {
        let mut bytes = [0; 4];
        self.0.fill(&mut bytes);
        u32::from_le_bytes(bytes) as usize % limit
    }
}

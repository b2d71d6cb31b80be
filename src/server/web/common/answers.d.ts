// What the server's routes answer. This is generated from src/server/answers.

export type Accepted = { id: number, };

export type Admission = "open" | "code" | "roster" | "closed";

export type BuiltInRule = { name: string, grade: string, summary: string, source: KeeperChoice | null, };

export type Check = {
/**
 * What it is written in. There is none if the upload holds no strategy.
 */
language: Language | null, games: number, warnings: Array<string>, faults: Array<RoleFault>,
/**
 * A line of words on each role's fuel.
 */
fuel: Array<string>, };

export type Choice = { value: string, title: string, };

export type Comparison = { entry: number, entry_number: number, verdict: Verdict,
/**
 * Whether these are all the games that the rules hold.
 */
is_exact: boolean, is_out_of_time: boolean, pairs: number, scores: [number, number], faults: [number, number],
/**
 * Where the mean gain lies, with 95% confidence.
 */
interval: [number, number],
/**
 * The pairs in which the draft did better, worse and the same.
 */
tally: [number, number, number], legend: string, regressions: Array<Regression>, };

export type Contest = { opens_ms: number,
/**
 * Whether the public board leaves out what has been sent lately.
 */
is_frozen: boolean, commitment: string, rules: Array<[string, string]>, explanation: string, joining: Admission, limits: Limits,
/**
 * What staff did that everyone should know of.
 */
events: Array<Event>,
/**
 * The earlier contests of the term, oldest first.
 */
past: Array<PastContest>,
/**
 * These two come with the reveal.
 */
seed?: string, final_url?: string, name: string, playground: boolean, game: string, game_title: string, roles: Array<string>, phase: Phase, now_ms: number, closes_ms: number | null, freezes_ms: number | null, you: You | null, };

export type Draft = { revision: number, files: Array<SourceFile>,
/**
 * There is none at revision 0.
 */
saved: DraftVersion | null, };

export type DraftSaved = { revision: number, };

export type DraftVersion = { id: number,
/**
 * One that was set aside has none.
 */
revision: number | null,
/**
 * The browser that saved it.
 */
editor: string | null,
/**
 * The game of the contest in which it was saved.
 */
game: string,
/**
 * The times of its first save and of its last.
 */
began_ms: number, time_ms: number, bytes: number,
/**
 * The names of its files.
 */
names: Array<string>, };

export type DraftVersions = {
/**
 * The one that was saved last is first.
 */
versions: Array<DraftVersion>, };

export type DropDown = { key: string, title: string, options: Array<Choice>, };

export type Event = { time_ms: number,
/**
 * A whole sentence.
 */
text: string, };

export type Fault = {
/**
 * The sort of fault.
 */
kind: FaultKind,
/**
 * The name of the plugin at fault.
 */
plugin: string,
/**
 * The turn on which the call began; 0 is the pre-game.
 */
turn: number,
/**
 * The cause. It may hold a script's own text.
 */
message: string,
/**
 * False for the kinds that depend on the machine: `crash` and `watchdog`.
 */
repeatable: boolean,
/**
 * The script file, where the language has one.
 */
file: string | null,
/**
 * The line in that file, from 1.
 */
line: number | null,
/**
 * The column in that line, from 1.
 */
column: number | null,
/**
 * What to try.
 */
hint: string | null,
/**
 * The calls in progress, innermost first.
 */
stack: Array<Frame>, };

export type FaultKind = "load" | "error" | "bad-answer" | "forbidden" | "fuel" | "memory" | "crash" | "watchdog";

export type Final = { state: FinalState, problem: string | null,
/**
 * Its results, which are provisional until it is done.
 */
url: string | null,
/**
 * The entries that it is waiting for, slowest first.
 */
held_by: Array<Hold>,
/**
 * The entries that made the same moves in every game.
 */
twins: Array<string>, played: number, games: number, };

export type FinalState = "waiting" | "playing" | "done" | "failed";

export type Frame = {
/**
 * The function's name, as far as the language knows it.
 */
function: string,
/**
 * Its file.
 */
file: string | null,
/**
 * The line that it had reached.
 */
line: number | null,
/**
 * Its local variables in the order of their declarations, as far as they are known.
 */
locals: Array<Local>, };

export type GameName = { game: string, title: string, };

export type Grade = {
/**
 * A house player has none.
 */
team: number | null,
/**
 * Its name at the time.
 */
name: string, rank: number | null,
/**
 * Why it has no rank.
 */
reason: string | null, figures: { [key in string]: number }, games: number, faults: number, submission: number | null, submitted_ms: number | null, };

export type HandedInMap = { id: number, name: string, author: string, is_own: boolean, time_ms: number,
/**
 * Why one of the team's own would now be left out, as after an amendment.
 */
objection: string | null, };

export type History = { phase: Phase, series: Array<Series>, };

export type Hold = { entry: string,
/**
 * What it has left to do, and how long that should take.
 */
reason: string, };

export type Job = { team: string, submission: number, work: Work, state: SubmissionState, played: number, games: number, };

export type KeeperChoice = { "built_in": string } | { "lua": string } | { "rhai": string };

export type Kit = {
/**
 * By the suffix of their language.
 */
starters: { [key in string]: Array<SourceFile> }, reference: Reference, choices: Array<DropDown>,
/**
 * The rules of a practice game.
 */
rules: Array<[string, string]>, };

export type LadderGame = { number: number, role: string, title: string, time: number, ending: string, fault: ShownFault | null, can_watch: boolean, };

export type LadderGames = { games: Array<LadderGame>,
/**
 * How many more the ladder has still to play.
 */
games_to_come: number, };

export type Lane = {
/**
 * The first grid, in index order, `1` for a wall.
 */
grid: string, position: number, turns: Array<LaneTurn>, };

export type LaneTurn = { route: Array<number>, changes: Array<number>, bump: number | null, walked: number, restarted_from: number | null, position: number, };

export type Language = "lua" | "rhai" | "wasm" | "human" | "python";

export type Limits = { upload_bytes: number, kept_bytes: number, submissions_per_hour: number,
/**
 * There are none in a game without maps.
 */
maps: MapLimits | null, };

export type Local = {
/**
 * Its name in the script.
 */
name: string,
/**
 * Its value as the language would write it, cut short.
 */
value: string, };

export type LogLine = { role: string, turn: number, text: string, };

export type Lookalikes = { teams: Array<string>, reason: string, };

export type MapKit = { limits: MapLimits,
/**
 * The built-ins that can be watched on a map, and at which settings.
 */
players: Array<string>, choices: Array<DropDown>,
/**
 * A map script, and what it may call.
 */
starter: string, reference: Reference, };

export type MapLimits = {
/**
 * How many it may bring, which may be none.
 */
count: number, width: number, height: number, max_frequency: number | null, max_turns: number, };

export type MapNote = { name: string,
/**
 * Why it was not taken.
 */
reason: string | null, };

export type MapNotes = { maps: Array<MapNote>, };

export type MapProblem = { message: string, cell: [number, number], };

export type MapReport = { problems: Array<MapProblem>,
/**
 * How many there are, listed or not.
 */
problem_count: number, sealed_cells: Array<[number, number]>, par: number | null, route: Array<[number, number]>, };

export type MapText = { map: string, };

export type Measure = { key: string, title: string, meaning: string,
/**
 * Whether there is a prize for it.
 */
decides: boolean, decimals: number, lower_is_better: boolean, };

export type Overview = { teams: Array<TeamLine>, queue: Array<Job>, workers: number, final: Final, join_code: string | null,
/**
 * What was read from the roster.
 */
roster: string | null, seed: string, rules: Array<[string, string]>,
/**
 * What staff should know of the rules.
 */
warnings: Array<string>, problem: string | null, events: Array<Event>, space: Space,
/**
 * Teams that may be one.
 */
lookalikes: Array<Lookalikes>, };

export type Pass = { token: string,
/**
 * The address that signs its holder in, relative to the front page.
 */
link: string, };

export type PastContest = { number: number, name: string, url: string, commitment: string, seed: string | null, events: Array<Event>, };

export type Phase = "before" | "open" | "frozen" | "closed" | "revealed";

export type Playground = { games: Array<GameName>, name: string, playground: boolean, game: string, game_title: string, roles: Array<string>, phase: Phase, now_ms: number, closes_ms: number | null, freezes_ms: number | null, you: You | null, };

export type PracticeGame = { summary: string, faults: Array<RoleFault>, fuel: Array<string>, log: Array<LogLine>,
/**
 * The replay's file in base 64. There is none if no game could be played.
 */
replay: string | null, };

export type Progress = { played: number, games: number, };

export type RaceEnding = {
/**
 * Several draw. There are none if nobody got out.
 */
winners: Array<string>, seed: string, keepers: Array<RevealedKeeper>, };

export type RaceKit = { rules: RaceRules, built_ins: Array<BuiltInRule>, starters: [KeeperChoice, KeeperChoice], reference: Reference, };

export type RaceReplay = {
/**
 * The file, in base64.
 */
replay: string, };

export type RaceRules = { size: number, dimensions: number, stride: number, max_turns: number, walls_move_first: boolean, restarts: boolean, has_memory: boolean, clock_ms: number, };

export type RaceSeat = { token: string, };

export type RaceState = { now_ms: number,
/**
 * There is no name for someone who has not joined, nor a keeper or a race.
 */
you: string | null,
/**
 * The one that you have locked.
 */
keeper: KeeperChoice | null, people: Array<Racer>,
/**
 * When those in the lobby who are not ready are given a built-in.
 */
lobby_ends_ms: number | null, is_racing: boolean,
/**
 * The race that you are in, until you ask for a rematch.
 */
race: RaceView | null, };

export type RaceView = { number: number,
/**
 * The turn that the next route is for, from 1.
 */
turn: number, turn_ends_ms: number,
/**
 * What you have committed for it.
 */
route: Array<number> | null,
/**
 * Whose labyrinth you are in, and who is in yours.
 */
keeper: string, rival: string, own_lane: Lane, rival_lane: Lane, ending: RaceEnding | null, };

export type Racer = { name: string, points: number,
/**
 * There is one once their keeper is locked.
 */
seal: string | null, is_away: boolean, is_in_race: boolean, has_committed: boolean, };

export type Reference = { entries: Array<ReferenceEntry>, constants: Array<ReferenceConstant>, sections: Array<ReferenceSection>, };

export type ReferenceConstant = { name: string, value: number, doc: string, };

export type ReferenceEntry = { name: string, doc: string, };

export type ReferenceFunction = { name: string, signature: string, doc: string, price: string, };

export type ReferenceSection = { title: string, functions: Array<ReferenceFunction>, };

export type Regression = { title: string, gain: number, endings: [string, string],
/**
 * A practice game that is given this plays the same again.
 */
trial: Trial, };

export type RevealedKeeper = { author: string, runner: string, choice: KeeperChoice,
/**
 * The seal is the BLAKE3 of the salt and then the hash.
 */
salt: string, hash: string, seal: string, fault: Fault | null, };

export type RoleFault = { role: string | null,
/**
 * The sort of fault.
 */
kind: FaultKind,
/**
 * The name of the plugin at fault.
 */
plugin: string,
/**
 * The turn on which the call began; 0 is the pre-game.
 */
turn: number,
/**
 * The cause. It may hold a script's own text.
 */
message: string,
/**
 * False for the kinds that depend on the machine: `crash` and `watchdog`.
 */
repeatable: boolean,
/**
 * The script file, where the language has one.
 */
file: string | null,
/**
 * The line in that file, from 1.
 */
line: number | null,
/**
 * The column in that line, from 1.
 */
column: number | null,
/**
 * What to try.
 */
hint: string | null,
/**
 * The calls in progress, innermost first.
 */
stack: Array<Frame>, };

export type Series = { entry: string,
/**
 * The time and the value at each change of the first measure.
 */
points: Array<[number, number]>, };

export type ShownFault = RoleFault | { kind: FaultKind, file: string | null, line: number | null, };

export type Source = { files: Array<SourceFile>,
/**
 * The names of its files that are not text, which a draft cannot hold.
 */
binary: Array<string>, can_be_edited: boolean, };

export type SourceFile = { name: string, text: string, };

export type Space = { used: number, left: number | null, };

export type Standing = { rank: number, entry: string, games: number, arrived: number, faults: number, not_repeatable: number, reason: string | null,
/**
 * Only a Python entry has this.
 */
timed?: boolean, } & ({ [key in string]: number | number | { [key in string]: number } | [number, number] | null });

export type Standings = { phase: Phase, revision: number, measures: Array<Measure>, house: Array<string>, version: number, engine: string, name: string, game: string, commitment: string, scoring: string | null, games: number, not_repeatable: Array<string>, standings: Array<Standing>,
/**
 * The first edition has none of these three.
 */
void: Array<string> | null, provisional: boolean | null, unfinished: Array<string> | null, };

export type Submission = { progress: Progress | null,
/**
 * Its figures less the entry's, if both are from the present field.
 */
change: { [key in string]: number } | null, is_being_scored: boolean, id: number,
/**
 * The contest that it was sent to, by its number in the term.
 */
contest: number,
/**
 * Its number among its team's submissions to that, from 1.
 */
number: number, time_ms: number, file_name: string, language: Language | null, state: SubmissionState,
/**
 * Whether it passed, but gave way to another before it was ranked.
 */
is_superseded: boolean,
/**
 * Whether its files were dropped, to make room for newer ones.
 */
is_dropped: boolean, fault: RoleFault | null, check: Check | null,
/**
 * The maps that came with it.
 */
maps: Array<MapNote>, figures: { [key in string]: number } | null, };

export type SubmissionState = "queued" | "playing" | "ranked" | "rejected";

export type SubmissionStatus = { id: number,
/**
 * The contest that it was sent to, by its number in the term.
 */
contest: number,
/**
 * Its number among its team's submissions to that, from 1.
 */
number: number, time_ms: number, file_name: string, language: Language | null, state: SubmissionState,
/**
 * Whether it passed, but gave way to another before it was ranked.
 */
is_superseded: boolean,
/**
 * Whether its files were dropped, to make room for newer ones.
 */
is_dropped: boolean, fault: RoleFault | null, check: Check | null,
/**
 * The maps that came with it.
 */
maps: Array<MapNote>, figures: { [key in string]: number } | null, };

export type Syntax = {
/**
 * The file's first syntax error.
 */
fault: Fault | null, };

export type Team = { name: string,
/**
 * Staff are not given these two.
 */
token: string | null, link: string | null, counts: number | null, chosen: number | null, notices: Array<string>, submissions_left: number,
/**
 * Newest first.
 */
submissions: Array<Submission>,
/**
 * Its submissions to earlier contests, newest first.
 */
earlier_submissions: Array<SubmissionStatus>,
/**
 * Its revealed finals, newest first.
 */
finals: Array<TeamFinal>, };

export type TeamFinal = { contest: number, name: string,
/**
 * How many were ranked.
 */
field: number, measures: Array<Measure>, grade: Grade,
/**
 * Its public page, and its private packet.
 */
page_url: string | null, packet_url: string | null, };

export type TeamLine = { name: string, submissions: number, counts: number | null, is_removed: boolean, has_signed_in: boolean, has_link: boolean,
/**
 * Whether there is a roster, which does not have it.
 */
is_off_roster: boolean, last_ms: number | null, };

export type TeamLink = { name: string, token: string,
/**
 * The address that signs its holder in, relative to the front page.
 */
link: string, };

export type TeamLinks = { links: Array<TeamLink>, };

export type TeamMaps = {
/**
 * The team's own come first, and then any of others' that it may see.
 */
maps: Array<HandedInMap>, are_shared: boolean, };

export type TeamNews = { revision: number,
/**
 * The team's latest submission.
 */
latest: number | null, entry: number | null, };

export type Trial = { lane: Lane, has_escaped: boolean,
/**
 * The first turn on which the keeper changed more than the rules allow, and so nothing.
 */
refused_turn: number | null, fault: Fault | null,
/**
 * What the keeper printed, and on which turn.
 */
log: Array<[number, string]>, };

export type Verdict = "better" | "worse" | "undecided";

export type Watched = { log: Array<LogLine>,
/**
 * The replay's file in base 64. There is none if no game could be played.
 */
replay: string | null, };

export type Work = "check" | "ladder";

export type Working = {
/**
 * The key of that measure.
 */
measure: string, caption: string, headings: Array<string>, rows: Array<Array<string>>, };

export type Workings = { workings: Array<Working>, };

export type You = { "role": "team", name: string, id: number, } | { "role": "staff" };

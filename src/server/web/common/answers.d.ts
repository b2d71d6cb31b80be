// What the server's routes answer, as far as the pages read it. Times are milliseconds since 1970.

export type Phase = 'before' | 'open' | 'frozen' | 'closed' | 'revealed';
export type Language = 'lua' | 'rhai';

export interface Contest {
  name: string;
  playground: boolean;
  game: string;
  game_title: string;
  games?: { game: string, title: string }[];
  roles: string[];
  phase: Phase;
  now_ms: number;
  opens_ms: number;
  closes_ms: number | null;
  freezes_ms: number | null;
  commitment: string;
  rules: [key: string, value: string][];
  explanation: string;
  joining: 'code' | 'roster' | 'open';
  limits: { upload_bytes: number, submissions_per_hour: number };
  you: null | { role: 'team', name: string } | { role: 'staff' };
  /** These two come with the reveal. */
  final_url?: string;
  seed?: string;
}

export interface SourceFile {
  name: string;
  text: string;
}

export interface Reference {
  entries: { name: string, doc: string }[];
  constants: { name: string, value: number, doc: string }[];
  sections: { title: string, functions: { name: string, signature: string, doc: string, price: string }[] }[];
}

export interface Kit {
  starters: Record<Language, SourceFile[]>;
  reference: Reference;
  choices: { key: string, title: string, options: { value: string, title: string }[] }[];
}

export interface Place {
  file?: string | null;
  line?: number | null;
}

/** In a rival's labyrinth, a team is told only the kind and the line. */
export interface Fault extends Place {
  kind: string;
  role?: string | null;
  turn?: number;
  message?: string;
  column?: number | null;
  hint?: string | null;
  stack?: (Place & { function: string })[];
}

export interface LogLine {
  role: string;
  turn: number;
  text: string;
}

export interface PracticeGame {
  summary: string;
  faults: Fault[];
  log: LogLine[];
  fuel: string[];
  replay: string | null;
}

export interface Measure {
  key: string;
  title: string;
  decimals: number;
  lower_is_better: boolean;
}

/** It also has a figure under each measure's key. */
export interface Standing {
  rank: number;
  entry: string;
  games: number;
  arrived: number;
  faults: number;
  /** Only a Python entry has this. */
  timed?: true;
  [key: string]: unknown;
}

export interface Standings {
  phase: Phase;
  measures: Measure[];
  house: string[];
  standings: Standing[];
}

export interface Series {
  entry: string;
  points: [time: number, value: number][];
}

export interface Check {
  games: number;
  warnings: string[];
  faults: Fault[];
  fuel: string[];
}

export interface Submission {
  id: number;
  number: number;
  time_ms: number;
  file_name: string;
  language: string | null;
  state: 'queued' | 'playing' | 'ranked' | 'rejected';
  is_superseded: boolean;
  progress: { played: number, games: number } | null;
  fault: Fault | null;
  check: Check | null;
  figures: Record<string, number | null> | null;
  change: Record<string, number | null> | null;
}

export interface Team {
  name: string;
  /** Staff are not given these two. */
  token: string | null;
  link: string | null;
  counts: number | null;
  chosen: number | null;
  notices: string[];
  submissions_left: number;
  submissions: Submission[];
}

export interface LadderGame {
  number: number;
  role: string;
  title: string;
  ending: string;
  time: number | null;
  fault: Fault | null;
  can_watch: boolean;
}

export interface TeamLink {
  name: string;
  token: string;
  link: string;
}

export interface TeamLine {
  name: string;
  submissions: number;
  counts: number | null;
  is_removed: boolean;
  has_signed_in: boolean;
  last_ms: number | null;
}

export interface Final {
  state: 'waiting' | 'playing' | 'done' | 'failed';
  played: number;
  games: number;
  problem: string | null;
  url: string | null;
}

export interface Overview {
  teams: TeamLine[];
  queue: { team: string, submission: number, work: string, state: string, played: number, games: number }[];
  workers: number;
  final: Final;
  join_code: string | null;
  seed: string;
  rules: Contest['rules'];
  problem: string | null;
}

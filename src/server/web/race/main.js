// A race by hand. The server holds all that matters, so the page only shows what it is told.

import { orSayWhyNot } from '../common/dialogs.js';
import { find, setText } from '../common/dom.js';
import { get, getPatiently, poll, post, reasonFor, signInWith } from '../common/server.js';
import { recall, remember } from '../common/storage.js';
import { bindTheme } from '../common/theme.js';
import { countdown } from '../common/words.js';
import { playLesson } from './lesson.js';
import { Lobby } from './lobby.js';
import { listed } from './people.js';
import { Racing } from './racing.js';

/** @import { RaceKit, RaceSeat, RaceState } from '../common/answers.js' */

const POLL_MS = 400;
const CLOCK_TICK_MS = 200;
const URGENT_MS = 8000;
const TOKEN = 'racer';

bindTheme(find('theme'));
setText(find('contest-name'), 'Minos race');
document.title = 'Minos race';
find('home').removeAttribute('href');
// Each tab may be another person, and a new tab is whoever joined last.
useToken(recall(TOKEN, 'sessionStorage') ?? recall(TOKEN) ?? '');

/** @type {RaceKit} */
const kit = await getPatiently('kit');
const racing = new Racing(kit, act);
/** @type {Lobby | null} */
let lobby = null;
/** @type {RaceState | null} */
let latest = null;
let clockOffsetMs = 0;
/** How many changes have been made. News that was asked for before one is stale. */
let changes = 0;

/** @param {string} token */
function useToken(token) {
  signInWith(token);
  remember(TOKEN, token, 'sessionStorage');
}

/**
 * @param {string} path
 * @param {object} [content]
 */
async function act(path, content) {
  const state = await post(path, content);
  changes++;
  show(state);
}

/** @param {RaceState} state */
function show(state) {
  const { you, race, people } = state;
  if (Boolean(race) !== Boolean(latest?.race)) scrollTo(0, 0);
  const isBackFromRace = latest?.race && !race;
  latest = state;
  clockOffsetMs = state.now_ms - Date.now();
  find('welcome').hidden = you !== null;
  find('lobby').hidden = you === null || race !== null;
  find('racing').hidden = race === null;
  setText(find('whose'), you ?? '');
  setText(find('waiting-for-you'), people.length > 0 ? `Here already: ${listed(people.map(({ name }) => name))}.` : '');
  if (race) {
    racing.show(state, race);
  } else if (you !== null) {
    lobby ??= new Lobby(kit, state, act);
    if (isBackFromRace) lobby.beginRematch();
    lobby.show(state);
  }
}

function showClock() {
  const race = latest?.race;
  const endsMs = race ? !race.ending && race.turn_ends_ms : latest?.lobby_ends_ms;
  find('clock').hidden = !endsMs;
  if (!endsMs) return;
  // A turn's clock stands still while the turn before is played out.
  const leftMs = Math.min(endsMs - Date.now() - clockOffsetMs, race ? kit.rules.clock_ms : Infinity);
  setText(find('clock'), countdown(leftMs).replace(/^0:0?/, ''));
  find('clock').classList.toggle('urgent', leftMs < URGENT_MS);
}

const updateNow = poll(async () => {
  const changesBefore = changes;
  const state = await get('state');
  if (changes === changesBefore) show(state);
}, POLL_MS);
setInterval(showClock, CLOCK_TICK_MS);
find('lesson').hidden = !kit.rules.walls_move_first;
playLesson();

find('joining').onsubmit = async (event) => {
  event.preventDefault();
  try {
    /** @type {RaceSeat} */
    const { token } = await post('join', { name: /** @type {HTMLInputElement} */ (find('name')).value });
    useToken(token);
    remember(TOKEN, token);
    updateNow();
  } catch (error) {
    setText(find('joining-problem'), reasonFor(error));
  }
};
find('another').onclick = () => {
  useToken('');
  location.reload();
};
find('rematch').onclick = () => orSayWhyNot(() => act('rematch'));

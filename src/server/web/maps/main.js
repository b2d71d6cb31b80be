// The map editor.

import { codeArea } from '../code/area.js';
import { explainAtCaret, knownTopics, learnTopics } from '../code/topics.js';
import { askFor, orSayWhyNot } from '../common/dialogs.js';
import { download, fill, find, make, setText, whenFilesArePicked } from '../common/dom.js';
import { faultCard } from '../common/faults.js';
import { bindPanes } from '../common/panes.js';
import { replayFrame } from '../common/replay.js';
import { get, getPatiently, post, reasonFor, upload } from '../common/server.js';
import { belongToTeam, openShell, teamName, turnAway } from '../common/shell.js';
import { recall, remember } from '../common/storage.js';
import { Design } from './design.js';
import { Desk, LONGEST_SIDE } from './desk.js';
import { bindHandIns } from './hand-ins.js';
import { Tools } from './tools.js';

/** @import { MapKit, MapText, PracticeGame, SourceFile } from '../common/answers.js' */

/** A game may take 30 s, after its wait for a worker. */
const PATIENCE_MS = 120_000;
const OWN_WALKER = 'your draft';

const contest = await openShell('Maps');
const owner = teamName(contest) ?? '';
const showPane = bindPanes(['maps', 'script', 'game']);

/**
 * The server reads files and runs scripts, as it does for a hand-in.
 * @param {Desk} desk
 * @param {File} file
 */
async function openFile(desk, file) {
  /** @type {MapText} */
  const { map } = await upload(`map/open?size=${desk.design.width}x${desk.design.height}`, [file], () => {});
  desk.replace(Design.of(JSON.parse(map)));
}

/** @param {Desk} desk */
async function startAnew(desk) {
  const sidesOf = (/** @type {string} */ text) => text.split(/\s*[x×]\s*/i).map(Number);
  const isSide = (/** @type {number} */ side) => Number.isInteger(side) && side >= 2 && side <= LONGEST_SIDE;
  const value = `${desk.limits.width}x${desk.limits.height}`;
  const advice = `Write two sides of 2 to ${LONGEST_SIDE}: 40x30.`;
  const size = await askFor({ title: 'New map', label: 'Width and height', value, verb: 'Create' }, (text) =>
    (sidesOf(text).length === 2 && sidesOf(text).every(isSide) ? null : advice));
  if (size) desk.replace(new Design(sidesOf(size)[0], sidesOf(size)[1]));
}

/** @param {Desk} desk */
function bindButtons(desk) {
  const zoom = (/** @type {number} */ factor) => () => desk.painter.zoom(factor);
  /** @type {Record<string, () => unknown>} By the id of the button. */
  const actions = {
    'undo': () => desk.undo(),
    'redo': () => desk.redo(),
    'new': () => startAnew(desk),
    'open': () => find('opened-file').click(),
    'save': () => download(`${desk.name}.json`, desk.file),
    'mend': async () => desk.replace(Design.of(JSON.parse((await post('map/mend', { map: desk.file })).map))),
    'zoom-in': zoom(1.5),
    'zoom-out': zoom(1 / 1.5),
    'zoom-fit': () => desk.painter.fit(),
  };
  for (const [id, action] of Object.entries(actions)) {
    find(id).onclick = () => orSayWhyNot(async () => action()).then(() => desk.repaint());
  }
  whenFilesArePicked('opened-file', ([file]) => orSayWhyNot(async () => {
    await openFile(desk, file);
    desk.nameField.value = file.name.replace(/\.\w+$/, '');
  }));
  addEventListener('keydown', (event) => {
    const isInText = event.target instanceof Element && event.target.closest('input, textarea, .cm-editor');
    const key = (event.ctrlKey || event.metaKey) && !isInText && event.key.toLowerCase();
    if (key !== 'z' && key !== 'y') return;
    event.preventDefault();
    if (key === 'z' && !event.shiftKey) desk.undo();
    else desk.redo();
  });
}

/**
 * @param {Desk} desk
 * @param {MapKit} kit
 */
function bindScript(desk, { starter, reference }) {
  const storageName = `map script ${owner}`;
  /** @type {SourceFile} */
  const script = recall(storageName) ?? { name: 'script.lua', text: starter };
  const keep = () => remember(storageName, script);
  learnTopics(reference);
  const code = codeArea(find('code-area'), { changed: keep, caretMoved: explainAtCaret, topics: knownTopics });
  code.open(script, script.name);
  /** @type {HTMLSelectElement} */
  const language = find('script-language');
  language.value = script.name.replace('script.', '');
  language.onchange = () => {
    script.name = `script.${language.value}`;
    code.open(script, script.name);
    keep();
  };
  find('run-script').onclick = async () => {
    setText(find('script-problem'), '');
    try {
      await openFile(desk, new File([script.text], script.name));
    } catch (error) {
      setText(find('script-problem'), reasonFor(error));
    }
  };
  find('code-area').onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) find('run-script').click();
  };
}

/** @returns {Promise<SourceFile[]>} */
async function ownWalker() {
  if (!contest.playground) return (await get('draft')).files;
  const shelf = recall('draft timing ');
  return shelf?.[shelf.language]?.files ?? (await get('kit')).starters.lua;
}

/**
 * @param {Desk} desk
 * @param {MapKit} kit
 */
function bindWatching(desk, { players, choices: [settings] }) {
  const select = (/** @type {string} */ ariaLabel, /** @type {string[]} */ names) =>
    make('select', { ariaLabel }, ...names.map((value) => make('option', { value }, value)));
  const walker = select('Walker', [...players, ...contest.you?.role === 'staff' ? [] : [OWN_WALKER]]);
  walker.value = 'explorer';
  const setting = settings && select('Setting', settings.options.map(({ value }) => value));
  fill(find('watching'), walker, setting);
  find('watch').onclick = async () => {
    if (find('watch').ariaDisabled === 'true') return;
    find('watch').ariaDisabled = 'true';
    showPane('game');
    fill(find('summary'), make('span', 'badge busy', 'Playing'));
    find('side').scrollIntoView({ block: 'nearest' });
    try {
      const who = walker.value === OWN_WALKER ? { files: await ownWalker() } : { files: [], built_in: walker.value };
      const order = { ...who, map: desk.file, choices: setting ? { setting: setting.value } : {} };
      /** @type {PracticeGame} */
      const { summary, replay, faults } = await post('practice', order, AbortSignal.timeout(PATIENCE_MS));
      fill(find('summary'), make('b', {}, summary), ...faults.map((fault) => faultCard(fault)));
      fill(find('replay'), replay && replayFrame(desk.name, replay));
    } catch (error) {
      fill(find('summary'), make('span', 'worse', reasonFor(error)));
    } finally {
      find('watch').ariaDisabled = null;
    }
  };
}

if (contest.playground || contest.you && contest.limits.maps) {
  belongToTeam();
  /** @type {MapKit} */
  const kit = await getPatiently('map-kit');
  const takesMaps = kit.limits.count > 0;
  find('hand-in').hidden = find('handed-in').hidden = !takesMaps;
  find('page').hidden = false;
  showPane('maps');
  const desk = new Desk(kit.limits, `map ${owner}`);
  new Tools(desk);
  bindButtons(desk);
  bindScript(desk, kit);
  bindWatching(desk, kit);
  if (takesMaps) bindHandIns(desk, () => showPane('maps'), contest.you?.role === 'team');
} else {
  turnAway('The map editor is for teams of the Timing maze', 'Join the contest, or open your team’s private link.');
}

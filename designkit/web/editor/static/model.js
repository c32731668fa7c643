// The design being edited. Its text lives here; the server turns edits into a new text, and draws that.

import { $, fill } from "../../shared/dom.js";
import { STOPPED, ask } from "../../shared/requests.js";
import { errorMessage } from "../../static/widgets.js";

const RESHAPING = ["add", "delete", "duplicate", "reorder", "group", "ungroup"]; // these give elements new numbers
const listeners = [];
const jobs = [];
let isWorking = false;
let numbering = 0;
let stored = "[]"; // the unsaved sheets, as this tab last read or wrote them

// `side` is the list's side as the server describes it, and `sheet` its text and history.
export const design = { side: null, sheet: null, parts: [], chosen: [], copy: 0, card: 0, width: 600, moved: new Map() };
export const sheets = new Map();

export const when = (names, listener) => listeners.push([names, listener]);
export function tell(name) {
  for (const [names, listener] of listeners) if (names.includes(name)) listener();
}

export const isUnsaved = (sheet) => Boolean(sheet.text) && (sheet.anew || sheet.text !== sheet.saved);
export const isBusy = () => isWorking;

export function call(path, body = {}, { list, back, text, anew } = design.sheet) {
  return ask(`/design/${path}`, { list, back, text, anew, lang: $("lang").value, ...body });
}

export function refuse(error) {
  if (error && !error.details && error.message !== "No answer" && !/fetch|load failed/i.test(error.message)) throw error;
  fill($("design-refusal"), error && errorMessage(error.details ?? STOPPED, { Close: () => refuse(null) }));
}

// One job at a time. A waiting job gives way to a later one with the same key, and a preview to any.
export function later(work, key) {
  if (jobs.at(-1)?.key === "preview") jobs.pop().done();
  if (key && jobs.at(-1)?.key === key) jobs.pop().done();
  const finished = new Promise((done) => jobs.push({ work, key, done }));
  if (!isWorking) run();
  return finished;
}

async function run() {
  $("design").ariaBusy = isWorking = true;
  try {
    for (let job; (job = jobs.shift()); ) job.done(await job.work().catch(refuse));
  } finally {
    $("design").ariaBusy = isWorking = false;
    design.moved.clear();
    tell("idle");
  }
}

export async function bitmap(picture) {
  const letters = atob(picture);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return createImageBitmap(new Blob([bytes]));
}

export function paint(canvas, image) {
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0);
  return canvas;
}

async function draw(edits = []) {
  const answer = await call("draw", { card: design.card, width: design.width, edits });
  if (answer.picture) paint($("design-picture"), await bitmap(answer.picture));
  return answer;
}

// The browser keeps what is not saved, so that a reload or a restart of designkit loses nothing.
function keepUnsaved() {
  const unsaved = listUnsaved();
  if (unsaved === stored) return;
  try {
    localStorage.setItem(design.side.game, unsaved);
    stored = unsaved;
  } catch {
    // Its store is full, and the page still asks before it is closed.
  }
}

function listUnsaved() {
  const lasting = ({ list, back, text, anew, saved, digest }) => ({ list, back, text, anew, saved, digest });
  return JSON.stringify([...sheets].filter(([, sheet]) => isUnsaved(sheet)).map(([key, sheet]) => [key, lasting(sheet)]));
}

// Tabs share one unsaved design. What another has done is a step that Undo takes back.
function takeUnsaved({ game, lists }) {
  const kept = new Map(JSON.parse(localStorage.getItem(game) ?? "[]").filter(([, { list }]) => lists.some(({ id }) => id === list)));
  for (const [key, sheet] of sheets) {
    const next = kept.get(key) ?? { text: sheet.saved, anew: false };
    if (next.text !== sheet.text) remember(null, sheet);
    Object.assign(sheet, next);
  }
  for (const [key, sheet] of kept) if (!sheets.has(key)) sheets.set(key, { ...sheet, past: [], future: [] });
  stored = listUnsaved();
}

addEventListener("storage", ({ key }) => {
  if (!design.side || key !== design.side.game) return;
  later(async () => {
    takeUnsaved(design.side);
    numbering++;
    await read(design.sheet.list, design.sheet.back);
    await drawAgain([]);
  }, "other tab");
});

function show({ parts, cells, error, lost, uncounted = [] }, chosen = design.chosen) {
  Object.assign(design, { parts, cells, error, lost, uncounted, chosen: chosen.filter((index) => parts[index]) });
  parts.forEach((part, index) => Object.assign(part, { index, children: [] }));
  for (const part of parts) parts[part.parent]?.children.push(part);
  keepUnsaved();
  tell("drawn");
}

async function drawAgain(chosen) {
  show(design.sheet.text ? await draw() : { parts: [] }, chosen);
}

export const redraw = () => later(drawAgain, "draw");

function remember(step, sheet = design.sheet) {
  if (!step || sheet.step !== step) sheet.past.push({ text: sheet.text, anew: sheet.anew, chosen: design.chosen });
  Object.assign(sheet, { step, future: [] });
}

// `edits` may be a function, which is called when its turn comes. Edits with one `step` are undone together.
export function edit(edits, step) {
  const madeFor = numbering;
  return later(async () => {
    const list = edits instanceof Function ? edits() : madeFor === numbering ? edits : [];
    if (!list.length) return;
    const answer = await draw(list).catch(async (error) => {
      await drawAgain();
      throw error;
    });
    refuse(null);
    if (answer.text !== design.sheet.text) remember(step);
    design.sheet.text = answer.text;
    const isReshaped = list.some((each) => RESHAPING.includes(each.do));
    if (isReshaped) [numbering, design.copy] = [numbering + 1, 0];
    if (isReshaped) design.moved.clear();
    show(answer, answer.chosen ?? (isReshaped ? [] : design.chosen));
  }, edits instanceof Function ? null : step);
}

// Shows what the edits would do, and keeps nothing.
export function preview(edits) {
  const madeFor = numbering;
  return later(async () => madeFor === numbering && draw(edits).catch(() => {}), "preview");
}

export function choose(chosen, copy = 0) {
  Object.assign(design, { chosen, copy });
  design.sheet.step = null;
  tell("chosen");
}

export function showCard(card) {
  design.card = (card + design.side.cards.length) % design.side.cards.length;
  redraw();
}

async function become({ text, anew, chosen = [] }) {
  const { sheet } = design;
  const isOtherFile = sheet.anew !== anew;
  Object.assign(sheet, { text, anew, step: null });
  numbering++;
  if (isOtherFile) await read(sheet.list, sheet.back);
  await drawAgain(chosen);
}

// From "past" to undo, and from "future" to redo.
export function travel(from, to) {
  return later(async () => {
    const { sheet } = design;
    if (!sheet[from].length) return;
    sheet[to].push({ text: sheet.text, anew: sheet.anew, chosen: design.chosen });
    await become(sheet[from].pop());
  });
}

// The text may be a function that fetches it.
export function replaceText(text, anew) {
  return later(async () => {
    const next = { text: text instanceof Function ? await text() : text, anew };
    remember();
    await become(next);
  });
}

async function read(list, back) {
  const known = sheets.get(`${back} ${list}`);
  const side = await call("open", {}, { list, back, anew: known?.anew ?? false });
  const key = `${side.back} ${side.list}`;
  if (!sheets.size) takeUnsaved(side);
  if (!known && sheets.get(key)?.anew) return read(side.list, side.back);
  if (!sheets.has(key)) sheets.set(key, { list: side.list, back: side.back, text: "", anew: false, digest: null });
  const sheet = sheets.get(key);
  sheet.theirs = null;
  if (sheet.digest !== side.digest) {
    // Our undo would take back what another program saved, so its history starts afresh.
    const onDisk = { saved: side.text, digest: side.digest, past: [], future: [] };
    if (!isUnsaved(sheet) || sheet.text === side.text) Object.assign(sheet, onDisk, { text: side.text, anew: false });
    else if (sheet.anew || !side.digest) Object.assign(sheet, onDisk, { anew: true });
    else sheet.theirs = { ...onDisk, text: side.text };
    if (sheet === design.sheet) [numbering, design.chosen] = [numbering + 1, []];
  }
  if (sheet !== design.sheet) {
    [numbering, design.chosen, design.parts] = [numbering + 1, [], []];
    $("design-picture").width += 0; // which wipes the other side's picture
  }
  if (design.side?.list !== side.list || design.card >= side.cards.length) design.card = side.first;
  Object.assign(design, { side, sheet });
  tell("opened");
}

export function open(list, back) {
  return later(async () => {
    await read(list ?? design.sheet?.list ?? "", back ?? design.sheet?.back ?? false);
    await drawAgain();
  }, `open ${list} ${back}`);
}

// When the file has changed meanwhile: take its text, or keep ours as another file.
export function settle(keepsOurs) {
  const { sheet } = design;
  Object.assign(sheet, sheet.theirs, keepsOurs && { text: sheet.text, anew: true });
  numbering++;
  return keepsOurs ? save() : open();
}

export function save() {
  return later(async () => {
    let shown = design.sheet;
    try {
      for (const sheet of [...sheets.values()].filter(isUnsaved)) {
        await call("save", { digest: sheet.digest }, sheet).catch((error) => {
          shown = sheet;
          throw error;
        });
        const { text, digest } = await call("open", { anew: false }, sheet);
        const earlier = (steps) => steps.filter((step) => step.text && step.anew === sheet.anew).map((step) => ({ ...step, anew: false }));
        Object.assign(sheet, { past: earlier(sheet.past), future: earlier(sheet.future) });
        Object.assign(sheet, { saved: sheet.text, digest: text === sheet.text ? digest : null, anew: false, step: null });
      }
      refuse(null);
    } catch (error) {
      refuse(error); // which gives way to the question, if another program has changed the file
    } finally {
      await read(shown.list, shown.back);
      await drawAgain();
    }
  });
}

export async function upload(file) {
  const form = new FormData();
  form.append("file", file);
  if (file.size > 80e6) throw { details: { place: file.name, cause: "The file is larger than the limit of 40 MB.", remedy: "Scale it down." } };
  const answer = await ask("/design/upload", form);
  await read(design.sheet.list, design.sheet.back);
  return answer;
}

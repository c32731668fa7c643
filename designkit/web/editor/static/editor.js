// The Design tab: choosing a side and a way to start, saving, and the keys.

import "./inspector.js";
import "./layers.js";
import "./strip.js";
import { $, el, fill, fillWhenChanged, pause } from "../../shared/dom.js";
import { on, state } from "../../static/store.js";
import { errorMessage, fillSelect, lookName, message, onChosen } from "../../static/widgets.js";
import { addPicture } from "./adding.js";
import { duplicate, group, nudge, remove, restack, ungroup } from "./arranging.js";
import { columnNames, menu } from "./controls.js";
import { bitmap, call, choose, design, edit, isBusy, isUnsaved, later, open, paint, refuse, replaceText, save, settle, sheets, showCard, tell, travel, when } from "./model.js";
import { chosenParts, parentOf, topParts } from "./parts.js";
import { PICTURES, chooseFile, takeFile } from "./picker.js";
import { cancelDrag } from "./stage.js";

const isShown = () => document.body.dataset.view === "design";
const showTab = () => document.querySelector("nav [data-view=design]").click();
const hasUnsaved = () => [...sheets.values()].some(isUnsaved);
const isOwed = () => hasUnsaved() && !design.side.is_example;
const reminders = [el("div"), el("div")];
let [isStarting, looksOf, saves, switching] = [false, null, null, Promise.resolve()];

const inLook = (look) => async () => (await call("start", { look })).text;

// Unsaved work is first put among the earlier designs.
async function start(fetchText) {
  await replaceText(async () => {
    const [{ sheet }, text] = [design, await fetchText()];
    if (isUnsaved(sheet) && sheet.text !== sheet.started) await call("keep");
    return (sheet.started = text);
  }, true);
  showStart(false);
}

async function startFromFrame(file) {
  const picture = (await takeFile(file, PICTURES))?.picture;
  if (!picture) return;
  await start(inLook(""));
  await addPicture(picture, null, true);
  choose([]);
}

async function showLooks() {
  const side = (looksOf = design.side);
  const { looks, others } = await call("looks");
  const tile = async (label, picture, fetchText) =>
    el("button", { onclick: () => start(fetchText) }, picture ? paint(el("canvas"), await bitmap(picture)) : el("span.blank-card", {}, "Needs mending"), label);
  const lookTiles = await Promise.all(looks.map(({ name, picture }, at) => tile(at || design.sheet.saved ? lookName(name) : "The current look", picture, inLook(name))));
  const otherTiles = await Promise.all(others.map(({ name, picture, text }) => tile(`Earlier: ${name.replace(".xml.j2", "")}`, picture, () => text)));
  if (side !== looksOf) return;
  fill($("design-looks"), lookTiles);
  fill($("design-others"), otherTiles);
}

function forgetLooks() {
  looksOf = null;
  fill($("design-looks"));
  fill($("design-others"));
}

function showStart(isWanted) {
  isStarting = isWanted;
  $("design-start").hidden = !isStarting && Boolean(design.sheet.text);
  $("design").classList.toggle("starting", !$("design-start").hidden);
  $("design-stay").hidden = !design.sheet.text;
  if ($("design-start").hidden) forgetLooks();
  else if (looksOf !== design.side) showLooks().catch(refuse);
}

function showStatus() {
  const { side, sheet } = design;
  const example = "This is an example that comes with designkit: try anything, but it cannot be saved.";
  const unsaved = isUnsaved(sheet) ? `Not saved yet: ${side.file}` : hasUnsaved() && "Another side is not saved yet.";
  const printed = !side.back ? "" : ($("layout").value || side.layout) === "fronts" ? ". To print it, choose Backs under Download." : ". The card sheets are printed with this back.";
  $("design-status").textContent = side.is_example ? example : unsaved || (sheet.digest ? `Saved: ${side.file}${printed}` : "");
  $("design-undo").disabled = !sheet.past.length;
  $("design-redo").disabled = !sheet.future.length;
  $("design-discard").disabled = !isUnsaved(sheet);
  $("design-save").disabled = !hasUnsaved();
  const reminder = () => message("", "", "Your design is not saved, so the cards and downloads do not show it yet.", "", { "Save the design": () => save().then(() => hasUnsaved() && showTab()) });
  for (const box of reminders) fillWhenChanged(box, isOwed(), () => isOwed() && reminder());
  const choices = { "Take the file, and drop my changes": () => settle(false), "Save mine as a new file": () => settle(true) };
  fillWhenChanged($("design-conflict"), Boolean(sheet.theirs), () => sheet.theirs && message("", side.file, "Another program has changed this file, and it will not be overwritten.", "", choices));
  if (sheet.theirs) refuse(null);
}

function askForColumn(lost) {
  const question = message("bad", `This design uses a column “${lost}”, which the list does not have.`, "If you renamed it, choose its new name. The whole side follows.", design.error.place);
  const columns = columnNames((each) => each.is_column).map((name) => [name, name]);
  const follow = (column) => edit([{ do: "rename", lost, column }]);
  const names = menu("Its new name", [["", "Choose a column…"], ...columns], "", (column) => column && follow(column));
  question.append(el("div.buttons", {}, names, el("button", { onclick: () => follow(null) }, "I deleted it: leave it blank")));
  return question;
}

// The page's banner for a column that is gone leads here, and gives way to the question.
function showBanner() {
  const { cause = "", place = "" } = state.error ?? {};
  const isLost = cause.startsWith("the list has no column");
  $("error").classList.toggle("asked", isLost && place.startsWith(`${design.side?.file},`));
  if (!isLost || $("error").querySelector("button")) return;
  const onclick = () => {
    showTab();
    openSide(undefined, cause.includes("(the back of"));
  };
  $("error").firstChild?.append(el("button", { onclick }, "Choose its new name"));
}

on(["error"], () => queueMicrotask(showBanner));
when(["opened"], showBanner);
when(["opened"], () => {
  const { lists, list, kinds, back, size } = design.side;
  const { kind } = lists.find(({ id }) => id === list);
  fillSelect($("design-list"), lists.map(({ id }) => id), list);
  fillSelect($("design-kind"), Object.keys(kinds), kind, (each) => `as ${kinds[each]}`);
  $("design-list").hidden = $("design-kind").hidden = lists.length < 2;
  $("design-sides").hidden = kind === "die";
  [$("design-front").ariaPressed, $("design-back").ariaPressed] = [!back, back];
  $("design").style.setProperty("--ratio", size[0] / size[1]);
});

when(["drawn"], () => {
  showStart(isStarting);
  showStatus();
  const isElsewhere = design.sheet.text && !design.error && !design.parts.some((part) => part.tag === "card");
  const elsewhere = message("", "", "This template takes the card from another file. Press Start again to design one here.");
  fill($("design-error"), design.lost ? askForColumn(design.lost) : design.error ? errorMessage(design.error) : isElsewhere && elsewhere);
  $("design-picture").classList.toggle("stale", Boolean(design.error));
});

// Adding a file takes several jobs, and all of them are for the side on which it began.
function openSide(list, back) {
  switching = switching.then(async () => {
    while (isBusy()) await pause(20);
    isStarting = false;
    forgetLooks();
    open(list, back);
  });
}

$("design-list").onchange = () => openSide($("design-list").value);
onChosen($("design-kind"), async () => {
  const kind = $("design-kind").value;
  await later(() => call("kind", { kind }));
  openSide();
});
$("design-front").onclick = () => openSide(undefined, false);
$("design-back").onclick = () => openSide(undefined, true);
$("design-again").onclick = () => showStart(true);
$("design-stay").onclick = () => showStart(false);
$("design-blank").onclick = () => start(inLook(""));
$("design-frame").onclick = async () => startFromFrame(await chooseFile(PICTURES));
$("design-start").ondrop = (event) => startFromFrame(event.dataTransfer.files[0]);
$("design-undo").onclick = () => travel("past", "future");
$("design-redo").onclick = () => travel("future", "past");
$("design-discard").onclick = () => (design.sheet.theirs ? settle(false) : replaceText(design.sheet.saved, false));
$("design-save").onclick = save;

function escape() {
  const around = chosenParts()[0] && parentOf(chosenParts()[0]);
  if (!cancelDrag()) choose(around && around.tag !== "card" ? [around.index] : []);
}

// Tab goes from one part to the next, and after the last it leaves the card.
function chooseNext(by) {
  const parts = topParts().filter((part) => part.boxes.length).reverse();
  const next = parts[parts.findLastIndex((part) => design.chosen.includes(part.index)) + by];
  choose(next ? [next.index] : []);
  return Boolean(next);
}

const press = (label) => () => $("design-inspector").querySelector(`[aria-label=${label}]`)?.click();
let copied = [];
const KEYS = {
  "ctrl+z": () => travel("past", "future"),
  "ctrl+shift+z": () => travel("future", "past"),
  "ctrl+y": () => travel("future", "past"),
  "ctrl+d": duplicate,
  "ctrl+g": group,
  "ctrl+shift+g": ungroup,
  "ctrl+c": () => (copied = [design.sheet, design.parts.length, design.chosen]),
  "ctrl+v": () => {
    if (copied[0] === design.sheet && copied[1] === design.parts.length) choose(copied[2]);
    if (copied[0] === design.sheet) duplicate();
  },
  "ctrl+a": () => choose(topParts().filter((part) => part.boxes.length).map((part) => part.index)),
  "ctrl+b": press("Bold"),
  "ctrl+i": press("Italic"),
  "ctrl+arrowup": () => restack(1),
  "ctrl+arrowdown": () => restack(-1),
  "ctrl+shift+arrowup": () => restack(Infinity),
  "ctrl+shift+arrowdown": () => restack(-Infinity),
  delete: remove,
  backspace: remove,
  escape,
  pageup: () => showCard(design.card - 1),
  pagedown: () => showCard(design.card + 1),
};
for (const [key, dx, dy] of [["arrowleft", -1, 0], ["arrowright", 1, 0], ["arrowup", 0, -1], ["arrowdown", 0, 1]]) {
  KEYS[key] = () => nudge(dx / 10, dy / 10);
  KEYS[`shift+${key}`] = () => nudge(dx, dy);
}

// These go before the page's own keys, which are for the draft.
addEventListener("keydown", (event) => {
  if (!isShown() || !design.sheet || document.querySelector("dialog[open], :popover-open")) return;
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + (event.shiftKey ? "shift+" : "") + event.key.toLowerCase();
  const isTyping = event.target.matches("input[type=text], textarea") || (event.target.matches("select, [type=range]") && !key.startsWith("ctrl"));
  if (["ctrl+s", "ctrl+z", "/"].includes(key)) event.stopPropagation();
  if (key === "ctrl+s" || (isTyping && key === "escape")) $("design-stage").focus({ preventScroll: true });
  if (key === "ctrl+s") save();
  else if (event.target === $("design-stage") && key.endsWith("tab")) return chooseNext(event.shiftKey ? -1 : 1) && event.preventDefault();
  else if (event.target === $("design-stage") && key === "enter") tell("entered");
  else if (!isTyping && KEYS[key]) KEYS[key]();
  else return;
  event.preventDefault();
}, true);

addEventListener("beforeunload", (event) => isOwed() && event.preventDefault());
reminders[0].id = "design-reminder";
$("tray").append(reminders[0]);
$("downloads").prepend(reminders[1]);
$("lang").addEventListener("change", () => isShown() && open());
new MutationObserver(() => isShown() && open()).observe(document.body, { attributeFilter: ["data-view"] });
on(["saves"], () => {
  if (isShown() && saves !== null && saves !== state.saves) open();
  saves = state.saves;
});
if (isShown()) open();

// The Versions tab. What is typed about a game stays in the browser until its row is in the file.

import { $, el, fill } from "../shared/dom.js";
import { download } from "./downloads.js";
import { on, post, state } from "./store.js";
import { fillList, fillSelect } from "./widgets.js";

const [keeping, paper] = [$("keep-version"), $("paper-game")];
const typed = (form) => Object.fromEntries(new FormData(form));
const draftKey = () => `paper game ${state.game.title}`;
let [isShown, asked, suggested, usual, lastPlayed, shownSince] = [false, 0, "", "", null, null];
let [listedWarnings, madeFrom, submitted] = [[], "", null];

async function refresh() {
  if (!isShown || !state.game || state.error) return;
  const { mode, players } = state.game.menus;
  const listed = await post("/versions", {});
  if (!listed) return;
  followFiles(JSON.stringify([listed.current ?? state.saves, listed.played])); // a print counts among the saves
  const names = listed.versions.map(({ name }) => name).reverse();
  const strays = Object.entries(listed.played).filter(([name, lines]) => lines.length && !names.includes(name));
  fill($("version-list"), [...listed.versions.map((version) => row(version, listed)).reverse(), ...strays.map(strayRow)]);
  listedWarnings = listed.warnings;
  fillList($("version-warnings"), listedWarnings);
  $("version-now").textContent = listed.current
    ? `Your files are those of ${listed.current}.`
    : names.length ? "Your files differ from every version." : "No version has been kept yet.";

  const name = keeping.elements.name;
  if (name.value === suggested) name.value = suggested = nextName(names);

  const { version: typedVersion, mode: typedMode, ...answers } = JSON.parse(localStorage.getItem(draftKey())) ?? {};
  usual = listed.current ?? names[0] ?? "";
  const played = typedVersion ?? (names.includes(lastPlayed) ? lastPlayed : usual);
  const label = (each) => (names.includes(each) ? each : each ? `${each} (deleted)` : "Not known");
  fillSelect(paper.elements.version, [...new Set([...names, played, ""])], played, label);
  fillSelect(paper.elements.mode, mode.offered, mode.offered.includes(typedMode) ? typedMode : mode.chosen);
  const together = String(players.offered) === "1" || listed.together || state.playtest?.now?.cooperation;
  paper.elements.winner.placeholder = together ? "won or lost" : "Seat 2";
  $("paper-mode").hidden = mode.offered.length < 2;
  for (const [field, value] of Object.entries(answers)) paper.elements[field].value = value;
}

// The latest numbered name, counted on: 0.3 after 0.2, Beta 2 after Beta 1. `names` has the latest first.
function nextName(names) {
  const [, start = "v", last = 0] = names.map((each) => /^((?:v|[^\d-]+(?=[\d.]+$))?(?:\d+\.)*)(\d{1,3})\b/i.exec(each)).find(Boolean) ?? [];
  let number = Number(last) + 1;
  while (names.includes(start + number)) number++;
  return start + number;
}

function row({ name, kept, note, same_as }, { current, played }) {
  const day = new Date(kept).toLocaleDateString(undefined, { dateStyle: "medium" });
  const onclick = () => showChanges(name);
  return el(
    "li",
    {},
    el("div", {}, el("b", {}, name), " ", el("span.soft.small", {}, day)),
    current && [name, same_as].includes(current) ? el("span.chip.good", {}, "now") : el("button", { onclick, ariaLabel: `Changes since ${name}` }, "Changes"),
    el("button", { onclick: ({ target }) => download(target, "sheets", { version: name === current ? "" : name }), ariaLabel: `Print ${name}` }, "Print"),
    el("button", { onclick: () => copyOut(name), ariaLabel: `Copy ${name} as a new game`, title: "Copy it as a new game" }, "Copy"),
    [note, same_as && `The same files as ${same_as}.`, ...(played[name] ?? [])].map((text) => text && el("p.small", {}, text)),
  );
}

// Games that belong to no kept version.
const strayRow = ([name, lines]) => el("li", {}, el("div.soft", {}, `Version ${name}`), lines.map((text) => el("p.small", {}, text)));

async function copyOut(version) {
  const name = prompt(`Version ${version} becomes a game of its own. What is it called?`, `${state.game.title} again`);
  if (name && (await post("/versions/copy", { version, name }))) location.assign("/start/");
}

const showChanges = (since, scrolls) => showPage({ since, lang: $("lang").value }, `Finding what changed since ${since}…`, scrolls);

// A page never outlives what it was made from. The chart may take minutes, so it waits to be asked for again.
function followFiles(now) {
  const isStale = asked && now !== madeFrom;
  madeFrom = now;
  if (!isStale) return;
  if (shownSince) return showChanges(shownSince, false);
  asked++;
  show(null, "The game or its results have changed. Choose Chart to draw it again.");
}

function show(made, hint) {
  $("version-hint").textContent = hint;
  $("version-hint").hidden = !hint;
  $("version-page").hidden = $("version-links").hidden = !made;
  fillList($("version-page-warnings"), made?.warnings.filter((each) => !listedWarnings.includes(each)) ?? []);
}

async function showPage(body, waiting, scrolls = true) {
  const mine = ++asked;
  shownSince = body.since;
  show(null, waiting);
  if (scrolls) $("version-hint").scrollIntoView({ block: "nearest" });
  const made = await post("/versions/page", body);
  if (mine !== asked) return;
  show(made, "");
  if (!made) return;
  $("version-page").src = $("open-version-page").href = $("save-version-page").href = made.link;
  $("save-version-page").download = made.name;
  $("print-since").hidden = !made.has_new_cards;
  $("print-since").onclick = ({ target }) => download(target, "changed", { since: body.since });
}

// One at a time, so that a double click adds one row. A refusal leaves the form as it is.
function onSubmit(form, path, done) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [body, controls] = [typed(form), [...form.elements]];
    for (const control of controls) control.disabled = true;
    const answer = await (submitted = post(path, body));
    for (const control of controls) control.disabled = false;
    if (!answer) return;
    form.reset();
    done(answer, body);
    refresh();
  };
}

onSubmit(keeping, "/versions/keep", () => ([suggested, lastPlayed] = ["", null]));
onSubmit(paper, "/versions/game", ({ file, warning }, { version }) => {
  lastPlayed = version && version !== usual ? version : null; // an evening's games are often of one old version
  localStorage.removeItem(draftKey());
  $("paper-saved").textContent = `Added to ${file}. ${warning}`;
});

paper.oninput = () => {
  const draft = typed(paper);
  if (!usual) delete draft.version; // with no version to choose from, "Not known" was no choice
  localStorage.setItem(draftKey(), JSON.stringify(draft));
  $("paper-saved").textContent = "";
};

$("show-chart").onclick = async () => {
  await submitted; // or a version or a game that is just being added would make the chart stale at once
  await refresh();
  const { mode, players, bots } = state.game.menus;
  const waiting = state.playtest ? "Bots are playing each version. The first time, this can take minutes…" : "Drawing…";
  showPage({ mode: mode.chosen, players: Number(players.chosen), bots: bots.chosen }, waiting);
};

export function showVersions(shown) {
  isShown = shown;
  refresh();
}

$("lang").addEventListener("change", () => shownSince && showChanges(shownSince)); // each language has its own swaps
on(["saves", "game"], refresh);
addEventListener("focus", refresh); // results.csv may have been saved in a spreadsheet
addEventListener("storage", ({ key, newValue }) => {
  if (!state.game || key !== draftKey() || newValue) return;
  paper.reset(); // another tab has added the game that both were showing
  refresh();
});

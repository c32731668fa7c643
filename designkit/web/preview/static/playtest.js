// The playtest's controls, its findings, and the draft against the saved game.

import { $, el, fillWhenChanged } from "../shared/dom.js";
import { bar, errorMessage, fillSelect, number, signed } from "./widgets.js";
import { cooperation } from "./cooperative.js";
import { watchFinding } from "./play.js";
import { act, on, state } from "./store.js";

const MENUS = ["mode", "players", "bots"];
const NAMES = { turns: "Turns", seat_gap: "Gap between seats", side_gap: "Gap between sides", win_rate: "Games won" };

const isShare = (metric) => /^(endings\.|.*_gap$|win_rate$)/.test(metric);
const nameOf = (metric) => NAMES[metric] ?? metric.replace(/^endings\./, "Ends: ").replace(/^tracked\./, "");
const scaled = (metric, value) => (isShare(metric) ? 100 * value : value);
let impacts = new Map();

export const impactOf = (card) => impacts.get(card.id);

function figure(metric, measure) {
  if (measure?.value == null) return el("td", {}, "–");
  const shown = (value) => scaled(metric, value).toFixed(1) + (isShare(metric) ? "%" : "");
  const title = measure.interval ? `95% interval: ${measure.interval.map(shown).join(" to ")}` : "";
  return el("td", { title }, shown(measure.value));
}

function difference({ name, saved, now, clear }) {
  if (!saved || !now) return el("td");
  const title = clear ? "The two intervals do not overlap" : "Within the noise";
  const change = signed(scaled(name, now.value - saved.value), 1);
  return el("td", {}, el("span", { className: clear ? "chip" : "chip noise", title }, change));
}

function table(metrics, compared) {
  const rows = metrics.map((metric) => {
    const [before, after] = [metric.saved, metric.now].map((measure) => figure(metric.name, measure));
    return el("tr", {}, el("td", {}, nameOf(metric.name)), ...(compared ? [before, after, difference(metric)] : [after]));
  });
  const headings = ["", "Saved", "Draft", "Change"].map((heading) => el("th", {}, heading));
  return el("table", {}, compared && el("tr", {}, ...headings), ...rows);
}

function winBars(wins) {
  const most = Math.max(0.01, ...wins.map(([, won]) => won.interval?.[1] ?? won.value));
  const rows = wins.map(([name, won]) => {
    const row = bar(name, won.value / most, `${(100 * won.value).toFixed(1)}%`);
    if (won.interval) {
      const [low, high] = won.interval.map((end) => (100 * end) / most);
      const whisker = el("u");
      Object.assign(whisker.style, { left: `${low}%`, width: `${high - low}%` });
      row.querySelector(".track").append(whisker);
    }
    return row;
  });
  return el("div.bars", {}, ...rows);
}

const button = (label, onclick, kind = "") => el("button", { className: `watch ${kind}`, onclick }, label);

function finding({ text, advice, game, turn, change, tool, mode }, at, stale) {
  const buttons = [
    change && button("Put it in the draft", () => act("adopt", change), "primary"),
    mode && button(`Go to “${mode}”`, () => act("choose", { menu: "mode", value: mode })),
    tool === "tune" && !mode && button("Look for a change", () => act("tune", { on: true }), "primary"),
    game && button(turn ? `Watch turn ${turn}` : "Watch a game", () => watchFinding(at, text, turn)),
    tool === "audit" && button("Open the audit", () => document.querySelector("nav [data-view=audit]").click()),
  ];
  return el("li", {}, el("strong", {}, text), el("span.soft", {}, advice), stale ? [] : buttons.filter(Boolean).flatMap((each) => [each, " "]));
}

function findings(result, stale) {
  if (result.findings.length) return el("ol.findings", {}, ...result.findings.map((each, at) => finding(each, at, stale)));
  if (!result.verdict || stale) return el("p.soft", {}, "The checks have not run yet.");
  const [, headline, limits] = result.verdict.match(/^(.*?\.)(.*)$/);
  return el(result.all_clear ? "p.all-well" : "p", {}, headline, el("span.soft.small", {}, limits));
}

// The page starts with the quick playtest. One button asks for the next longer one, and another goes back.
function trust({ trust, trust_text }) {
  const tone = { settled: "good", learning: "warn", beaten: "bad" }[trust];
  if (!tone) return trust_text ? el("p.soft.small", {}, trust_text) : "";
  const { offered, chosen } = state.game.menus.effort;
  const [longer, choose] = [offered[offered.indexOf(chosen) + 1], (value) => () => act("choose", { menu: "effort", value })];
  const buttons = [longer && button("Train longer, and check more", choose(longer)), chosen !== offered[0] && button("Back to quick", choose(offered[0]))];
  return el("p.soft.small", {}, el("span", { className: `chip ${tone}` }, trust), " ", trust_text, el("br"), buttons.filter(Boolean).flatMap((each) => [each, " "]));
}

function showResults() {
  const { playtest } = state;
  $("playtest").hidden = document.querySelector("nav [data-view=play]").hidden = !playtest;
  $("no-rules").hidden = Boolean(playtest) || !state.game;
  const errors = playtest?.errors ?? [];
  const labelled = (error) => errorMessage({ ...error, place: [`${error.whose} fails`, error.place].filter(Boolean).join(": ") });
  for (const id of ["playtest-errors", "playtest-messages"]) fillWhenChanged($(id), errors, () => errors.map(labelled));
  impacts = new Map(playtest?.stale === false ? playtest.card_ids.map((id, at) => [id, playtest.now.impacts[at]]) : []);
  if (!playtest) return;
  const { now, stage, share, stale, compared } = playtest;
  $("stage").textContent = stage ?? (now ? `${number(now.games)} games` : "");
  $("early").textContent = playtest.early;
  $("progress").value = stage ? share : 0;
  $("playtest").ariaBusy = Boolean(stage);
  $("results").classList.toggle("stale", stale);
  if (!now) return $("results").replaceChildren();
  const goals = now.goals.map(({ title, verdict, outcome }) => el("span", { className: `chip ${verdict}` }, `${title}: ${outcome === "unclear" ? "too close to call" : outcome}`));
  const sections = [el("div", {}, trust(now), findings(now, stale)), el("p.goals", {}, ...goals), table(playtest.table, compared && !stale)];
  $("results").replaceChildren(
    ...(compared ? sections.reverse() : sections), // with a draft, what it changes comes first
    ...Object.entries(now.wins).flatMap(([by, wins]) => [el("h3", {}, `Wins by ${by}`), winBars(wins)]),
    ...(now.cooperation ? cooperation(now.cooperation) : []),
    el(
      "p",
      { className: "soft small" },
      [...impacts.values()].some(Boolean) ? "The figure on a card is how many more games in 100 a player wins by getting it; grey is within the noise. " : "",
      "Bots are not people",
      compared ? ", and their training has luck in it, so a small change may be chance." : ".",
    ),
  );
}

// The second click of a double click would find the change gone.
function tuning({ stage, lines, has_change, error }) {
  return [
    stage && el("p", {}, el("strong", {}, "Looking for a change. "), `This can take a few minutes. ${stage}…`),
    error && errorMessage(error),
    ...lines.map((line) => (line.startsWith(" ") ? el("p.detail", {}, line) : el("p", {}, el("strong", {}, line)))),
    has_change && button("Put it in the draft", ({ detail }) => detail < 2 && act("adopt-tuned"), "primary"),
    " ",
    button(stage ? "Stop" : "Close", () => act("tune", { on: false })),
  ].filter(Boolean);
}

function showTuning() {
  const isNew = !$("tuning").hasChildNodes();
  $("tuning").replaceChildren(...(state.tuning ? tuning(state.tuning) : []));
  if (isNew && state.tuning) $("tuning").scrollIntoView({ block: "center" });
}

function showChoices() {
  const { menus } = state.game;
  $("mode-label").hidden = menus.mode.offered.length < 2;
  for (const name of MENUS) fillSelect($(name), menus[name].offered, menus[name].chosen);
}

on(["playtest", "game"], showResults);
on(["tuning"], showTuning);
on(["game"], showChoices);
for (const name of MENUS) {
  $(name).onchange = () => act("choose", { menu: name, value: $(name).value });
}

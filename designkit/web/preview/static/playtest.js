// The playtest's controls, its findings, and the draft against the saved game.

import { $, bar, fillSelect, make, number, showError, signed } from "./dom.js";
import { act, on, state } from "./server.js";

const MENUS = ["mode", "players", "bots"];
const NAMES = { turns: "Turns", seat_gap: "Seat gap", side_gap: "Side gap", win_rate: "Games won", deck_size: "Cards" };

const isShare = (metric) => /^(endings\.|.*_gap$|win_rate$)/.test(metric);
const nameOf = (metric) => NAMES[metric] ?? metric.replace(/^endings\./, "Ends: ").replace(/^tracked\./, "");
const scaled = (metric, value) => (isShare(metric) ? 100 * value : value);
const digits = (metric) => (metric === "deck_size" ? 0 : 1);

function figure(metric, measure) {
  if (measure?.value == null) return make("td", {}, "–");
  const shown = (value) => scaled(metric, value).toFixed(digits(metric)) + (isShare(metric) ? "%" : "");
  const title = measure.interval ? `95% interval: ${measure.interval.map(shown).join(" to ")}` : "";
  return make("td", { title }, shown(measure.value));
}

function difference(metric, before, after) {
  if (before?.value == null || after?.value == null) return make("td");
  const [a, b] = [before, after].map((measure) => measure.interval ?? [measure.value, measure.value]);
  const apart = a[1] < b[0] || b[1] < a[0];
  const title = apart ? "The two intervals do not overlap" : "Within the noise";
  const change = signed(scaled(metric, after.value - before.value), digits(metric));
  return make("td", {}, make("span", { className: apart ? "chip" : "chip noise", title }, change));
}

function table(now, saved, compared) {
  const metrics = Object.keys({ ...now.metrics, ...saved?.metrics }).filter((metric) => {
    const values = [now, saved].map((result) => result?.metrics[metric]?.value).filter((value) => value != null);
    return metric !== "deck_size" && values.some((value) => !isShare(metric) || value !== 1);
  });
  const rows = metrics.map((metric) => {
    const [before, after] = [saved?.metrics[metric], now.metrics[metric]];
    const cells = compared
      ? [figure(metric, before), figure(metric, after), difference(metric, before, after)]
      : [figure(metric, after)];
    return make("tr", {}, make("td", {}, nameOf(metric)), ...cells);
  });
  const headings = ["", "Saved", "Draft", "Change"].map((heading) => make("th", {}, heading));
  return make("table", {}, compared && make("tr", {}, ...headings), ...rows);
}

function seats(result) {
  const most = Math.max(0.01, ...result.seats.map((seat) => seat.interval?.[1] ?? seat.win_rate));
  const rows = result.seats.map((seat) => {
    const row = bar(`Seat ${seat.seat}`, seat.win_rate / most, `${(100 * seat.win_rate).toFixed(1)}%`);
    if (seat.interval) {
      const [low, high] = seat.interval.map((end) => (100 * end) / most);
      const whisker = make("u");
      Object.assign(whisker.style, { left: `${low}%`, width: `${high - low}%` });
      row.querySelector(".track").append(whisker);
    }
    return row;
  });
  return make("div", { className: "bars" }, ...rows);
}

function findings(result) {
  if (!result.findings.length) return make("p", { className: "all-well" }, `Nothing amiss in ${number(result.games)} games.`);
  const items = result.findings.map(({ text, advice }) =>
    make("li", {}, make("strong", {}, text), make("span", { className: "soft" }, advice)),
  );
  return make("ol", { className: "findings" }, ...items);
}

function showResults() {
  const { playtest } = state;
  $("playtest").hidden = !playtest;
  $("no-rules").hidden = Boolean(playtest) || !state.game;
  if (!playtest) return;
  const { now, saved, stage, share, stale, error, compared } = playtest;
  $("stage").textContent = stage ?? (now && !error ? `${number(now.games)} games` : "");
  $("progress").value = stage ? share : 0;
  $("playtest").ariaBusy = Boolean(stage);
  showError($("playtest-error"), error);
  $("results").classList.toggle("stale", stale || Boolean(error));
  if (!now) return $("results").replaceChildren();
  const goals = now.goals.map(({ metric, goal, verdict }) =>
    make("span", { className: `chip ${verdict}` }, `${metric} ${goal}: ${verdict}`),
  );
  const told = [findings(now), make("p", { className: "goals" }, ...goals), table(now, saved, compared && !stale)];
  $("results").replaceChildren(
    ...(compared ? told.reverse() : told), // with a draft, what it changes comes first
    make("h3", {}, "Wins by seat"),
    seats(now),
    make(
      "p",
      { className: "soft small" },
      "The figure on a card is how many points it adds to the chance of winning; grey is within the noise. ",
      "Bots are not people",
      compared ? ", and their training has luck in it: designkit compare measures that too." : ".",
    ),
  );
}

function showChoices() {
  const { menus, chosen } = state.game;
  $("mode-label").hidden = menus.mode.length < 2;
  for (const name of MENUS) fillSelect($(name), menus[name], chosen[name]);
}

function showOptions() {
  const { options, changes } = state.draft;
  const names = JSON.stringify(options.map((option) => option.name));
  $("options-box").hidden = !options.length;
  if ($("options").dataset.names !== names) {
    $("options").dataset.names = names;
    $("options").replaceChildren(...options.map(({ name }) => make("label", {}, name, optionField(name))));
  }
  options.forEach(({ name, value }, index) => {
    const field = $("options").children[index].lastChild;
    if (field.value === field.defaultValue || field !== document.activeElement) field.value = value;
    field.defaultValue = value;
    field.classList.toggle("drafted", changes.some((change) => change.id === name));
  });
}

function optionField(name) {
  const field = make("input", { type: "text" });
  field.onchange = async () => {
    if (!(await act("option", { name, value: field.value }))) field.value = field.defaultValue;
  };
  return field;
}

on(["playtest", "game"], showResults);
on(["game"], showChoices);
on(["draft"], showOptions);
for (const name of MENUS) {
  $(name).onchange = () => act("choose", { name, value: name === "players" ? Number($(name).value) : $(name).value });
}

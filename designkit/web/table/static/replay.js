// A finished game with every card showing, stepped both ways, under each seat's chance of winning.

import { $, capital, el, errorBox, fill, pause, svg } from "../shared/dom.js";
import { addToLog } from "./log.js";
import { fit } from "./pieces/fitting.js";
import { layOut } from "./pieces/layout.js";
import { afterFlights, moveTo, rest, stages } from "./pieces/motion.js";
import { TRAINING_TIME, deliver } from "../shared/requests.js";
import { notify, seatColour, seatName, state, take, verdict } from "./state.js";

const name = encodeURIComponent(new URLSearchParams(location.search).get("replay"));
const frames = new Map();
let [film, chances, at, wanted, isPlaying] = [null, [], -1, 0, false];

const last = () => film.entries.length - 1;

function frame(number) {
  if (!frames.has(number)) frames.set(number, deliver(`host/replays/${name}/${number}`));
  return frames.get(number);
}

function drawChart() {
  const chart = svg("svg", { viewBox: `0 -0.03 ${Math.max(1, last())} 1.06`, preserveAspectRatio: "none", role: "img", "aria-label": "Each seat's chance of winning, step by step" });
  chart.append(svg("path", { d: `M0 .5H${last()}`, class: "half" }));
  state.seats.forEach((_, index) => {
    const points = chances.map((row, step) => `${step},${1 - row[index]}`);
    chart.append(svg("polyline", { points: points.join(" "), stroke: seatColour(index + 1) }));
  });
  fill($("chart"), chart, el("span.caption", {}, "Chance of winning, as the bots see it"), el("i.cursor"));
}

async function go(number) {
  wanted = number = Math.max(0, Math.min(last(), number));
  const view = await frame(number);
  if (wanted !== number || at === number) return;
  const forward = number === at + 1 && at >= 0 ? (film.entries[number]?.flights ?? []) : [];
  const backward = number === at - 1 ? (film.entries[at]?.flights ?? []) : [];
  const parts = state.view ? stages(forward, state.view) : [[]];
  const flights = [...parts.pop(), ...backward.toReversed().map((each) => ({ ...each, source: each.target, target: each.source }))];
  $("scrub").value = at = number;
  $("chart").style.setProperty("--at", number / Math.max(1, last()));
  for (const part of parts) {
    moveTo((state.view = afterFlights(state.view, part)), part);
    await rest();
    if (wanted !== number) return;
  }
  Object.assign(state, { view, chances: chances[number], ending: number === last() ? film.ending : null });
  addToLog(film.entries.slice(0, number + 1).filter(Boolean), true);
  const mover = film.entries[number + 1]?.seat;
  fill($("question"), state.ending ? verdict(state.ending) : `Step ${number} of ${last()}`);
  fill($("hint"), state.ending ? capital(state.ending.reason) : mover && `Next: ${seatName(mover)}`);
  notify(number === last() && film.error && errorBox(film.error));
  moveTo(view, flights);
  history.replaceState(null, "", `#${number}`);
  if (number < last()) frame(number + 1);
}

async function togglePlaying() {
  const run = (isPlaying = isPlaying ? false : {});
  $("autoplay").textContent = run ? "Pause" : "Play";
  if (run && at === last()) await go(0);
  while (run && isPlaying === run && at < last()) {
    await go(at + 1);
    await pause(900);
  }
  if (run && isPlaying === run) togglePlaying();
}

// A link ends in #12 for a step, in #turn=9 for the start of a turn, or in #move=40 for that many answers.
function linkedStep() {
  const [, unit, number] = location.hash.match(/^#(?:(turn|move)=)?(\d+)$/) ?? [];
  if (!unit) return Number(number ?? 0);
  const later = film.moments.findIndex((moment) => moment[unit] >= Number(number) + (unit === "move"));
  return later < 0 ? last() : later - 1;
}

async function open() {
  fill($("middle"), el("p.placeholder", {}, "Playing the game again. The bots may first have to learn it…"));
  try {
    film = await deliver(`host/replays/${name}`, null, TRAINING_TIME);
  } catch ({ status, details }) {
    fill($("middle"));
    return notify(status === 403 ? "Only the host can open replays." : errorBox(details));
  }
  take({ game: film.game, seats: film.seats, cards: film.cards });
  document.title = `Replay · ${film.game.title}`;
  document.body.dataset.state = "replay";
  // The live page shows a finding's replay from a server of its own, and knows where the designer's game is.
  const way = film.has_table ? el("a.button", { href: "./" }) : el("button", { onclick: () => parent.postMessage("play", "*") });
  fill($("answers"), fill(way, "To the table"));
  Object.assign($("scrub"), { max: last(), oninput: () => go(Number($("scrub").value)) });
  $("player").hidden = false;
  fill($("chart"), el("span.caption", {}, "The bots are learning the game, to judge each seat’s chance of winning…"));
  const steps = { "to-start": () => 0, back: () => wanted - 1, forward: () => wanted + 1, "to-end": last };
  for (const [id, step] of Object.entries(steps)) $(id).onclick = () => go(step());
  $("autoplay").onclick = togglePlaying;
  document.addEventListener("keydown", (event) => {
    const id = { ArrowLeft: "back", ArrowRight: "forward", Home: "to-start", End: "to-end" }[event.key];
    if (!id || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    $(id).click();
  });
  window.addEventListener("resize", () => (layOut(state.view), fit(true)));
  await go(linkedStep());
  window.addEventListener("hashchange", () => go(linkedStep()));
  ({ chances } = await deliver(`host/replays/${name}/chances`, null, TRAINING_TIME).catch(() => ({ chances: [] })));
  if (!chances.length) return fill($("chart"));
  drawChart();
  state.chances = chances[at];
  moveTo(state.view, []);
}

open();

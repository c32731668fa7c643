// The log, and above the question: what has happened since one's last move, and what the rules last said.

import { $, capital, el, fill } from "../shared/dom.js";
import { cardButton } from "./pieces/cards.js";
import { partText, seatColour, state } from "./state.js";

const MOST_KEPT = 300;
const MOST_PICTURED = 3;
let recent = []; // the entries from one's last move on; without a seat, those of the last round

function sentence(parts, opens = true) {
  return parts.map((part, index) => {
    const text = index || !opens ? partText(part) : capital(partText(part));
    if (part.card) return el("b.mention", { card: part.card }, text);
    return part.seat && !part.text ? el("b.who", { "--seat": seatColour(part.seat) }, text) : text;
  });
}

const linesOf = (entry) => entry.lines.map((parts, at) => ({ parts, kind: entry.kinds[at], entry }));
const isSaid = ({ kind }) => kind === "said";
const chip = ({ parts }) => el("span.change", {}, sentence(parts));

function item(entry) {
  const lines = linesOf(entry);
  const deeds = lines.filter(({ kind }) => kind !== "detail").map((line) => (line.kind === "change" ? chip(line) : el(`p.${line.kind}`, {}, sentence(line.parts))));
  const colour = entry.seat ? seatColour(entry.seat) : "transparent";
  return el("li", { "--seat": colour, entry }, deeds, lines.filter(({ kind }) => kind === "detail").map(chip));
}

// One running text, in which a player's deeds share their name.
function story(lines) {
  const subject = (line) => line?.kind === "deed" && !line.parts[0].text && line.parts[0].seat;
  const goesOn = (at) => subject(lines[at]) && subject(lines[at]) === subject(lines[at - 1]);
  return lines.map((line, at) => {
    if (line.kind === "change") return el("span", {}, chip(line), " ");
    const words = goesOn(at) ? sentence(line.parts.slice(1), false) : sentence(line.parts);
    const hasStop = /[.!?]$/.test(line.parts.at(-1).text) && !line.parts.at(-1).card;
    const clause = el(`span.${line.kind}`, {}, words, goesOn(at + 1) ? "," : hasStop ? " " : ". ");
    if (goesOn(at)) clause.dataset.subject = capital(partText(line.parts[0])); // shown if the text is cut here
    return clause;
  });
}

// What the rules last said in a turn. Anything older would not be the reason for how it ended.
export function lastSaid(turn) {
  const entry = recent.findLast((each) => each.turn === turn && each.kinds.includes("said"));
  return entry ? story(linesOf(entry).filter(isSaid)) : [];
}

// What the rules last said stands out with its cards, between what came before and after it.
function recap() {
  const lines = recent.flatMap(linesOf).filter(({ kind, parts }) => kind !== "routine" && kind !== "detail" && parts.length);
  const end = lines.findLastIndex(isSaid) + 1;
  const start = end && lines.findIndex((line) => isSaid(line) && line.entry === lines[end - 1].entry);
  const said = lines.slice(start, end);
  const cards = new Set(said.filter(isSaid).flatMap(({ parts }) => parts.map((part) => part.card)).filter(Boolean));
  fill($("earlier"), story(lines.slice(0, start)));
  fill($("said"), [...cards].slice(-MOST_PICTURED).map((key) => cardButton(key)), end > 0 && el("p", {}, story(said)));
  fill($("recap"), story(lines.slice(end)));
  $("earlier").classList.toggle("brief", end < lines.length);
}

export function addToLog(entries, isFresh) {
  const log = $("log");
  const atEnd = isFresh || log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  if (isFresh) log.replaceChildren();
  if (!isFresh && !entries.length) return;
  recent = [...(isFresh ? [] : recent), ...entries].slice(-MOST_KEPT);
  const isPlaying = state.you && !state.seats[state.you - 1].is_bot;
  const turns = document.body.dataset.state === "replay" ? 1 : state.seats.length;
  const first = isPlaying ? recent.findLastIndex((entry) => entry.is_own) : recent.findIndex((entry) => entry.turn > recent.at(-1).turn - turns);
  recent = recent.slice(Math.max(0, first));

  log.append(...entries.slice(-MOST_KEPT).map(item));
  while (log.children.length > MOST_KEPT) log.firstChild.remove();
  for (const each of log.children) each.classList.toggle("recent", recent.includes(each.entry));
  if (atEnd) log.scrollTop = log.scrollHeight;
  recap();
}

export function toggleLog() {
  $("open-log").ariaExpanded = document.body.classList.toggle("log-open");
}

// A hidden log cannot scroll, so it catches up when it is opened or the screen is turned.
new ResizeObserver(() => ($("log").scrollTop = $("log").scrollHeight)).observe($("log"));

// Before any other listener, so that the same Esc does not also undo a step of a choice.
function closeByKey(event) {
  const coversTable = $("open-log").offsetParent && document.body.matches(".log-open");
  if (event.key !== "Escape" || !coversTable || document.querySelector("dialog[open]")) return;
  event.stopPropagation();
  toggleLog();
}

addEventListener("keydown", closeByKey, { capture: true });
$("open-log").onclick = toggleLog;
$("earlier").onclick = $("recap").onclick = ({ target }) => target.card || toggleLog();

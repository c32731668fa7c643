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

const chip = (change) => el("span.change", {}, sentence(change));

function item(entry) {
  const lines = entry.lines.map((line, at) => el(`p.${entry.kinds[at]}`, {}, sentence(line)));
  const colour = entry.seat ? seatColour(entry.seat) : "transparent";
  return el("li", { "--seat": colour, entry }, lines, entry.changes.length > 0 && el("p", {}, entry.changes.map(chip)));
}

const saidIn = (entry) => entry?.lines.filter((_, at) => entry.kinds[at] === "said") ?? [];
const sentences = (lines) => lines.map((line) => [sentence(line), ". "]);

// What the rules last said in a turn. Anything older would not be the reason for how it ended.
export const lastSaid = (turn) => sentences(saidIn(recent.findLast((entry) => entry.turn === turn && entry.kinds.includes("said"))));

function showSaid(entry) {
  const lines = saidIn(entry);
  const cards = [...new Set(lines.flat().map((part) => part.card).filter(Boolean))].slice(-MOST_PICTURED);
  fill($("said"), cards.map((key) => cardButton(key)), entry && el("p", {}, sentences(lines)));
}

// One running text, in which a player's deeds share their name. Of the figures, it has only one's own.
function recap(entries, explained) {
  let last = null;
  const told = entries.flatMap((entry) => [
    entry.lines.map((line, at) => {
      const isSaid = entry.kinds[at] === "said";
      if (isSaid ? entry === explained : entry.kinds[at] === "routine") return null;
      const seat = !isSaid && line.findIndex((part) => part.seat && !part.text);
      const goesOn = seat === 0 && line[0].seat === last;
      const opening = last === null ? "" : goesOn ? "," : ". ";
      last = seat === 0 ? line[0].seat : 0;
      return [opening, el(isSaid ? "span.said" : "span", {}, goesOn ? sentence(line.slice(1), false) : sentence(line))];
    }),
    entry.changes.filter(([name]) => name.seat && name.seat === state.you).map((change) => [" ", chip(change)]),
  ]);
  fill($("recap"), told, last !== null && ".");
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
  const explained = recent.findLast((entry) => entry.kinds.includes("said"));
  showSaid(explained);
  recap(recent, explained);
}

export function toggleLog() {
  $("open-log").ariaExpanded = document.body.classList.toggle("log-open");
  $("log").scrollTop = $("log").scrollHeight;
}

$("open-log").onclick = toggleLog;
$("recap").onclick = ({ target }) => target.card || toggleLog();

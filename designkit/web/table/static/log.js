// The log, and its latest line above the question.

import { enlarge } from "./dialogs/close-up.js";
import { $, capital, el, fill } from "../shared/dom.js";
import { partText, seatColour, state } from "./state.js";

const MOST_KEPT = 300;

function sentence(parts) {
  return parts.map((part, index) => {
    const text = index ? partText(part) : capital(partText(part));
    if (part.card) return el("button.mention", { onclick: () => enlarge(part.card), tabIndex: -1 }, text);
    return part.seat && !part.text ? el("b.who", { "--seat": seatColour(part.seat) }, text) : text;
  });
}

function item(entry) {
  const changes = entry.changes.map((change) => el("span.change", {}, sentence(change)));
  const colour = entry.seat ? seatColour(entry.seat) : "transparent";
  return el("li", { "--seat": colour }, entry.lines.map((line) => el("p", {}, sentence(line))), changes.length > 0 && el("p", {}, changes));
}

export function addToLog(entries, isFresh) {
  const log = $("log");
  const atEnd = isFresh || log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  if (isFresh) [log, $("latest")].forEach((each) => each.replaceChildren());
  log.append(...entries.slice(-MOST_KEPT).map(item));
  while (log.children.length > MOST_KEPT) log.firstChild.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
  const lines = entries.findLast((entry) => entry.lines.length)?.lines ?? [];
  if (lines.length && state.view) fill($("latest"), lines.slice(0, 3).map((line) => [...sentence(line), ". "]));
}

export function toggleLog() {
  $("open-log").ariaExpanded = document.body.classList.toggle("log-open");
  $("log").scrollTop = $("log").scrollHeight;
}

$("open-log").onclick = toggleLog;

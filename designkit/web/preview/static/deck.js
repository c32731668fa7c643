// The deck's totals and make-up.

import { $, el } from "../shared/dom.js";
import { bar, fillSelect, number, signed } from "./widgets.js";
import { counts, on, state } from "./store.js";

const MOST_BARS = 14;
const order = new Intl.Collator("en", { numeric: true }).compare;
let chosen;

const LIST = "(list)";
const cellsOf = (card) => [[LIST, card.list_id], ...card.cells];
const cellOf = (card, header) => cellsOf(card).find(([name]) => name === header)?.[1].trim() || "(blank)";

// The columns that sort the cards into a few groups, those best for bars first.
function groupings() {
  const groups = new Map();
  for (const [header, cell] of state.cards.flatMap(cellsOf)) {
    if (!state.game.count_columns.includes(header)) groups.set(header, (groups.get(header) ?? new Set()).add(cell));
  }
  if (groups.get(LIST)?.size === 1) groups.delete(LIST);
  const suits = (cells) =>
    cells.size > 1 && cells.size <= MOST_BARS && cells.size < state.cards.length && [...cells].every((cell) => cell.length < 24);
  return [...groups].sort(([, a], [, b]) => suits(b) - suits(a)).map(([header]) => header);
}

function showColumns() {
  const headers = groupings();
  fillSelect($("by"), headers, headers.includes(chosen) ? chosen : headers[0]);
  $("by-label").hidden = !headers.length;
}

function showTotals() {
  const countOf = counts();
  const cards = state.cards.filter((card) => card.kind === "card"); // tokens and the like are not in the deck
  const [now, saved] = [countOf, (card) => card.count].map((of) => cards.reduce((sum, card) => sum + of(card), 0));
  $("total").replaceChildren(number(now), now === saved ? "" : el("small", {}, signed(now - saved)));
  $("designs").textContent = number(cards.length);

  const groups = new Map();
  for (const card of $("by").value ? cards : []) {
    const cell = cellOf(card, $("by").value);
    groups.set(cell, (groups.get(cell) ?? 0) + countOf(card));
  }
  let rows = [...groups];
  if (rows.length > MOST_BARS) {
    const rest = rows.sort((a, b) => b[1] - a[1]).splice(MOST_BARS - 1);
    rows.push([`${number(rest.length)} others`, rest.reduce((sum, [, count]) => sum + count, 0)]);
  } else {
    rows = rows.sort(([a], [b]) => (a === "(blank)") - (b === "(blank)") || a - b || order(a, b));
  }
  const most = Math.max(1, ...rows.map(([, count]) => count));
  $("make-up").replaceChildren(...rows.map(([cell, count]) => bar(cell, count / most, number(count))));
}

on(["cards"], showColumns);
on(["cards", "draft"], showTotals);
on(["sheets"], () => ($("sheets").textContent = state.sheets == null ? "–" : number(state.sheets)));
$("by").onchange = () => {
  chosen = $("by").value;
  showTotals();
};

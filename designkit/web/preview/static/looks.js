// The chooser: one of the designer's cards in every look, and what each column is on a card.

import { $, el, fillWhenChanged } from "../shared/dom.js";
import { ask } from "../shared/requests.js";
import { fillSelect, lookName, onChosen } from "./widgets.js";
import { FaceView } from "./faces.js";
import { act, on, state } from "./store.js";

const ROLES = {
  title: "Title",
  cost: "Cost",
  type: "Type",
  text: "Text",
  flavour: "Flavour text",
  art: "Art",
  back: "Back",
  colour: "Colour",
  code: "Serial number",
  show: "Printed with its label",
  hide: "Not printed",
};
const MOST_CARDS = 500; // of each list
const tiles = new Map();
let open = false;
let asked = 0;
let timer;

function cards() {
  const all = state.cards.filter((card) => card.kind === "card");
  return [...Map.groupBy(all, (card) => card.list_id).values()].flatMap((list) => list.slice(0, MOST_CARDS));
}

export function showLooks(shown) {
  open = shown;
  refresh();
}

// Many parts change at once after an edit, and seven looks are drawn for each request.
function refresh() {
  clearTimeout(timer);
  if (open) timer = setTimeout(load, 60);
}

async function load() {
  const offered = cards();
  const filled = (card) => card.cells.filter(([, cell]) => cell).length;
  const kept = offered.find((card) => card.id === $("look-card").value);
  const card = kept ?? offered.reduce((best, each) => (filled(each) > filled(best) ? each : best), offered[0]);
  if (!card) return;
  const names = new Map(offered.map((each) => [each.id, each.name]));
  fillSelect($("look-card"), [...names.keys()], card.id, (id) => names.get(id));
  const mine = ++asked;
  const answer = await ask("/looks", { card: card.id }).catch(() => null);
  if (answer && mine === asked) draw(answer, card);
}

function tileFor(look) {
  if (!tiles.has(look.name)) {
    const [front, back, failure] = [new FaceView(), new FaceView(), el("span.failure")];
    const button = el(
      "button",
      { className: "look", onclick: () => look.name === "current" || act("look", { name: look.name }) },
      el("span.pair", {}, back.element, front.element, failure),
      el("strong", {}, look.name === "own" ? "Your own" : lookName(look.name)),
      el("small", {}, look.about),
    );
    button.dataset.look = look.name;
    tiles.set(look.name, { button, front, back, failure });
  }
  return tiles.get(look.name);
}

function draw({ chosen, looks, columns, copy_command }, card) {
  fillWhenChanged($("look-list"), looks.map((look) => look.name), () => looks.map((look) => tileFor(look).button));
  for (const look of looks) {
    const tile = tileFor(look);
    tile.button.ariaPressed = look.name === chosen;
    Object.assign(tile.failure, { textContent: look.failure, hidden: !look.failure });
    for (const side of ["front", "back"]) {
      tile[side].element.hidden = !look[side];
      if (look[side]) tile[side].show(look[side], 220);
    }
  }
  const isOwn = ["own", "current"].includes(chosen);
  $("own-roles").hidden = !isOwn;
  $("copy-look").hidden = isOwn;
  $("copy-command").textContent = copy_command;
  const focused = document.activeElement.dataset.header;
  fillWhenChanged($("role-list"), [card.list_id, columns], () => columns.map((column) => roleRow(column, card)));
  [...$("role-list").querySelectorAll("select")].find((select) => select.dataset.header === focused)?.focus();
}

function roleRow({ header, cell, role, chosen, why }, card) {
  const options = Object.entries(ROLES).map(([value, label]) => new Option(label, value, false, value === role));
  const select = el("select", { className: chosen ? "chosen" : "" }, ...options, chosen && new Option("Guess again", ""));
  select.dataset.header = header;
  onChosen(select, (picked) => act("role", { list: card.list_id, header, role: picked }));
  return el("label", {}, el("strong", {}, header), select, el("small", { title: cell }, why ? `Left off: ${why}` : cell));
}

$("look-card").onchange = () => {
  asked += 1;
  fillWhenChanged($("role-list"), null, () => []); // these menus may be another sheet's, and drawing takes a while
  refresh();
};
on(["cards", "sides", "game", "draft"], refresh);

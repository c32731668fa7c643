// One card, large, with its back, its problems and its row.

import { $, el } from "../shared/dom.js";
import { fillList, showError, signed } from "./widgets.js";
import { FaceView, failureOf, problemsOf } from "./faces.js";
import { impactOf } from "./playtest.js";
import { counts, on, sidesOf, state } from "./store.js";
import { Stepper } from "./stepper.js";

const dialog = $("close-up");
const views = { front: new FaceView(), back: new FaceView() };
const mirrors = dialog.querySelectorAll("[data-mirror]");
const stepper = new Stepper();
let current;
let shown;
let neighbours;
let onClose;

export function openCloseUp(id, shownCards, focusCard) {
  [current, neighbours, onClose] = [id, shownCards, focusCard];
  $("pointer").togglePopover(false);
  dialog.showModal();
  draw();
}

function draw() {
  if (!dialog.open) return;
  // A card that is renamed in the file gets a new id, and stays in its row.
  const isInItsRow = (each) => each.row === shown.row && each.list_id === shown.list_id;
  const card = state.cards.find((each) => each.id === current) ?? state.cards.find(isInItsRow);
  if (!card) return dialog.close();
  [shown, current] = [card, card.id];
  const sides = sidesOf(card);
  for (const [side, view] of Object.entries(views)) {
    view.element.hidden = !sides?.[side];
    if (sides?.[side]) view.show(sides[side], side === "front" ? 560 : 240);
  }
  for (const mirror of mirrors) mirror.checked = $(mirror.dataset.mirror).checked;
  $("close-up-name").textContent = card.name;
  showError($("close-up-error"), state.error ?? failureOf(sides));
  stepper.show(card, counts()(card));
  fillList($("close-up-problems"), (failureOf(sides) ? [] : problemsOf(sides)).map((problem) => problem.text));
  $("close-up-impact").textContent = impactText(card);
  const cells = card.cells.filter(([, cell]) => cell);
  cells.push(...(sides?.read_back ?? []).map((line, index) => [index ? "" : "Plays as", line]));
  $("close-up-cells").replaceChildren(...cells.flatMap(([name, cell]) => [el("dt", {}, name), el("dd", {}, cell)]));
}

function impactText(card) {
  const figures = impactOf(card);
  if (!figures) return "";
  const [impact, low, high] = [figures.value, ...(figures.interval ?? [])].map((value) => signed(100 * value, 1));
  const verdict = figures.clear ? "" : " That is within the noise.";
  return `Getting it moves the chance of winning by ${impact} points${low ? ` (${low} to ${high})` : ""}.${verdict}`;
}

function step(by) {
  const cards = neighbours();
  current = cards.at((cards.findIndex((card) => card.id === current) + by) % cards.length)?.id;
  draw();
}

$("close-up-front").append(views.front.element);
$("close-up-cells").after(views.back.element);
$("close-up-count").append(stepper.element);
$("previous").onclick = () => step(-1);
$("next").onclick = () => step(1);
$("close").onclick = () => dialog.close();
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.onclose = () => {
  $("pointer").togglePopover(false);
  onClose(current);
};
dialog.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by) step(by);
  else stepper.onKey(event);
};
for (const mirror of mirrors) {
  mirror.oninput = () => {
    $(mirror.dataset.mirror).checked = mirror.checked;
    $(mirror.dataset.mirror).dispatchEvent(new Event("input"));
    draw();
  };
}
on(["cards", "sides", "draft", "playtest", "error"], draw);

// Taps on cards, and the ways to read one: hold it, right-click it, rest the pointer on it, or press Z.

import { $, capital, el, fill } from "../../shared/dom.js";
import { cardButton, face, infoOf } from "../pieces/cards.js";

const HOLD = 420; // milliseconds
let [holding, hovering, wasHeld, deafUntil] = [0, 0, false, 0];

let clicks = 0; // of the latest activation; 0 for a key

export const wasPointer = () => clicks > 0;

export function ignoreTapsFor(milliseconds) {
  deafUntil = performance.now() + milliseconds;
}

$("close-up").addEventListener("click", (event) => (clicks = event.detail), true);

function large(key) {
  const picture = face(key);
  if (infoOf(key).has_picture) picture.append(el("img", { alt: "", src: `faces/${key}/large.webp` }));
  return picture;
}

export function enlarge(key, source) {
  const dialog = $("close-up");
  const { name, text, size } = infoOf(key);
  const choose = source?.classList.contains("lit") && el("button.primary", { onclick: () => source.choose?.() }, "Choose this");
  const badges = source?.querySelector(".badges")?.cloneNode(true);
  dialog.style.setProperty("--shape", size[0] / size[1]);
  fill(dialog, large(key), el("p", {}, el("b", {}, name), " ", text), badges, el(".row", {}, choose, el("button", { autofocus: true }, "Close")));
  $("glance").hidden = true;
  if (!dialog.open) dialog.showModal();
}

function showPile(pile, label) {
  const known = pile.cards.filter(Boolean).reverse();
  const hidden = pile.cards.length - known.length;
  $("pile-title").textContent = `${capital(label)}, from the top${hidden ? ` (and ${hidden} unseen)` : ""}`;
  fill($("pile-cards"), known.map((key) => cardButton(key)));
  $("pile").showModal();
}

function read(element) {
  if (element.pile) showPile(element.pile, element.closest(".zone").ariaLabel);
  else if (element.card) enlarge(element.card, element);
}

const buttonAt = (event) => event.target.closest?.("button");

document.addEventListener("click", (event) => {
  const element = buttonAt(event);
  clicks = event.detail;
  if (wasHeld) return void (wasHeld = false);
  if (event.target.closest("#close-up")) return $("close-up").close();
  if (!element || (event.detail && performance.now() < deafUntil)) return;
  if (element.choose) element.choose();
  else read(element);
});

document.addEventListener("contextmenu", (event) => {
  const element = buttonAt(event);
  if (!element?.card && !wasHeld) return;
  event.preventDefault();
  if (!wasHeld) read(element);
  clearTimeout(holding);
});

document.addEventListener("pointerdown", (event) => {
  const element = buttonAt(event);
  wasHeld = false;
  if (!element?.card || event.button) return;
  holding = setTimeout(() => {
    wasHeld = true;
    read(element);
  }, HOLD);
});
for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, () => clearTimeout(holding));

document.addEventListener("pointerover", (event) => {
  const element = buttonAt(event);
  clearTimeout(hovering);
  $("glance").hidden = true;
  if (event.pointerType !== "mouse" || !element?.card || element.closest("dialog") || infoOf(element.card).kind === "board") return;
  hovering = setTimeout(() => {
    if (!element.isConnected || document.querySelector("dialog[open]")) return;
    $("glance").classList.toggle("left", element.getBoundingClientRect().right > innerWidth - 320);
    fill($("glance"), large(element.card)).hidden = false;
  }, 450);
});

document.addEventListener("keydown", (event) => {
  wasHeld = false;
  if (event.key !== "z" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
  if ($("close-up").open) $("close-up").close();
  else read(document.activeElement);
});

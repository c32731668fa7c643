// Taps on cards, and the ways to read one: hold it, right-click it, rest the pointer on it, or press Z.

import { $, capital, el, fill } from "../../shared/dom.js";
import { cardButton, face, infoOf, isWordy } from "../pieces/cards.js";
import { isPhone } from "../pieces/fitting.js";
import { say } from "../state.js";

const HOLD = 420; // milliseconds
const READABLE = 150; // the least width of a card whose text can be read
export const DOUBLE_TAP = 330; // milliseconds
let [holding, hovering, wasHeld, deafUntil, lastClick] = [0, 0, false, 0, 0];

let offered = null; // the lit card that is enlarged
let clicks = 0; // of the latest activation; 0 for a key

export const wasPointer = () => clicks > 0;

export function ignoreTapsFor(milliseconds) {
  deafUntil = performance.now() + milliseconds;
}

// The second half of a double tap would press whatever the first has brought under the finger.
document.addEventListener("click", (event) => {
  const isDouble = event.detail === 2 && deafUntil > lastClick; // however slow the system's double click is
  [clicks, lastClick] = [event.detail, performance.now()];
  if (!clicks || (lastClick >= deafUntil && !isDouble)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

function large(key) {
  const picture = face(key);
  if (infoOf(key).has_picture) picture.append(el("img", { alt: "", src: `faces/${key}/large.webp` }));
  return picture;
}

function enlarge(key, source) {
  const dialog = $("close-up");
  const { name, text, size } = infoOf(key);
  offered = source?.classList.contains("lit") ? source : null;
  const choose = offered && el("button.primary", {}, say("Choose this"));
  const badges = source?.querySelector(".badges")?.cloneNode(true);
  dialog.style.setProperty("--shape", size[0] / size[1]);
  fill(dialog, offered && el("h2", {}, $("question").textContent), large(key), el("p", {}, el("b", {}, name), " ", text), badges, el(".row", {}, choose, el("button", { autofocus: true }, say("Close"))));
  $("glance").hidden = true;
  if (!dialog.open) dialog.showModal();
}

// Each of `cards` is a key, null for a hidden card, or an element of the table, whose marks are shown too.
export function showCards(title, cards) {
  const known = cards.filter(Boolean);
  const hidden = cards.length - known.length;
  const shown = known.map((each) => cardButton(each.card ?? each));
  known.forEach((each, index) => each.card && shown[index].append(...[...each.parentNode.querySelectorAll(":scope > .card > .badges, :scope > .count")].map((mark) => mark.cloneNode(true))));
  $("pile-title").textContent = hidden ? say("{pile} (and {n} unseen)", { pile: title, n: hidden }) : title;
  fill($("pile-cards"), shown);
  $("pile").showModal();
}

function read(element) {
  if (element.pile) showCards(say("{pile}, from the top", { pile: capital(element.closest(".zone").ariaLabel) }), element.pile.cards.toReversed());
  else if (element.card) enlarge(element.card, element);
}

// With a mouse on a large screen, a card is read by resting the pointer on it.
function mustBeRead(element, event) {
  const isTapped = event.detail > 0 && (isPhone() || matchMedia("(hover: none)").matches);
  return isTapped && element.matches(".card.lit") && isWordy(element.card) && element.offsetWidth < READABLE;
}

// The second tap chooses: on the large card, on its button, or where the small one lies.
function tapCloseUp({ target, clientX: x, clientY: y }) {
  const box = offered?.getBoundingClientRect();
  const isOnSmall = box && !target.closest("button") && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  $("close-up").close();
  if (isOnSmall || target.closest(".face, .primary")) offered?.choose?.();
}

const buttonAt = (event) => event.target.closest?.("button, .mention");

document.addEventListener("click", (event) => {
  const element = buttonAt(event);
  if (wasHeld) return void (wasHeld = false);
  if (event.target.closest("#close-up")) return tapCloseUp(event);
  if (!element) return;
  if (!element.choose) return read(element);
  if (!mustBeRead(element, event)) return element.choose();
  enlarge(element.card, element);
  ignoreTapsFor(DOUBLE_TAP);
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
  if (event.pointerType !== "mouse" || isPhone() || !element?.card || element.closest("dialog") || infoOf(element.card).kind === "board") return;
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

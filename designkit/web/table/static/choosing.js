// Answering a question by taps. An option is a list of steps, and what can come next is lit.

import { $, capital, el, fill } from "../shared/dom.js";
import { cardButton } from "./pieces/cards.js";
import { partText, seatDisc, wordMark } from "./state.js";

let [prompt, chosen, send] = [null, [], () => {}];
let usesKeys = false;

// The steps of an option that are still to be tapped; null if it does not go with those chosen.
function remaining(option) {
  const left = [...option];
  for (const { key } of chosen) {
    const at = left.findIndex((step) => step.key === key);
    if (at < 0 || (prompt.ordered && at > 0)) return null;
    left.splice(at, 1);
  }
  return left;
}

const candidates = () => prompt.options.map((option, index) => ({ index, left: remaining(option) })).filter(({ left }) => left);
const isPlaced = (step) => step.at.length > 0 || "card" in step;

// Within an option, things on the table come before its words.
function nextSteps() {
  const steps = candidates().flatMap(({ left }) => (prompt.ordered ? left.slice(0, 1) : left.some(isPlaced) ? left.filter(isPlaced) : left));
  return [...new Map(steps.map((step) => [step.key, step])).values()];
}

function pick(step, element) {
  chosen.push({ ...step, place: element.places?.find((place) => step.at.includes(place)) });
  const open = candidates();
  if (open.length === 1 && !open[0].left.length) return submit(open[0].index);
  light();
}

function submit(index) {
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of tappable()) {
    element.classList.toggle("chosen", chosen.some((step) => element.places.includes(step.place)));
    element.choose = null;
  }
  prompt = null;
  fill($("answers"));
  send(index);
}

function undo(count = 1) {
  chosen.splice(-count);
  light();
}

const tappable = () => [...document.querySelectorAll("#felt button, #own button, #hand button")].filter((element) => element.places);

function button(step) {
  const element = "card" in step ? cardButton(step.card) : el("button.answer", {}, step.seat && !step.text ? seatDisc(step.seat) : wordMark(step.text), capital(partText(step)));
  element.classList.add("lit");
  element.choose = () => pick(step, element);
  return element;
}

function light() {
  const steps = prompt ? nextSteps() : [];
  const byPlace = new Map(steps.flatMap((step) => step.at.map((place) => [place, step])));
  const about = new Set(prompt?.about.flatMap((step) => step.at));
  const found = new Set();
  for (const element of tappable()) {
    const taken = chosen.findIndex((step) => element.places.includes(step.place));
    const step = byPlace.get(element.places.find((place) => byPlace.has(place)));
    if (step) found.add(step);
    element.classList.toggle("lit", Boolean(step));
    element.classList.toggle("chosen", taken >= 0);
    element.classList.toggle("about", element.places.some((place) => about.has(place)));
    element.choose = step ? () => pick(step, element) : taken >= 0 ? () => undo(chosen.length - taken) : null;
    element.tabIndex = step || element.card ? 0 : -1;
  }
  document.body.classList.toggle("choosing", Boolean(prompt));
  $("hand").classList.toggle("narrowed", Boolean($("hand").querySelector(".lit, .chosen")));
  if (!prompt) return [$("answers"), $("tray"), $("about")].forEach((box) => fill(box));

  const offered = steps.filter((step) => step.button || !found.has(step)).sort((a, b) => (a.key === "word:pass") - (b.key === "word:pass"));
  const open = candidates();
  const complete = chosen.length > 0 && (open.find(({ left }) => !left.length) ?? (open.length === 1 && offered.length === 0 && open[0]));
  fill(
    $("answers"),
    offered.filter((step) => !("card" in step)).map(button),
    complete && el("button.answer.lit.primary", { choose: () => submit(complete.index) }, complete.left.length ? `Add ${complete.left.map(partText).join(", ")}` : "Done"),
    chosen.length > 0 && el("button.answer.quiet", { choose: () => undo() }, "Back"),
  );
  fill($("tray"), offered.filter((step) => "card" in step).map(button));
  fill($("about"), prompt.about.filter((step) => "card" in step).map((step) => cardButton(step.card)));
  const words = prompt.about.map(partText).join(", ");
  fill($("question"), prompt.text, words && el("span.topic", {}, words));
  $("hint").textContent = hint(found.size > 0 || $("tray").children.length > 0);
  if (usesKeys && !document.querySelector("dialog[open]") && !document.activeElement.matches(".lit")) lit()[0]?.focus();
}

function hint(hasCards) {
  if (chosen.length) return `So far: ${chosen.map(partText).join(", ")}`;
  const inSteps = prompt.options.some((option) => option.length > 1);
  const what = $("felt").querySelector(".square.lit") ? "space" : $("felt").querySelector(".plate.lit") ? "choice" : "card";
  const how = inSteps ? "Tap each part in turn." : hasCards && $("answers").children.length < nextSteps().length ? `Tap a lit ${what}.` : "";
  return `${how} ${prompt.secret ? "Nobody sees it until all have chosen." : ""}`.trim();
}

// `next` is null while there is nothing to choose. The steps taken so far stay if `isSame`.
export function offer(next, onChosen, isSame = false) {
  [prompt, send] = [next, onChosen];
  if (!isSame || !next) chosen = [];
  light();
}

export function revealChoices() {
  if (!$("dock").querySelector(".card.lit")) $("felt").querySelector(".lit")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

const lit = () => ["hand", "tray", "felt", "own", "answers"].flatMap((id) => [...$(id).querySelectorAll(".lit, .answer")]);

document.addEventListener("pointerdown", () => (usesKeys = false));
document.addEventListener("keydown", (event) => {
  usesKeys = true;
  if (!prompt || document.querySelector("dialog[open]") || event.altKey || event.metaKey) return;
  const way = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (way) {
    const choices = lit();
    const at = choices.indexOf(document.activeElement);
    choices.at(at < 0 ? 0 : (at + way) % choices.length)?.focus();
  } else if ((event.key === "Escape" || event.key === "Backspace") && chosen.length) undo();
  else if (!(event.repeat && (event.key === "Enter" || event.key === " "))) return; // a held key plays one card only
  event.preventDefault();
});

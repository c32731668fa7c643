// Answering a question by taps. An option is a list of steps, and what can come next is lit.

import { $, capital, el, fill } from "../shared/dom.js";
import { cardButton, infoOf } from "./pieces/cards.js";
import { fit } from "./pieces/fitting.js";
import { partText, picked, say, seatDisc, state, wordMark } from "./state.js";

let [prompt, chosen, send] = [null, [], () => {}];
let usesKeys = false;
let advice = null; // the option that the bot would take, or a word on why it has not yet said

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
  fit();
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
  fit();
}

const tappable = () => [...document.querySelectorAll("#felt button, #own button, #hand button")].filter((element) => element.places);

const isAdvised = (step) => Array.isArray(advice) && advice.some(({ key }) => key === step?.key);

// A card that the question concerns, with what the rules keep on it now.
function concerned(step) {
  const element = cardButton(step.card);
  const badges = tappable().find(({ places }) => places.some((place) => step.at.includes(place)))?.querySelector(".badges");
  if (badges) element.append(badges.cloneNode(true));
  return element;
}

function button(step) {
  const element = "card" in step ? cardButton(step.card) : el("button.answer", {}, step.seat && !step.text ? seatDisc(step.seat) : wordMark(step.text), capital(partText(step)));
  element.classList.add("lit");
  element.classList.toggle("advised", isAdvised(step));
  element.choose = () => pick(step, element);
  return element;
}

function light() {
  const steps = prompt ? nextSteps() : [];
  const byPlace = new Map(steps.flatMap((step) => step.at.map((place) => [place, step])));
  const about = new Set(prompt?.about.flatMap((step) => step.at));
  const marked = new Set(picked().flatMap((step) => step.at.slice(0, 1)));
  const found = new Set();
  for (const element of tappable()) {
    const taken = chosen.findIndex((step) => element.places.includes(step.place));
    const step = byPlace.get(element.places.find((place) => byPlace.has(place)));
    if (step) found.add(step);
    element.classList.toggle("lit", Boolean(step));
    element.classList.toggle("chosen", taken >= 0 || element.places.some((place) => marked.has(place)));
    element.classList.toggle("advised", isAdvised(step));
    element.classList.toggle("about", element.places.some((place) => about.has(place)));
    element.choose = step ? () => pick(step, element) : taken >= 0 ? () => undo(chosen.length - taken) : null;
    element.tabIndex = step || element.card ? 0 : -1;
  }
  document.body.classList.toggle("choosing", Boolean(prompt));
  $("hand").classList.toggle("narrowed", Boolean($("hand").querySelector(".lit, .chosen")));
  if (!prompt) return [$("answers"), $("tray"), $("about")].forEach((box) => fill(box));

  const offered = steps.filter((step) => step.button || !found.has(step)).sort((a, b) => (a.key === `word:${say("pass")}`) - (b.key === `word:${say("pass")}`));
  const open = candidates();
  const complete = chosen.length > 0 && (open.find(({ left }) => !left.length) ?? (open.length === 1 && offered.length === 0 && open[0]));
  fill(
    $("answers"),
    offered.filter((step) => !("card" in step)).map(button),
    complete && el("button.answer.lit.primary", { choose: () => submit(complete.index) }, complete.left.length ? say("Add {parts}", { parts: named(complete.left) }) : say("Done")),
    chosen.length > 0 && el("button.answer.quiet", { choose: () => undo() }, say("Back")),
  );
  fill($("tray"), offered.filter((step) => "card" in step).map(button));
  $("tray").classList.toggle("tiles", $("tray").children.length > 6);
  fill($("about"), prompt.about.filter((step) => "card" in step).map(concerned));
  const topic = named(prompt.about.filter((step) => step.key));
  fill($("question"), topic && el("span.topic", {}, `${capital(topic)}: `), prompt.text);
  $("hint").textContent = hint(found.size > 0 || $("tray").children.length > 0);
  if (usesKeys && !document.querySelector("dialog[open]") && !document.activeElement.matches(".lit")) lit()[0]?.focus();
}

const named = (steps) => steps.map(partText).join(", ");

function hint(hasCards) {
  if (advice) return Array.isArray(advice) ? say("The bot would choose: {parts}", { parts: named(advice) }) : advice;
  if (chosen.length) return say("So far: {parts}", { parts: named(chosen) });
  const source = prompt.about.find((step) => step.key && infoOf(step.card)?.effect);
  if (source) return infoOf(source.card).effect;
  const inSteps = prompt.options.some((option) => option.length > 1);
  const what = $("felt").querySelector(".square.lit") ? "Tap a lit space." : $("felt").querySelector(".plate.lit") ? "Tap a lit choice." : "Tap a lit card.";
  const how = inSteps ? "Tap each part in turn." : hasCards && $("answers").children.length < nextSteps().length ? what : "";
  return `${document.body.matches(".tight") && !inSteps ? "" : say(how)} ${prompt.secret ? say("You choose in secret.") : ""}`.trim();
}

// `given` is the index of an option, or a message.
export function advise(given) {
  if (!prompt) return;
  advice = prompt.options[given] ?? given;
  light();
  fit();
}

// `next` is null while there is nothing to choose. The steps taken so far stay if `isSame`.
export function offer(next, onChosen, isSame = false) {
  [prompt, send] = [next, onChosen];
  if (!isSame || !next) [chosen, advice] = [[], null];
  $("advise").disabled = !next || next.options.length < 2;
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

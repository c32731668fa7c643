// The bar that saves or undoes the draft, and the messages about it.

import { $, el, fillWhenChanged } from "../shared/dom.js";
import { forgetTyped, hasTyped, submitTyped } from "./options.js";
import { act, on, state } from "./store.js";
import { errorMessage, fillList, message, onChosen, several } from "./widgets.js";

// A held count, with a button for each likely card and a menu of all the others.
function question(held, line, candidates) {
  const assign = (id) => act("assign", { held, id, seen: state.cards.find((card) => card.id === id)?.seen });
  const menu = onChosen(el("select", { ariaLabel: "Another card" }, new Option("Another card…", "")), (id) => id && assign(id));
  menu.onfocus = menu.onpointerdown = () =>
    menu.length > 1 || state.cards.forEach((card) => menu.add(new Option(`${card.name}, row ${card.row}`, card.id)));
  // The second half of a double click would answer the next question, which has moved under the pointer.
  const button = (label, answer) => el("button", { onclick: ({ detail }) => detail < 2 && answer() }, label);
  const buttons = candidates.map(({ id, label }) => button(label, () => assign(id)));
  const forget = button("Forget it", () => act("discard", { ids: [held] }));
  return el(".question", {}, el("span", {}, line), el(".buttons", {}, buttons, menu, forget));
}

function heldMessage({ text, ids, lines, restorable, candidates }) {
  if (candidates.length) {
    return el(".message", {}, el("strong", {}, text), ids.map((id, at) => question(id, lines[at], candidates[at])));
  }
  const buttons = restorable
    ? { "Put mine back": () => act("restore", { ids }), "Keep the file's": () => act("discard", { ids }) }
    : { Forget: () => act("discard", { ids }) };
  return message("", text, "", lines.join("\n"), buttons);
}

function showBar() {
  const { changes, held, notes, refusal, saved, can_undo } = state.draft;
  const lines = changes.map((change) => `${change.label}: ${change.saved} → ${change.wanted}`);
  const summary = (lines.length > 1 ? `${several(lines.length, "change")} · ` : "") + lines.join(" · ");
  $("changes").textContent = summary || saved || (held.length ? "Nothing to save yet" : "No changes");
  fillList($("all-changes"), lines);
  $("undo").disabled = !can_undo;
  $("changes").disabled = !changes.length;
  $("save").disabled = !changes.length && !hasTyped();
  $("discard").disabled = $("save").disabled && !held.length;
  for (const hint of document.querySelectorAll(".unsaved")) hint.hidden = !changes.length;
  const cards = held.length && state.cards.map((card) => [card.id, card.row]);
  fillWhenChanged($("draft-messages"), [refusal, held, notes, cards], () => [
    refusal && errorMessage(refusal),
    held.map(heldMessage),
    notes.map((note) => message("", "", note)),
  ]);
}

export async function save() {
  if (await submitTyped()) await act("save");
  showBar();
}

export async function takeBack(action) {
  await act(action);
  forgetTyped();
  showBar();
}

on(["draft", "cards"], showBar);
$("options").addEventListener("input", showBar);
$("save").onclick = save;
for (const action of ["undo", "discard"]) $(action).onclick = () => takeBack(action);

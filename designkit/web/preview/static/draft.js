// The bar that saves or undoes the draft, and the messages about it.

import { $, fillWhenChanged } from "../shared/dom.js";
import { errorMessage, fillList, message, several } from "./widgets.js";
import { act, on, state } from "./store.js";

function heldMessage({ text, ids, lines, restorable }) {
  const buttons = restorable
    ? { "Put mine back": () => act("restore", { ids }), "Keep the file's": () => act("discard", { ids }) }
    : { Forget: () => act("discard", { ids }) };
  return message("", text, "", lines.join("\n"), buttons);
}

on(["draft"], () => {
  const { changes, held, notes, refusal, saved, can_undo } = state.draft;
  const lines = changes.map((change) => `${change.label}: ${change.saved} → ${change.wanted}`);
  const summary = (lines.length > 1 ? `${several(lines.length, "change")} · ` : "") + lines.join(" · ");
  $("changes").textContent = summary || saved || "No changes";
  fillList($("all-changes"), lines);
  $("undo").disabled = !can_undo;
  $("changes").disabled = $("save").disabled = !changes.length;
  $("discard").disabled = !changes.length && !held.length;
  for (const hint of document.querySelectorAll(".unsaved")) hint.hidden = !changes.length;
  fillWhenChanged($("draft-messages"), [refusal, held, notes], () => [
    ...(refusal ? [errorMessage(refusal)] : []),
    ...held.map(heldMessage),
    ...notes.map((note) => message("", "", note)),
  ]);
});

for (const action of ["undo", "discard", "save"]) $(action).onclick = () => act(action);

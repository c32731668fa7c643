// The audit of the saved game, in a frame.

import { $, el } from "../shared/dom.js";
import { on, post, state } from "./store.js";

const BUTTONS = { accept: "I have checked: this is no fault", unaccept: "Make it a problem again" };

let isShown = false;
let asked = 0;

async function refresh() {
  if (!isShown || !state.game || !state.playtest) return;
  const mine = ++asked;
  $("audit-page").classList.add("stale");
  const audit = await post("/audit", { mode: state.game.menus.mode.chosen });
  if (mine !== asked) return;
  $("auditing").hidden = true;
  $("audit-page").hidden = !audit;
  $("audit-page").classList.remove("stale");
  if (audit && $("audit-page").getAttribute("src") !== audit.link) $("audit-page").src = audit.link;
}

async function send(action, card) {
  if ($("audit-page").classList.contains("stale")) return;
  $("audit-page").classList.add("stale");
  if (!(await post(`/${action}`, { mode: state.game.menus.mode.chosen, card }))) refresh();
}

// The frame may run no script, so its buttons are put in from here.
$("audit-page").addEventListener("load", ({ target }) => {
  for (const [action, label] of Object.entries(BUTTONS)) {
    for (const hint of target.contentDocument.querySelectorAll(`[data-${action}]`)) {
      hint.replaceChildren(el("button", { onclick: () => send(action, hint.dataset[action]) }, label));
    }
  }
});

export function showAudit(shown) {
  isShown = shown;
  refresh();
}

on(["saves", "game"], refresh);

on(["playtest"], () => {
  const button = document.querySelector('nav [data-view="audit"]');
  const wasHidden = button.hidden;
  button.hidden = !state.playtest;
  if (wasHidden) refresh();
});

// The frame of the page: its title and state, warnings, the views and keys.

import "./deck.js";
import "./gallery.js";
import "./other-sheets.js";
import "./playtest.js";
import { $ } from "../shared/dom.js";
import { fillList, fillSelect, number, several, showError } from "./widgets.js";
import { showAudit } from "./audit.js";
import { save, takeBack } from "./draft.js";
import { showLooks } from "./looks.js";
import { showPlay } from "./play.js";
import { followRulebook } from "./rulebook.js";
import { showVersions } from "./versions.js";
import { act, followGame, on, state } from "./store.js";

function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code);
  } catch {
    return code;
  }
}

on(["game"], () => {
  const { title, menus, notes } = state.game;
  $("title").textContent = title;
  document.title = `${title} · designkit`;
  $("lang").hidden = menus.lang.offered.length < 2;
  fillSelect($("lang"), menus.lang.offered, menus.lang.chosen, languageName);
  $("notes").textContent = notes.join("\n");
});

on(["error"], () => showError($("error"), state.error));

on(["error", "drawing", "stopped", "game", "playtest"], () => {
  const [look, text] =
    (state.stopped && ["bad", "Stopped"]) ||
    (state.error && ["bad", "Needs mending"]) ||
    (state.playtest?.errors.length && ["bad", `${state.playtest.errors[0].whose} fails`]) ||
    (state.drawing > 100 ? ["warn", `Drawing ${number(state.drawing)}`] : ["good", "Live"]);
  Object.assign($("status"), { className: `chip ${look}`, textContent: text });
});

on(["warnings"], () => {
  fillList($("warnings"), state.warnings);
  $("warning-count").textContent = several(state.warnings.length, "warning");
  $("warning-count").hidden = !state.warnings.length;
});

const viewButtons = document.querySelectorAll("nav button");

function showView(view) {
  followRulebook(view === "rulebook");
  showLooks(view === "looks");
  showAudit(view === "audit");
  showPlay(view === "play");
  showVersions(view === "versions");
  history.replaceState(null, "", view === "cards" ? "/" : `#${view}`); // so that reloading stays here
  document.body.dataset.view = view;
  for (const button of viewButtons) button.ariaPressed = button.dataset.view === view;
}

for (const button of viewButtons) button.onclick = () => showView(button.dataset.view);
$("lang").onchange = () => act("choose", { menu: "lang", value: $("lang").value });

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=text], input[type=search], textarea");
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key;
  if (key === "ctrl+s") {
    save();
  } else if (key === "ctrl+z" && !typing) {
    takeBack("undo");
  } else if (key === "/" && !typing) {
    showView("cards");
    $("search").focus();
  } else {
    return;
  }
  event.preventDefault();
});

// Sticky parts sit between the header and the footer, whose heights change with messages and with the window.
for (const part of ["header", "footer"]) {
  new ResizeObserver(([entry]) => {
    document.documentElement.style.setProperty(`--${part}`, `${entry.target.offsetHeight}px`);
  }).observe(document.querySelector(part));
}

const lastView = location.hash.slice(1);
if ([...viewButtons].some((button) => button.dataset.view === lastView)) showView(lastView);
followGame();

// The frame of the page: its title and state, the views, the rulebook, downloads and keys.

import "./deck.js";
import "./gallery.js";
import "./playtest.js";
import { $, fillList, fillSelect, make, number, showError } from "./dom.js";
import { act, follow, on, post, state } from "./server.js";

function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code);
  } catch {
    return code;
  }
}

on(["game"], () => {
  const { title, menus, chosen, notes } = state.game;
  $("title").textContent = title;
  document.title = `${title} · designkit`;
  $("lang").hidden = menus.lang.length < 2;
  fillSelect($("lang"), menus.lang, chosen.lang, languageName);
  $("notes").textContent = notes.join("\n");
});

on(["error"], () => showError($("error"), state.error));

on(["error", "drawing", "stopped", "game"], () => {
  const [look, text] =
    (state.stopped && ["bad", "Stopped"]) ||
    (state.error && ["bad", "Needs mending"]) ||
    (state.drawing > 100 ? ["warn", `Drawing ${number(state.drawing)}`] : ["good", "Live"]);
  Object.assign($("status"), { className: `chip ${look}`, textContent: text });
});

on(["rulebook"], () => {
  const { pages, warnings, busy, error } = state.rulebook;
  showError($("rulebook-error"), error);
  fillList($("rulebook-warnings"), warnings);
  $("typesetting").hidden = !busy || pages.length > 0;
  $("pages").classList.toggle("stale", busy || Boolean(error));
  pages.forEach((key, index) => {
    const image = $("pages").children[index] ?? $("pages").appendChild(make("img", { alt: `Page ${index + 1}` }));
    if (!image.src.includes(key)) image.src = `/pages/${key}.png`;
  });
  while ($("pages").children.length > pages.length) $("pages").lastChild.remove();
});

const viewButtons = document.querySelectorAll("nav button");

function showView(view) {
  if ([view, document.body.dataset.view].includes("rulebook")) act("rulebook", { open: view === "rulebook" });
  document.body.dataset.view = view;
  for (const button of viewButtons) button.ariaPressed = button.dataset.view === view;
}

async function download(button) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = true;
  const flags = new URLSearchParams({ paper: $("paper").value, layout: $("layout").value });
  const response = await post(`/download/${button.dataset.download}?${flags}`);
  if (response) {
    const href = URL.createObjectURL(await response.blob());
    const name = [state.game?.name, !$("lang").hidden && $("lang").value, button.dataset.ending].filter(Boolean).join("-");
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
  button.ariaBusy = false;
}

for (const button of viewButtons) button.onclick = () => showView(button.dataset.view);
for (const button of document.querySelectorAll("[data-download]")) button.onclick = () => download(button);
$("lang").onchange = () => act("choose", { name: "lang", value: $("lang").value });

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=text], input[type=search]");
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key;
  if (key === "ctrl+s") {
    if (typing) event.target.blur(); // an option that is being typed is saved too
    act("save");
  } else if (key === "ctrl+z" && !typing) {
    act("undo");
  } else if (key === "/" && !typing) {
    showView("cards");
    $("search").focus();
  } else {
    return;
  }
  event.preventDefault();
});

// Sticky parts sit below the header, whose height changes with an error and with the window.
new ResizeObserver(([entry]) => {
  document.documentElement.style.setProperty("--header", `${entry.target.offsetHeight}px`);
}).observe(document.querySelector("header"));

follow();

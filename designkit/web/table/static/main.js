// One page serves a seat, the host and replays.

import { $ } from "../shared/dom.js";
import "./dialogs/rules.js";
import { toggleLog } from "./log.js";
import { say } from "./state.js";

const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) texts.currentNode.data = say(texts.currentNode.data);
for (const field of document.querySelectorAll("[placeholder]")) field.placeholder = say(field.placeholder);

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector("[data-close]")?.addEventListener("click", () => dialog.close());
  dialog.addEventListener("pointerdown", ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
    dialog.onclick = () => {
      if (target === dialog && outside) dialog.close();
    };
  });
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "r") $("open-rules").click();
  if (event.key === "l") toggleLog();
});

import(new URLSearchParams(location.search).has("replay") ? "./replay.js" : "./play.js");

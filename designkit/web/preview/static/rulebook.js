// The rulebook's pages, and their zoom.

import { $, el } from "../shared/dom.js";
import { ask } from "../shared/requests.js";
import { fillList, showError } from "./widgets.js";
import { act, on, state } from "./store.js";

const tab = crypto.randomUUID();
let following = false;

// designkit typesets for as long as any tab shows the rulebook.
export function followRulebook(open) {
  if (open !== following) act("rulebook", { tab, open });
  following = open;
}

on(["rulebook"], () => {
  const { pages, warnings, busy, error } = state.rulebook;
  showError($("rulebook-error"), error);
  fillList($("rulebook-warnings"), warnings);
  $("typesetting").hidden = !busy || pages.length > 0;
  $("pages").classList.toggle("stale", busy || Boolean(error));
  pages.forEach((key, index) => {
    const image = $("pages").children[index] ?? $("pages").appendChild(el("img", { alt: `Page ${index + 1}` }));
    if (!image.src.includes(key)) image.src = `/pages/${key}.webp`;
  });
  while ($("pages").children.length > pages.length) $("pages").lastChild.remove();
});

const zoom = () => $("pages").style.setProperty("--page", `${$("page-zoom").value}px`);
$("page-zoom").oninput = zoom;
$("page-fit").onclick = () => {
  $("page-zoom").value = $("pages").clientWidth - 10;
  zoom();
};
zoom();

addEventListener("pagehide", () => following && ask("/do/rulebook", { tab, open: false }, { keepalive: true }));
addEventListener("pageshow", (event) => event.persisted && following && act("rulebook", { tab, open: true }));

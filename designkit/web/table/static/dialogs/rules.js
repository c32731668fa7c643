// The rules in short, the aids, and the rulebook's pages.

import { $, el, errorBox, fill, paragraphs } from "../../shared/dom.js";
import { cardButton, infoOf } from "../pieces/cards.js";
import { PATIENCE, deliver } from "../../shared/requests.js";
import { state } from "../state.js";

let shownFor = null;

async function showPages() {
  fill($("pages"), el("p.soft", {}, "Typesetting the rulebook…"));
  let book;
  while (!(book = await deliver("rulebook", null, PATIENCE)).is_done);
  const page = (key, index) => el("img", { src: `rulebook/${key}.webp`, alt: `Page ${index + 1} of the rulebook`, loading: "lazy" });
  fill($("pages"), book.error ? errorBox(book.error) : book.pages.map(page));
}

$("open-rules").onclick = () => {
  if (!state.game) return;
  const { name, summary, pieces } = state.game;
  fill($("rules-summary"), paragraphs(summary));
  fill($("aids"), pieces.filter((key) => infoOf(key).kind === "aid").map((key) => cardButton(key)));
  if (shownFor !== name) showPages();
  shownFor = name;
  $("rules").showModal();
};

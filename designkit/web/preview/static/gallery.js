// Every card, with its count. A card is an empty frame until it scrolls into sight, so thousands stay smooth.

import { $, el } from "../shared/dom.js";
import { ask } from "../shared/requests.js";
import { openCloseUp } from "./close-up.js";
import { fillSelect, several, signed } from "./widgets.js";
import { FaceView, failureOf, problemsOf } from "./faces.js";
import { impactOf } from "./playtest.js";
import { searchable } from "./search.js";
import { counts, on, sidesOf, state } from "./store.js";
import { Stepper } from "./stepper.js";

const gallery = $("gallery");
const inSight = new Set();
const tileAt = new WeakMap();
let tiles = new Map();
let reportTimer;

const watcher = new IntersectionObserver(
  (entries) => {
    const countOf = counts();
    for (const { target, isIntersecting } of entries) {
      const tile = tileAt.get(target);
      if (isIntersecting) {
        inSight.add(tile);
        tile.draw(countOf);
      } else {
        inSight.delete(tile);
        tile.view?.leave();
      }
    }
    // These are drawn first, now and after the next save.
    reportTimer ??= setTimeout(() => {
      reportTimer = null;
      ask("/in-sight", { cards: [...inSight].slice(0, 200).map((tile) => tile.card.id) }).catch(() => {});
    }, 80);
  },
  { rootMargin: "250px" },
);

class Tile {
  constructor() {
    this.element = el("li.tile");
    tileAt.set(this.element, this);
    watcher.observe(this.element);
  }

  build() {
    this.view = new FaceView();
    this.badges = el("span.badges");
    this.opener = el("button.opener", {}, this.view.element, this.badges);
    this.opener.onclick = () => openCloseUp(this.card.id, () => shown().map((tile) => tile.card), focusCard);
    this.name = el("span.name");
    this.stepper = new Stepper();
    this.element.append(this.opener, el("div.caption", {}, this.name, this.stepper.element));
    this.element.onkeydown = (event) => this.stepper.onKey(event);
  }

  draw(countOf) {
    if (!this.view) this.build();
    const { card } = this;
    const [sides, count] = [sidesOf(card), countOf(card)];
    const face = sides && ($("backs").checked ? sides.back : sides.front);
    if (face) this.view.show(face, Number($("zoom").value) * 1.15);
    const failure = failureOf(sides);
    this.element.classList.toggle("backless", Boolean(sides?.front) && !face && !failure);
    this.element.classList.toggle("failed", Boolean(failure));
    this.element.classList.toggle("unused", count === 0);
    this.name.textContent = this.name.title = card.name;
    this.stepper.show(card, count);
    this.opener.ariaLabel = `Look at ${card.name}`;
    this.badges.replaceChildren(...failureNotes(card, failure), ...problemBadges(sides), ...impactBadges(card));
  }
}

function failureNotes(card, failure) {
  if (!failure) return [];
  const cells = card.cells.filter(([, cell]) => cell).map(([header, cell]) => `${header}: ${cell}`);
  const lines = [el("strong", {}, failure.place), el("span", {}, failure.cause), el("span.soft", {}, cells.join(" · "))];
  return [el("span.failure", {}, ...lines)];
}

function problemBadges(sides) {
  const problems = problemsOf(sides);
  if (!problems.length) return [];
  const className = `chip problem ${problems.some((problem) => problem.serious) ? "bad" : "warn"}`;
  const label = problems.length > 1 ? several(problems.length, "problem") : problems[0].kind.replace("-", " ");
  return [el("span", { className, title: problems.map((problem) => problem.text).join("\n") }, label)];
}

function impactBadges(card) {
  const figures = impactOf(card);
  if (!figures) return [];
  const className = `chip impact ${figures.clear ? (figures.value > 0 ? "good" : "bad") : "noise"}`;
  const title = `Points of winning chance from getting this card${figures.clear ? "" : ": within the noise"}`;
  return [el("span", { className, title }, signed(100 * figures.value, 1))];
}

const shown = () => [...tiles.values()].filter((tile) => !tile.element.hidden);

function focusCard(id) {
  const tile = tiles.get(id);
  tile?.draw(counts());
  tile?.opener.focus();
}

function list() {
  const old = tiles;
  tiles = new Map(state.cards.map((card) => [card.id, old.get(card.id) ?? new Tile()]));
  for (const [id, tile] of old) {
    if (tiles.has(id)) continue;
    watcher.unobserve(tile.element);
    inSight.delete(tile);
    tile.element.remove();
  }
  // Only tiles that are out of place move, so that the one with the focus keeps it.
  let next = gallery.firstChild;
  for (const card of state.cards) {
    const tile = tiles.get(card.id);
    tile.card = card;
    tile.words = searchable([card.name, ...card.cells.map(([, cell]) => cell)].join("\n"));
    if (tile.element === next) next = next.nextSibling;
    else gallery.insertBefore(tile.element, next);
  }
}

// Offers each kind of problem that there is. Once a kind is mended, the menu goes back to all cards for good.
function problemFilter() {
  const cardsWith = new Map();
  for (const card of state.cards) {
    for (const { kind } of problemsOf(sidesOf(card))) {
      for (const key of ["any", kind]) cardsWith.set(key, (cardsWith.get(key) ?? new Set()).add(card));
    }
  }
  const menu = $("problem-filter");
  const chosen = cardsWith.has(menu.value) ? menu.value : "";
  const label = (kind) =>
    (kind === "" && (chosen ? "All cards" : `${cardsWith.get("any")?.size ?? 0} with problems`)) ||
    `${kind === "any" ? "Any problem" : kind.replaceAll("-", " ")} (${cardsWith.get(kind).size})`;
  fillSelect(menu, ["", ...cardsWith.keys()], chosen, label);
  menu.hidden = !cardsWith.size;
  return cardsWith.get(chosen);
}

function filter() {
  const words = searchable($("search").value).split(/\s+/);
  const only = problemFilter();
  for (const tile of tiles.values()) {
    const hidden = !words.every((word) => tile.words.includes(word)) || Boolean(only && !only.has(tile.card));
    if (tile.element.hidden !== hidden) tile.element.hidden = hidden;
  }
  $("none").hidden = shown().length > 0 || !tiles.size;
}

function draw() {
  const countOf = counts();
  const first = state.cards.map((card) => sidesOf(card)?.front).find(Boolean);
  if (first) gallery.style.setProperty("--ratio", first.size[0] / first.size[1]);
  gallery.style.setProperty("--tile", `${$("zoom").value}px`);
  for (const tile of inSight) tile.draw(countOf);
}

gallery.addEventListener("keydown", (event) => {
  const columns = getComputedStyle(gallery).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const all = shown();
  const tile = all[all.indexOf(tileAt.get(event.target.closest("li"))) + step];
  event.preventDefault();
  focusCard(tile?.card.id);
});

on(["cards"], list);
on(["cards", "sides", "error"], filter);
on(["cards", "sides", "error", "draft", "playtest"], draw);
for (const id of ["search", "problem-filter"]) $(id).addEventListener("input", filter);
for (const id of ["backs", "guides", "boxes", "zoom"]) $(id).addEventListener("input", draw);

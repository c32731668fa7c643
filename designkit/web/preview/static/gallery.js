// Every card, with its count. A card is an empty frame until it scrolls into sight, so thousands stay smooth.

import { openCloseUp } from "./close-up.js";
import { $, make, several, signed } from "./dom.js";
import { FaceView, problemsOf } from "./faces.js";
import { act, counts, on, send, sidesOf, state } from "./server.js";

const gallery = $("gallery");
const inSight = new Set();
const tileAt = new WeakMap();
let tiles = new Map();
let telling;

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
    telling ??= setTimeout(() => {
      telling = null;
      send("/in-sight", [...inSight].slice(0, 200).map((tile) => tile.card.id)).catch(() => {});
    }, 80);
  },
  { rootMargin: "250px" },
);

class Tile {
  constructor() {
    this.element = make("li", { className: "tile" });
    tileAt.set(this.element, this);
    watcher.observe(this.element);
  }

  build() {
    const step = (by) => act("count", { card: this.card.id, by });
    this.view = new FaceView();
    this.badges = make("span", { className: "badges" });
    this.opener = make("button", { className: "opener" }, this.view.element, this.badges);
    this.opener.onclick = () => openCloseUp(this.card.id, () => shown().map((tile) => tile.card));
    this.name = make("span", { className: "name" });
    this.fewer = make("button", { onclick: () => step(-1) }, "−");
    this.count = make("span", { className: "count" });
    this.more = make("button", { onclick: () => step(1) }, "+");
    const stepper = make("span", { className: "stepper" }, this.fewer, this.count, this.more);
    this.element.append(this.opener, make("div", { className: "caption" }, this.name, stepper));
    this.element.onkeydown = (event) => {
      const by = { "+": 1, "=": 1, "-": -1 }[event.key];
      if (by && !event.ctrlKey && !event.metaKey) step(by);
    };
  }

  draw(countOf) {
    if (!this.view) this.build();
    const { card } = this;
    const [sides, count] = [sidesOf(card), countOf(card)];
    const face = sides && ($("backs").checked ? sides.back : sides.front);
    if (face) this.view.show(face, Number($("zoom").value) * 1.15);
    this.element.classList.toggle("backless", Boolean(sides) && !face);
    this.element.classList.toggle("drafted", count !== card.count);
    this.element.classList.toggle("unused", count === 0);
    this.name.textContent = this.name.title = card.name;
    this.count.textContent = count;
    this.opener.ariaLabel = `Look at ${card.name}`;
    this.fewer.ariaLabel = `One fewer ${card.name}`;
    this.more.ariaLabel = `One more ${card.name}`;
    this.badges.replaceChildren(...problemBadges(sides), ...impactBadges(card));
  }
}

function problemBadges(sides) {
  const problems = problemsOf(sides);
  if (!problems.length) return [];
  const className = `chip problem ${problems.some((problem) => problem.serious) ? "bad" : "warn"}`;
  const label = problems.length > 1 ? several(problems.length, "problem") : problems[0].kind.replace("-", " ");
  return [make("span", { className, title: problems.map((problem) => problem.text).join("\n") }, label)];
}

function impactBadges(card) {
  const figures = !state.playtest?.stale && state.playtest?.now?.impacts[card.id];
  if (!figures) return [];
  const className = `chip impact ${figures.clear ? (figures.impact > 0 ? "good" : "bad") : "noise"}`;
  const title = `Points of winning chance from getting this card${figures.clear ? "" : ": within the noise"}`;
  return [make("span", { className, title }, signed(100 * figures.impact, 1))];
}

const shown = () => [...tiles.values()].filter((tile) => !tile.element.hidden);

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
    tile.words = plain([card.name, ...card.cells.map(([, cell]) => cell)].join("\n"));
    if (tile.element === next) next = next.nextSibling;
    else gallery.insertBefore(tile.element, next);
  }
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const words = plain($("search").value).split(/\s+/);
  const troubled = new Set(state.cards.filter((card) => problemsOf(sidesOf(card)).length));
  $("troubled-label").hidden = !troubled.size;
  $("troubles").textContent = `${troubled.size} with problems`;
  const onlyTroubled = $("troubled").checked && troubled.size > 0;
  for (const tile of tiles.values()) {
    const hidden = !words.every((word) => tile.words.includes(word)) || (onlyTroubled && !troubled.has(tile.card));
    if (tile.element.hidden !== hidden) tile.element.hidden = hidden;
  }
  $("none").hidden = shown().length > 0 || !tiles.size;
}

function draw() {
  const countOf = counts();
  const first = state.cards.map(sidesOf).find(Boolean)?.front;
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
  tile?.draw(counts());
  tile?.opener.focus();
});

on(["cards"], list);
on(["cards", "face"], filter);
on(["cards", "face", "draft", "playtest"], draw);
for (const id of ["search", "troubled"]) $(id).addEventListener("input", filter);
for (const id of ["backs", "guides", "boxes", "zoom"]) $(id).addEventListener("input", draw);

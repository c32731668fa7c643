// Cards fly from pile to pile. One that lands and is swept away in the same step, as in a trick, rests first.

import { el, pause } from "../../shared/dom.js";
import { face } from "./cards.js";
import { fit } from "./fitting.js";
import { allPiles, cardElements, layOut, pileElements } from "./layout.js";

const FLIGHT = 340; // milliseconds
const REST = 850;
const MOST_GHOSTS = 24;
const isStill = () => document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;

// Splits the flights after each that lays a card where a later one takes it from.
export function stages(flights, view) {
  const rows = new Set(allPiles(view.areas).filter((pile) => pile.style === "row" && !pile.covered).map((pile) => pile.id));
  const parts = [[]];
  flights.forEach((flight, index) => {
    parts.at(-1).push(flight);
    const target = flight.target?.id;
    const next = flights.slice(index + 1).find((later) => [later.source?.id, later.target?.id].includes(target));
    const isSwept = next?.source?.id === target && next.target?.id !== target;
    const takesIt = flights.slice(index + 1).some((later) => later.source?.id === target && later.cards.includes(flight.cards[0]));
    if (rows.has(target) && isSwept && takesIt && parts.length < 3) parts.push([]);
  });
  return parts;
}

export function afterFlights(view, flights) {
  const moved = structuredClone({ ...view, prompt: null, asked: [], picked: [] });
  const piles = new Map(allPiles(moved.areas).map((pile) => [pile.id, pile]));
  for (const { cards, source, target } of flights) {
    for (const key of cards) {
      const [from, to] = [piles.get(source?.id), piles.get(target?.id)];
      if (from) removeAt(from, from.cards.lastIndexOf(from.cards.includes(key) ? key : null));
      if (to && source?.seat && !target.seat) to.played_by[to.cards.length] = source.seat;
      to?.cards.push(key);
    }
  }
  return moved;
}

function removeAt(pile, position) {
  if (position < 0) return;
  pile.cards.splice(position, 1);
  for (const name of ["on", "played_by"]) {
    const kept = Object.entries(pile[name]).filter(([at]) => Number(at) !== position);
    pile[name] = Object.fromEntries(kept.map(([at, value]) => [at > position ? at - 1 : at, value]));
  }
}

// The element of a card in a pile, or else whatever stands for the pile.
function find(pile, key, taken) {
  const box = pileElements.get(pile?.id) ?? pileElements.get(`seat${pile?.seat}`)?.querySelector(".disc");
  const cards = [...(box?.querySelectorAll(":scope > button.card, :scope > .slot > button.card") ?? [])];
  const free = cards.filter((card) => !taken.has(card));
  const own = free.find((card) => card.card === key && card.classList.contains("chosen")) ?? free.findLast((card) => card.card === key);
  if (own) taken.add(own);
  return { element: own ?? cards.at(-1) ?? box, isOwn: Boolean(own) };
}

function fly(key, from, to, landing, delay) {
  const ghost = el("span.card.ghost", { "--card": `${to.width}px`, "--scale": 1 }, landing?.firstChild.cloneNode(true) ?? face(key));
  const at = (box) => `translate(${box.left}px, ${box.top}px) scale(${box.width / to.width})`;
  const timing = { duration: FLIGHT, delay, easing: "cubic-bezier(.25,.7,.3,1)", fill: "backwards" };
  document.body.append(ghost);
  ghost.animate({ transform: [at(from), at(to)] }, timing).onfinish = () => {
    ghost.remove();
    landing?.classList.remove("awaited");
  };
  landing?.classList.add("awaited");
}

// Shows the view. `arrange` runs once it is laid out, before anything is measured.
export function moveTo(view, flights, arrange = () => {}) {
  const moves = isStill() ? [] : flights.flatMap((flight) => flight.cards.slice(-8).map((key) => ({ ...flight, key }))).slice(0, MOST_GHOSTS);
  const elements = () => [...cardElements].filter(([, element]) => element instanceof Element);
  const before = new Map(isStill() ? [] : elements().map(([name, element]) => [name, element.getBoundingClientRect()]));
  const taken = new Set();
  const origins = moves.map((move) => find(move.source, move.key, taken).element?.getBoundingClientRect());
  layOut(view);
  arrange();
  fit();
  const after = elements().filter(([name]) => before.has(name)).map(([name, element]) => [element, before.get(name), element.getBoundingClientRect()]);
  taken.clear();
  const ends = moves.map((move) => find(move.target, move.key, taken)).map((end) => ({ ...end, box: end.element?.getBoundingClientRect() }));
  for (const [element, was, now] of after) {
    if (Math.hypot(was.left - now.left, was.top - now.top) < 3 || taken.has(element)) continue;
    const duration = element.classList.contains("pawn") ? 700 : FLIGHT;
    element.animate({ translate: [`${was.left - now.left}px ${was.top - now.top}px`, "0 0"] }, { duration, easing: "ease-out" });
  }
  moves.forEach(({ key }, index) => {
    const [from, { element, isOwn, box }] = [origins[index], ends[index]];
    if (from?.width && box?.width) fly(key, from, box, isOwn ? element : null, Math.min(index * 70, 300 + index * 10));
  });
}

export const rest = () => pause(FLIGHT + REST);

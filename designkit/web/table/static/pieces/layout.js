// Lays out a view: the rivals, the middle, the seat's own area and its hand.

import { $, capital, el, figure, fill } from "../../shared/dom.js";
import { showCards } from "../dialogs/close-up.js";
import { nameOrYou, partText, say, seatColour, seatDisc, seatName, state, wordMark } from "../state.js";
import { cardButton, describe, face, infoOf, isWordy, scaleOf } from "./cards.js";

const PAWN_COUNTER = /^(space|position|pos|square|step|place|location)$/;
const TURNED = /^(tapped|exhausted)$/;
const RESERVE = /^(tokens|box|unused|spare.*|removed|reserve)$/; // piles that seldom matter in play
const SIGNS = { "⚔\uFE0E": /^(attack|power|atk|strength)$/, "♥\uFE0E": /^(health|hp|life|toughness)$/ };

export const pileElements = new Map(); // by id
export const cardElements = new Map(); // by pile, card and copy, so that a card that stays keeps its element
const everFilled = new Set();
let [earlier, wanted, shown] = [new Map(), new Set(), null];
let sorting = null;
const made = new Map(); // by name: a part of the table, what it was made from, and the elements in it

function* pilesIn(cells) {
  for (const pile of cells.flatMap((cell) => cell.piles)) {
    yield pile;
    yield* pilesIn(Object.values(pile.on));
  }
}

export const allPiles = (areas) => [...pilesIn(areas.flatMap((area) => area.zones).flatMap((zone) => zone.cells))];

function valueOf(part) {
  if (part.card) return el("button.mention.thumb", { card: part.card }, face(part.card), part.text);
  if (part.seat && !part.text) return el("span", {}, seatDisc(part.seat), capital(nameOrYou(part.seat)));
  return el("span", {}, wordMark(part.text), partText(part).replace(/^-(?=\d)/, "−"));
}

function counter({ label, value }, owner, mayFold = false) {
  const token = shown.tokens.get(label.toLowerCase());
  const element = el(".counter", {}, token && face(token), el("span.label", {}, capital(label)), value.map(valueOf));
  const [name, text] = [`${owner} ${label}`, element.textContent];
  element.classList.toggle("changed", earlier.has(name) && earlier.get(name) !== text);
  element.classList.toggle("flag", !value.length);
  element.classList.toggle("idle", mayFold && value.length === 1 && value[0].text === "0");
  cardElements.set(name, text);
  return element;
}

function badge({ name: attribute, label, value }) {
  const short = label.replace(/^current /, "");
  const sign = Object.keys(SIGNS).find((each) => SIGNS[each].test(attribute.replace(/^current_/, "")));
  // Words, such as a unit's keywords, need no label, and each gets a badge so that they can wrap.
  if (!sign && value.length && value.every((part) => /^\p{L}/u.test(part.text ?? ""))) {
    return value.map((part) => el("span.badge", { title: label }, part.text));
  }
  const name = sign ? el("i.sign", {}, sign) : el("small", {}, short);
  return el("span.badge", { title: label }, name, value.map(partText).join(", "));
}

function card(pile, position, places, copy) {
  const key = pile.cards[position] ?? null;
  const name = `${pile.id} ${key ?? pile.back} ${copy}`;
  const element = earlier.get(name) ?? cardButton(key, pile.back);
  cardElements.set(name, element);
  const counters = pile.style === "stack" ? [] : (pile.on[position]?.counters ?? []);
  const badges = counters.filter(({ name, value }) => value.length || !TURNED.test(name));
  const by = pile.played_by[position];
  Object.assign(element, { places, pile: null, ariaLabel: [describe(key), ...counters.map((c) => `${c.label} ${c.value.map(partText)}`)].join(" ") });
  element.classList.toggle("remembered", pile.covered && key !== null);
  element.classList.toggle("turned", counters.some(({ name }) => TURNED.test(name)));
  element.tabIndex = key ? 0 : -1;
  const marks = [
    badges.length > 0 && el("span.badges", {}, badges.flatMap(badge)),
    by && pile.style === "row" && el("span.by", { "--seat": seatColour(by) }, capital(nameOrYou(by))),
    pile.covered && key && el("span.seen", { title: "Face down, but you have seen it" }, say("seen")),
    pile.titles?.[position] && el("span.title", {}, pile.titles[position]),
    infoOf(key)?.spaces && pawns(infoOf(key).spaces),
  ];
  while (element.children.length > 1) element.lastChild.remove();
  element.append(...marks.flat().filter(Boolean));
  return element;
}

// Each player's piece stands on the space that their counter names. Past the end of a track is at its end.
function pawns(spaces) {
  const numbers = Object.keys(spaces).map(Number).filter(Number.isFinite);
  const spots = shown.areas.slice(1).map((area) => {
    const name = area.counters.find(({ name }) => PAWN_COUNTER.test(name))?.value[0]?.text;
    const nearest = Math.max(Math.min(...numbers), Math.min(Math.max(...numbers), Number(name ?? -Infinity)));
    return spaces[name?.toUpperCase()] ?? spaces[nearest];
  });
  return spots.map((spot, index) => {
    const piece = allPiles([shown.areas[index + 1]]).flatMap((pile) => pile.cards).find((key) => infoOf(key)?.kind === "standee");
    if (!spot || !shown.hasPawns) return null;
    const sharing = [...spots.keys()].filter((other) => spots[other] === spot);
    const place = { "--x": spot[0] + 0.03 * (sharing.indexOf(index) - (sharing.length - 1) / 2), "--y": spot[1], "--seat": seatColour(index + 1) };
    const pawn = el("span.pawn", place, piece ? face(piece) : seatDisc(index + 1));
    cardElements.set(`pawn ${index}`, pawn);
    return pawn;
  });
}

function stack(pile) {
  const top = pile.cards.length - 1;
  const places = [pile.id, ...(pile.style === "stack" ? [] : pile.cards.map((_, at) => `${pile.id}#${at}`))];
  const element = card(pile, top, places, top);
  element.pile = new Set(pile.cards).size > 1 ? pile : null;
  element.ariaLabel = `${pile.label || pile.id}: ${pile.cards.length}. ${describe(pile.cards[top])}`;
  const under = top > 0 && el("span.card.under", { "--scale": scaleOf(pile.cards[top - 1] ?? pile.back) }, face(pile.cards[top - 1], pile.back));
  return el(`.pile.stack${top > 3 && infoOf(pile.cards[top])?.kind !== "token" ? ".thick" : ""}`, {}, under, element, el("span.count", { ariaHidden: true }, pile.cards.length));
}

const hasWords = ({ cards }) => 2 * cards.filter(isWordy).length > cards.length;

// How much of each card shows, as a share of its width. The hand's is fitted later.
function spacing(pile, where) {
  const count = pile.cards.length;
  const isOffered = pile.cards.some((_, at) => wanted.has(`${pile.id}#${at}`));
  if (hasWords(pile)) return 1.08;
  if (pile.cards.every((key) => key === null) && !isOffered) return Math.min(0.3, 1.3 / count);
  if (Object.keys(pile.on).length || (isOffered && count <= 12)) return 1.08;
  if (where === "middle" && count <= 12) return 1.08;
  if (where === "cell") return isOffered ? 0.45 : count > 5 ? 0.2 : 0.3;
  return count > 16 && !isOffered ? 0.25 : count > 7 ? 0.4 : 0.6;
}

function row(pile, where) {
  const positions = [...pile.cards.keys()];
  if (where === "hand" && (sorting ?? state.game.sorts_hand)) positions.sort((a, b) => infoOf(pile.cards[a])?.order - infoOf(pile.cards[b])?.order);
  const copies = new Map();
  const gathers = ["mine", "rival"].includes(where) && pile.cards.length > 3 && pile.cards.every(isWordy) && !isWanted([pile]) && !Object.keys({ ...pile.on, ...pile.played_by, ...pile.titles }).length;
  const slots = positions.map((position) => {
    const key = pile.cards[position];
    copies.set(key, (copies.get(key) ?? 0) + 1);
    const alike = gathers ? pile.cards.filter((other) => other === key).length : 1;
    if (gathers && copies.get(key) > 1) return null;
    const piles = (pile.on[position]?.piles ?? []).filter((each) => each.cards.length || wanted.has(each.id));
    const carried = piles.map((each) => pileElement(each, "carried"));
    return el(".slot", {}, card(pile, position, [`${pile.id}#${position}`], copies.get(key)), alike > 1 && el("span.count", {}, `×${alike}`), carried);
  });
  const step = spacing(pile, where);
  const isCounted = pile.cards.length > 7 && step < 1 ? where !== "hand" : pile.cards.includes(null);
  const count = isCounted && where !== "carried" && el("span.count", { ariaHidden: true }, pile.cards.length);
  const scale = scaleOf(pile.cards[0] ?? pile.back);
  return el(`.pile.${where === "carried" ? "column" : "row"}${hasWords(pile) ? ".wordy" : ""}`, { "--step": step, "--scale": scale }, slots, count);
}

function pileElement(pile, where) {
  const isHeap = pile.cards.length > 2 && pile.cards[0] && new Set(pile.cards).size === 1 && !Object.keys(pile.on).length;
  let element;
  if (!pile.cards.length) element = el(".pile", {}, el("button.card.empty", { places: [pile.id], tabIndex: -1, ariaLabel: `${pile.label || pile.id}: empty` }));
  else if (pile.style === "stack" || (isHeap && where !== "hand" && where !== "carried" && !Object.keys(pile.played_by).length)) element = stack(pile);
  else {
    element = row(pile, where);
    if (wanted.has(pile.id)) element.append(el("button.whole", { places: [pile.id], ariaLabel: pile.label || pile.id }));
  }
  pileElements.set(pile.id, element);
  return element;
}

function cellElement(cell, zone, where) {
  const isOnePile = cell.piles.length === 1 && cell.piles[0].id === cell.id;
  const piles = cell.piles.map((pile) => {
    const element = pileElement(pile, zone.cells.length > 1 ? "cell" : where);
    return pile.label ? el(".labelled", {}, element, el("span.caption", {}, capital(pile.label))) : element;
  });
  const cards = cell.value.filter((part) => part.card).map((part) => cardButton(part.card, "", [cell.id]));
  const marks = cell.value.filter((part) => !part.card).map((part) => (part.seat && !part.text ? seatDisc(part.seat) : valueOf(part)));
  const isSquare = !piles.length && !cards.length;
  const words = [...cell.value.map(partText), ...cell.counters.map((each) => `${each.label} ${each.value.map(partText)}`)].join(", ");
  const square = isSquare && el("button.square", { places: [cell.id], tabIndex: -1, ariaLabel: `${cell.label}: ${words || "empty"}` }, marks, cell.counters.flatMap(badge));
  if (square) {
    square.classList.toggle("changed", earlier.has(cell.id) && earlier.get(cell.id) !== words);
    cardElements.set(cell.id, words);
  }
  const top = cell.piles[0]?.cards.at(-1);
  const isEvident = isOnePile && top && infoOf(top).name === cell.label;
  return el(
    ".cell",
    {},
    square || [cards, piles, marks, cell.counters.length > 0 && el(".under-badges", {}, cell.counters.flatMap(badge))],
    !isSquare && !isOnePile && !cards.length && wanted.has(cell.id) && el("button.whole", { places: [cell.id], ariaLabel: `${zone.label} ${cell.label}` }),
    cell.label && !isEvident && el("span.caption", {}, wordMark(cell.label), capital(cell.label)),
  );
}

const isWanted = (piles) => piles.some(({ id, cards }) => wanted.has(id) || cards.some((_, at) => wanted.has(`${id}#${at}`)));

function isShown(zone, where) {
  const piles = [...pilesIn(zone.cells)];
  const onlyPawns = piles.some((pile) => pile.cards.length) && piles.every((pile) => pile.cards.every((key) => infoOf(key)?.kind === "standee"));
  if (onlyPawns && shown.hasPawns && !isWanted(piles)) return false;
  if (!piles.length || zone.columns || piles.some((pile) => pile.cards.length || wanted.has(pile.id))) return true;
  if (where === "rival" || piles[0].style === "hand") return false;
  return everFilled.has(zone.id) || zone.cells.length > 1;
}

function zoneElement(zone, where) {
  const isBoard = [...pilesIn(zone.cells)].some((pile) => infoOf(pile.cards[0])?.kind === "board");
  const isAside = zone.cells.length === 1 && zone.cells[0].piles[0]?.style === "stack";
  const rows = Math.ceil(zone.cells.length / (zone.columns || 1));
  const hasCards = zone.cells.some((cell) => cell.piles.length || cell.value.some((part) => part.card));
  const look = zone.columns ? `.grid${hasCards ? "" : ".plain"}` : zone.cells.length > 1 ? ".group" : "";
  const cells = el(`.cells${look}`, { "--columns": zone.columns, "--rows": rows }, zone.cells.map((cell) => cellElement(cell, zone, where)));
  const isInPlay = zone.id.endsWith("/in_play");
  const title = capital(where === "mine" && !isInPlay ? partText({ text: zone.label.toLowerCase(), seat: state.you }) : zone.label);
  const element = el(".zone", { role: "group", ariaLabel: zone.label }, !isBoard && el("h3", {}, title), cells, fold(zone, title));
  const piles = [...pilesIn(zone.cells)];
  const isNeeded = !piles.length || isWanted(piles) || zone.cells.some((cell) => wanted.has(cell.id));
  const isWords = piles.some((pile) => pile.cards.some(isWordy));
  for (const [name, isSo] of Object.entries({ "has-board": isBoard, aside: isAside, needed: isNeeded, evident: isInPlay, vacant: piles.every((pile) => !pile.cards.length), wordy: isWords })) element.classList.toggle(name, isSo);
  return element;
}

// What stands for a zone when there is no room for its cards: its name and their number.
function fold(zone, title) {
  const piles = [...pilesIn(zone.cells)];
  const count = piles.flatMap((pile) => pile.cards).length;
  const button = el("button.fold", { tabIndex: -1 }, title, el("b", {}, count));
  const laid = () => [...button.parentNode.querySelectorAll("button.card")].filter((each) => each.card);
  button.onclick = () => showCards(title, piles.length === 1 && piles[0].style === "stack" ? piles[0].cards.toReversed() : laid());
  return button;
}

const zonesOf = (zones, where) => zones.filter((zone) => isShown(zone, where)).map((zone) => zoneElement(zone, where));

// A rival's hidden hand, and their stacks when the table is full, lie small beside the name.
function isSmall(zone) {
  const [pile] = zone.cells[0].piles;
  if (zone.cells.length > 1 || !pile?.cards.length || isWanted([pile])) return false;
  if (pile.style === "stack") return shown.areas.length > 3;
  return pile.style === "hand" && !pile.cards.some(Boolean) && !Object.keys(pile.on).length;
}

function isReserve({ id, cells: [{ piles: [pile] }] }) {
  return RESERVE.test(id) && pile?.id === id && pile.style === "stack" && pile.cards.length > 0 && !isWanted([pile]);
}

function smallZone(zone) {
  const [pile] = zone.cells[0].piles;
  const name = `${capital(zone.label)}: ${pile.cards.length}`;
  return el(".zone.small", { title: name, role: "group", ariaLabel: zone.label }, pile.style === "stack" && el("span.caption", {}, zone.label), pileElement(pile, "rival"), fold(zone, capital(zone.label)));
}

const scoreOf = (seat) => state.ending?.scores[seat - 1] ?? shown.areas[seat].score;
let likeScore = null; // the counters that have equalled every score since the first was made

// The name of a counter that only repeats the score, and so stands for it.
function scoreCounter() {
  const seats = state.seats.map((_, index) => index + 1).filter((seat) => scoreOf(seat) !== null);
  if (seats.length < Math.min(2, state.seats.length)) return null; // one score alone may match by chance
  const equal = (seat) => shown.areas[seat].counters.filter(({ value }) => value.length === 1 && Math.abs(Number(value[0].text)) === Math.abs(scoreOf(seat)));
  const names = seats.map((seat) => equal(seat).map(({ name }) => name));
  const common = (likeScore ?? names[0] ?? []).filter((name) => names.every((each) => each.includes(name)));
  if (seats.some(scoreOf)) likeScore = common;
  return common[0];
}

function seatHeading(seat, small) {
  const area = shown.areas[seat];
  const { is_bot: isBot, has_link: hasLink, joined } = state.seats[seat - 1];
  const score = scoreOf(seat);
  const repeated = scoreCounter();
  const repeats = score === null ? undefined : area.counters.find(({ name }) => name === repeated);
  const tag = hasLink && (isBot ? say("bot plays") : !joined && seat !== state.you && say("not here yet"));
  const isBusy = seat !== state.you && shown.areas.length > 3 && area.counters.length > 2;
  const counters = area.counters.filter((each) => each !== repeats);
  const heading = el(
    ".seat-heading",
    { "--seat": seatColour(seat) },
    el("button.plate", { places: [`seat:${seat}`], tabIndex: -1 }, seatDisc(seat), el("b", {}, capital(nameOrYou(seat))), seat === state.you && el("i.rename", { title: say("Change your name") }, "✎")),
    state.ending?.winners.includes(seat) && el("span.tag.winner", {}, say("winner")),
    state.chances && el("span.chance", { title: "Chance of winning, as the bots see it" }, `${Math.round(100 * state.chances[seat - 1])}%`),
    tag && el("span.tag", {}, tag),
    score !== null && counter(repeats ?? { label: state.game.score_label, value: [{ text: figure(score) }] }, seat),
    counters.map((each) => counter(each, seat, isBusy)),
    small.map(smallZone),
  );
  pileElements.set(`seat${seat}`, heading);
  return heading;
}

// A part of the table is made anew only if what it shows has changed. Pawns stand on other players' boards.
function reused(name, data, make) {
  const source = JSON.stringify([data, state.game.name, state.seats, state.ending, state.chances, [...shown.tokens]]);
  if (made.get(name)?.source !== source || shown.hasPawns) {
    const [cards, piles] = [cardElements.size, pileElements.size];
    made.set(name, { source, element: make(), cards: [...cardElements].slice(cards), piles: [...pileElements].slice(piles) });
  }
  const { element, cards, piles } = made.get(name);
  for (const entry of cards) cardElements.set(...entry);
  for (const entry of piles) pileElements.set(...entry);
  return element;
}

// Unlike `fill`, it leaves alone what is already in its place, which then needs no new layout.
function refill(box, ...children) {
  const kept = children.filter(Boolean);
  if (kept.length !== box.children.length) return fill(box, kept);
  kept.forEach((child, at) => child === box.children[at] || box.children[at].replaceWith(child));
}

const seatData = (seat) => [shown.areas[seat], scoreCounter(), [...wanted].filter((id) => id.includes(`seat${seat}`))];

function rivalElement(seat) {
  const { zones } = shown.areas[seat];
  const laid = () => el(".zones", {}, zonesOf(zones.filter((zone) => !isSmall(zone)), "rival"));
  const element = reused(seat, seatData(seat), () => el("section.seat", { "--seat": seatColour(seat), ariaLabel: seatName(seat) }, seatHeading(seat, zones.filter(isSmall)), laid()));
  element.classList.toggle("asked", shown.asked.includes(seat));
  return element;
}

function showHand(pile) {
  if (!pile?.cards.length) return fill($("hand"));
  const isSorted = sorting ?? state.game.sorts_hand;
  const toggle = () => {
    sorting = !isSorted;
    $("hand").dispatchEvent(new Event("relayout", { bubbles: true }));
  };
  const canSort = pile.cards.length > 1 && state.game.sorts_hand;
  const data = [pile, isSorted, [...wanted].filter((id) => !id.includes("#"))];
  refill($("hand"), reused("hand", data, () => pileElement(pile, "hand")), canSort && el("button.sort", { onclick: toggle, ariaPressed: isSorted }, say(isSorted ? "Sorted" : "As dealt")));
}

export function layOut(view) {
  const { areas } = view;
  const piles = allPiles(areas);
  for (const pile of piles) if (pile.cards.length) everFilled.add(pile.id);
  const tokens = piles.flatMap((pile) => pile.cards.slice(-1)).filter((key) => infoOf(key)?.kind === "token");
  const hasPawns = state.game.pieces.some((key) => infoOf(key).spaces) && areas.slice(1).some((area) => area.counters.some(({ name }) => PAWN_COUNTER.test(name)));
  shown = { ...view, hasPawns, tokens: new Map(tokens.map((key) => [infoOf(key).name.toLowerCase(), key])) };
  wanted = new Set(view.prompt?.options.flat().flatMap((step) => step.at));
  earlier = new Map(cardElements);
  for (const each of [cardElements, pileElements]) each.clear();

  const [middle, ...seats] = areas;
  const { you } = state;
  const rivals = seats.map((_, index) => ((index + (you ?? 0)) % seats.length) + 1).filter((seat) => seat !== you);
  $("felt").dataset.rivals = Math.min(rivals.length, 5);
  refill($("rivals"), ...rivals.map(rivalElement));

  const isLaid = (key) => piles.some((pile) => pile.cards.includes(key));
  const boards = state.game.pieces.filter((key) => infoOf(key).kind === "board");
  const spare = boards.length > 2 || boards.some(isLaid) ? [] : boards.map((key) => ({ id: key, cards: [key], style: "row", on: {}, played_by: {} }));
  const counters = [...middle.counters.map((each) => counter(each, 0)), ...middle.zones.filter(isReserve).map(smallZone)];
  const zones = [...spare.map((pile) => el(".zone.has-board", {}, pileElement(pile, "middle"))), ...zonesOf(middle.zones.filter((zone) => !isReserve(zone)), "middle")];
  fill($("middle"), el(".zones", {}, zones), counters.length > 0 && el(".counters", {}, counters));

  const isHand = (zone) => zone.id === `seat${you}/hand`;
  const own = you ? zonesOf(areas[you].zones.filter((zone) => !isHand(zone)), "mine") : [];
  fill($("mine"), own.length > 0 && el("section.seat", { "--seat": seatColour(you), ariaLabel: "Yours" }, el(".zones", {}, own)));
  fill($("own"), you && seatHeading(you, []));
  showHand(you && areas[you].zones.find(isHand)?.cells[0].piles[0]);
  $("turn").textContent = view.turn ? say("Turn {n}", { n: view.turn }) : "";
}

// The result, three questions and comments on cards. It stays with its own game, even once a rematch is dealt.

import { $, capital, el, figure, fill } from "../../shared/dom.js";
import { cardButton, face } from "../pieces/cards.js";
import { deliver } from "../../shared/requests.js";
import { seatDisc, seatName, state, verdict } from "../state.js";

const MOST_LISTED = 60;
let [game, cards, comments] = [null, null, new Map()];

function standings({ scores, winners }) {
  const rank = (seat) => (winners.includes(seat) ? 1e12 : 0) + (scores[seat - 1] ?? 0);
  const seats = state.seats.map((_, index) => index + 1).sort((a, b) => rank(b) - rank(a));
  const score = (seat) => scores[seat - 1] != null && el("b", {}, figure(scores[seat - 1]));
  return seats.map((seat) => el(`li${winners.includes(seat) ? ".winner" : ""}`, {}, seatDisc(seat), el("span", {}, seatName(seat)), score(seat)));
}

export function showEnding() {
  if (!state.ending) return;
  if (game !== state.game.name) {
    [game, cards, comments] = [state.game.name, null, new Map()];
    for (const input of $("survey").querySelectorAll("input[type=radio]")) input.checked = false;
    for (const id of ["comments", "comment-cards", "sent"]) fill($(id));
    $("change").value = "";
    $("card-comments").open = false;
  }
  $("verdict").textContent = verdict(state.ending);
  $("reason").textContent = `${capital(state.ending.reason)}, after ${state.ending.turns} turn${state.ending.turns === 1 ? "" : "s"}.`;
  fill($("standings"), standings(state.ending));
  $("survey").hidden = !state.you;
  if (!$("ending").open) $("ending").showModal();
}

function comment(key) {
  if (!comments.has(key)) {
    const field = el("textarea", { rows: 2, maxLength: 1000 });
    comments.set(key, field);
    $("comments").append(el(".comment", {}, face(key), el("label.field", {}, cards[key].name, field)));
  }
  comments.get(key).focus();
}

async function listCards() {
  if (!$("card-comments").open) return;
  Object.assign(state.cards, (cards ??= await deliver(`games/${game}/cards`)));
  const sought = $("find-card").value.toLowerCase();
  const keys = Object.keys(cards).filter((key) => `${cards[key].name} ${cards[key].text}`.toLowerCase().includes(sought));
  keys.sort((a, b) => cards[a].order - cards[b].order);
  const more = keys.length > MOST_LISTED && el("p.soft", {}, `Search to find the other ${keys.length - MOST_LISTED}.`);
  fill($("comment-cards"), keys.slice(0, MOST_LISTED).map((key) => Object.assign(cardButton(key), { choose: () => comment(key) })), more);
}

$("card-comments").ontoggle = $("find-card").oninput = listCards;

$("send").onclick = async () => {
  const ticked = (id) => $(id).querySelector(":checked")?.value ?? null;
  const written = Object.fromEntries([...comments].map(([key, field]) => [key, field.value]));
  $("sent").textContent = "Sending…";
  try {
    await deliver(`games/${game}/feedback`, { fun: Number(ticked("fun")) || null, length: ticked("length"), change: $("change").value, cards: written });
    $("sent").textContent = "Thank you.";
    setTimeout(() => $("ending").close(), 700);
  } catch (refusal) {
    $("sent").textContent = `Not sent: ${refusal.message}`;
  }
};

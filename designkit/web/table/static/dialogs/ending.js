// The result, three questions and comments on cards. It stays with its own game, even once a rematch is dealt.

import { $, capital, el, figure, fill } from "../../shared/dom.js";
import { lastSaid } from "../log.js";
import { cardButton, face } from "../pieces/cards.js";
import { TRAINING_TIME, deliver } from "../../shared/requests.js";
import { partText, say, seatDisc, seatName, state, verdict } from "../state.js";

const MOST_LISTED = 60;
const DRAFT = `draft ${location.pathname}`; // what is typed and not yet sent outlasts a reload
let [game, cards, comments] = [null, null, new Map()];

function standings({ scores, winners }) {
  const rank = (seat) => (winners.includes(seat) ? 1e12 : 0) + (scores[seat - 1] ?? 0);
  const seats = state.seats.map((_, index) => index + 1).sort((a, b) => rank(b) - rank(a));
  const score = (seat) => scores[seat - 1] != null && el("b", {}, figure(scores[seat - 1]));
  return seats.map((seat) => el(`li${winners.includes(seat) ? ".winner" : ""}`, {}, seatDisc(seat), el("span", {}, seatName(seat)), seat === state.you && el("small.tag", {}, say("you")), score(seat)));
}

export function showEnding() {
  if (!state.ending) return;
  if (game !== state.game.name) {
    sendDraft();
    [game, cards, comments] = [state.game.name, null, new Map()];
    for (const id of ["comments", "comment-cards", "sent", "turning-points"]) fill($(id));
    $("card-comments").open = $("turning").open = false;
    restore(storedDraft()?.game === game ? storedDraft() : { change: "", cards: {} });
  }
  $("verdict").textContent = verdict(state.ending);
  $("reason").textContent = say("{reason}, on turn {n}.", { reason: capital(state.ending.reason), n: state.ending.turns });
  fill($("last-said"), lastSaid(state.ending.turns));
  fill($("standings"), standings(state.ending));
  $("survey").hidden = $("turning").hidden = !state.you;
  if (!$("ending").open) $("ending").showModal();
}

function typed() {
  const ticked = (id) => $(id).querySelector(":checked")?.value ?? null;
  const written = Object.fromEntries([...comments].map(([key, field]) => [key, field.value]));
  return { game, fun: Number(ticked("fun")) || null, length: ticked("length"), change: $("change").value, cards: written };
}

// A browser may refuse its storage to a page.
function storedDraft(change) {
  try {
    if (change !== undefined) localStorage.setItem(DRAFT, JSON.stringify(change));
    return JSON.parse(localStorage.getItem(DRAFT));
  } catch {
    return null;
  }
}

async function restore(draft) {
  for (const input of $("survey").querySelectorAll("input[type=radio]")) input.checked = input.value === String(draft[input.name]);
  $("change").value = draft.change;
  if (!Object.keys(draft.cards).length) return;
  $("card-comments").open = true;
  await listCards();
  for (const [key, text] of Object.entries(draft.cards)) if (cards[key]) comment(key).value = text;
}

// A draft on an earlier game can no longer be finished, so it is sent as it is.
export function sendDraft() {
  const draft = storedDraft();
  if (draft && draft.game !== state.game.name) deliver(`games/${draft.game}/feedback`, draft).then(() => storedDraft()?.game === draft.game && storedDraft(null), () => {});
}

async function showTurningPoints() {
  if (!$("turning").open || $("turning-points").children.length) return;
  fill($("turning-points"), el("li.soft", {}, say("The bot is thinking. The first time, it has to learn the game…")));
  const { moves } = await deliver(`games/${game}/turning-points`, null, TRAINING_TIME).catch(() => ({}));
  const item = ({ move, turn, question, picked, before, after }) => {
    const when = el(state.host ? "a" : "span", { href: `?replay=${game}#move=${move}` }, say("Turn {n}", { n: turn }));
    const change = el(after < before ? "b.down" : "b.up", {}, `${Math.round(100 * before)}% → ${Math.round(100 * after)}%`);
    return el("li", {}, when, el("span", {}, capital(picked.map(partText).join(", ")), el("small.soft", {}, question)), change);
  };
  fill($("turning-points"), moves?.length ? moves.map(item) : el("li.soft", {}, say(moves ? "No move of yours changed them much." : "The bot cannot say.")));
}

function comment(key) {
  if (!comments.has(key)) {
    const field = el("textarea", { rows: 2, maxLength: 1000 });
    comments.set(key, field);
    $("comments").append(el(".comment", {}, face(key), el("label.field", {}, cards[key].name, field)));
  }
  comments.get(key).focus();
  comments.get(key).scrollIntoView({ block: "nearest" });
  return comments.get(key);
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

$("turning").ontoggle = showTurningPoints;
$("survey").oninput = () => storedDraft(typed());

$("send").onclick = async () => {
  $("sent").textContent = say("Sending…");
  try {
    await deliver(`games/${game}/feedback`, typed());
    storedDraft(null);
    $("sent").textContent = say("Thank you.");
    setTimeout(() => $("ending").close(), 700);
  } catch (refusal) {
    $("sent").textContent = `Not sent: ${refusal.message}`;
  }
};

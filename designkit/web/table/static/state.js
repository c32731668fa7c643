// What the page knows: the latest news, and every card that it has been shown.

import { $, capital, el, fill, listed } from "../shared/dom.js";
import { deliver } from "../shared/requests.js";

const SEAT_COLOURS = ["#ff8f8f", "#7db8ff", "#7fdca0", "#ffd166", "#c9a2ff", "#ffab70", "#6fe0e0", "#ff9fd6"];
const SUITS = { hearts: "♥", diamonds: "♦", clubs: "♣", spades: "♠" };

const words = await deliver("words").catch(() => ({}));

// One of our own phrases in the table's language, with its {blanks} filled.
export const say = (phrase, blanks = {}) => (Object.hasOwn(words, phrase) ? words[phrase] : phrase).replace(/\{(\w+)\}/g, (blank, name) => blanks[name] ?? blank);
export const joined = (names) => listed(names).replace(/,? and (?!.* and )/, ` ${say("and")} `);

export const state = { you: null, seats: [], cards: {}, view: null, game: null, sent: [] };

// The steps of one's last answer, until the table shows what came of it.
export const picked = () => (state.view?.picked.length ? state.view.picked : state.sent);

let shownGame = null;

export function take(news) {
  Object.assign(state, news, { cards: Object.assign(state.cards, news.cards) });
  const { title, goal, accent, card_size: size } = state.game;
  if (shownGame === JSON.stringify(state.game)) return;
  shownGame = JSON.stringify(state.game);
  $("title").textContent = title;
  fill($("goal"), goal && [el("b", {}, say("Goal")), " ", goal]);
  document.documentElement.style.setProperty("--accent", accent);
  document.documentElement.style.setProperty("--ratio", size[1] / size[0]);
}

export function notify(...children) {
  fill($("notice"), children).hidden = !$("notice").childNodes.length;
}

export const seatColour = (seat) => SEAT_COLOURS[(seat - 1) % SEAT_COLOURS.length];

export function seatName(seat) {
  const { name } = state.seats[seat - 1];
  return state.seats.filter((each) => each.name === name).length > 1 ? `${name} (${seat})` : name;
}

export const nameOrYou = (seat) => (seat === state.you ? say("you") : seatName(seat));

export function partText({ text, seat, named }) {
  if (!seat) return text;
  if (!text) return named && seat === state.you ? `${seatName(seat)} (${say("you")})` : nameOrYou(seat);
  return say(seat === state.you ? "your {thing}" : "{name}’s {thing}", { name: seatName(seat), thing: text });
}

export function seatDisc(seat) {
  const initials = state.seats.map(({ name }) => (/^\S+ \d/.test(name) ? null : [...name][0].toUpperCase()));
  const initial = initials[seat - 1];
  const isUnique = initial && initials.filter((other) => other === initial).length === 1;
  return el("i.disc", { "--seat": seatColour(seat), ariaHidden: true }, isUnique ? initial : String(seat));
}

// A word that names a colour or a suit gets a mark before it.
export function wordMark(text) {
  const word = text.split(" ")[0].toLowerCase();
  if (Object.hasOwn(SUITS, word)) return el(`i.suit.${word}`, { ariaHidden: true }, SUITS[word]);
  const own = Object.hasOwn(state.game.colours, word) && state.game.colours[word];
  const colour = own || (/^(red|green|blue|yellow|white|black|purple|orange|pink|brown|gr[ae]y|gold|silver)$/.test(word) && word);
  return colour && el("i.dot", { "--colour": colour, ariaHidden: true });
}

export function verdict({ winners }) {
  if (!winners.length) return say("Nobody wins");
  if (winners.length === state.seats.length && winners.length > 1) return say("Everyone shares the win");
  const names = capital(joined(winners.map(nameOrYou)));
  return say(winners.length > 1 ? "{names} share the win" : winners[0] === state.you ? "You win!" : "{names} wins", { names });
}

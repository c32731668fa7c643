// A seat at the table. News is shown in order, so that every move is seen.

import { offer, revealChoices } from "./choosing.js";
import { ignoreTapsFor, wasPointer } from "./dialogs/close-up.js";
import { showEnding } from "./dialogs/ending.js";
import { hostButton, hostNotices, openHost, showHost } from "./dialogs/host.js";
import { $, capital, el, fill, listed, paragraphs } from "../shared/dom.js";
import { addToLog } from "./log.js";
import { fit, layOut } from "./pieces/layout.js";
import { afterFlights, moveTo, rest, stages } from "./pieces/motion.js";
import { deliver, follow } from "../shared/requests.js";
import { notify, seatName, state, take, verdict } from "./state.js";

const DOUBLE_TAP = 330; // milliseconds after a tapped move in which the next question is not yet offered
const queue = [];
let [isShowing, laidOut, offered, answered, answeredAt, connection] = [false, "", null, null, -Infinity, ""];
let hasGreeted = false;

async function send(option) {
  answered = state.question;
  if (wasPointer()) {
    answeredAt = performance.now();
    ignoreTapsFor(DOUBLE_TAP);
    setTimeout(() => isShowing || showQuestion(), DOUBLE_TAP + 5);
  }
  try {
    await deliver("move", { question: answered, option });
  } catch {
    answered = null; // another tab has answered, or the move was taken back: the news will show which
  }
}

function waitingFor() {
  const others = state.view.asked.filter(({ seat }) => seat !== state.you || state.seats[seat - 1].is_bot);
  if (state.paused) return ["The game is paused", state.host ? "" : "The host is mending the rules."];
  if (!others.length) return ["…", ""];
  if (state.learned && others.some(({ seat }) => state.seats[seat - 1].is_bot)) {
    return [`The bots are learning the game: ${Math.round(100 * state.learned)}%`, "They do this once for each version of it."];
  }
  const isReplaced = state.you && state.seats[state.you - 1].is_bot;
  return [`Waiting for ${listed(others.map(({ seat }) => seatName(seat)))}`, isReplaced ? "A bot is playing for you." : capital(others[0].text)];
}

function showQuestion() {
  if (!state.view) return;
  const isOpen = state.question && state.question !== answered && performance.now() - answeredAt >= DOUBLE_TAP;
  offer(isOpen ? state.view.prompt : null, send, state.question === offered);
  if (isOpen && state.question !== offered) revealChoices();
  offered = isOpen ? state.question : null;
  document.title = `${isOpen ? "● Your turn · " : ""}${state.game.title}`;
  document.body.dataset.state = state.ending ? "ended" : isOpen ? "asked" : "waiting";
  if (isOpen) return fit();
  const [question, hint] = state.ending ? [verdict(state.ending), capital(state.ending.reason)] : state.question ? [state.view.prompt.text, ""] : waitingFor();
  fill($("question"), question);
  fill($("hint"), hint);
  if (!state.ending) return;
  const replay = el("a.button", { href: `?replay=${state.game.name}` }, "Replay");
  const results = el("button", { onclick: showEnding }, state.you && !state.heard_from.includes(state.you) ? "How was it?" : "Scores");
  fill($("answers"), results, state.host && [replay, hostButton("Rematch", "rematch", ".primary")]);
}

function showNotices() {
  notify(connection && el(".note", {}, connection), state.host && hostNotices(showNotices));
}

function greet() {
  hasGreeted = true;
  const absent = state.seats.some((seat) => seat.has_link && !seat.joined);
  if (state.host && !state.you && absent) openHost();
  if (!state.you || state.seats[state.you - 1].joined) return;
  $("welcome-title").textContent = state.game.title;
  fill($("welcome-summary"), paragraphs(state.game.summary));
  $("welcome").showModal();
  $("join").focus();
}

async function show(news) {
  let flights = news.is_fresh ? [] : news.log.flatMap((entry) => entry.flights);
  const hadEnded = state.ending && state.game.name === news.game.name;
  Object.assign(state.cards, news.cards);
  if (state.view && !news.is_fresh) addToLog(news.log, false);
  if (state.view && queue.length < 3 && !document.hidden) {
    const parts = stages(flights, state.view);
    flights = parts.pop();
    for (const part of parts) {
      moveTo((state.view = afterFlights(state.view, part)), part, () => offer(null));
      await rest();
    }
  }
  const needsLog = news.is_fresh || !state.view;
  const renames = JSON.stringify(state.seats) !== JSON.stringify(news.seats);
  take(news);
  if (needsLog) addToLog(news.log, true);
  if (news.is_fresh && answered !== news.question) answered = null;
  const picture = JSON.stringify([news.view, news.ending]);
  const wasCrowded = document.body.classList.contains("crowded");
  if (news.view && (picture !== laidOut || renames || flights.length)) moveTo(news.view, flights, showQuestion);
  else showQuestion();
  if (!wasCrowded && document.body.classList.contains("crowded")) moveTo(news.view, [], showQuestion);
  laidOut = picture;
  showHost();
  showNotices();
  if (!hasGreeted) greet();
  if (news.ending && !hadEnded && !news.heard_from.includes(state.you)) setTimeout(showEnding, news.is_fresh ? 0 : 1100);
}

async function showInOrder(news) {
  queue.push(news);
  if (isShowing) return;
  isShowing = true;
  try {
    while (queue.length) await show(queue.shift());
  } finally {
    isShowing = false;
  }
}

function layOutAgain() {
  if (!state.view) return;
  document.body.classList.remove("crowded");
  for (let attempt = 0; attempt < 2; attempt++) {
    layOut(state.view);
    if (!isShowing) showQuestion();
    if (fit(true)) break;
  }
}

$("join").onclick = () => $("welcome").close();
$("name").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("welcome").close();
};
$("welcome").onclose = () => deliver("join", { name: $("name").value });
window.addEventListener("resize", layOutAgain);
document.addEventListener("relayout", layOutAgain);

follow("state", showInOrder, (failure) => {
  const isGone = failure?.status === 404;
  connection = failure && (isGone ? "This link is from another table. Ask the host for a new one." : "Reconnecting… No move is lost.");
  showNotices();
});

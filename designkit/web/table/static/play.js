// A seat at the table. News is shown in order, so that every move is seen.

import { advise, offer, revealChoices } from "./choosing.js";
import { DOUBLE_TAP, ignoreTapsFor, wasPointer } from "./dialogs/close-up.js";
import { sendDraft, showEnding } from "./dialogs/ending.js";
import { hostButton, hostNotices, openHost, showHost } from "./dialogs/host.js";
import { askWhatToShow } from "./dialogs/showing.js";
import { $, capital, el, fill, paragraphs } from "../shared/dom.js";
import { addToLog } from "./log.js";
import { fit } from "./pieces/fitting.js";
import { layOut } from "./pieces/layout.js";
import { afterFlights, moveTo, rest, stages } from "./pieces/motion.js";
import { TRAINING_TIME, deliver, follow } from "../shared/requests.js";
import { joined, notify, partText, picked, say, seatName, state, take, verdict } from "./state.js";

const LAST_TAP = 700; // milliseconds after the end in which a tap was still meant for the game
const queue = [];
let [isShowing, laidOut, offered, answered, answeredAt, connection] = [false, "", null, null, -Infinity, ""];
let [hasGreeted, warnedIn, isTakenBack] = [false, null, false];

const youChose = () => (picked().length ? say("You chose {parts}.", { parts: picked().map(partText).join(", ") }) : "");

async function send(option) {
  answered = state.question;
  isTakenBack = false;
  state.sent = state.view.prompt.options[option];
  fill($("hint"), youChose());
  if (wasPointer()) {
    answeredAt = performance.now();
    ignoreTapsFor(DOUBLE_TAP);
    setTimeout(() => isShowing || (showQuestion(), fit()), DOUBLE_TAP + 5);
  }
  try {
    await deliver("move", { question: answered, option });
  } catch {
    state.sent = [];
    answered = null; // another tab has answered, or the move was taken back: the news will show which
  }
}

function waitingFor() {
  const isReplaced = state.you && state.seats[state.you - 1].is_bot;
  const { active, asked } = state.view;
  const others = asked.filter((seat) => seat !== state.you || isReplaced);
  if (state.paused) return [say("The game is paused"), state.host ? "" : say("The host is mending the rules.")];
  if (state.learned && (!others.length || others.some((seat) => state.seats[seat - 1].is_bot))) {
    return [say("The bots are learning the game: {n}%", { n: Math.round(100 * state.learned) }), say("They do this once for each version of it.")];
  }
  const hint = isReplaced ? say("A bot is playing for you.") : youChose();
  // The player whose turn it is stands in for whoever is really being asked.
  if (others.length === 1 && others[0] === active) return [say("It is {name}’s turn", { name: seatName(active) }), hint];
  return [others.length ? say("Waiting for {names}", { names: joined(others.map(seatName)) }) : say("Waiting for the others"), hint];
}

async function askTheBot() {
  const { question } = state;
  advise(say("The bot is thinking. The first time, it has to learn the game…"));
  const answer = await deliver("advice", { question }, TRAINING_TIME).then(({ option }) => option, () => say("The bot cannot say."));
  if (question === state.question) advise(answer);
}

function showQuestion() {
  if (!state.view) return;
  const isOpen = state.question && state.question !== answered && performance.now() - answeredAt >= DOUBLE_TAP;
  offer(isOpen ? state.view.prompt : null, send, state.question === offered);
  if (isOpen && state.question !== offered) revealChoices();
  offered = isOpen ? state.question : null;
  document.title = `${isOpen ? `● ${say("Your turn")} · ` : ""}${state.game.title}`;
  document.body.dataset.state = state.ending ? "ended" : isOpen ? "asked" : "waiting";
  if (isOpen && state.view.prompt.options.length === 1 && !$("felt").querySelector(".lit") && $("answers").textContent === capital(say("pass"))) {
    fill($("hint"), say("You have no card for this, so you pass in a moment."));
  }
  if (isOpen) return;
  const [question, hint] = state.ending ? [verdict(state.ending), capital(state.ending.reason)] : state.question ? [state.view.prompt.text, youChose()] : waitingFor();
  fill($("question"), question);
  fill($("hint"), hint);
  if (!state.ending) return;
  const replay = el("a.button", { href: `?replay=${state.game.name}` }, say("Replay"));
  const results = el("button", { onclick: showEnding }, say(state.you ? "How was it?" : "Scores"));
  fill($("answers"), results, state.host && [replay, hostButton(say("Rematch"), "rematch", ".primary")]);
}

function showNotices() {
  const isWatched = !state.host && state.host_looked?.includes(state.you) && warnedIn !== state.game.name;
  const dismiss = el("button", { ariaLabel: "Dismiss", onclick: () => ((warnedIn = state.game.name), showNotices(), fit()) }, "✕");
  const warning = isWatched && el(".note", {}, el("span", {}, say("The host has sat down at your seat, and has seen your cards.")), dismiss);
  const takenBack = isTakenBack && state.you && !state.host && el(".note", {}, say("The host has taken a move back."));
  const revealed = state.is_revealed && !state.host && el(".note", {}, say("The host has turned everything face up."));
  notify(connection && el(".note", {}, connection), warning, takenBack, revealed, state.host && hostNotices(showNotices));
}

function greet() {
  hasGreeted = true;
  sendDraft();
  const invite = () => state.host && !state.you && state.seats.some((seat) => seat.has_link && !seat.joined) && openHost();
  if (state.you && !state.seats[state.you - 1].joined) welcome();
  if (!Object.keys(state.host?.undecided ?? {}).length) return invite();
  askWhatToShow();
  $("showing").addEventListener("close", invite, { once: true });
}

function welcome() {
  const { joined: isSeated, name } = state.seats[state.you - 1];
  $("name").value = isSeated ? name : "";
  $("join").textContent = say(isSeated ? "Done" : "Take my seat");
  fill($("welcome-goal"), [...$("goal").cloneNode(true).childNodes]).hidden = state.game.summary.startsWith(state.game.goal);
  $("welcome-title").textContent = state.game.title;
  fill($("welcome-summary"), paragraphs(state.game.summary));
  $("welcome").showModal();
  $("join").focus();
}

async function show(news) {
  let flights = news.is_fresh ? [] : news.log.flatMap((entry) => entry.flights);
  const hadEnded = state.ending && state.game.name === news.game.name;
  Object.assign(state.cards, news.cards);
  if (news.is_fresh || news.log.length || news.ending || (news.question && news.question !== answered)) state.sent = [];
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
  if (news.take_backs > state.take_backs) isTakenBack = true;
  else if (news.ending) isTakenBack = false;
  take(news);
  if (needsLog) addToLog(news.log, true);
  if (news.is_fresh && answered !== news.question) answered = null;
  const picture = JSON.stringify([news.view, news.ending]);
  if (news.ending && !hadEnded && !news.is_fresh) ignoreTapsFor(LAST_TAP);
  showHost();
  showNotices();
  if (news.view && (picture !== laidOut || renames || flights.length)) moveTo(news.view, flights, showQuestion);
  else (showQuestion(), fit());
  laidOut = picture;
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
  layOut(state.view);
  if (!isShowing) showQuestion();
  fit(true);
}

$("advise").onclick = askTheBot;
$("own").onclick = ({ target }) => target.closest(".plate:not(.lit, .chosen)") && welcome();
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
  connection = failure && say(isGone ? "This link is from another table. Ask the host for a new one." : "Reconnecting… No move is lost.");
  showNotices();
});

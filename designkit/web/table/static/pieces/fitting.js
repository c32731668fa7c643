// Makes all that a decision needs fit the screen: first by smaller cards, and then by folding the rest away.

import { $ } from "../../shared/dom.js";

const NAMED = 54; // the least width of a card that can carry its name
const SHRUNK = 45; // cards on the table get this small before they are folded away
let crowding = 0; // how many of the measures are in force
const tooFull = new Set(); // the shapes of the table in which larger cards have been tried in vain

export const isPhone = () => innerWidth < 700;

// Each is a class of the body. A single rival's cards matter as much as one's own, so they fold late.
const measures = () => ["tight", ...($("felt").dataset.rivals === "1" ? ["tiled", "terse", "folded"] : ["folded", "tiled", "terse"]), "bare", "shrunk", "barest"];

// Cards in the hand shrink to stay whole. Past that, those with words take more rows, and the others overlap.
function sizeHand() {
  const hand = $("hand");
  const row = hand.querySelector(".pile.row");
  const frame = [crowding, innerWidth, innerHeight].join();
  if (!row || row.sizedFor === frame) return;
  row.sizedFor = frame;
  hand.style.removeProperty("--card");
  const [count, room] = [row.querySelectorAll(":scope > .slot").length, $("dock").clientWidth - 30];
  const most = parseFloat(getComputedStyle(hand).getPropertyValue("--card"));
  const whole = (rows) => Math.min(most, room / (Math.ceil(count / rows) * 1.07));
  const isWordy = row.matches(".wordy");
  const wholeRows = [1, 2, 3, 4].find((rows) => whole(rows) >= NAMED) ?? 4;
  const width = isWordy ? whole(wholeRows) : whole(1) >= 0.64 * most ? whole(1) : 0.85 * most;
  const across = (rows) => (room - width) / width / Math.max(1, Math.ceil(count / rows) - 1);
  const step = across([1, 2].find((rows) => across(rows) * width >= 24) ?? 3) - 0.002;
  hand.style.setProperty("--card", `${width}px`);
  hand.classList.toggle("tiles", isWordy && wholeRows > 1);
  row.style.setProperty("--step", isWordy ? 1.07 : Math.max(0.2, Math.min(1.07, step)));
}

// Offsets leave out the cards that are on their way to their places.
function fits(width) {
  const felt = $("felt");
  felt.style.setProperty("--middle", `${width}px`);
  const bottom = Math.max(...[...felt.children].map((each) => each.offsetTop + each.offsetHeight));
  return bottom + parseFloat(getComputedStyle(felt).paddingBottom) <= felt.offsetTop + felt.clientHeight + 1;
}

function canGrow(width) {
  const parts = [$("felt"), $("rivals"), $("mine"), ...$("middle").children];
  const shape = [width, crowding, ...parts.map((each) => `${each.offsetWidth} ${each.offsetHeight}`)].join();
  if (!tooFull.has(shape) && fits(width)) return true;
  tooFull.add(shape);
  return false;
}

function crowd(count) {
  measures().forEach((name, index) => document.body.classList.toggle(name, index < count));
  crowding = count;
  sizeHand();
}

// Cards grow again only by a large step, and unfold only for a question, so that the table stays calm.
export function fit(anew = false) {
  const [usual, most] = isPhone() ? [NAMED + 2, 104] : [70, 168];
  const least = () => (document.body.classList.contains("shrunk") ? SHRUNK : usual);
  const [now, before] = [parseFloat($("felt").style.getPropertyValue("--middle")), crowding];
  for (const each of $("dock").querySelectorAll(":is(.recap, #said p) [hidden]")) each.hidden = false;
  crowd(anew ? 0 : Math.min(crowding, 2));
  if (crowding && document.body.classList.contains("choosing")) {
    crowd(crowding - 1);
    if (!fits(least() * 1.1)) crowd(crowding + 1);
  }
  const isSettled = !anew && crowding === before && now && fits(now) && (now * 1.3 > most || !canGrow(now * 1.3));
  if (isSettled) fits(now);
  else {
    while (!fits(least()) && crowding < measures().length) crowd(crowding + 1);
    let [low, high] = [least(), most + 5];
    while (high - low > 5) {
      const width = Math.round((low + high) / 2);
      [low, high] = fits(width) ? [width, high] : [low, width];
    }
    fits(low);
  }
  shortenRecap();
  showMore();
}

// A text that is too long loses its oldest clauses, and what the rules said loses the figures between.
function shortenRecap() {
  const overflows = (text) => text.scrollHeight > text.clientHeight + 2;
  for (const text of [$("earlier"), $("recap")]) {
    for (const clause of [...text.children].slice(0, -1)) {
      if (!overflows(text)) break;
      clause.hidden = true;
    }
  }
  const said = $("said").querySelector("p");
  if (said && overflows(said)) for (const figure of said.querySelectorAll(".change")) figure.hidden = true;
}

function showMore() {
  const { scrollHeight, scrollTop, clientHeight } = $("felt");
  $("more").hidden = scrollHeight - scrollTop - clientHeight < 24;
}

$("felt").onscroll = showMore;
$("more").onclick = () => $("felt").scrollBy({ top: $("felt").clientHeight * 0.8, behavior: "smooth" });

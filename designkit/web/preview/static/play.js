// The Play tab: the table in a frame, for a game against bots or for a finding's replay.

import { $ } from "../shared/dom.js";
import { post } from "./store.js";

let [asked, replaying] = [0, false];

async function open(body) {
  const mine = ++asked;
  replaying = "finding" in body;
  $("play-note").textContent = replaying ? `A game that shows it: ${body.text}` : "You play the saved game, with the playtest's mode, players and bots.";
  $("play-back").hidden = !replaying;
  $("dealing").hidden = $("table").hasAttribute("src") && !replaying;
  const table = await post("/table", body);
  if (mine !== asked) return;
  $("dealing").hidden = true;
  // A replay is loaded each time, since the same link shows another game once the cards have changed.
  if (table && ("finding" in body || $("table").getAttribute("src") !== table.link)) $("table").src = table.link + (body.turn ? `#turn=${body.turn}` : "");
}

export function showPlay(shown) {
  if (shown && !replaying) open({});
  if (!shown) replaying = false;
}

export function watchFinding(finding, text, turn) {
  open({ finding, text, turn });
  document.querySelector("nav [data-view=play]").click();
}

$("play-back").onclick = () => open({});
addEventListener("message", ({ source, data }) => source === $("table").contentWindow && data === "play" && open({}));

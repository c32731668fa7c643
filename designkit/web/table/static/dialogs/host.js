// What only the host can do: invite people, hand a seat to a bot, take a move back, and deal again.

import { $, el, errorBox, fill, fillWhenChanged, listed } from "../../shared/dom.js";
import { deliver } from "../../shared/requests.js";
import { seatDisc, seatName, state } from "../state.js";
import { ignoreTapsFor } from "./close-up.js";
import { askWhatToShow } from "./showing.js";

const DEAF = 600; // milliseconds after an action in which a tap is taken for its double
let [addresses, filledAt] = [null, null];
const dismissed = new Set();

async function send(path, body) {
  ignoreTapsFor(DEAF);
  try {
    await deliver(`host/${path}`, body);
    $("host-message").hidden = true;
    return true;
  } catch ({ details }) {
    fill($("host-message"), errorBox(details)).hidden = false;
    if (!$("host").open) openHost();
    return false;
  }
}

// A second tap names the same game as the first, which has by then been replaced.
export function hostButton(label, action, look = "") {
  const game = state.host.game_id;
  return el(`button${look}`, { onclick: ({ target }) => once(target, action, game) }, label);
}

async function once(button, action, game) {
  if (button.ariaBusy) return;
  button.ariaBusy = true;
  if (await send(action, { game })) $("host").close();
  setTimeout(() => (button.ariaBusy = null), 400);
}

async function copy(field, button) {
  field.select();
  await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy")); // plain http has no clipboard
  button.textContent = "Copied";
}

function sit(seat) {
  const warning = `This seat is ${seatName(seat)}’s. You will see their cards, and they will be told. Sit here?`;
  if (!state.seats[seat - 1].joined || state.host_looked.includes(seat) || confirm(warning)) location.href = `../${addresses.own[seat]}/`;
}

function invitation(link, index) {
  const seat = index + 1;
  const { joined, is_bot: isBot } = state.seats[index];
  const field = el("input", { value: link, readOnly: true, ariaLabel: `The link for seat ${seat}` });
  const code = el("img", { src: `host/qr/${seat}.svg`, alt: `QR code for seat ${seat}` });
  // A seat's code shows its hand to whoever scans it, so it is folded away once the seat is taken.
  const ways = el("details", { open: !joined }, el("summary", {}, "Link and QR code"), code, el(".row", {}, field, el("button", { onclick: ({ target }) => copy(field, target) }, "Copy")));
  return el(
    "li",
    {},
    el("h3", {}, seatDisc(seat), seatName(seat), el(`span.tag${joined ? ".good" : ""}`, {}, isBot ? "a bot plays" : joined ? "seated" : "not here yet")),
    ways,
    el(
      ".row",
      {},
      seat !== state.you && el("button", { onclick: () => sit(seat) }, "Sit here"),
      el("button", { onclick: () => send(`seats/${seat}`, { bot: !isBot }) }, isBot ? "Give it back" : "Hand to a bot"),
    ),
  );
}

export function showHost() {
  $("open-host").hidden = !state.host;
  $("reveal").hidden = !state.host || !state.ending || state.is_revealed;
  if ($("host").open) fillPanel();
}

async function fillPanel() {
  addresses = await deliver("host/links");
  const { host, ending } = state;
  const stage = `${host.game_id} ${Boolean(ending)}`;
  if (stage !== filledAt) {
    filledAt = stage;
    $("rematch").textContent = ending ? "Rematch" : "New game";
    listReplays();
  }
  $("take-back").disabled = !host.can_take_back;
  const mover = addresses.last_mover;
  $("take-back").textContent = mover ? `Take back ${mover === state.you ? "your" : `${seatName(mover)}’s`} last move` : "Take a move back";
  if (![...$("pace").options].some(({ value }) => Number(value) === host.pace)) $("pace").add(new Option(`every ${host.pace} s`, host.pace));
  $("pace").value = host.pace;
  Object.assign($("watch"), { href: `../${addresses.own[0]}/`, hidden: !state.you });
  $("local-only").hidden = !/^http:\/\/(127\.0\.0\.1|localhost|\[::1\]):/.test(addresses.links[0] ?? "");
  fillWhenChanged($("invitations"), state.seats, () => addresses.links.map(invitation));
}

export async function openHost() {
  filledAt = null;
  await fillPanel();
  if (!$("host").open) $("host").showModal();
}

async function listReplays() {
  const { games } = await deliver("host/replays").catch(() => ({ games: [] }));
  const item = ({ name, dealt, seats, winners }) => {
    const when = new Date(dealt * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return el("li", {}, el("a", { href: `?replay=${encodeURIComponent(name)}` }, when), ` won by ${listed(winners.map((seat) => seats[seat - 1].name)) || "nobody"}`);
  };
  fill($("replays"), games.slice(0, 30).map(item));
  $("replays-title").hidden = !games.length;
}

// What the host should know, for the notice above the table.
export function hostNotices(onDismiss) {
  const { error, notes, can_take_back: canTakeBack } = state.host;
  const dismiss = (note) => el("button", { ariaLabel: "Dismiss", onclick: () => dismissed.add(note) && onDismiss() }, "✕");
  const ways = error && el(".row", {}, hostButton("Try again", "try-again", ".primary"), canTakeBack && hostButton("Take the move back", "take-back"), hostButton("New game", "rematch"));
  return [
    error && el("div", {}, el("p", {}, "The rules have stopped here. The game is kept: mend them, save, and try again."), errorBox(error), ways),
    Object.keys(state.host.undecided).length > 0 && el(".note", {}, el("span", {}, "Besides the cards, each player sees only their own things so far."), el("button", { onclick: askWhatToShow }, "Choose")),
    notes.filter((note) => !dismissed.has(note)).map((note) => el(".note", {}, el("span", {}, note), dismiss(note))),
  ];
}

$("open-host").onclick = openHost;
$("take-back").onclick = () => once($("take-back"), "take-back", state.host.game_id);
$("reveal").onclick = async () => (await send("reveal", { game: state.host.game_id })) && $("ending").close();
$("pace").onchange = () => send("pace", { seconds: Number($("pace").value) });
$("rematch").onclick = ({ target, detail }) => {
  if (state.ending || target.textContent !== "New game" || !state.host.can_take_back) once(target, "rematch", state.host.game_id);
  else if (detail < 2) target.textContent = "Leave this game unfinished?";
};

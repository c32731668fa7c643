// The deck's hardest cards in the design. While nothing is being edited, all the others are checked too.

import { $, el, fill, fillWhenChanged, pause } from "../../shared/dom.js";
import { number, several } from "../../static/widgets.js";
import { bitmap, call, design, isBusy, paint, showCard, when } from "./model.js";

const MOST_TILES = 24;
const REST = 250; // milliseconds after an edit
const WORDS = { overflow: "Overflows", "missing-art": "No picture", "missing-icon": "No icon", "missing-count": "Not a count", "missing-glyph": "Missing letters", error: "Cannot be drawn",
  "small-type": "Small type", "low-resolution": "Blurry picture", "safe-margin": "Near the edge" };
const UNCHOSEN = /“[^“]*” has no (icon|picture)/;
const strip = $("design-strip");
let checked = null;

async function tile({ card, why, problems, picture }) {
  const title = [design.side.cards[card], ...problems.map(([, text]) => text)].join("\n");
  const face = picture ? paint(el("canvas"), await bitmap(picture)) : el("canvas");
  const [kind, , serious] = problems[0] ?? [];
  return el(serious ? "button.spoilt" : kind ? "button.at-risk" : "button", { card, title, onclick: () => showCard(card) }, face, el("small", {}, why), problems.length > 0 && el("b", {}, WORDS[kind] ?? "Problem"));
}

const verdict = (look, textContent) => Object.assign($("design-verdict"), { className: `chip ${look}`, textContent });

function markShown() {
  $("design-card").value = design.card;
  for (const each of strip.children) each.ariaPressed = each.card === design.card;
}

async function check(own) {
  const tiles = [];
  const unchosen = new Set();
  let [start, total, spoilt, atRisk] = [0, 1, 0, 0];
  await pause(REST);
  while (start < total) {
    while (checked === own && (isBusy() || document.body.dataset.view !== "design")) await pause(REST);
    const answer = checked === own && (await call("check", { start, room: MOST_TILES - tiles.length }).catch(() => null));
    if (!answer || checked !== own) return;
    [start, total, spoilt, atRisk] = [answer.next, answer.total, spoilt + answer.spoilt, atRisk + answer.at_risk];
    tiles.push(...(await Promise.all(answer.tiles.map(tile))));
    for (const [, text] of answer.tiles.flatMap((each) => each.problems)) unchosen.add(text.match(UNCHOSEN)?.[0]);
    // The old tiles stay until new ones take their places.
    if (answer.tiles.length || start === total) fill(strip, tiles, answer.tiles.length > 0 && start < total && [...strip.children].slice(tiles.length));
    else while (strip.children.length > tiles.length) strip.lastChild.remove();
    markShown();
    const sofar = start < total ? ` of the first ${number(start)}` : "";
    const flagged = spoilt + atRisk;
    if (flagged) verdict(spoilt ? "bad" : "warn", [`${several(flagged, "card")}${sofar} ${flagged === 1 ? "has" : "have"} a problem`, ...[...unchosen].filter(Boolean).slice(0, 3)].join(". "));
    else verdict(sofar ? "noise" : "good", sofar ? `Checked ${number(start)} of ${number(total)}` : total > 1 ? `All ${number(total)} cards fit` : "It fits");
  }
}

when(["opened"], () => fillWhenChanged($("design-card"), design.side.cards, () => design.side.cards.map((name, at) => new Option(name.slice(0, 60), at))));
when(["drawn"], () => {
  const { side, sheet: { text } } = design;
  markShown();
  if (checked?.side === side && checked.text === text) return;
  checked = { side, text };
  verdict("noise", "Checking…");
  if (text) check(checked);
});

$("design-card").onchange = () => showCard(Number($("design-card").value));
$("design-previous").onclick = () => showCard(design.card - 1);
$("design-next").onclick = () => showCard(design.card + 1);

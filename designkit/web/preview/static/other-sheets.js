// The sheets of a workbook that may or may not hold cards.

import { $, el, fillWhenChanged } from "../shared/dom.js";
import { act, on, state } from "./store.js";

function offer([list, sheets]) {
  const isOne = sheets.length === 1;
  const boxes = sheets.map((value) => el("input", { type: "checkbox", value, checked: true }));
  const save = (added) => act("sheets", { list, added: added.map((box) => box.value) });
  return el(
    ".message",
    {},
    el("strong", {}, isOne ? `Does the sheet “${sheets[0]}” hold cards?` : "Which of these sheets hold cards?"),
    !isOne && el(".buttons", {}, boxes.map((box) => el("label", {}, box, ` ${box.value}`))),
    el(
      ".buttons",
      {},
      el("button", { onclick: () => save(boxes.filter((box) => box.checked)) }, isOne ? "Use it" : "Use the ticked sheets"),
      el("button", { onclick: () => save([]) }, isOne ? "Leave it out" : "Leave them all out"),
    ),
  );
}

on(["game"], () => {
  const offers = Object.entries(state.game.other_sheets);
  fillWhenChanged($("other-sheets"), offers, () => offers.map(offer));
});

// The sheets of a workbook that were left out, and may hold cards.

import { $, el, fillWhenChanged } from "../shared/dom.js";
import { act, on, state } from "./store.js";

function offer([list, sheets]) {
  const isOne = sheets.length === 1;
  const boxes = sheets.map((value) => el("input", { type: "checkbox", value, checked: true }));
  const save = (added) => act("sheets", { list, added: added.map((box) => box.value) });
  return el(
    ".message",
    {},
    el("strong", {}, isOne ? `The sheet “${sheets[0]}” is left out. Does it hold cards?` : "These sheets are left out. Which hold cards?"),
    !isOne && el(".buttons", {}, boxes.map((box) => el("label", {}, box, ` ${box.value}`))),
    el(
      ".buttons",
      {},
      el("button", { onclick: () => save(boxes.filter((box) => box.checked)) }, isOne ? "Add it" : "Add the ticked sheets"),
      el("button", { onclick: () => save([]) }, isOne ? "Leave it out" : "Leave them all out"),
    ),
  );
}

on(["game"], () => {
  const offers = Object.entries(state.game.other_sheets);
  fillWhenChanged($("other-sheets"), offers, () => offers.map(offer));
});

// The small parts that the views of the live page share.

import { capital, el, errorBox, fill, fillWhenChanged } from "../shared/dom.js";

export const number = (value) => value.toLocaleString("en");
export const several = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const lookName = (name) => capital(name).replace(/-(?!fi)/, " ");
export const signed = (value, digits = 0) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);

export function fillSelect(select, values, chosen, label = String) {
  fillWhenChanged(select, values.map(label), () => values.map((value) => new Option(label(value), value)));
  select.value = chosen;
}

// Keys run through a closed menu one entry at a time, so with them a choice is made by Enter or by leaving.
export function onChosen(select, choose) {
  let [keyed, before] = [null, null];
  const settle = () => {
    const isChanged = before !== null && before !== select.value;
    before = null;
    if (isChanged) choose(select.value);
  };
  select.onkeydown = select.onkeypress = ({ key }) => {
    if (key === "Escape" && before !== null) {
      select.value = before;
      select.dispatchEvent(new Event("input"));
    }
    if (key === "Enter" || key === "Escape") return settle();
    keyed = { from: select.value };
    setTimeout(() => (keyed = null));
  };
  select.onchange = () => {
    if (keyed) return void (before ??= keyed.from);
    before = null;
    choose(select.value);
  };
  select.onblur = () => document.hasFocus() && settle();
  return select;
}

export const fillList = (list, texts) => fill(list, texts.map((text) => el("li", {}, text)));

export function showError(box, error) {
  fill(box, error && errorBox(error)).hidden = !error;
}

// A box of text with buttons. Long lines scroll within it, and can be copied.
export function message(look, heading, text, lines = "", buttons = {}) {
  const all = { ...buttons, ...(lines.includes("\n") && { Copy: () => navigator.clipboard.writeText(lines) }) };
  const row = Object.entries(all).map(([label, onclick]) => el("button", { onclick }, label));
  return el(
    "div",
    { className: `message ${look}` },
    heading ? el("strong", {}, heading) : null,
    text ? el("span", {}, text) : null,
    lines ? el("div", { className: "lines", tabIndex: 0 }, lines) : null,
    row.length > 0 && el("div.buttons", {}, ...row),
  );
}

export const errorMessage = ({ place, cause, remedy }, buttons) => message("bad", place, cause, remedy, buttons);

export function bar(label, share, figure) {
  const filled = el("i");
  filled.style.width = `${100 * share}%`;
  const track = el("span.track", {}, filled);
  return el("div", {}, el("span", { title: label }, label), track, el("b", {}, figure));
}

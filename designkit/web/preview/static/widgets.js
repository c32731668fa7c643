// The small parts that the views of the live page share.

import { el, errorBox, fill, fillWhenChanged } from "../shared/dom.js";

export const number = (value) => value.toLocaleString("en");
export const several = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const signed = (value, digits = 0) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);

export function fillSelect(select, values, chosen, label = String) {
  fillWhenChanged(select, values.map(label), () => values.map((value) => new Option(label(value), value)));
  select.value = chosen;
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

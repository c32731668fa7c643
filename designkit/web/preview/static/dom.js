// Building elements. Text only ever goes in as text, so a cell cannot become markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const several = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const signed = (value, digits = 0) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);

export function fillSelect(select, values, chosen, label = String) {
  fillWhenChanged(select, values.map(label), () => values.map((value) => new Option(label(value), value)));
  select.value = chosen;
}

export function fillList(list, texts) {
  list.replaceChildren(...texts.map((text) => make("li", {}, text)));
}

export function showError(box, error) {
  box.hidden = !error;
  if (!error) return;
  box.replaceChildren(make("strong", {}, error.place), make("span", {}, error.cause), make("small", {}, error.remedy));
}

// A box of text with buttons. Long lines scroll within it, and can be copied.
export function message(look, heading, text, lines = "", buttons = {}) {
  const all = { ...buttons, ...(lines.includes("\n") && { Copy: () => navigator.clipboard.writeText(lines) }) };
  const row = Object.entries(all).map(([label, onclick]) => make("button", { onclick }, label));
  return make(
    "div",
    { className: `message ${look}` },
    heading ? make("strong", {}, heading) : null,
    text ? make("span", {}, text) : null,
    lines ? make("div", { className: "lines", tabIndex: 0 }, lines) : null,
    row.length > 0 && make("div", { className: "buttons" }, ...row),
  );
}

export const errorMessage = ({ place, cause, remedy }, buttons) => message("bad", place, cause, remedy, buttons);

// Rebuilds a box only when its data has changed, so that scrolling and selected text stay.
export function fillWhenChanged(box, data, build) {
  const listed = JSON.stringify(data);
  if (box.dataset.listed === listed) return;
  box.dataset.listed = listed;
  box.replaceChildren(...build());
}

export function bar(label, share, figure) {
  const filled = make("i");
  filled.style.width = `${100 * share}%`;
  const track = make("span", { className: "track" }, filled);
  return make("div", {}, make("span", { title: label }, label), track, make("b", {}, figure));
}

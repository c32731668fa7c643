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
  const listed = JSON.stringify(values);
  if (select.dataset.listed !== listed) {
    select.dataset.listed = listed;
    select.replaceChildren(...values.map((value) => new Option(label(value), value)));
  }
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

export function bar(label, share, figure) {
  const filled = make("i");
  filled.style.width = `${100 * share}%`;
  const track = make("span", { className: "track" }, filled);
  return make("div", {}, make("span", { title: label }, label), track, make("b", {}, figure));
}

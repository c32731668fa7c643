// Building elements. Text only ever goes in as text, so a name or a cell cannot become markup.

export const $ = (id) => document.getElementById(id);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// `el("button.primary", {onclick}, "Send")`. A property that starts with -- is a CSS variable.
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

// Rebuilds a box only when its data has changed, so that scrolling and selected text stay.
export function fillWhenChanged(box, data, build) {
  const listed = JSON.stringify(data);
  if (box.listed !== listed) fill(box, build()).listed = listed;
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
export const capital = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);
export const figure = (number) => String(Math.round(number * 100) / 100).replace("-", "−");
export const listed = (words) => new Intl.ListFormat("en").format(words);
export const paragraphs = (text) => text.split(/\n\s*\n/).map((paragraph) => el("p", {}, paragraph));

export function errorBox({ place, cause, remedy }) {
  return el(".error", {}, place && el("strong", {}, place), el("pre", {}, cause), remedy && el("span", {}, remedy));
}

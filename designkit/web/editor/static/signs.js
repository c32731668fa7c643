// The small pictures on buttons, from the font of the built-in icons.

import { el } from "../../shared/dom.js";

const LETTERS = {
  text: 0xf0284, image: 0xf0976, icon: 0xf04d2, rect: 0xf0763, rounded: 0xf14fc, circle: 0xf0766,
  polygon: 0xf02d9, star: 0xf0775, diamond: 0xf070c, line: 0xf0374, path: 0xf0559, group: 0xf02c3,
  row: 0xf1487, column: 0xf11d8, card: 0xf0b76, face: 0xf0639, grid: 0xf02c1, track: 0xf01d8,
  repeat: 0xf01d8, lock: 0xf033e, some: 0xf0236, alert: 0xf0026, number: 0xf03a0, short: 0xf0284,
  long: 0xf09aa, picture: 0xf0976, colour: 0xf0e0c, left: 0xf11c2, center: 0xf11c3, right: 0xf11c4,
  top: 0xf11c7, middle: 0xf11c6, bottom: 0xf11c5, across: 0xf11c9, down: 0xf11cc, textleft: 0xf0262,
  textcenter: 0xf0260, textright: 0xf0263, texttop: 0xf0623, textmiddle: 0xf0622, textbottom: 0xf0621, bold: 0xf0264,
  italic: 0xf0277, capitals: 0xf0b36, front: 0xf003e, forward: 0xf003d, backward: 0xf003f, back: 0xf0040,
  duplicate: 0xf018f, remove: 0xf0a7a,
  ungroup: 0xf0550,
};

export function sign(name) {
  const mark = el("i.sign", { ariaHidden: true });
  mark.dataset.letter = String.fromCodePoint(LETTERS[name] ?? LETTERS.rect);
  return mark;
}

export const signButton = (name, title, onclick, more = {}) =>
  el("button.square", { title, ariaLabel: title, onclick, ...more }, sign(name));

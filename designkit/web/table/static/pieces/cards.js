// One card or other component: its picture, with its name beneath in case the picture is late.

import { el } from "../../shared/dom.js";
import { say, state } from "../state.js";

export const infoOf = (key) => state.cards[key];
export const isWordy = (key) => Boolean(key) && !infoOf(key).is_plain;
export const describe = (key) => (key ? `${infoOf(key).name}. ${infoOf(key).text}`.trim() : say("A hidden card"));

// Its width as a share of a usual card's. Pieces keep their proportions, within what can be seen and tapped.
export function scaleOf(key) {
  const size = infoOf(key)?.size ?? state.game.card_size;
  return Math.min(2, Math.max(0.5, size[0] / state.game.card_size[0]));
}

export function face(key, back = "", size = "small") {
  const shown = key ?? back;
  const info = infoOf(shown);
  const [width, height] = info?.size ?? state.game.card_size;
  const element = el(`span.face.${info?.shape ?? "rect"}${key ? "" : ".back"}`, { "--shape": width / height });
  if (key) element.append(el("span.words", {}, el("b", {}, info.name), info.text));
  if (info?.has_picture) {
    const picture = el("img", { alt: "", draggable: false, decoding: "sync", src: `faces/${shown}/${size}.webp` });
    const retry = () => setTimeout(() => picture.isConnected && picture.setAttribute("src", picture.getAttribute("src")), 3000);
    picture.onload = () => element.classList.add("loaded");
    picture.onerror = retry;
    if (picture.complete && picture.naturalWidth) picture.onload();
    element.append(picture);
  }
  return element;
}

function nameBand(name) {
  const letters = Math.max(...name.split(/\P{LC}/u).map((word) => word.length));
  return el(letters > 8 ? "span.name.long" : "span.name", { "--letters": letters }, name);
}

// A card that can be tapped. `card` is its key, and `places` the names by which a question may point at it.
export function cardButton(key, back = "", places = []) {
  const properties = { card: key, places, ariaLabel: describe(key), "--scale": scaleOf(key ?? back) };
  const [info, picture] = [infoOf(key), face(key, back)];
  const number = info?.price ? el("span.price", {}, info.price) : info?.figure && el("span.price.figure", {}, info.figure);
  if (isWordy(key)) picture.append(nameBand(info.name), number || "");
  return el(`button.card${info?.kind === "board" ? ".board" : isWordy(key) ? ".wordy" : ""}`, properties, picture);
}

// Choosing an icon, a picture, or a file of the designer's own.

import { $, el, fill } from "../../shared/dom.js";
import { bitmap, call, later, paint, refuse, upload } from "./model.js";

export const PICTURES = ".png,.jpg,.jpeg,.svg,.webp,.gif,.bmp,.tif,.tiff";
export const FONTS = ".ttf,.otf,.ttc,.otc,.woff";
const [dialog, query] = [$("design-picker"), $("design-query")];
let searches = 0;

export function chooseFile(accept) {
  const input = Object.assign($("design-file"), { accept, value: "" });
  return new Promise((resolve) => {
    input.onchange = () => resolve(input.files[0]);
    input.oncancel = () => resolve(null);
    input.click();
  });
}

// Puts the file in the game's folder, and gives {picture} or {font}; or nothing, once the reason is shown.
export function takeFile(file, wanted) {
  const isOneOf = (kind) => kind.split(",").some((ending) => file?.name.toLowerCase().endsWith(ending));
  const mistake = (cause, remedy) => refuse({ details: { place: file.name, cause, remedy } });
  if (wanted === PICTURES && isOneOf(FONTS)) return mistake("This is a font, and a picture is needed here.", "Choose a PNG, JPEG or SVG file. To use the font, drop it on a text.");
  if (wanted === FONTS && isOneOf(PICTURES)) return mistake("This is a picture, and a font is needed here.", "Choose a TTF or OTF file.");
  return file && later(() => upload(file));
}

async function search(kind, take) {
  const own = ++searches;
  const { found, total } = await call("find", { kind, query: query.value });
  if (own !== searches) return;
  const faces = found.map(({ letter }) => (letter ? el("i.sign") : el("canvas")));
  found.forEach(({ letter }, at) => letter && (faces[at].dataset.letter = letter));
  fill($("design-found"), found.map(({ name }, at) => el("button", { title: name, onclick: () => take(name) }, faces[at], el("small", {}, name.split("/").at(-1)))));
  const none = query.value ? "Nothing has that name." : "The game has no pictures yet.";
  $("design-more").textContent = !total ? none : total > found.length ? `${found.length} of ${total.toLocaleString("en")}. Type more to find the others.` : "";
  for (const [at, { name, letter }] of found.entries()) {
    if (own !== searches) return;
    const answer = !letter && (await call("thumbnail", { kind, name }).catch(() => null));
    if (answer) paint(faces[at], await bitmap(answer.picture));
  }
}

// `kind` is "icon" or "image". Gives the name, or nothing.
export function pick(kind) {
  return new Promise((resolve) => {
    let picked = null;
    const take = (name) => dialog.close((picked = name));
    $("design-picker-title").textContent = kind === "icon" ? "Choose an icon" : "Choose a picture";
    Object.assign(query, { value: "", placeholder: kind === "icon" ? "Search 7,000 icons: sword, gold, tree…" : "Search the game's pictures" });
    query.oninput = () => search(kind, take).catch(refuse);
    query.onkeydown = ({ key }) => {
      if (key === "Enter") search(kind, take).then(() => $("design-found").firstChild?.click(), refuse);
    };
    $("design-picker-close").onclick = () => take(null);
    $("design-picker-upload").onclick = async () => {
      const file = await chooseFile(PICTURES);
      if (file) take((await takeFile(file, PICTURES))?.picture);
    };
    dialog.onclose = () => resolve(picked, searches++);
    fill($("design-found"));
    dialog.showModal();
    query.oninput();
  });
}

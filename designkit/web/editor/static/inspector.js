// The panel that shows and changes whatever is chosen, or else the card itself.

import { $, el } from "../../shared/dom.js";
import { align, duplicate, group, remove, restack, spread, ungroup } from "./arranging.js";
import { attributeRow, buttonsRow, colourRows, columnNames, heading, menu, menuRow, note, numberRow, set, showingRows, sourceRows } from "./controls.js";
import { design, edit, when } from "./model.js";
import { boxOf, cardBox, cardPart, chosenParts, isMovable, kindOf, nameOf, placing, repeated } from "./parts.js";
import { FONTS, chooseFile, pick, takeFile } from "./picker.js";
import { put } from "./stage.js";

const panel = $("design-inspector");
const PAINTED = ["rect", "circle", "polygon", "path", "group", "row", "column", "grid", "track"];
const PLACES = { left: "Align left", center: "Centre across", right: "Align right", top: "Align top", middle: "Centre down", bottom: "Align bottom" };
const TYPE = { unit: "pt", step: 1, least: 1 };
const button = (label, onclick) => [label, 0, () => el("button.half", { onclick }, label)];
const current = (part) => design.parts[part.index];

function wordsRows(part) {
  const { typed, code, capitals } = part.words;
  const write = (words, step) => edit([{ do: "words", element: part.index, words }], step);
  if (code !== undefined) return [note(`The template works out these words: ${code.slice(0, 200)}`), button("Type over them", () => write({ typed: "Text" }))];
  return [["words", typed, () => {
    const box = el("textarea", { value: typed, rows: 2, ariaLabel: "Words" });
    box.oninput = () => write({ typed: box.value, capitals: current(part).words.capitals ?? capitals }, `words ${part.index}`);
    const insert = (text) => {
      box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
      box.focus();
      box.oninput();
    };
    box.selectionStart = typed.length;
    const columns = menu("Insert a column", [["", "Insert a column…"], ...columnNames((each) => !["picture", "colour"].includes(each.kind)).map((name) => [name, name])], "", (name) => {
      columns.value = "";
      insert(`[${name}]`);
    });
    return el(".words", {}, box, columns, el("button", { onclick: () => pick("icon").then((name) => name && insert(`{${name}}`)) }, "Insert an icon"));
  }]];
}

function fontRow(parts) {
  const { values, drawn } = parts[0];
  const font = drawn.font ?? values.font?.fixed ?? "";
  const fonts = [...(font ? [] : [["", "The game's font"]]), ...[...new Set([...design.side.fonts, font])].filter(Boolean).map((name) => [name, name]), ["+", "Add a font file…"]];
  return menuRow("Font", fonts, font, async (name) => {
    if (name === "+") panel.querySelector("[aria-label=Font]").value = font;
    const next = name === "+" ? (await takeFile(await chooseFile(FONTS), FONTS))?.font : name;
    if (next) set(parts, { font: next });
  });
}

function alignments(parts, across, down) {
  const { drawn } = parts[0];
  const choices = (name, values, usual) => values.map((value, at) =>
    [`text${value}`, `Contents to the ${value.replace("center", "centre")}`, ({ start: 0, end: 1 }[drawn[name]] ?? drawn[name] ?? usual) === at / 2, () => set(parts, { [name]: value })]);
  return buttonsRow("alignments", choices("align", ["left", "center", "right"], across), choices("valign", ["top", "middle", "bottom"], down));
}

const usualOutline = ({ tag, drawn, boxes }) => 0.06 * (tag === "text" ? ((drawn.size ?? 9) * 25.4) / 72 : 0.6 * Math.min(...(boxes[0] ?? []).slice(2, 4), 999));

function effectRows(parts) {
  const rows = colourRows(parts, "outline", "Outline");
  if (parts[0].values.outline) rows.push(attributeRow(parts, "outline-width", "Weight", usualOutline(parts[0]), { step: 0.05 }));
  return [...rows, ...colourRows(parts, "shadow", "Shadow")];
}

function textRows(parts) {
  const [{ drawn, words }] = parts;
  const [size, least, isBold] = [drawn.size ?? 9, drawn["min-size"] ?? 6, drawn.weight >= 600];
  const capitals = () => edit(() => parts.map(current).filter((part) => part.words.typed).map((part) => ({ do: "words", element: part.index, words: { ...part.words, capitals: !words.capitals } })));
  const fit = least >= size && size > 6 ? "fixed" : drawn.wrap === false ? "line" : "shrink";
  const fits = { shrink: "Wrap, and shrink to fit", line: "One line, and shrink to fit", fixed: "Wrap, and never shrink" };
  return [
    ...(parts.length === 1 ? wordsRows(parts[0]) : []),
    fontRow(parts),
    numberRow("Size", size, (next) => set(parts, { size: String(next), ...(fit === "fixed" && { "min-size": String(next) }) }), TYPE),
    ["emphasis", [isBold, drawn.italic, words.capitals], () => Object.assign(buttonsRow("", [
      ["bold", "Bold", isBold, () => set(parts, { weight: isBold ? "regular" : "bold" })],
      ["italic", "Italic", Boolean(drawn.italic), () => set(parts, { italic: String(!drawn.italic) })],
      ["capitals", "Cells in capitals", Boolean(words.capitals), capitals],
    ])[2](), { className: "buttons half" })],
    alignments(parts, 0, 0),
    ...colourRows(parts, "color", "Colour", { none: "As usual", gradients: true }),
    ...effectRows(parts),
    menuRow("Fit", fits, fit, (next) => set(parts, { wrap: next === "line" ? "false" : null, "min-size": next === "fixed" ? String(current(parts[0]).drawn.size ?? 9) : null })),
    fit !== "fixed" && attributeRow(parts, "min-size", "Smallest", 6, TYPE),
    attributeRow(parts, "leading", "Lines", 1.2, { unit: "×", step: 0.05, least: 0.5, most: 5 }),
  ];
}

function paintRows(parts) {
  const [{ tag, values }] = parts;
  const all = (...tags) => parts.every((part) => tags.includes(part.tag));
  return [
    ...(tag === "line" ? [] : colourRows(parts, "fill", "Fill", { gradients: true })),
    ...colourRows(parts, "stroke", "Border"),
    (values.stroke || tag === "line") && attributeRow(parts, "stroke-width", "Weight", 0.3, { step: 0.1 }),
    all("rect", "group", "row", "column") && attributeRow(parts, "radius", "Corners", 0),
    all("polygon") && values.sides && attributeRow(parts, "sides", values.inner ? "Points" : "Sides", 6, { unit: "", step: 1, least: 3, most: 200 }),
    all("row", "column") && attributeRow(parts, "gap", "Gap", 0),
    all("row", "column") && alignments(parts, 0, tag === "row" ? 0.5 : 0),
  ];
}

function imageRows([part]) {
  const fill = (inset) => () => put(new Map([[current(part), cardBox(inset)]]));
  return [
    ...sourceRows(part, "src", "Picture"),
    menuRow("Fit", { cover: "Fill the box, and crop", contain: "Show all of it", stretch: "Stretch" }, part.drawn.fit ?? "cover", (fit) => set([part], { fit })),
    part.drawn.fit !== "stretch" && alignments([part], 0.5, 0.5),
    attributeRow([part], "radius", "Corners", 0),
    ...(isMovable(part) ? [["gap", 0, () => el("span.half")], button("Fill the card", fill(0)), button("Fill the bleed too", fill(-design.side.bleed))] : []),
  ];
}

const iconRows = ([part]) => [...sourceRows(part, "name", "Icon"), ...colourRows([part], "color", "Colour", { none: "As usual", gradients: true }), ...effectRows([part])];

function repeatRows(row, icon) {
  const columns = columnNames((each) => each.name === icon.repeat || (each.is_column && each.kind !== "long")).map((name) => [name, name]);
  // The box turns with its icons, so that they still have room.
  const turn = (tag) => {
    const [box, step] = [boxOf(current(row)), `stack ${performance.now()}`];
    edit([{ do: "stack", element: row.index, tag }], step);
    if (isMovable(row)) edit(() => [placing(row, { ...box, w: box.h, h: box.w })], step);
  };
  return [
    ...design.uncounted.map((text) => note(text, "problem")),
    menuRow("How many", columns, icon.repeat, (column) => edit([{ do: "repeat", element: icon.index, column }])),
    ...(icon.tag === "icon" ? [...iconRows([icon]), attributeRow([icon], "size", "Size", 6, { least: 0.5 })] : []),
    attributeRow([row], "gap", "Gap", 0),
    menuRow("Run", { row: "Across", column: "Down" }, row.tag, turn),
    alignments([row], 0, row.tag === "row" ? 0.5 : 0),
  ];
}

function placeRows(parts) {
  const [part] = parts;
  const rows = [heading("Place")];
  if (parts.length === 1 && !part.boxes.length) return [...rows, note(design.error ? "It can be moved once the card can be drawn." : "This card does not show it. Choose another card to move it.")];
  if (parts.length === 1) {
    const box = boxOf(part);
    const isSquare = part.tag === "icon" && Math.abs(box.w - box.h) < 0.01;
    const change = (key) => (value) => put(new Map([[current(part), { ...boxOf(current(part)), [key]: value, ...(isSquare && "wh".includes(key) && { w: value, h: value }) }]]));
    const row = (label, key, options) => numberRow(label, box[key], change(key), { disabled: !isMovable(part), ...options });
    rows.push(row("Left", "x"), row("Top", "y"), row("Width", "w", { least: 0.05 }), row("Height", "h", { least: 0.05 }));
    rows.push(row("Turn", "angle", { unit: "°", step: 5, disabled: !isMovable(part) || part.tag === "line" }));
    rows.push(numberRow("Opacity", 100 * (part.drawn.opacity ?? 1), (share) => set(parts, { opacity: share === 100 ? null : String(share / 100) }), { unit: "%", step: 5, least: 0, most: 100 }));
  }
  const places = Object.entries(PLACES).map(([how, title]) => [how, title, null, () => align(how)]);
  const spreads = parts.length > 2 ? [[["across", "Space evenly across", null, () => spread("x", "w")], ["down", "Space evenly down", null, () => spread("y", "h")]]] : [];
  return [...rows, parts.some(isMovable) && buttonsRow("places", places.slice(0, 3), places.slice(3), ...spreads)];
}

function lockRows(part) {
  const unlock = () => edit(() => [placing(part, boxOf(current(part)), { unlock: true })]);
  return [
    note("Locked: the template works out where this goes.", "locked"),
    part.lock === "code" && part.boxes.length === 1 && ["unlock", 0, () => el("button", { onclick: unlock }, "Unlock, at its place on this card")],
  ];
}

function rowsFor(parts) {
  const [part] = parts;
  if (!part || part.tag === "card") {
    const card = cardPart();
    return card ? [
      heading("Card"),
      ...colourRows([card], "fill", "Background", { gradients: true }),
      fontRow([card]),
      ...colourRows([card], "color", "Text colour", { none: "As usual" }),
      note("Click anything on the card to change it. Drop pictures and fonts on the card to use them."),
      note("The card is cut along the red line. Keep words inside the dashed line, and let backgrounds reach the red one."),
    ] : [];
  }
  const all = (...tags) => parts.every((each) => tags.includes(each.tag));
  const one = parts.length === 1;
  const own = one && repeated(part) ? repeatRows(part, repeated(part))
    : all("text") ? textRows(parts)
    : all(...PAINTED) || all("line") ? paintRows(parts)
    : one && all("image") ? imageRows(parts)
    : one && all("icon") ? iconRows(parts) : [];
  const [title, kind] = one ? [nameOf(part), kindOf(part)] : [`${parts.length} things`, ""];
  return [
    ["title", [title, kind], () => el("h3.title", {}, el("span", {}, title), title !== kind && el("small", {}, kind))],
    buttonsRow("order",
      [["front", "Bring to front", null, () => restack(Infinity)], ["forward", "Bring forward", null, () => restack(1)], ["backward", "Send backward", null, () => restack(-1)], ["back", "Send to back", null, () => restack(-Infinity)]],
      [...(!one ? [["group", "Group", null, group]] : part.tag === "group" ? [["ungroup", "Ungroup", null, ungroup]] : []), ["duplicate", "Duplicate", null, duplicate], ["remove", "Delete", null, remove]]),
    one && part.children.length > 0 && !repeated(part) && note("Click it again to choose a part of it."),
    ...(one ? part.problems.map((text) => note(text, "problem")) : []),
    ...(one && part.lock ? lockRows(part) : []),
    ...showingRows(parts),
    ...own,
    ...placeRows(parts),
  ];
}

// Rows that have not changed stay, with their focus, open menus and half-typed text.
function show() {
  const subject = `${design.sheet.back} ${design.sheet.list} ${design.chosen} ${chosenParts().map((part) => part.tag)}`;
  const old = new Map(panel.subject === subject ? [...panel.children].map((row) => [row.key, row]) : []);
  const focused = panel.contains(document.activeElement) && document.activeElement;
  const isTyping = (row) => row.contains(focused || null) && (focused.matches("textarea") || (focused.type === "text" && focused.value !== focused.defaultValue));
  const rows = rowsFor(chosenParts()).filter(Boolean).map(([key, data, build]) => {
    const [row, listed] = [old.get(key), JSON.stringify(data)];
    return row && (row.listed === listed || isTyping(row)) ? row : Object.assign(build(), { key, listed });
  });
  for (const row of [...panel.children]) if (!rows.includes(row)) row.remove();
  rows.forEach((row, at) => panel.children[at] !== row && panel.insertBefore(row, panel.children[at]));
  if (focused && !focused.isConnected && panel.subject === subject) [...panel.querySelectorAll("[aria-label]")].find((each) => each.ariaLabel === focused.ariaLabel)?.focus();
  panel.subject = subject;
}

// A row that has been used no longer shows what it was built from.
panel.addEventListener("input", ({ target }) => (target.closest("#design-inspector > *").listed = null), true);
when(["drawn", "chosen"], show);
when(["entered"], () => {
  panel.querySelector("textarea")?.select();
  if (panel.querySelectorAll("button.source").length === 1) panel.querySelector("button.source").click();
});

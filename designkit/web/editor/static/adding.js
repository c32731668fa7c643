// Putting new things on the card: columns, text, pictures, icons, shapes and dropped files.

import { $, el, fill, fillWhenChanged } from "../../shared/dom.js";
import { call, design, edit, later, refuse, when } from "./model.js";
import { area, boxOf, boxesOf, cardBox, centreOf, field, holds, partAt, topParts } from "./parts.js";
import { pick, takeFile } from "./picker.js";
import { sign } from "./signs.js";
import { pointOf } from "./stage.js";

const COLUMN = "application/x-designkit-column";
const BLUE = "#2f6690";
// Each with its sign, its tag, its size on a poker card, and its own attributes.
const SHAPES = {
  Rectangle: ["rect", "rect", [30, 18]],
  "Rounded box": ["rounded", "rect", [30, 18], { radius: "2.5" }],
  Circle: ["circle", "circle", [12, 12]],
  Hexagon: ["polygon", "polygon", [13, 13], { sides: "6" }],
  Diamond: ["diamond", "polygon", [13, 13], { sides: "4" }],
  Star: ["star", "polygon", [14, 14], { sides: "5", inner: "0.5" }],
  Line: ["line", "rect", [40, 0.4]],
};
const rounded = (value) => String(Math.round(value * 100) / 100);
const unit = () => Math.min(...design.side.size) / 63.5;
const points = (size) => String(Math.max(6, Math.round(size * Math.max(unit(), 0.7))));
const written = ({ x, y, w, h }) => ({ x: rounded(x), y: rounded(y), width: rounded(w), height: rounded(h) });
const add = (element) => edit(() => [{ do: "add", element }]).then(() => $("design-stage").focus({ preventScroll: true }));

// Round the point, centred if it nearly is, and within the safe margin. Without a point, in the middle, but not on top of the last one.
function boxAt(point, size) {
  const safe = cardBox(design.side.margin);
  const [w, h] = size.map((length, axis) => Math.min(Math.round(Math.max(length * unit(), Math.min(length, 4)) * 10) / 10, [safe.w, safe.h][axis]));
  let [x, y] = point ?? centreOf(safe);
  const taken = topParts().flatMap(boxesOf).filter((box) => area(box) < 0.5 * area(safe)).map(centreOf);
  while (!point && taken.some(([u, v]) => Math.hypot(u - x, v - y) < 1)) [x, y] = [x + 3 * unit(), y + 3 * unit()];
  if (point && Math.abs(x - centreOf(safe)[0]) < 2 * unit()) [x] = centreOf(safe);
  const within = (start, low, high) => Math.max(low, Math.min(Math.round(start * 20) / 20, high));
  return { x: within(x - w / 2, safe.x, safe.x + safe.w - w), y: within(y - h / 2, safe.y, safe.y + safe.h - h), w, h };
}

// White on a dark ground, and otherwise dark, unless the card's own colour of text will do.
function inkAt(box) {
  const [canvas, paper, [x, y]] = [$("design-picture"), cardBox(-design.side.bleed), centreOf(box)];
  const [red, green, blue] = canvas.getContext("2d").getImageData(((x - paper.x) / paper.w) * canvas.width, ((y - paper.y) / paper.h) * canvas.height, 1, 1).data;
  const hasOwn = design.parts.some((part) => part.tag === "card" && part.values.color);
  return 0.299 * red + 0.587 * green + 0.114 * blue < 140 ? "white" : hasOwn ? "ink" : null;
}

// A colour for each cell, unless the cells are colours, or too many to list.
export function colourBy(name) {
  const { kind, cells, colours } = field(name);
  const known = design.parts.flatMap((part) => Object.entries(part.values)).find(([attribute, value]) => value.column === name && value.table && !["src", "name"].includes(attribute));
  return { column: name, ...(kind !== "colour" && cells.length && { table: known?.[1].table ?? colours }) };
}

function addColumn(name, point) {
  const { kind, role, has_blanks } = field(name);
  const showing = has_blanks && { column: name, test: "filled" };
  if (kind === "picture") return add({ tag: "image", values: { ...written(boxAt(point, [51.5, 38])), src: { column: name } }, showing });
  if (kind === "colour") return add({ tag: "rect", values: { ...written(boxAt(point, [30, 10])), fill: colourBy(name) } });
  const isTitle = role === "title";
  let box = boxAt(point, { number: [11, 11], icon: [12, 12], long: [51.5, 24] }[kind] ?? (isTitle ? [42, 8] : [36, 6]));
  // Dropped on a badge or a panel, it takes that one's box.
  const under = point && partAt(point);
  if (under && ["rect", "circle", "polygon", "icon"].includes(under.part.tag) && !under.part.in_flow) {
    const { x, y, w, h, angle } = boxesOf(under.part)[under.copy];
    // Words keep its centre, and stay within the safe margin if that leaves them room.
    const padding = (start, length, axis, isPadded) => {
      const beyond = design.side.margin - Math.min(start, design.side.size[axis] - start - length);
      return Math.max(isPadded * 2 * unit(), kind !== "icon" && length - 2 * beyond > 4 ? beyond : 0);
    };
    const [across, down] = [padding(x, w, 0, kind === "long" || w > 2 * h), padding(y, h, 1, kind === "long")];
    if (!angle && Math.min(w, h) > 4 && w * h < (kind === "long" ? 2.2 : 3) * area(box) && (kind !== "long" || h > 9)) box = { x: x + across, y: y + down, w: w - 2 * across, h: h - 2 * down };
  }
  const values = { ...written(box), color: inkAt(box) };
  if (kind === "icon") return add({ tag: "icon", values: { ...values, name: { column: name } } });
  const middle = { align: "center", valign: "middle" };
  const look = kind === "long" ? { size: points(role === "flavour" ? 8 : 9), italic: role === "flavour" ? "true" : null }
    : kind === "number" ? { size: points(18), weight: "bold", ...middle }
    : isTitle ? { size: points(14), font: design.side.heading_font, weight: "bold", ...middle } : { size: points(9), ...middle };
  return add({ tag: "text", values: { ...values, ...look }, words: { typed: `[${name}]` } });
}

async function addText() {
  const box = boxAt(null, [36, 8]);
  await add({ tag: "text", values: { ...written(box), size: points(11), align: "center", valign: "middle", color: inkAt(box) }, words: { typed: "Text" } });
  $("design-inspector").querySelector("textarea")?.select();
}

// A picture with the card's proportions is a frame, and may have been made with its bleed.
export async function addPicture(name, point, isFrame = false) {
  const ratio = (await later(() => call("thumbnail", { kind: "image", name })))?.ratio;
  if (!ratio) return;
  const misfit = ({ w, h }) => Math.abs(Math.log((w / h) / ratio));
  const [trimmed, bled] = [cardBox(), cardBox(-design.side.bleed)];
  const frame = misfit(bled) < misfit(trimmed) - 0.004 && misfit(bled) < 0.012 ? bled : trimmed;
  const isWhole = isFrame || (misfit(frame) < 0.04 && Math.abs(ratio - 1) > 0.05);
  const box = isWhole ? frame : boxAt(point, ratio > 1 ? [36, 36 / ratio] : [36 * ratio, 36]);
  return add({ tag: "image", values: { ...written(box), src: name, fit: isWhole ? "stretch" : "contain" } });
}

async function addIcon() {
  const [name, box] = [await pick("icon"), boxAt(null, [10, 10])];
  if (name) add({ tag: "icon", values: { ...written(box), name, color: inkAt(box) } });
}

async function addRepeat() {
  const columns = design.side.fields.filter((each) => each.kind === "number");
  const few = columns.filter(({ cells }) => cells.length && cells.every((cell) => /^(1?\d)?$/.test(cell)));
  const counted = few.find((each) => each.role === "cost") ?? few.at(-1) ?? columns.at(-1);
  if (!counted) return refuse({ details: { cause: "No column holds numbers.", remedy: "Add one to the list, which says how many icons each card shows." } });
  const [name, box] = [await pick("icon"), boxAt(null, [40, 6])];
  const child = { tag: "icon", values: { name, size: rounded(5 * unit()), color: inkAt(box) }, repeat: counted.name };
  if (name) add({ tag: "row", values: { ...written(box), gap: "0.5", align: "center", wrap: "true" }, child });
}

async function dropFiles(files, point) {
  for (const file of files) {
    const { picture, font } = (await takeFile(file)) ?? {};
    if (picture) await addPicture(picture, point);
    const isText = (part) => part.tag === "text" && part.boxes.length && holds(boxOf(part), point);
    const wearer = design.parts.findLast(isText)?.index ?? design.chosen.find((index) => design.parts[index].tag === "text");
    if (font && wearer !== undefined) await edit([{ do: "set", element: wearer, values: { font } }]);
    else if (font) fill($("design-refusal"), el(".message", { onclick: () => refuse(null) }, `${font} is now in the menu of fonts.`));
  }
}

const tool = (name, label, properties) => el("button", properties, sign(name), label);
fill($("design-add"),
  tool("text", "Text", { onclick: addText }),
  tool("image", "Picture", { onclick: () => pick("image").then((name) => name && addPicture(name)) }),
  tool("icon", "Icon", { onclick: addIcon }),
  tool("rounded", "Shape", { popoverTargetElement: $("design-shapes"), onclick: (event) => {
    const { left, bottom } = event.currentTarget.getBoundingClientRect();
    $("design-shapes").style.inset = `${bottom + 4}px auto auto ${left}px`;
  } }),
  tool("repeat", "Repeated icon", { onclick: addRepeat, title: "An icon, as many times as a cell says" }));

fill($("design-shapes"), Object.entries(SHAPES).map(([label, [name, tag, size, values]]) => tool(name, label, { onclick: () => {
  $("design-shapes").hidePopover();
  add({ tag, values: { ...written(boxAt(null, size)), ...values, fill: BLUE } });
} })));

when(["opened"], () => {
  const columns = design.side.fields.filter((each) => each.is_column || ["Game title", "Card number", "Die face"].includes(each.name));
  fillWhenChanged($("design-columns"), columns.map(({ name, kind }) => [name, kind]), () => columns.map(({ name, kind, is_column }) =>
    el(is_column ? "div" : "div.extra", {
      role: "button", tabIndex: 0, draggable: true, title: name,
      ondragstart: (event) => event.dataTransfer.setData(COLUMN, name),
      onclick: () => addColumn(name),
      onkeydown: ({ key }) => {
        if (key === "Enter") addColumn(name);
      },
    }, sign(kind), el("span", {}, name))));
});

$("design").ondragover = (event) => {
  const { types } = event.dataTransfer;
  if (types.includes("Files") || (types.includes(COLUMN) && $("design-stage").contains(event.target))) event.preventDefault();
};
$("design").ondrop = (event) => {
  event.preventDefault();
  const name = event.dataTransfer.getData(COLUMN);
  const point = $("design-stage").contains(event.target) ? pointOf(event) : centreOf(cardBox());
  if (name) addColumn(name, point);
  else if ($("design-start").hidden) dropFiles([...event.dataTransfer.files], point);
};

// The elements of the design: what they are called, where they are, and which lies under the pointer.

import { design } from "./model.js";

const NAMES = { rect: "Rectangle", circle: "Circle", polygon: "Shape", path: "Drawing", line: "Line", image: "Picture", icon: "Icon", text: "Text", row: "Row", column: "Stack", group: "Group", card: "Card", face: "Another card", grid: "Grid", track: "Track" };

export const chosenParts = () => design.chosen.map((index) => design.parts[index]);
export const parentOf = (part) => design.parts[part.parent];
export const cardPart = () => design.parts.find((part) => part.tag === "card" && part.boxes.length);
export const field = (name) => design.side.fields.find((each) => each.name === name);
export const isWithin = (part, other) => Boolean(part) && (part === other || isWithin(parentOf(part), other));
export const isMovable = (part) => !part.lock && part.boxes.length > 0 && part.tag !== "card";

// A row of one icon, repeated, is handled as one thing. This gives that icon.
export const repeated = (part) => (part.children.length === 1 && part.children[0].repeat ? part.children[0] : null);

// Those on the card itself, with those that a macro draws.
export const topParts = () => design.parts.filter((part) => part.tag !== "card" && (parentOf(part)?.tag ?? "card") === "card");

function subject(part) {
  if (repeated(part)) return `${nameOf(repeated(part))} × ${repeated(part).repeat}`;
  const source = part.values.src ?? part.values.name;
  const words = part.words?.typed?.replace(/<[^>]*>|\{[^}]*\}|\*|[[\]]/g, "").trim();
  const inner = [...new Set(part.children.map(subject).filter(Boolean))];
  return words || source?.column || source?.fixed?.split("/").at(-1) || inner.slice(0, 2).join(", ");
}

export const nameOf = (part) => part.values.id?.fixed || (part.tag !== "card" && subject(part)) || NAMES[part.tag];
export const kindOf = (part) => (repeated(part) ? "Repeated icon" : NAMES[part.tag]);

// A box is {x, y, w, h, angle} in the card's millimetres, turned about its centre.
const toBox = ([x, y, w, h, angle]) => ({ x, y, w, h, angle });
const copyOf = (part) => (design.chosen.length === 1 && design.copy < part.boxes.length ? design.copy : 0);
export const boxOf = (part) => design.moved.get(part.index) ?? toBox(part.boxes[copyOf(part)]);
export const boxesOf = (part) => part.boxes.map(toBox);
export const centreOf = ({ x, y, w, h }) => [x + w / 2, y + h / 2];
export const area = ({ w, h }) => w * h;
export const cardBox = (inset = 0) => toBox([inset, inset, design.side.size[0] - 2 * inset, design.side.size[1] - 2 * inset, 0]);

export function turned([x, y], angle, [cx, cy] = [0, 0]) {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [cx + (x - cx) * cos - (y - cy) * sin, cy + (x - cx) * sin + (y - cy) * cos];
}

export function bounds(boxes) {
  const corners = boxes.flatMap((box) =>
    [[0, 0], [1, 0], [1, 1], [0, 1]].map(([u, v]) => turned([box.x + u * box.w, box.y + v * box.h], box.angle, centreOf(box))));
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, w: Math.max(...xs) - x, h: Math.max(...ys) - y, angle: 0 };
}

export function holds(box, point, slack = 0) {
  const [x, y] = turned(point, -box.angle, centreOf(box));
  return x >= box.x - slack && x <= box.x + box.w + slack && y >= box.y - slack && y <= box.y + box.h + slack;
}

export const placing = (part, { x, y, w, h, angle }, more) => ({ do: "place", element: part.index, copy: copyOf(part), box: [x, y, w, h, angle], ...more });

const hasPicture = (part) => part.tag === "image" || part.children.some(hasPicture);
const isOrnament = (part) => part.tag === "path" || (["rect", "circle", "polygon"].includes(part.tag) && !part.drawn.fill);
const isFraming = (upper, lower) => isOrnament(upper.part) && hasPicture(lower.part) && upper.size > 0.75 * lower.size;

// The smallest wins, so that a frame that covers the card does not hide what shows through it.
// Nor do the ornaments around a picture hide the picture.
export function partAt(point, among = topParts()) {
  let best = null;
  for (const part of among) {
    const copy = boxesOf(part).findIndex((box) => holds(box, point, Math.min(box.w, box.h) < 1.5 ? 0.8 : 0));
    const size = copy < 0 ? 0 : area(boxesOf(part)[copy]);
    const isBare = part.children.length && !part.drawn.fill && !part.drawn.stroke && size > 0.6 * area(cardBox());
    const found = isBare ? partAt(point, part.children) : copy >= 0 && { part, copy, size };
    if (found && (!best || (found.size <= best.size * 1.25 && !isFraming(found, best)))) best = found;
  }
  return best;
}

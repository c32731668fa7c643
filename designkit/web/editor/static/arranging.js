// What can be done to whatever is chosen: nudge, align, reorder, duplicate and delete.

import { design, edit } from "./model.js";
import { bounds, boxOf, cardBox, chosenParts, isMovable, parentOf, placing, topParts } from "./parts.js";
import { put } from "./stage.js";

const ALIGNMENTS = { left: ["x", "w", 0], center: ["x", "w", 0.5], right: ["x", "w", 1], top: ["y", "h", 0], middle: ["y", "h", 0.5], bottom: ["y", "h", 1] };
const movable = () => chosenParts().filter(isMovable);
const removable = () => chosenParts().filter((part) => part.tag !== "card");
const shifted = (part, dx, dy) => ({ ...boxOf(part), x: boxOf(part).x + dx, y: boxOf(part).y + dy });
const along = (part, start, by) => [part, start === "x" ? shifted(part, by, 0) : shifted(part, 0, by)];

export function nudge(dx, dy) {
  put(new Map(movable().map((part) => [part, shifted(part, dx, dy)])), `nudge ${design.chosen}`);
}

// Several line up with each other, and one alone with the safe margin, or with its group.
export function align(how) {
  const [parts, [start, length, share]] = [movable(), ALIGNMENTS[how]];
  const around = parts[0] && parentOf(parts[0]);
  const room = around?.boxes.length && around.tag !== "card" ? bounds([boxOf(around)]) : cardBox(design.side.margin);
  const whole = parts.length > 1 ? bounds(parts.map(boxOf)) : room;
  const mark = (box) => box[start] + share * box[length];
  put(new Map(parts.map((part) => along(part, start, mark(whole) - mark(bounds([boxOf(part)]))))));
}

export function spread(start, length) {
  const own = (part) => bounds([boxOf(part)]);
  const parts = movable().sort((a, b) => own(a)[start] - own(b)[start]);
  const whole = bounds(parts.map(boxOf));
  const gap = (whole[length] - parts.reduce((sum, part) => sum + own(part)[length], 0)) / (parts.length - 1);
  let next = whole[start];
  put(new Map(parts.map((part) => {
    const move = along(part, start, next - own(part)[start]);
    next += own(part)[length] + gap;
    return move;
  })));
}

// By one layer, or by Infinity, towards the front; or towards the back if `by` is negative.
export function restack(by) {
  edit(() => {
    const parts = removable();
    const all = (parts[0] && parentOf(parts[0])?.children) ?? topParts();
    const edge = by > 0 ? parts.reduce((a, b) => Math.max(a, b.index), -1) : Math.min(...parts.map((part) => part.index));
    const beyond = all.filter((part) => !parts.includes(part) && (part.index - edge) * by > 0);
    const other = (by > 0) === Number.isFinite(by) ? beyond[0] : beyond.at(-1);
    return other ? parts.toSorted((a, b) => a.index - b.index).map((part) => ({ do: "reorder", element: part.index, beside: other.index, after: by > 0 })) : [];
  });
}

export const remove = () => edit(() => removable().map((part) => ({ do: "delete", element: part.index })));

export const group = () => edit(() => {
  const drawn = removable().filter((part) => part.boxes.length);
  const { x, y, w, h } = bounds(drawn.map(boxOf));
  return drawn.length > 1 ? [{ do: "group", elements: design.chosen, box: [x, y, w, h] }] : [];
});

export const ungroup = () => edit(() => removable().filter((part) => part.tag === "group").map((part) => ({ do: "ungroup", element: part.index })));

export function duplicate() {
  const step = `duplicate ${performance.now()}`;
  edit(() => removable().map((part) => ({ do: "duplicate", element: part.index })), step);
  edit(() => movable().filter((part) => !part.in_flow).map((part) => placing(part, shifted(part, 2, 2))), step);
}

// Where a drag puts a box: on the card's edges, middle and safe margin, or in line with another box.

import { design } from "./model.js";
import { boxesOf, bounds, cardBox, centreOf, isWithin, parentOf, topParts, turned } from "./parts.js";

const SMALLEST = 0.2; // mm
const tenth = (value) => Math.round(value * 10) / 10;
const marks = ({ x, y, w, h }) => [[x, x + w / 2, x + w], [y, y + h / 2, y + h]];

// The places to snap to, across and down: each box's near edge, middle and far edge.
export function linesFor(moving) {
  const neighbours = new Set([...topParts(), ...(moving[0] && parentOf(moving[0])?.children) || []]);
  const still = [...neighbours].filter((part) => !moving.some((each) => isWithin(part, each)));
  const boxes = [cardBox(), cardBox(design.side.margin), cardBox(-design.side.bleed), ...still.flatMap((part) => boxesOf(part).slice(0, 4).map((box) => bounds([box])))];
  return [0, 1].map((axis) => boxes.map((box) => marks(box)[axis]));
}

// How far to shift so that an edge lies on an edge, or the middle on a middle; and which line that is.
function nearest(places, lines, reach) {
  let best = null;
  for (const [at, line] of lines.flatMap((three) => [...three.entries()])) {
    for (const place of places.filter((_, own) => own % 2 === at % 2)) {
      if (Math.abs(line - place) < (best ? Math.abs(best.shift) - 1e-6 : reach)) best = { shift: line - place, line };
    }
  }
  return best;
}

export function moved(box, delta, lines, reach) {
  const snaps = delta.map((by, axis) => by !== null && nearest(marks(box)[axis].map((place) => place + by), lines[axis], reach));
  const free = (axis) => tenth([box.x, box.y][axis] + delta[axis]) - [box.x, box.y][axis];
  return { delta: delta.map((by, axis) => (by === null ? 0 : snaps[axis] ? by + snaps[axis].shift : free(axis))), guides: snaps.map((snap) => snap?.line) };
}

// `handle` is -1, 0 or 1 across and down. The opposite side stays where it is, and may be passed.
export function resized(box, handle, delta, keepsShape, lines, reach) {
  const [own, old, guides] = [turned(delta, -box.angle), [box.w, box.h], []];
  let size = old.map((length, axis) => {
    if (!handle[axis]) return length;
    const edge = marks(box)[axis][handle[axis] + 1] + own[axis];
    const snap = !box.angle && nearest([edge], lines[axis], reach);
    if (snap) guides[axis] = snap.line;
    const next = snap ? length + handle[axis] * (own[axis] + snap.shift) : tenth(length + handle[axis] * own[axis]);
    return next < -SMALLEST && !keepsShape ? next : Math.max(SMALLEST, next);
  });
  if (keepsShape && box.w && box.h) {
    const axis = !handle[0] || (handle[1] && size[1] / box.h > size[0] / box.w) ? 1 : 0;
    size = old.map((length) => (length * size[axis]) / old[axis]);
    guides[1 - axis] = undefined;
  }
  const shift = turned(size.map((length, axis) => (handle[axis] * (length - old[axis])) / 2), box.angle);
  size = size.map(Math.abs);
  const [x, y] = centreOf(box).map((middle, axis) => middle + shift[axis] - size[axis] / 2);
  return { box: { x, y, w: size[0], h: size[1], angle: box.angle }, guides };
}

export function rotated(box, [x, y], inSteps) {
  const [cx, cy] = centreOf(box);
  const angle = (Math.atan2(x - cx, cy - y) * 180) / Math.PI;
  const step = inSteps ? 15 : Math.abs(angle - 45 * Math.round(angle / 45)) < 4 ? 45 : 1;
  return { ...box, angle: step * Math.round(angle / step) };
}

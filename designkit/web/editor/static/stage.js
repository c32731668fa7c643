// The card with its guides and handles. Outlines follow the pointer at once, and the true picture follows them.

import { $, figure, fill, svg } from "../../shared/dom.js";
import { choose, design, edit, preview, redraw, tell, when } from "./model.js";
import { area, bounds, boxOf, boxesOf, cardBox, centreOf, chosenParts, holds, isMovable, isWithin, parentOf, partAt, placing, repeated, topParts } from "./parts.js";
import { linesFor, moved, resized, rotated } from "./snapping.js";

// In pixels.
const [AROUND, HANDLE, SNAP, WOBBLE] = [30, 9, 6, 3];
const HANDLES = [[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];
const CURSORS = ["nwse", "ns", "nesw", "ew"];
const [stage, overlay] = [$("design-stage"), $("design-overlay")];
let scale = 1; // pixels to the millimetre
let drag = null;
let hovered = null;

export function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM().inverse());
  return [x, y];
}

function edgePath(inset) {
  const { x, y, w, h } = cardBox(inset);
  if (design.side.shape === "round") return `M${x} ${y + h / 2}a${w / 2} ${h / 2} 0 1 0 ${w} 0a${w / 2} ${h / 2} 0 1 0 ${-w} 0z`;
  const hexagon = [[0.5, 0], [1, 0.25], [1, 0.75], [0.5, 1], [0, 0.75], [0, 0.25]].map(([u, v]) => (w >= h ? [v, u] : [u, v]));
  const corners = design.side.shape === "hex" ? hexagon : [[0, 0], [1, 0], [1, 1], [0, 1]];
  return `M${corners.map(([u, v]) => `${x + u * w} ${y + v * h}`).join("L")}z`;
}

function fit() {
  if (!design.side || !stage.offsetWidth) return;
  const { size, bleed, margin } = design.side;
  const paper = cardBox(-bleed);
  scale = $("design-zoom").value * Math.max(0.2, Math.min((stage.offsetWidth - 2 * AROUND - 4) / paper.w, (stage.offsetHeight - 2 * AROUND - 4) / paper.h));
  const view = cardBox(-bleed - AROUND / scale);
  Object.assign($("design-sheet").style, { width: `${view.w * scale}px`, height: `${view.h * scale}px`, padding: `${AROUND}px` });
  overlay.setAttribute("viewBox", `${view.x} ${view.y} ${view.w} ${view.h}`);
  fill($("design-guides"),
    svg("path", { class: "bleed", d: `M${paper.x} ${paper.y}h${paper.w}v${paper.h}h${-paper.w}z${edgePath(0)}` }),
    svg("path", { class: "trim", d: edgePath(0) }),
    svg("path", { class: "safe", d: edgePath(margin) }));
  mark();
  const width = Math.min(1600, Math.round(size[0] * scale * devicePixelRatio));
  if (width !== design.width) [design.width] = [width, design.parts.length && redraw()];
}

const spin = (box) => `rotate(${box.angle} ${centreOf(box).join(" ")})`;
const outline = (box, look) => svg("rect", { class: look, x: box.x, y: box.y, width: Math.max(box.w, 0.01), height: Math.max(box.h, 0.01), transform: spin(box) });
const boxNow = (part) => drag?.boxes?.get(part) ?? boxOf(part);
const isRound = (part) => part.tag === "icon" || (part.tag === "circle" && "radius" in part.values);

function handles(part) {
  const [box, size] = [boxNow(part), HANDLE / scale];
  const [[cx, cy], knob] = [centreOf(box), box.y - 22 / scale];
  const squares = HANDLES.map(([u, v], at) => {
    const isCramped = (u && v && Math.min(box.w, box.h) < 1.5 * size) || (!u && box.w < 3 * size) || (!v && box.h < 3 * size && box.h >= 1.5 * size);
    if (isRound(part) ? !(u && v) : isCramped && Math.max(box.w, box.h) > 3 * size) return null;
    const out = (length) => Math.max(length / 2, size); // so that a small box can still be dragged by its middle
    const cursor = CURSORS[(at + Math.round((box.angle + 360) / 45)) % 4];
    return svg("rect", { class: `handle ${cursor}`, "data-handle": [u, v], x: cx + u * out(box.w) - size / 2, y: cy + v * out(box.h) - size / 2, width: size, height: size });
  });
  const turner = part.tag !== "line" && [svg("path", { class: "chosen", d: `M${cx} ${box.y}V${knob}` }), svg("circle", { class: "handle turn", "data-handle": "turn", cx, cy: knob, r: size * 0.6 })];
  return svg("g", { transform: spin(box) }, turner, squares);
}

function mark() {
  if (!design.side) return;
  const parts = chosenParts().filter((part) => part.boxes.length && part.tag !== "card");
  const spoilt = design.parts.filter((part) => part.overflows && !part.children.some((child) => child.overflows));
  const [[across, down], paper] = [drag?.guides ?? [], cardBox(-design.side.bleed)];
  const around = parts.length === 1 && parentOf(parts[0]);
  const whole = drag?.boxes && bounds([...drag.boxes.values()]);
  fill($("design-marks"),
    !drag?.boxes && spoilt.flatMap(boxesOf).map((box) => outline(box, "spoilt")),
    !drag && hovered && outline(hovered, "hovered"),
    around && around.tag !== "card" && boxesOf(around).slice(0, 1).map((box) => outline(box, "around")),
    parts.map((part) => [outline(boxNow(part), "halo"), outline(boxNow(part), part.lock ? "locked" : "chosen")]),
    parts.length === 1 && isMovable(parts[0]) && handles(parts[0]),
    Number.isFinite(across) && svg("path", { class: "snap", d: `M${across} ${paper.y}v${paper.h}` }),
    Number.isFinite(down) && svg("path", { class: "snap", d: `M${paper.x} ${down}h${paper.w}` }),
    drag?.lasso && outline(drag.lasso, "lasso"),
    whole && svg("text", { class: "measure", x: whole.x + whole.w / 2, y: whole.y + whole.h + 20 / scale, "font-size": 12 / scale }, drag.measure));
}

// A part that is chosen already keeps the pointer, unless something much smaller lies there.
function target(point) {
  const inner = chosenParts().length === 1 && parentOf(chosenParts()[0]);
  const found = (inner && inner.tag !== "card" && partAt(point, inner.children)) || partAt(point);
  const own = chosenParts().find((part) => part.tag !== "card" && part.boxes.length && holds(boxOf(part), point, 0.3));
  const keeps = own && (!found || isWithin(own, found.part) || area(boxOf(own)) < 2 * found.size);
  return { found, held: keeps ? { part: own, copy: design.copy, size: area(boxOf(own)) } : found };
}

overlay.onpointerdown = (event) => {
  if (event.button) return;
  stage.focus({ preventScroll: true });
  overlay.setPointerCapture(event.pointerId);
  const [start, handle] = [pointOf(event), event.target.dataset.handle];
  const { found, held } = target(start);
  const wasChosen = design.chosen.includes(held?.part.index);
  const isAdding = event.shiftKey || event.ctrlKey || event.metaKey;
  // A drag that starts on the background picks out what it encloses.
  const isLasso = !handle && (!held || (!wasChosen && held.size > 0.75 * area(cardBox())));
  if (!handle && !isLasso && !wasChosen) choose([...(isAdding ? design.chosen : []), held.part.index], held.copy);
  const all = chosenParts().filter(isMovable);
  const parts = all.filter((part) => !all.some((other) => other !== part && isWithin(part, other)));
  drag = { start, handle, isLasso, isAdding, wasChosen, found, parts, from: parts.map(boxOf), lines: linesFor(parts) };
};

function follow(point, event) {
  const { start, handle, parts, from, lines } = drag;
  const [delta, reach] = [[point[0] - start[0], point[1] - start[1]], event.altKey ? 0 : SNAP / scale];
  if (handle === "turn") {
    const box = rotated(from[0], point, event.shiftKey);
    return { boxes: [box], measure: `${figure(box.angle)}°` };
  }
  if (handle) {
    const side = handle.split(",").map(Number);
    const keepsShape = isRound(parts[0]) || (side.every(Boolean) && ["circle", "polygon", "group"].includes(parts[0].tag) !== event.shiftKey);
    const { box, guides } = resized(from[0], side, delta, keepsShape, lines, reach);
    return { boxes: [box], guides, measure: `${figure(box.w)} × ${figure(box.h)} mm` };
  }
  if (event.shiftKey) delta[Math.abs(delta[0]) > Math.abs(delta[1]) ? 1 : 0] = null;
  const { delta: [dx, dy], guides } = moved(bounds(from), delta, lines, reach);
  const boxes = from.map((box) => ({ ...box, x: box.x + dx, y: box.y + dy }));
  return { boxes, guides, measure: `${figure(bounds(boxes).x)}, ${figure(bounds(boxes).y)} mm` };
}

const placings = (boxes) => [...boxes].map(([part, box]) => placing(part, box));

overlay.onpointermove = (event) => {
  const point = pointOf(event);
  if (!drag) {
    const [{ held }, before] = [target(point), JSON.stringify(hovered || null)];
    hovered = held && !design.chosen.includes(held.part.index) && boxesOf(held.part)[held.copy];
    overlay.classList.toggle("movable", Boolean(held && isMovable(held.part) && (!hovered || held.size <= 0.75 * area(cardBox()))));
    if (before === JSON.stringify(hovered || null)) return;
  } else if ((drag.hasMoved ||= Math.hypot(point[0] - drag.start[0], point[1] - drag.start[1]) * scale > WOBBLE)) {
    if (drag.isLasso) {
      drag.lasso = bounds([point, drag.start].map(([x, y]) => ({ x, y, w: 0, h: 0, angle: 0 })));
    } else if (drag.parts.length) {
      const { boxes, ...rest } = follow(point, event);
      Object.assign(drag, rest, { boxes: new Map(drag.parts.map((part, at) => [part, boxes[at]])) });
      preview(placings(drag.boxes));
    }
  }
  mark();
};

function click({ found, isLasso, isAdding, wasChosen }, point) {
  if (!found) return choose([]);
  const { part, copy } = found;
  if (isLasso) return choose([part.index], copy);
  if (!wasChosen) return;
  if (isAdding) return choose(design.chosen.filter((index) => index !== part.index));
  // A second click goes into a group, or on to what the chosen part was hiding.
  const [own] = chosenParts();
  const inner = design.chosen.length === 1 && !repeated(own) && partAt(point, own.children);
  if (inner || !isWithin(own, part) || design.chosen.length > 1) choose([(inner || found).part.index], (inner || found).copy);
}

// Outlines stay where they were put until the server has answered.
export function put(boxes, step) {
  for (const [part, box] of boxes) design.moved.set(part.index, box);
  edit(placings(boxes), step);
  mark();
}

overlay.onpointerup = (event) => {
  const ended = drag;
  [drag, hovered] = [null, null];
  if (ended?.boxes) put(ended.boxes);
  else if (ended?.lasso) choose(topParts().filter((part) => part.boxes.length && Math.abs(area(bounds([ended.lasso, boxOf(part)])) - area(ended.lasso)) < 0.01).map((part) => part.index));
  else if (ended && !ended.handle && !ended.hasMoved) click(ended, pointOf(event));
  mark();
};

export function cancelDrag() {
  const wasDragging = Boolean(drag);
  if (drag?.boxes) redraw();
  drag = null;
  mark();
  return wasDragging;
}

overlay.onpointercancel = cancelDrag;
overlay.onpointerleave = () => mark((hovered = null));
overlay.ondblclick = () => tell("entered");
stage.onclick = ({ target }) => target === stage && choose([]);
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  $("design-zoom").value -= Math.sign(event.deltaY) / 5;
  fit();
}, { passive: false });
$("design-zoom").oninput = fit;
new ResizeObserver(fit).observe(stage, { box: "border-box" });
when(["opened"], fit);
when(["drawn", "chosen", "idle"], () => mark((hovered = null)));

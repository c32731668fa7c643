// One side of one card: its picture, its guides and boxes, and the pointer's place on it.

import { $, el, svg } from "../shared/dom.js";
import { state } from "./store.js";

const BLEED = 3; // mm shown round a card with its guides
const AT_ONCE = 3; // a browser has six connections to us, and buttons must not wait behind pictures
const wanted = new Map();
let loading = 0;

function onScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function loadNext() {
  while (loading < AT_ONCE && wanted.size) {
    const [view, address] = [...wanted].find(([each]) => onScreen(each.element)) ?? [...wanted][0];
    wanted.delete(view);
    loading += 1;
    const image = el("img", { src: address, alt: "", draggable: false });
    image
      .decode()
      .then(() => view.arrived(address, image), () => view.arrived(address, null))
      .finally(() => {
        loading -= 1;
        loadNext();
      });
  }
}

function edge(face, inset, className) {
  const [width, height] = face.size;
  const [w, h] = [width / 2 - inset, height / 2 - inset];
  const centred = { class: className, transform: `translate(${width / 2} ${height / 2})` };
  if (face.shape === "round") return svg("ellipse", { rx: w, ry: h, ...centred });
  if (face.shape === "rect") return svg("rect", { x: -w, y: -h, width: 2 * w, height: 2 * h, ...centred });
  const [long, short] = [Math.max(w, h) - 0.155 * inset, Math.min(w, h)];
  const corners = [[1, 0], [0.5, 1], [-0.5, 1], [-1, 0], [-0.5, -1], [0.5, -1]];
  const points = corners.map(([a, b]) => (width >= height ? [a * long, b * short] : [b * short, a * long]));
  return svg("polygon", { points: points.join(" "), ...centred });
}

export class FaceView {
  constructor() {
    this.picture = el("span.blank");
    this.lines = svg("svg");
    this.element = el("span.face", {}, this.picture, this.lines);
    this.element.addEventListener("pointermove", (event) => this.point(event));
    this.element.addEventListener("pointerleave", () => $("pointer").togglePopover(false));
  }

  // The old picture stays until the new one has come, so that nothing flickers.
  show(face, pixels) {
    const [guides, boxes] = [$("guides").checked, $("boxes").checked];
    const [width, height] = face.size;
    this.face = face;
    this.bleed = guides ? BLEED : 0;
    this.span = [width + 2 * this.bleed, height + 2 * this.bleed];
    this.element.className = `face ${guides ? "" : face.shape}`;
    this.element.style.setProperty("--ratio", this.span[0] / this.span[1]);
    this.lines.setAttribute("viewBox", `${-this.bleed} ${-this.bleed} ${this.span.join(" ")}`);
    this.lines.replaceChildren(
      ...(boxes ? face.boxes : []).map(([, x, y, width, height, overflows]) =>
        svg("rect", { x, y, width, height, class: overflows ? "box overflows" : "box" }),
      ),
      ...(guides ? [edge(face, 0, "halo"), edge(face, 0, "trim")] : []),
      ...(guides ? [edge(face, face.safe, "halo"), edge(face, face.safe, "safe")] : []),
    );
    const sharp = 120 * Math.ceil((pixels * Math.max(1.25, devicePixelRatio)) / 120);
    const address = `/faces/${face.key}.png?width=${sharp}&bleed=${this.bleed}`;
    if (address !== this.address) {
      this.address = address;
      wanted.set(this, address);
      queueMicrotask(loadNext); // once all have asked, so that those on the screen go first
    }
  }

  leave() {
    if (wanted.delete(this)) this.address = null;
  }

  arrived(address, image) {
    if (address !== this.address) return;
    if (!image) {
      this.address = null;
      return;
    }
    this.picture.replaceWith(image);
    this.picture = image;
  }

  point(event) {
    if (!this.face || event.pointerType === "touch") return;
    const frame = this.element.getBoundingClientRect();
    const x = ((event.clientX - frame.left) / frame.width) * this.span[0] - this.bleed;
    const y = ((event.clientY - frame.top) / frame.height) * this.span[1] - this.bleed;
    const within = ([, left, top, width, height]) => x >= left && y >= top && x <= left + width && y <= top + height;
    const box = $("boxes").checked && this.face.boxes.findLast(within);
    const pointer = $("pointer");
    pointer.value = `x ${x.toFixed(1)}  y ${y.toFixed(1)} mm`;
    if (box) pointer.value += `\n<${box[0]}> at ${box[1]}, ${box[2]}: ${box[3]} × ${box[4]}`;
    pointer.togglePopover(true);
    pointer.style.left = `${Math.min(event.clientX + 14, innerWidth - pointer.offsetWidth - 8)}px`;
    pointer.style.top = `${Math.min(event.clientY + 18, innerHeight - pointer.offsetHeight - 8)}px`;
  }
}

// When no card at all can be drawn, the banner says why and the cards keep their last faces.
export const failureOf = (sides) => (state.error ? null : sides?.failure);

export function problemsOf(sides) {
  const failure = failureOf(sides);
  if (failure) return [{ kind: "not-drawn", text: `${failure.place}: ${failure.cause}`, serious: true }];
  return [sides?.front, sides?.back].flatMap((face) => face?.problems ?? []);
}

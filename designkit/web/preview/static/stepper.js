// A card's count, between − and +.

import { el } from "../shared/dom.js";
import { act } from "./store.js";

export class Stepper {
  constructor() {
    this.fewer = el("button", { onclick: () => this.step(-1) }, "−");
    this.count = el("span.count");
    this.more = el("button", { onclick: () => this.step(1) }, "+");
    this.element = el("span.stepper", {}, this.fewer, this.count, this.more);
  }

  show(card, count) {
    this.card = card;
    this.count.textContent = count;
    this.fewer.ariaLabel = `One fewer ${card.name}`;
    this.more.ariaLabel = `One more ${card.name}`;
    this.element.classList.toggle("drafted", count !== card.count);
  }

  step(by) {
    act("count", { id: this.card.id, seen: this.card.seen, by });
  }

  onKey(event) {
    const by = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (by && !event.ctrlKey && !event.metaKey) this.step(by);
  }
}

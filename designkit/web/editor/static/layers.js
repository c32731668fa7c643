// The list of all that is on the card, with the frontmost first. Dragging a line reorders it.

import { $, el, fillWhenChanged } from "../../shared/dom.js";
import { choose, design, edit, when } from "./model.js";
import { chosenParts, isWithin, nameOf, repeated, topParts } from "./parts.js";
import { sign } from "./signs.js";

let dragged = null;

// A group is open while something in it is chosen.
function lines(parts, depth) {
  return parts.toReversed().flatMap((part) => {
    const isOpen = !repeated(part) && chosenParts().some((each) => isWithin(each, part));
    const { index, parent, lock, overflows } = part;
    const line = { index, parent, lock, overflows, depth, name: nameOf(part), kind: repeated(part) ? "repeat" : part.tag, some: Boolean(part.showing), absent: !part.boxes.length, chosen: design.chosen.includes(index) };
    return [line, ...(isOpen ? lines(part.children, depth + 1) : [])];
  });
}

function item(line) {
  const isAbove = ({ clientY }) => clientY < row.getBoundingClientRect().top + row.offsetHeight / 2;
  const mark = (name, title) => Object.assign(sign(name), { title });
  const row = el(`li${line.absent ? ".absent" : ""}`, {
    role: "option", ariaSelected: line.chosen, draggable: true, "--depth": line.depth,
    onclick: (event) => {
      const others = event.shiftKey || event.ctrlKey || event.metaKey ? design.chosen : [];
      choose(others.includes(line.index) ? others.filter((index) => index !== line.index) : [...others, line.index]);
      $("design-stage").focus({ preventScroll: true });
    },
    ondragstart: (event) => event.dataTransfer.setData("application/x-designkit-layer", (dragged = line).index),
    ondragend: () => (dragged = null),
    ondragover: (event) => {
      if (!dragged || dragged === line || dragged.parent !== line.parent) return;
      event.preventDefault();
      row.dataset.drop = isAbove(event) ? "above" : "below";
    },
    ondragleave: () => delete row.dataset.drop,
    ondrop: (event) => {
      delete row.dataset.drop;
      if (dragged) edit([{ do: "reorder", element: dragged.index, beside: line.index, after: isAbove(event) }]);
    },
  }, sign(line.kind), el("span", {}, line.name), line.overflows && mark("alert", "Overflows"), line.some && mark("some", "Only on some cards"), line.lock && mark("lock", "Placed by the template"));
  return row;
}

when(["drawn", "chosen"], () => {
  const all = lines(topParts(), 0);
  fillWhenChanged($("design-layers"), all, () => all.map(item));
  $("design-layers").querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
});

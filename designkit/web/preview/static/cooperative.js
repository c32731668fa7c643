// What a solo or co-operative game shows in place of the wins by seat.

import { el } from "../shared/dom.js";

export function cooperation({ title, levels, modes, sections }) {
  const rows = levels.map((row, at) => el("tr", {}, ...row.map((cell) => el(at ? "td" : "th", {}, cell))));
  const sentences = (lines) => lines.map((line) => el("p.small", {}, line));
  return [
    el("h3", {}, title),
    el("table", {}, ...rows),
    ...sentences(modes),
    ...sections.flatMap(([heading, lines]) => [el("h3", {}, heading), ...sentences(lines)]),
  ];
}

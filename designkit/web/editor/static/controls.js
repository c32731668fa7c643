// The rows of the inspector. Each is [key, data, build], and is built again only when its data changes.

import { el } from "../../shared/dom.js";
import { colourBy } from "./adding.js";
import { design, edit, preview, refuse } from "./model.js";
import { field } from "./parts.js";
import { pick } from "./picker.js";
import { signButton } from "./signs.js";

const TONES = { "": "As it is", pale: "Very light", light: "Lighter", dark: "Darker", deep: "Very dark", contrast: "Black or white, to read on it" };
const DIRECTIONS = { "linear(180, ": "Downwards", "linear(90, ": "To the right", "linear(135, ": "Diagonal", "radial(": "From the middle" };
const GRADIENT = /^(linear\((?:90|135|180), |radial\()(#\w{6,8}), (#\w{6,8})\)$/;
const MILLIMETRES = { mm: 1, cm: 10, in: 25.4, '"': 25.4, pt: 25.4 / 72 };

const cellName = (cell) => cell || "(blank)";
const setting = (parts, values) => parts.map(({ index }) => ({ do: "set", element: index, values }));
export const set = (parts, values) => edit(setting(parts, values));
export const heading = (text) => [`heading ${text}`, 0, () => el("h3", {}, text)];
export const note = (text, look = "soft") => [text, 0, () => el(`p.small.${look}`, {}, text)];
export const labelled = (label, ...controls) => el(".field", {}, el("span", {}, label), controls);
export const columnNames = (suits = () => true) => design.side.fields.filter(suits).map(({ name }) => name);

// `choices` maps each value to its words, or each group's label to more choices.
export function menu(label, choices, value, choose) {
  const options = (entries) => entries.map(([key, words]) =>
    Array.isArray(words) ? words.length > 0 && el("optgroup", { label: key }, options(words)) : new Option(words, key));
  const select = el("select", { ariaLabel: label, onchange: () => choose(select.value) }, options(Array.isArray(choices) ? choices : Object.entries(choices)));
  select.value = value;
  return select;
}

export const menuRow = (label, choices, value, choose, look = "wide") =>
  [label, [choices, value], () => Object.assign(labelled(label, menu(label, choices, value, choose)), { className: `field ${look}` })];

// A number may have a decimal comma, and a length may be in another unit.
function numberIn(text, unit) {
  const [, digits, given] = text.trim().toLowerCase().replace(",", ".").replace("−", "-").match(/^([-+]?[\d.]+)\s*(.*)$/) ?? [];
  return Number(digits) * (!given || given === unit ? 1 : MILLIMETRES[given] / MILLIMETRES[unit]);
}

// The arrow keys or two small buttons step it.
export function numberRow(label, value, change, { unit = "mm", step = 0.5, least = -2000, most = 2000, disabled = false } = {}) {
  const shown = value === undefined || Number.isNaN(value) ? "" : String(Math.round(value * 100) / 100);
  return [label, [shown, disabled], () => {
    const typed = () => numberIn(input.value, unit);
    const take = (number) => {
      const remedy = unit in MILLIMETRES ? "Type one such as 12.5, 2 cm or 0.5 in." : "Type it in digits.";
      if (Number.isNaN(number) && input.value.trim()) refuse({ details: { place: label, cause: `“${input.value}” is not a number that can be used here.`, remedy } });
      input.value = Number.isNaN(number) ? shown : Math.min(most, Math.max(least, Math.round(number * 100) / 100));
      if (input.value !== input.defaultValue) change(Number((input.defaultValue = input.value)));
    };
    const onkeydown = (event) => {
      const by = { ArrowUp: step, ArrowDown: -step }[event.key];
      if (by) take((typed() || 0) + by, event.preventDefault());
    };
    const input = el("input", { type: "text", inputMode: "decimal", defaultValue: shown, ariaLabel: label, disabled, onkeydown, onchange: () => take(typed()), onfocus: () => input.select() });
    const stepper = (look, title, by) => el(`i.${look}`, { title, onpointerdown: (event) => take((typed() || 0) + by, event.preventDefault()) });
    return el(".field.half", {}, el("span", {}, label), input, el("small", {}, unit), !disabled && [stepper("more", `${label}: more`, step), stepper("less", `${label}: less`, -step)]);
  }];
}

// What the template works out is shown as it comes out on this card, until a number is typed over it.
export function attributeRow(parts, name, label, usual, options) {
  const { values, drawn } = parts[0];
  const value = values[name]?.fixed === undefined ? drawn[name] ?? (values[name] ? NaN : usual) : parseFloat(values[name].fixed);
  return numberRow(label, value, (number) => set(parts, { [name]: String(number) }), { least: 0, ...options });
}

// Each button is [sign, title, whether it is pressed, what it does].
export const buttonsRow = (key, ...groups) => [key, groups, () =>
  el(".buttons", {}, groups.map((buttons) => el(".segments", {}, buttons.map(([name, title, isOn, act]) => signButton(name, title, act, { ariaPressed: isOn })))))];

function swatch(label, colour, editsFor) {
  const alpha = colour.slice(7);
  const input = el("input", { type: "color", value: colour.slice(0, 7), ariaLabel: label, title: label });
  input.oninput = () => preview(editsFor(input.value + alpha));
  input.onchange = () => edit(editsFor(input.value + alpha));
  return input;
}

const following = (names) => ["Follows a column", names.map((name) => [`:${name}`, `By ${name}`])];

export function colourRows(parts, name, label, { none = "None", gradients = false } = {}) {
  const value = parts[0].values[name] ?? {};
  const drawn = parts[0].drawn[name] ?? (name === "fill" ? "#ffffff" : "#22252b");
  const gradient = value.fixed?.match(GRADIENT);
  const isOther = value.code || (!gradient && /^(linear|radial)/.test(value.fixed));
  const mode = value.column ? `:${value.column}` : isOther ? "other" : gradient ? "gradient" : value.fixed && value.fixed !== "none" ? "one" : "";
  const names = columnNames((each) => each.name === value.column || each.kind === "colour" || (each.is_column && ["short", "number", "icon"].includes(each.kind)));
  const modes = [["", none], ["one", "One colour"], ...(gradients ? [["gradient", "Gradient"]] : []), ...(mode === "other" ? [["other", "As the template has it"]] : []), following(names)];
  const to = (next) => setting(parts, { [name]: next });
  const change = (next) => edit(to(next[0] === ":" ? colourBy(next.slice(1)) : { one: drawn, gradient: `linear(180, ${drawn}, #22252b)` }[next] ?? null));
  const rows = [[label, [modes, mode, drawn], () => labelled(label, menu(label, modes, mode, change), !value.column && !gradient && swatch(`${label} colour`, drawn, to))]];
  if (gradient) {
    const [, way, from, until] = gradient;
    rows.push([`${label} gradient`, value, () => labelled("", menu(`${label} direction`, DIRECTIONS, way, (next) => edit(to(`${next}${from}, ${until})`))),
      swatch(`${label} from`, from, (next) => to(`${way}${next}, ${until})`)), swatch(`${label} to`, until, (next) => to(`${way}${from}, ${next})`)))]);
  }
  if (value.column) {
    const tones = value.code ? [["other", "As the template has it"], ...Object.entries(TONES)] : TONES;
    const { code, ...plain } = value;
    rows.push([`${label} tone`, value, () => labelled("", menu(`${label} tone`, tones, value.tone ?? "other", (tone) => tone !== "other" && edit(to({ ...plain, tone }))))]);
  }
  if (value.table || field(value.column)?.cells.length) {
    const table = { ...field(value.column).unset_colours, ...value.table };
    // Cells that name their colours go on doing so, but for those that are changed here.
    const kept = field(value.column).kind === "colour" ? value.table : table;
    rows.push([`${label} table`, [value, table], () => el(".swatches", {}, Object.entries(table).map(([cell, colour]) =>
      el("label", { title: cell }, swatch(`${label} for ${cellName(cell)}`, colour, (next) => to({ ...value, table: { ...kept, [cell]: next } })), el("span", {}, cellName(cell)))))]);
  }
  return rows;
}

// A picture or an icon: always the same, named by a column's cells, or chosen for each of them.
export function sourceRows(part, name, label) {
  const [value, kind] = [part.values[name] ?? {}, part.tag];
  const isNaming = (each) => each.kind === (kind === "image" ? "picture" : "icon") || (kind === "icon" && each.kind === "picture" && each.is_column);
  const names = columnNames((each) => each.name === value.column || isNaming(each) || (each.is_column && each.kind !== "long"));
  const mode = value.column ? `:${value.column}` : value.code ? "other" : "";
  const modes = [["", "The same on every card"], ...(mode === "other" ? [["other", "As the template has it"]] : []), following(names)];
  const to = (next) => next && set([part], { [name]: next });
  const change = async (next) => {
    if (next[0] !== ":") return to(await pick(kind));
    const column = field(next.slice(1));
    const hasTable = !isNaming(column) && column.role !== "title" && column.cells.length > 0;
    const known = design.parts.map((each) => each.values[name]).find((each) => each?.column === column.name && each.table);
    to({ column: column.name, ...(hasTable && { table: known?.table ?? Object.fromEntries(column.cells.filter(Boolean).map((cell) => [cell, part.drawn[name] ?? ""])) }) });
  };
  const chooser = (title, now, take) => el("button.source", { title, ariaLabel: title, onclick: () => pick(kind).then((next) => next && take(next)) }, now?.split("/").at(-1) || "Choose…");
  const rows = [[label, [modes, mode], () => labelled(label, menu(label, modes, mode, change))]];
  if (!mode) rows.push([`${label} name`, value, () => labelled("", chooser(`Choose another ${label.toLowerCase()}`, value.fixed, to))]);
  if (value.column && !value.table && field(value.column)?.role === "title") rows.push(note(`Each card shows the ${label.toLowerCase()} that has its name.`));
  for (const cell of value.table ? new Set([...field(value.column).cells, ...Object.keys(value.table)]) : []) {
    rows.push([`${label} for ${cell}`, value, () => labelled(cellName(cell), chooser(`${label} for ${cellName(cell)}`, value.table[cell], (next) => to({ ...value, table: { ...value.table, [cell]: next } })))]);
  }
  return rows;
}

export function showingRows(parts) {
  const showing = parts[0].showing ?? {};
  const show = (next) => edit(parts.map(({ index }) => ({ do: "show", element: index, showing: next })));
  const names = columnNames((each) => each.is_column || each.name === showing.column);
  const modes = [["", "Every card"], ...(showing.code ? [["other", "As the template has it"]] : []), ["Only some cards, by", names.map((name) => [`:${name}`, `Some, by ${name}`])]];
  const start = (name) => {
    const { cells, has_blanks, kind } = field(name);
    const cell = design.cells[name] ?? "";
    return has_blanks || !cell || !cells.length || kind === "long" ? { column: name, test: "filled" } : { column: name, test: "among", cells: [cell] };
  };
  const mode = showing.column ? `:${showing.column}` : showing.code ? "other" : "";
  const rows = [menuRow("Show on", modes, mode, (next) => next !== "other" && show(next ? start(next.slice(1)) : null))];
  if (showing.code) rows.push(note(`Only if ${showing.code}`));
  if (!showing.column) return rows;
  const { cells, kind } = field(showing.column);
  const tests = { filled: "is filled in", blank: "is blank" };
  if (cells.length || showing.cells) Object.assign(tests, { among: "is one of…", except: "is none of…" });
  if (kind === "number" || "number" in showing) Object.assign(tests, { least: "is at least…", most: "is at most…" });
  if (kind === "picture" || showing.test.endsWith("pictured")) Object.assign(tests, { pictured: "names a picture", unpictured: "names no picture" });
  rows.push(["test", [showing, tests], () => labelled("The cell", menu("The cell", tests, showing.test, (test) => show({ cells: [design.cells[showing.column] ?? ""], number: 1, ...showing, test })))]);
  if ("number" in showing) rows.push(numberRow("Number", showing.number, (number) => show({ ...showing, number }), { unit: "", step: 1, least: -1e9, most: 1e9 }));
  if (showing.cells) {
    const all = [...new Set([...cells, ...showing.cells])];
    rows.push(["cells", [showing, all], () => {
      const boxes = all.map((cell) => el("input", { type: "checkbox", checked: showing.cells.includes(cell), onchange: () => show({ ...showing, cells: all.filter((_, at) => boxes[at].checked) }) }));
      return el(".swatches", {}, all.map((cell, at) => el("label", { title: cell }, boxes[at], el("span", {}, cellName(cell)))));
    }]);
  }
  return rows;
}

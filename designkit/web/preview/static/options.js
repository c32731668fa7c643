// The fields for the game's options. What is typed stays in its field until designkit has accepted it.

import { $, el, fillWhenChanged } from "../shared/dom.js";
import { act, on, state } from "./store.js";
import { fillSelect, onChosen } from "./widgets.js";

const fields = new Map();
const typed = new Map(); // by the option's id

export const hasTyped = () => typed.size > 0;

async function submit(id, value) {
  typed.set(id, value);
  const isAccepted = Boolean(await act("option", { id, value }));
  if (isAccepted && typed.get(id) === value) typed.delete(id);
  fields.get(id)?.setAttribute("aria-invalid", !isAccepted);
  return isAccepted;
}

// Whether all that is typed has been accepted.
export async function submitTyped() {
  for (const [id, value] of [...typed]) if (!(await submit(id, value))) return false;
  return true;
}

export function forgetTyped() {
  typed.clear();
  showOptions();
}

function optionRow({ id, name, help, choices }) {
  const field = choices.length
    ? onChosen(el("select"), (value) => submit(id, value))
    : el("input", { type: "text", onchange: () => submit(id, field.value) });
  field.oninput = () => typed.set(id, field.value);
  fields.set(id, field);
  return el("label", {}, el("strong", {}, name), field, help && el("small", {}, help));
}

function showOptions() {
  const { options, changes } = state.draft;
  $("options-box").hidden = !options.length;
  fillWhenChanged($("options"), options.map(({ value, ...rest }) => rest), () => {
    fields.clear();
    typed.clear();
    return options.map(optionRow);
  });
  for (const { id, value, choices } of options) {
    const field = fields.get(id);
    field.classList.toggle("drafted", changes.some((change) => change.id === id));
    if (typed.has(id)) continue;
    field.ariaInvalid = null;
    if (choices.length) fillSelect(field, [...new Set([...choices, value])], value);
    else field.value = value;
  }
}

on(["draft"], showOptions);

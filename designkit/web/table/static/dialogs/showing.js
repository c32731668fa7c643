// The host is asked once which of the rules' attributes everybody may see.

import { $, capital, el, fill } from "../../shared/dom.js";
import { deliver } from "../../shared/requests.js";
import { state } from "../state.js";

const OWNERS = { player: "Of each player", game: "In the middle of the table", card: "On cards" };
const boxes = () => [...$("attributes").querySelectorAll("input")];

export function askWhatToShow() {
  const undecided = Object.entries(state.host.undecided);
  const box = ([name]) => el("label", {}, el("input", { type: "checkbox", value: name }), capital(name.replaceAll("_", " ")));
  const group = ([owner, title]) => {
    const own = undecided.filter((each) => each[1] === owner);
    return own.length > 0 && el("div", { role: "group", ariaLabel: title }, el("h3", {}, title), own.map(box));
  };
  fill($("attributes"), Object.entries(OWNERS).map(group));
  $("showing").showModal();
}

$("tick-all").onclick = () => boxes().forEach((box) => (box.checked = true));
$("show-these").onclick = async () => {
  await deliver("host/show", { names: boxes().filter((box) => box.checked).map((box) => box.value) });
  $("showing").close();
};

// Opening the game's files, and the two roads to a playtest: rules of its own, or a kit.

import { $, capital, el, errorBox, fill } from "../shared/dom.js";
import { STOPPED, ask } from "../shared/requests.js";
import { post } from "./store.js";
import { several } from "./widgets.js";

$("own-files").addEventListener("toggle", async ({ newState }) => {
  const { files = [] } = (newState === "open" && (await post("/files"))) || {};
  const button = ({ label, place }) => el("button", { onclick: () => post("/files/open", { label }) }, label, el("small", {}, place));
  if (files.length) fill($("file-list"), files.map(button));
});

// The dialog covers the foot of the page, so it shows its own refusals.
async function attempt(path, body = {}) {
  fill($("roads-problem"));
  try {
    return await ask(path, body);
  } catch ({ details = STOPPED }) {
    fill($("roads-problem"), errorBox(details)).scrollIntoView({ block: "nearest" });
  }
}

function showProse(isSaved) {
  $("prose-wanted").hidden = isSaved;
  $("prose-saved").hidden = !isSaved;
}

async function saveProse() {
  $("prose-save").disabled = true;
  const isSaved = Boolean(await attempt("/prose", { text: $("prose").value }));
  if (isSaved) showProse(true);
  $("prose-save").disabled = false;
  return isSaved;
}

// False if the dialog has rules in its box that could not be saved.
export const savePastedProse = async () => !$("roads").open || $("prose-wanted").hidden || !$("prose").value.trim() || saveProse();

function kitEntry({ name, summary, outline, whole, designs, fits, lacks }) {
  const use = async () => (await attempt("/do/kit", { name })) && $("roads").close();
  const verdict = lacks.length ? "does not fit" : `plays ${whole} of ${several(designs, "card")}`;
  const list = (className, lines) => el("ul", { className }, lines.map((line) => el("li", {}, line)));
  return el(
    "details",
    { name: "kit" },
    el("summary", {}, el("strong", {}, capital(name)), el(`span.chip.${fits ? "good" : "noise"}`, {}, verdict), el("small", {}, summary)),
    list("warnings", lacks.slice(0, 3)),
    list("", outline),
    el("button", { className: fits ? "primary" : "", onclick: use }, `Use the ${name} kit${fits ? "" : " anyway"}`),
  );
}

$("choose-rules").onclick = async () => {
  $("roads").showModal();
  fill($("kit-list"), el("p.soft", {}, "Trying your cards in each kit…"));
  const found = await attempt("/kits");
  fill($("kit-list"), found?.kits.map(kitEntry));
  showProse(Boolean(found?.has_prose));
};
$("roads-close").onclick = () => $("roads").close();
$("prose-save").onclick = saveProse;
for (const button of document.querySelectorAll("[data-open]")) button.onclick = () => attempt("/files/open", { label: button.dataset.open });

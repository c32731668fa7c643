// The start page: the shelves of games, and naming a new one.

import { $, capital, el, errorBox, fill } from "../../shared/dom.js";
import { STOPPED, ask } from "../../shared/requests.js";

const PICTURE = /\.(png|svg|jpe?g|webp|jfif|gif|bmp|tiff?)$/i;
const mostBytes = Number(document.body.dataset.mostBytes);
let files = [];
let copied = null; // the kit or the example that is being named

// Each of these requests opens a game.
async function go(path, body, button, problem) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = true;
  try {
    await ask(path, body);
    location.assign("/");
  } catch ({ details = STOPPED }) {
    fill(problem, errorBox(details)).scrollIntoView({ block: "nearest" });
  }
  button.ariaBusy = false;
}

function askName(heading, name, { from = null, link = false } = {}) {
  [copied, files, $("name").value, $("address").value] = [from, [], name, ""];
  $("naming-title").textContent = heading;
  $("address-label").hidden = $("copied").hidden = true;
  $(link ? "address-label" : "copied").hidden = false;
  $("address").required = link;
  $("with-files").hidden = Boolean(from);
  showFiles();
  $("naming").showModal();
  $("name").select();
}

function showFiles() {
  const row = (label, some) => {
    const leaveOut = () => {
      files = files.filter((file) => !some.includes(file));
      showFiles();
    };
    return el("li", {}, el("span", {}, label), el("button", { type: "button", ariaLabel: `Leave out ${label}`, onclick: leaveOut }, "✕"));
  };
  const pictures = files.filter((file) => PICTURE.test(file.name));
  const folded = pictures.length > 3 ? pictures : [];
  const rows = files.filter((file) => !folded.includes(file)).map((file) => row(file.name, [file]));
  fill($("chosen"), rows, folded.length > 0 && row(`${folded.length} pictures`, folded));
  fill($("naming-problem"));
}

function addFiles(more) {
  if (!more.length) return;
  if (!$("naming").open || copied) askName("A game from your list", "");
  const list = more.find((file) => !PICTURE.test(file.name) && !/\.(md|txt)$/i.test(file.name));
  if (list && !$("name").value) {
    $("name").value = list.name.replace(/\.[^.]*$/, "").split(/[\s_-]+/).map(capital).join(" ").trim();
    $("name").select();
  }
  files = [...files.filter((old) => !more.some((file) => file.name === old.name)), ...more];
  showFiles();
}

// A dropped folder gives its files, without those that a system or a spreadsheet keeps for itself.
async function filesIn(entry) {
  if (/^(\.|~\$|thumbs\.db$|desktop\.ini$)/i.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return found;
}

addEventListener("dragover", (event) => {
  event.preventDefault();
  $("drop").classList.add("over");
});
addEventListener("dragleave", () => $("drop").classList.remove("over"));
addEventListener("drop", async (event) => {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (items.length || !event.target.matches("input")) event.preventDefault();
  $("drop").classList.remove("over");
  const dropped = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile()));
  addFiles((await Promise.all(dropped)).flat());
});

for (const button of document.querySelectorAll("[data-choose]")) button.onclick = () => $("files").click();
$("files").onchange = () => {
  addFiles([...$("files").files]);
  $("files").value = "";
};
$("use-link").onclick = () => askName("A game from a Google Sheet", "", { link: true });
$("cancel").onclick = () => $("naming").close();

$("naming").onsubmit = (event) => {
  event.preventDefault();
  const [name, problem] = [$("name").value, $("naming-problem")];
  if (copied) return go("/start/copy", { ...copied, name }, $("make"), problem);
  if (files.length > 2000 || files.reduce((sum, file) => sum + file.size + 1000, 0) > mostBytes) {
    const cause = `These are more than the 2,000 files or ${mostBytes / 1e6} MB that can be dropped.`;
    return fill(problem, errorBox({ cause, remedy: "Leave the pictures out, and put them into the game's folder afterwards." }));
  }
  const form = new FormData();
  for (const field of ["name", "address", "fewest", "most"]) form.append(field, $(field).value);
  for (const file of files) form.append("files", file, file.name);
  go("/start/new", form, $("make"), problem);
};

const shelves = [...document.querySelectorAll("[data-shelf]")];
for (const list of shelves) {
  const { shelf } = list.dataset;
  for (const button of list.querySelectorAll("button")) {
    const [from, title] = [{ shelf, game: button.dataset.game }, () => button.querySelector("strong").textContent];
    button.onclick = () =>
      shelf === "games" ? go("/start/open", from, button, $("problem")) : askName(`Your own copy of ${title()}`, `My ${title()}`, { from });
  }
}

for (const list of shelves) {
  const { shelf } = list.dataset;
  const covers = await ask("/start/covers", { shelf }).catch(() => ({}));
  for (const button of list.querySelectorAll("button")) {
    const { title, about, pictures = [] } = covers[button.dataset.game] ?? {};
    fill(button.querySelector(".fan"), pictures.map((src) => el("img", { src, alt: "", draggable: false })));
    if (shelf === "kits") continue;
    if (title) button.querySelector("strong").textContent = title;
    button.querySelector("small").textContent = about ?? "";
  }
}

// The Download panel. Its choices belong to the designer's printer, so the browser keeps them for every game.

import { $, el } from "../shared/dom.js";
import { post } from "./store.js";
import { message } from "./widgets.js";

const choices = [...$("downloads").querySelectorAll("select[name], input[type=text]")];
for (const choice of choices) {
  choice.value = localStorage.getItem(`print ${choice.name}`) ?? "";
  choice.onchange = () => localStorage.setItem(`print ${choice.name}`, choice.value);
}
$("downloads").querySelector("details").open = choices.some((choice) => choice.value && choice.closest("details"));

export async function download(button, what = button.dataset.download, more = {}) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = true;
  const chosen = Object.fromEntries(choices.map(({ name, value }) => [name, value.trim()]));
  const proof = !$("remember-print").checked;
  const made = await post(`/download/${what}`, { ...chosen, ...more, proof, lang: $("lang").value });
  if (made?.key) el("a", { href: `/downloads/${made.key}`, download: made.name }).click();
  const close = () => $("download-message").replaceChildren();
  close();
  const lines = made?.messages.join("\n");
  if (lines) $("download-message").append(message("", made.name, "", lines, { Close: close }));
  button.ariaBusy = false;
}

for (const button of document.querySelectorAll("[data-download]")) button.onclick = () => download(button);

// The buttons that copy the brief.

import { $ } from "../shared/dom.js";
import { message } from "./widgets.js";
import { savePastedProse } from "./own-files.js";
import { post } from "./store.js";

async function copyBrief() {
  const brief = (await savePastedProse()) && (await post("/brief"));
  if (!brief) return;
  const close = () => $("download-message").replaceChildren();
  const tell = (heading, buttons) => $("download-message").replaceChildren(message("", heading, brief.note, "", { ...buttons, Close: close }));
  // Safari lets a page copy only at the moment of a click, so it needs a second one.
  const copy = () =>
    navigator.clipboard.writeText(brief.text).then(
      () => tell("The brief is copied."),
      () => tell("The brief is ready.", { Copy: copy }),
    );
  $("downloads").hidePopover();
  $("roads").close();
  await copy();
}

for (const button of document.querySelectorAll("[data-brief]")) button.onclick = copyBrief;

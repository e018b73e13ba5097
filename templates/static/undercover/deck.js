// Saves a host's own pairs, once upload.js has previewed them.

import { say } from "../notices.js";
import { t } from "../language.js";
import { upload, watchUpload } from "../upload.js";

/** @type {import("../upload.js").Save} */
async function saveDeck(form) {
  const answer = await upload(form, form.getAttribute("action") ?? "");
  if (!answer.ok) return answer;
  return { ok: true, text: t("undercover.list.saved", { Count: JSON.parse(answer.text).entries.length }) };
}

const deck = watchUpload("deck", saveDeck);

/**
 * Saves for another form, such as Start, but leaves out no line unseen.
 * @param {HTMLFormElement} form
 */
async function saveDraft(form) {
  const seen = form.querySelector("[data-use]") !== null;
  if (!seen) await deck.preview(form);
  const button = form.querySelector("[data-use]");
  if (!seen && form.querySelector("[data-left-out]")) {
    say(form, "error", t("undercover.list.look"));
  } else if (button instanceof HTMLButtonElement && (await deck.use(form, button))) {
    return true;
  }
  form.closest("details")?.setAttribute("open", "");
  form.querySelector("[data-panel]")?.scrollIntoView({ block: "nearest" });
  return false;
}

document.addEventListener("draft:save", (event) => {
  const form = event.target;
  if (event instanceof CustomEvent && form instanceof HTMLFormElement && form.id === "deck") {
    event.detail.saved = saveDraft(form);
  }
});

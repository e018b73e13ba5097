// Saves a guest list, or the references in the ticket box, once upload.js has previewed it.

import { send } from "../api.js";
import { t } from "../language.js";
import { upload, watchUpload } from "../upload.js";

/** @type {import("../upload.js").Save} */
async function addGuests(form, button) {
  const replace = button.value === "replace";
  const answer = await upload(form, form.getAttribute("action") ?? "", { guessName: "true", replace: String(replace) });
  if (!answer.ok) return answer;
  const reply = await send(form.dataset.entry ?? "", { mode: "guests" });
  if (!reply.ok) return { ok: false, text: reply.error.text };
  if (replace) return { ok: true, text: t("guests.replaced") };
  return { ok: true, text: t("guests.saved", { Count: JSON.parse(answer.text).added }) };
}

/** @type {import("../upload.js").Save} */
async function makeTickets(form, button) {
  /** @type {string[]} */
  const references = JSON.parse(button.value);
  const reply = await send(form.getAttribute("action") ?? "", { references });
  if (!reply.ok) return { ok: false, text: reply.error.text };
  return { ok: true, text: t("tickets.saved", { Count: references.length }) };
}

watchUpload("add-guests", addGuests);
watchUpload("make-tickets", makeTickets);

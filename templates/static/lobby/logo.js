// The host's form for the event's look: the upload of a logo, and the colour picker.

import { attempt } from "../api.js";
import { say } from "../forms.js";
import { refresh } from "../refresh.js";

const UPLOAD_TIMEOUT_MS = 120_000;

/**
 * @param {HTMLFormElement} form
 * @param {File} file
 */
async function upload(form, file) {
  say(form, "error", "");
  form.setAttribute("aria-busy", "true");
  const answer = await attempt(form.action, { method: "POST", body: file }, UPLOAD_TIMEOUT_MS);
  form.removeAttribute("aria-busy");
  form.reset(); // The same file can then be picked again.
  if (answer?.response.ok) return refresh();
  const refused = answer?.response.headers.get("Content-Type")?.includes("json");
  say(form, "error", answer && refused ? JSON.parse(answer.text).error.text : (form.dataset.unreachable ?? ""));
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.form?.id === "logo" && target.files?.[0]) upload(target.form, target.files[0]);
});

document.addEventListener("input", ({ target }) => {
  const typed = document.querySelector("#set-look [name=accent]");
  const picked = document.getElementById("pick-accent");
  if (!(typed instanceof HTMLInputElement && picked instanceof HTMLInputElement)) return;
  if (target === typed && /^#[0-9a-f]{6}$/i.test(typed.value)) picked.value = typed.value;
  if (target !== picked) return;
  typed.value = picked.value;
  typed.dispatchEvent(new Event("input", { bubbles: true }));
});

// The host's form for the event's look: the upload of a logo, and the colour picker.

import { attempt } from "../api.js";
import { say } from "../notices.js";
import { refresh } from "../refresh.js";

const UPLOAD_TIMEOUT_MS = 120_000;
/** The longest side of a photograph as it is sent, which is twice the widest logo. */
const LONGEST = 1200;

/**
 * Shrinks a camera's picture, which may have more pixels than the server decodes.
 * Any other file goes as it is, and the server says what is wrong with it.
 * @param {File} file
 * @returns {Promise<Blob>}
 */
async function shrunk(file) {
  const photo = file.type === "image/jpeg" && (await createImageBitmap(file).catch(() => null));
  if (!photo || photo.width * photo.height < 16_000_000) return file;
  const scale = LONGEST / Math.max(photo.width, photo.height);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: photo.width * scale,
    height: photo.height * scale,
  });
  const context = Object.assign(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), {
    imageSmoothingQuality: "high",
  });
  context.drawImage(photo, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? file)));
}

/**
 * @param {HTMLFormElement} form
 * @param {File} file
 */
async function upload(form, file) {
  say(form, "error", "");
  form.setAttribute("aria-busy", "true");
  const answer = await attempt(form.action, { method: "POST", body: await shrunk(file) }, UPLOAD_TIMEOUT_MS);
  form.removeAttribute("aria-busy");
  form.reset(); // The same file can then be picked again.
  if (answer?.response.ok) return refresh();
  const refused = answer?.response.headers.get("Content-Type")?.includes("json");
  const error =
    answer && refused ? JSON.parse(answer.text).error : { code: "unreachable", text: form.dataset.unreachable };
  say(form, "error", error.text, error.code);
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.form?.id === "logo" && target.files?.[0]) {
    upload(target.form, target.files[0]);
  }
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

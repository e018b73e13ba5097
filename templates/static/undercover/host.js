// The host's forms: a judge's two words, fields that depend on others, and the invitation.

import { attempt, send, sleep } from "../api.js";
import "../when.js";
import { t } from "../language.js";
import { warningText } from "./warning.js";

const TYPING_PAUSE_MS = 350;
const RETRY_MS = 2000;

/** @param {Element} fields */
function wordsIn(fields) {
  const [normal, undercover] = [...fields.querySelectorAll("input")].map((input) => input.value.trim());
  return { normal, undercover };
}

/**
 * @param {string} className
 * @param {string} text
 */
function paragraph(className, text) {
  const element = document.createElement("p");
  element.className = className;
  element.textContent = text;
  return element;
}

/**
 * Asks the server what it thinks of two words.
 * @param {{normal: string, undercover: string}} words
 */
async function notesOn(words) {
  if (!words.normal || !words.undercover) return [];
  /** @type {import("../api.js").Reply<{warnings: import("./warning.js").Warning[]}>} */
  const reply = await send("/api/words/check", words, () => false);
  if (!reply.ok) return [paragraph("error", reply.error.text)];
  return reply.data.warnings.map((warning) =>
    paragraph("notice", `${warningText(warning)} ${t("undercover.goAhead")}`),
  );
}

/** @param {Element} fields */
async function check(fields) {
  const asked = wordsIn(fields);
  const notes = await notesOn(asked);
  const typed = wordsIn(fields);
  // If the judge has typed on, these notes are about other words.
  if (typed.normal !== asked.normal || typed.undercover !== asked.undercover) return;
  fields.querySelector(".uc-warnings")?.replaceChildren(...notes);
}

let checkTimer = 0;
document.addEventListener("input", ({ target }) => {
  const fields = target instanceof Element && target.closest("[data-words]");
  if (!fields) return;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, TYPING_PAUSE_MS, fields);
});

// The API takes the two words as one field, and the categories as a list.
document.addEventListener("api:send", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { detail } = /** @type {CustomEvent<{body: Record<string, unknown>}>} */ (event);
  if (form.querySelector("[data-words]")) {
    const { normal, undercover, ...rest } = detail.body;
    detail.body = normal || undercover ? { ...rest, words: { normal, undercover } } : rest;
  }
  // One phone hides the choice of a judge, and has none.
  if (form.id === "settings" && detail.body.onePhone) detail.body.judge = false;
  if (form.id === "settings" && ("categories" in detail.body || "deck" in detail.body)) {
    detail.body.categories = new FormData(form).getAll("categories");
  }
});

// Once saved, the words must not stay in sight, and the box for a name is ready for the next.
document.addEventListener("api:done", ({ target }) => {
  if (!(target instanceof HTMLFormElement)) return;
  const fields = target.querySelector("[data-words]");
  if (fields || target.id === "add-player") target.reset();
  if (fields) check(fields);
});

async function fetchInvitation() {
  const box = /** @type {HTMLElement | null} */ (document.querySelector("[data-from]"));
  const url = box?.dataset.from;
  if (!box || !url) return;
  delete box.dataset.from;
  while (box.isConnected) {
    const answer = await attempt(url, { headers: { "Parlor-Fragment": "1" } });
    if (answer?.response.ok) {
      box.innerHTML = answer.text;
      return;
    }
    await sleep(RETRY_MS);
  }
}

document.addEventListener("page:updated", fetchInvitation);
fetchInvitation();
// The set-up form sends a host here who has pairs of their own.
if (location.hash === "#own-deck") document.getElementById("own-deck")?.setAttribute("open", "");

// A judge's two words: checked as they are typed, and sent as the API takes them.

import { send, sentence } from "../api.js";

const PAUSE_MS = 350;

/** @param {Element} fields */
function wordsIn(fields) {
  const [normal, undercover] = [...fields.querySelectorAll("input")].map((input) => input.value.trim());
  return { normal, undercover };
}

/** @param {Element} fields */
async function check(fields) {
  const words = wordsIn(fields);
  /** @type {[className: string, text: string][]} */
  let notes = [];
  if (words.normal && words.undercover) {
    /** @type {import("../api.js").Reply<{warnings: {message: string}[]}>} */
    const reply = await send("/api/words/check", words, () => false);
    if (JSON.stringify(wordsIn(fields)) !== JSON.stringify(words)) return;
    if (reply.ok) notes = reply.data.warnings.map(({ message }) => ["notice", `${sentence(message)} You may go ahead.`]);
    else notes = [["error", sentence(reply.error.message)]];
  }
  fields.querySelector(".uc-warnings")?.replaceChildren(...notes.map(([className, textContent]) => Object.assign(document.createElement("p"), { className, textContent })));
}

let timer = 0;
document.addEventListener("input", ({ target }) => {
  const fields = target instanceof Element && target.closest("[data-words]");
  if (!fields) return;
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS, fields);
});

document.addEventListener("api:send", (event) => {
  const fields = event.target instanceof Element && event.target.querySelector("[data-words]");
  if (!fields) return;
  const { detail } = /** @type {CustomEvent<{body: Record<string, unknown>}>} */ (event);
  const { normal, undercover, ...rest } = detail.body;
  detail.body = normal || undercover ? { ...rest, words: { normal, undercover } } : rest;
});

// Once saved, the page shows the words and their warnings itself.
document.addEventListener("api:done", ({ target }) => {
  const fields = target instanceof HTMLFormElement && target.querySelector("[data-words]");
  if (!fields) return;
  target.reset();
  check(fields);
});

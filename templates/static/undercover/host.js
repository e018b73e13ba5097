// The host's forms: a judge's two words, fields that depend on others, and the invitation.

import { attempt, send, sleep } from "../api.js";
import "../drafts.js";
import { t } from "../language.js";
import { warningText } from "./warning.js";

const PAUSE_MS = 350;
const RETRY_MS = 2000;

/** @param {Element} fields */
function wordsIn(fields) {
  const [normal, undercover] = [...fields.querySelectorAll("input")].map((input) => input.value.trim());
  return { normal, undercover };
}

/** @param {Element} fields */
async function check(fields) {
  const words = wordsIn(fields);
  const box = /** @type {HTMLElement} */ (fields.querySelector(".uc-warnings"));
  /** @type {[className: string, text: string][]} */
  let notes = [];
  if (words.normal && words.undercover) {
    /** @type {import("../api.js").Reply<{warnings: import("./warning.js").Warning[]}>} */
    const reply = await send("/api/words/check", words, () => false);
    if (JSON.stringify(wordsIn(fields)) !== JSON.stringify(words)) return;
    if (reply.ok)
      notes = reply.data.warnings.map((warning) => ["notice", `${warningText(warning)} ${t("undercover.goAhead")}`]);
    else notes = [["error", reply.error.text]];
  }
  box.replaceChildren(
    ...notes.map(([className, textContent]) => Object.assign(document.createElement("p"), { className, textContent })),
  );
}

let timer = 0;
document.addEventListener("input", ({ target }) => {
  const fields = target instanceof Element && target.closest("[data-words]");
  if (!fields) return;
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS, fields);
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

/** Shows each data-when="name=value …" only while its form's fields have those values. */
function showWhatApplies() {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("form [data-when]"))) {
    const fields = element.closest("form")?.elements;
    element.hidden = [...new URLSearchParams(element.dataset.when?.replace(/ /g, "&"))].some(
      ([name, value]) => /** @type {HTMLSelectElement | RadioNodeList} */ (fields?.namedItem(name)).value !== value,
    );
    if (element instanceof HTMLFieldSetElement) element.disabled = element.hidden;
  }
}

async function fetchInvitation() {
  const box = /** @type {HTMLElement | null} */ (document.querySelector("[data-from]"));
  const url = box?.dataset.from;
  if (!box || !url) return;
  delete box.dataset.from;
  for (; box.isConnected; await sleep(RETRY_MS)) {
    const answer = await attempt(url, { headers: { "Parlor-Fragment": "1" } });
    if (answer?.response.ok) return void (box.innerHTML = answer.text);
  }
}

document.addEventListener("change", showWhatApplies);
addEventListener("pageshow", showWhatApplies);
document.addEventListener("page:updated", () => {
  showWhatApplies();
  fetchInvitation();
});
showWhatApplies();
fetchInvitation();

// Runs a query without leaving the page, so that the text box keeps its cursor
// and its undo history. Without this script the form still works.

import { attempt } from "../api.js";

// The query's own time, and its wait for a turn.
const TIMEOUT_MS = 15000;
// Proxies refuse addresses that are much longer.
const LONGEST_LINK = 6000;

const form = /** @type {HTMLFormElement} */ (document.getElementById("query"));
const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
const box = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));

/**
 * @typedef {object} State
 * @property {number} runs How many queries have been sent. Only the last one's answer is shown.
 * @property {number} keepTimer
 */

/** @type {Readonly<State>} */
let state = { runs: 0, keepTimer: 0 };

/** @param {Partial<State>} change */
function update(change) {
  state = { ...state, ...change };
}

// Unrun SQL belongs to its entry in the history. A draft of drafts.js belongs to
// the path, and would replace the query of every example and shared link.
function keep() {
  clearTimeout(state.keepTimer);
  history.replaceState({ sql: box.value }, "");
}

/** @param {string | undefined} text */
function failure(text) {
  return Object.assign(document.createElement("p"), { id: "outcome", className: "error", textContent: text });
}

/** @param {{response: Response, text: string} | null} reply */
function contentOf(reply) {
  const page = document.createElement("template");
  page.innerHTML = reply?.text ?? "";
  const fresh = page.content.getElementById("answer");
  if (fresh) return [...fresh.childNodes];
  if (reply?.response.status === 413) return [failure(form.dataset.tooLong)];
  return [failure(form.dataset.noAnswer)];
}

async function run() {
  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (value || name === "sql") fields.append(name, String(value));
  }
  const link = `${form.action}?${fields}`;
  history.replaceState({ sql: box.value }, "", link.length <= LONGEST_LINK ? link : form.action);
  const mine = state.runs + 1;
  update({ runs: mine });
  answer.setAttribute("aria-busy", "true");
  const reply = await attempt(
    form.action,
    { method: "POST", body: fields, headers: { "Parlor-Fragment": "1", Accept: "text/html" } },
    TIMEOUT_MS,
  );
  if (mine !== state.runs) return;
  // The sign-in page carries the query along.
  if (reply?.response.status === 401) return form.submit();
  const focused = answer.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  answer.replaceChildren(...contentOf(reply));
  answer.removeAttribute("aria-busy");
  if (focused) /** @type {HTMLElement | null} */ (answer.querySelector(`[name="${focused}"]`))?.focus();
  announcer.textContent = document.getElementById("outcome")?.textContent ?? "";
  document.querySelector("#examples [aria-current]")?.removeAttribute("aria-current");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat) run();
});
answer.addEventListener("change", run);
box.addEventListener("change", keep);
box.addEventListener("input", () => {
  // Safari throws if the history changes too often.
  clearTimeout(state.keepTimer);
  update({ keepTimer: setTimeout(keep, 400) });
});
// A link within the page makes a new entry.
addEventListener("hashchange", keep);
box.value = history.state?.sql ?? box.value;

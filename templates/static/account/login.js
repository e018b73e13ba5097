// Sends a <form data-patient> until the server has room for it. Passwords are
// slow to hash, so in a rush of sign-ups most people must wait their turn.

import { attempt, backoff, sleep } from "../api.js";
import { blame } from "../forms.js";
import { morph } from "../refresh.js";

const SLOW_MS = 2000;
// A request may wait behind a thousand others, and giving up would lose its place.
const TIMEOUT_MS = 150000;
const LONGEST_PAUSE_MS = 8000;

/** @param {"busy" | "offline" | ""} reason */
function showWait(reason) {
  for (const notice of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-while]"))) {
    notice.hidden = notice.dataset.while !== reason;
  }
}

/** Repeating is safe: the server takes the same request again as one. @param {URLSearchParams} body */
async function postInTurn(body) {
  for (let failures = 1; ; failures++) {
    const slow = setTimeout(showWait, SLOW_MS, "busy");
    const answer = await attempt(
      location.href,
      { method: "POST", body, headers: { Accept: "text/html", "Parlor-Fragment": "1" } },
      TIMEOUT_MS,
    );
    clearTimeout(slow);
    const status = answer?.response.status ?? 0;
    if (answer && (answer.response.redirected || ![502, 503, 504].includes(status))) return answer;
    showWait(status === 503 ? "busy" : "offline");
    await sleep(backoff(failures + 1, LONGEST_PAUSE_MS));
  }
}

/** @param {HTMLFormElement} form @param {string} html */
function showRefusal(form, html) {
  const body = Object.assign(document.createElement("template"), { innerHTML: html });
  morph(/** @type {HTMLElement} */ (document.querySelector("main")), body.content);
  showWait("");
  form.removeAttribute("aria-busy");
  const error = /** @type {HTMLElement | null} */ (form.querySelector(".error"));
  blame(form, error?.dataset.field);
  error?.focus();
}

const form = /** @type {HTMLFormElement} */ (document.querySelector("form[data-patient]"));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  form.querySelector(".error")?.remove();
  blame(form, "");
  const { response, text } = await postInTurn(
    new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)])),
  );
  if (response.redirected) location.replace(response.url);
  else showRefusal(form, text);
});

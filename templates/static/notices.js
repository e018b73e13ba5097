// What a page says in answer to a press. A notice belongs to the state that caused it, and goes with it:
//   any notice   when the phase changes, or the data-cause of an element around it
//   a success    also when the server's values in its form change
//   a refusal    also at the view's next version, unless it is about what was typed
//   no answer    also when the server is heard from again
// The last two stay long enough to be read.

const READING_MS = 4000;

/**
 * @typedef {object} Notice
 * @property {HTMLElement} within
 * @property {string} code the refusal's, or "done"
 * @property {number} saidAt
 * @property {{phase: string, version: number, cause: string} | null} state null until the page shows what it answers
 */

/** @type {Map<Element, Notice>} */
const notices = new Map();

/** What the server said last, and when. */
let heard = { phase: "", version: 0, at: -Infinity };

/** What the server says that an element's notices and drafts depend on. @param {Element} element */
export const causeOf = (element) => element.closest("[data-cause]")?.getAttribute("data-cause") ?? "";

/** @param {Notice} notice */
function stateOf({ within, code }) {
  const inputs = code === "done" && within instanceof HTMLFormElement ? [...within.elements] : [];
  const values = inputs.map((input) => {
    if (input instanceof HTMLSelectElement) return input.querySelector("[selected]")?.getAttribute("value");
    if (input instanceof HTMLTextAreaElement) return input.defaultValue;
    if (input instanceof HTMLInputElement && input.type !== "hidden") return [input.defaultValue, input.defaultChecked];
    return null;
  });
  return { phase: heard.phase, version: heard.version, cause: JSON.stringify([causeOf(within), values]) };
}

/** @param {Notice} notice */
function isStale(notice) {
  const { state, code, saidAt } = notice;
  if (!state) return false;
  const now = stateOf(notice);
  if (now.cause !== state.cause || now.phase !== state.phase) return true;
  if (code === "done" || code === "invalid" || performance.now() < saidAt + READING_MS) return false;
  if (code === "unreachable" || code === "unavailable") return heard.at > saidAt;
  return now.version !== state.version;
}

function sweep() {
  for (const [element, notice] of notices) {
    if (isStale(notice)) element.remove();
    if (!element.isConnected) notices.delete(element);
  }
}

/**
 * Shows one notice at the end of a form, or none.
 * @param {HTMLElement} within
 * @param {"error" | "done"} kind
 * @param {string} text
 * @param {string} [code] the refusal's, which says how long an error lasts
 * @returns {(caughtUp: Promise<void>) => Promise<void>} ties the notice to the page as it will be after a refresh
 */
export function say(within, kind, text, code = "invalid") {
  within.querySelector(":scope > [data-said]")?.remove();
  /** @type {Notice} */
  const notice = { within, code: kind === "done" ? kind : code, saidAt: performance.now(), state: null };
  notice.state = stateOf(notice);
  if (text) {
    const element = document.createElement("p");
    element.className = kind;
    element.textContent = text;
    element.setAttribute("role", kind === "error" ? "alert" : "status");
    element.dataset.keep = "";
    element.dataset.said = "";
    within.append(element);
    notices.set(element, notice);
    setTimeout(sweep, READING_MS);
  }
  return async (caughtUp) => {
    notice.state = null;
    await caughtUp;
    notice.state = stateOf(notice);
  };
}

/** Takes away the notices in or below an element. @param {ParentNode} within */
export function unsay(within) {
  for (const element of within.querySelectorAll("[data-said]")) element.remove();
}

/** Notes that the server has answered, perhaps with a view. @param {{phase?: string, version: number}} [view] */
export function hear(view) {
  const isFirstView = view && !heard.version;
  heard = { ...heard, at: performance.now() };
  if (view) heard = { ...heard, phase: view.phase ?? "", version: view.version };
  // The first view is that of the page as it was loaded, and so is no change.
  for (const notice of notices.values()) {
    if (isFirstView && notice.state) notice.state = stateOf(notice);
  }
  sweep();
}

document.addEventListener("page:updated", () => hear());

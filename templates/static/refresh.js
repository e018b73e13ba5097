// Brings a page up to date with the server's HTML without disturbing its reader.

import { attempt, backoff, sleep } from "./api.js";

/**
 * Makes an element's children like another's, keeping the nodes that match, so
 * that focus, typed text and open <details> stay. Elements match by id or, with
 * none, by order and tag: give a new id to whatever should start afresh.
 * A [data-keep] element is left alone, and a [data-steady] list does not move
 * while one of its <details> is open and in use.
 * @param {Element} current
 * @param {Element | DocumentFragment} wanted
 */
export function morph(current, wanted) {
  /** @param {Node} node */
  const idOf = (node) => (node instanceof Element && node.getAttribute("id")) || "";
  /** @param {Node} node */
  const kept = (node) => node instanceof Element && node.hasAttribute("data-keep");
  const unused = [...current.childNodes];
  const next = [...wanted.childNodes].map((model) => {
    const at = unused.findIndex(
      (old) => old.nodeName === model.nodeName && idOf(old) === idOf(model) && kept(old) === kept(model),
    );
    if (at < 0) return model;
    const [old] = unused.splice(at, 1);
    if (!(old instanceof Element && model instanceof Element)) {
      if (old.nodeValue !== model.nodeValue) old.nodeValue = model.nodeValue;
    } else if (!kept(old) && !old.isEqualNode(model)) {
      copyAttributes(old, model);
      if (!old.hasAttribute("data-steady") || !old.querySelector("details[open]:focus-within")) morph(old, model);
    }
    return old;
  });
  for (const old of unused) if (!kept(old)) old.remove();
  let cursor = current.firstChild;
  for (const node of next) {
    // Text makes way for an element, because one that is moved loses its focus and a press under way.
    const staysPut = node instanceof Element && node.parentNode === current;
    while (cursor && cursor !== node && (unused.includes(cursor) || (staysPut && cursor instanceof Text))) {
      cursor = cursor.nextSibling;
    }
    if (node === cursor) cursor = cursor.nextSibling;
    else current.insertBefore(node, cursor);
  }
}

// These belong to the reader or to a script, not to the server.
const OWN_ATTRIBUTES = ["open", "style", "aria-busy", "aria-invalid", "data-unsaved"];

/**
 * @param {Element} old
 * @param {Element} model
 */
function copyAttributes(old, model) {
  for (const name of new Set([...old.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (OWN_ATTRIBUTES.includes(name) || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/** Whether the page is behind, and the loop that is catching up, if one is. */
const state = { stale: false, running: /** @type {Promise<void> | null} */ (null) };

/** Fetches the page's body, and reports whether the server gave an answer that is worth showing. */
async function fetchBody() {
  const answer = await attempt(location.href, { headers: { "Parlor-Fragment": "1" } });
  if (!answer || answer.response.status >= 500 || [408, 429].includes(answer.response.status)) return false;
  if (answer.response.redirected) location.assign(answer.response.url);
  // After an upgrade the body would not fit this page's styles and scripts.
  if (!import.meta.url.includes(answer.response.headers.get("Parlor-Assets") ?? "")) {
    location.reload();
    return true;
  }
  const body = document.createElement("template");
  body.innerHTML = answer.text;
  morph(/** @type {HTMLElement} */ (document.querySelector("main")), body.content);
  document.dispatchEvent(new Event("page:updated"));
  return true;
}

async function catchUp() {
  let failures = 0;
  while (state.stale) {
    state.stale = false;
    if (await fetchBody()) {
      failures = 0;
    } else {
      state.stale = true;
      failures++;
      await sleep(backoff(failures, 4000));
    }
  }
  state.running = null;
}

/** Fetches the page's body again, one request at a time. It sends "page:updated" after each. */
export function refresh() {
  state.stale = true;
  state.running ??= catchUp();
  return state.running;
}

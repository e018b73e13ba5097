// The one mechanism for forms. It sends <form data-api> to the API as JSON, and
// shows the answer in place, by notices.js. drafts.js keeps what is typed, and
// press.js ignores a second press, on classic forms too.
//
// A field is a string, except that a number input is a number (or left out if
// empty), a checkbox a boolean, data-type="lines" a list of lines and
// data-type="json" parsed. With data-was="NAME", what the server had in the field when
// the editing began is sent too, as NAME. So a list can be merged, and a hidden
// field without a name can tell the version that the form showed. On the form:
//   data-changes  sends only hidden fields, the button and what the person changed; needs an id
//   data-saves    the ids of forms whose drafts are saved first; a refusal there stops this one
//   data-drops    the ids of forms whose drafts this one would lose, which it asks about
//   data-confirm  asks first; {name} stands for what that field shows
//   data-done     is shown on success, even after data-go
//   data-go       is opened on success
// In the last two, {name} stands for that field of the reply, or else of the form. The form is sent
// "api:send" (detail.body may be replaced, and detail.allowed by a promise of a boolean)
// and then "api:done" (detail: the reply) or "api:refused" (detail: the refusal).
// A form with a script of its own in place of data-api takes part in data-saves
// by answering "draft:save": it sets detail.saved to a promise of a boolean.

import { send } from "./api.js";
import { changedFields, hasDraft, rebase, sending, shownBefore } from "./drafts.js";
import { t } from "./language.js";
import { say, unsay } from "./notices.js";
import { coverUp, isCovered, pressedIn } from "./press.js";
import { refresh } from "./refresh.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement} Field */

/** @param {Field} field */
function valueOf(field, text = field.value) {
  if (field.dataset.type === "lines") return text.split(/\r?\n/).filter((line) => line.trim());
  if (field.dataset.type === "json") return JSON.parse(text);
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.checked;
  if (field.type === "number") return text === "" ? undefined : Number(text);
  return text;
}

/** @param {HTMLFormElement} form */
const fieldsOf = (form) => [
  .../** @type {NodeListOf<Field>} */ (form.querySelectorAll("input, select, textarea, button")),
];

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
export function bodyOf(form, submitter) {
  /** @type {Field[] | null} */
  const changed = form.hasAttribute("data-changes") ? changedFields(form) : null;
  /** @param {Field} field */
  const unchanged = (field) => changed && !["hidden", "password"].includes(field.type) && !changed.includes(field);
  /** @param {Field} field */
  const counts = (field) =>
    field instanceof HTMLButtonElement
      ? field === submitter
      : !unchanged(field) && !field.matches(":disabled, [type=radio]:not(:checked)");
  /** @type {Record<string, unknown>} */
  const body = {};
  for (const field of fieldsOf(form).filter(counts)) {
    if (field.name) body[field.name] = valueOf(field);
    if (field.dataset.was && "defaultValue" in field) {
      body[field.dataset.was] = valueOf(field, shownBefore(form, field));
    }
  }
  return body;
}

/**
 * Marks the field that a refusal names. One whose name in the API differs has that in data-field.
 * @param {HTMLFormElement} form
 * @param {string | undefined} name
 */
export function blame(form, name) {
  for (const field of fieldsOf(form)) {
    if (name && (field.dataset.field ?? field.name) === name && field.type !== "hidden") {
      field.setAttribute("aria-invalid", "true");
    } else {
      field.removeAttribute("aria-invalid");
    }
  }
}

/** The forms with these ids that have a draft. @param {string | undefined} ids */
const drafted = (ids) =>
  (ids?.split(" ") ?? [])
    .map((id) => document.getElementById(id))
    .filter((form) => form instanceof HTMLFormElement)
    .filter(hasDraft);

/** What a form's field shows. @param {HTMLFormElement} form @param {string} name */
function shownIn(form, name) {
  const field = fieldsOf(form).find((field) => field.name === name);
  return (field instanceof HTMLSelectElement ? field.selectedOptions[0]?.text : field?.value) ?? "";
}

/** @param {HTMLFormElement} form */
function confirmed(form) {
  if (drafted(form.dataset.drops).length > 0 && !confirm(t("site.dropDraft"))) return false;
  const question = form.dataset.confirm?.replace(/\{(\w+)\}/g, (_, name) => shownIn(form, name));
  return !question || confirm(question);
}

/** @param {HTMLFormElement} form @returns {Promise<boolean>} */
async function saveDraft(form) {
  if (form.hasAttribute("data-api")) return form.reportValidity() && (await post(form, null)) !== null;
  const detail = { saved: Promise.resolve(true) };
  form.dispatchEvent(new CustomEvent("draft:save", { bubbles: true, detail }));
  return detail.saved;
}

/** Saves drafts in turn, and stops at the first that is refused. @param {HTMLFormElement[]} forms */
async function saveDrafts(forms) {
  for (const form of forms) {
    if (!(await saveDraft(form))) return false;
  }
  return true;
}

/** @param {HTMLFormElement} form */
function forgetDraftOf(form) {
  const forget = sending(form);
  forget();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @param {import("./api.js").Refusal} refusal
 */
function showRefusal(form, button, refusal) {
  const tie = say(form, "error", refusal.text, refusal.code);
  // The page offered what the server's state does not allow, so it is behind.
  if (refusal.code === "conflict") tie(refresh()).then(() => rebase(form));
  form.dispatchEvent(new CustomEvent("api:refused", { bubbles: true, detail: refusal }));
  if (button) return;
  // Another form is saving this one, so its refusal may be out of sight.
  form.closest("details")?.setAttribute("open", "");
  form.scrollIntoView({ block: "nearest" });
}

/**
 * Sends a form, and returns the reply or, if it was stopped or refused, null.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function post(form, button) {
  const detail = { body: bodyOf(form, button), allowed: Promise.resolve(true) };
  form.dispatchEvent(new CustomEvent("api:send", { bubbles: true, detail }));
  const forgetDraft = sending(form);
  if (!(await detail.allowed)) return null;
  /** @type {import("./api.js").Reply<Record<string, string>>} */
  const reply = await send(form.getAttribute("action") ?? "", detail.body);
  blame(form, reply.ok ? "" : reply.error.field);
  if (!reply.ok) {
    showRefusal(form, button, reply.error);
    return null;
  }
  forgetDraft();
  form.dispatchEvent(new CustomEvent("api:done", { bubbles: true, detail: reply.data }));
  return reply.data;
}

const CARRIED = "parlor-done";

/** Shows the data-done of the form that led to this page. */
export function sayCarried() {
  const text = new URLSearchParams(location.hash.slice(1)).has(CARRIED) && sessionStorage.getItem(CARRIED);
  if (!text) return;
  history.replaceState(null, "", location.pathname + location.search);
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  say(main, "done", text);
  main.prepend(/** @type {Element} */ (main.lastElementChild));
}

/** @param {string} url @param {string} done */
function go(url, done) {
  if (!done) return location.assign(url);
  try {
    sessionStorage.setItem(CARRIED, done);
  } catch {
    return location.assign(url); // Storage is blocked.
  }
  const samePage = url === location.pathname + location.search;
  location.assign(`${url}#${CARRIED}`);
  if (samePage) location.reload();
}

/** @param {Event} event */
export async function submit(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
  const button = pressedIn(form);
  if (form.hasAttribute("aria-busy") || isCovered(button) || !confirmed(form)) return event.preventDefault();
  if (!form.hasAttribute("data-api")) {
    if (form.method === "post") coverUp(button);
    return forgetDraftOf(form); // The server shows a refused form again as it was sent.
  }
  event.preventDefault();
  const uncover = coverUp(button);
  form.setAttribute("aria-busy", "true");
  unsay(document);
  const saved = await saveDrafts(drafted(form.dataset.saves));
  const reply = saved ? await post(form, button) : null;
  form.removeAttribute("aria-busy");
  if (!reply) return uncover(false);
  /** @param {string} text */
  const fill = (text) => text.replace(/\{(\w+)\}/g, (_, name) => reply[name] ?? shownIn(form, name));
  for (const other of drafted(form.dataset.drops)) forgetDraftOf(other);
  uncover(true);
  if (form.dataset.go) return go(fill(form.dataset.go), fill(form.dataset.done ?? ""));
  const tie = say(form, "done", fill(form.dataset.done ?? ""));
  if (form.contains(document.activeElement) && form.closest("[data-steady]")) {
    /** @type {HTMLElement} */ (document.activeElement).blur();
  }
  await tie(refresh());
  uncover(true);
}

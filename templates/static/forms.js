// Sends <form data-api> to the API as JSON, and shows the answer in place.
//
// A field is a string, except that a number input is a number (or left out if
// empty), a checkbox a boolean, data-type="lines" a list of lines and
// data-type="json" parsed. On the form:
//   data-confirm  asks first
//   data-done     is shown on success
//   data-go       is opened on success
// In the last two, {name} stands for that field of the reply. The form is sent
// "api:send" (detail.body may be replaced) and then "api:done" (detail: the reply).

import { send, sentence } from "./api.js";
import { refresh } from "./refresh.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLButtonElement} Field */

/** @param {Field} field */
function valueOf(field) {
  if (field.dataset.type === "lines") return field.value.split(/\r?\n/).filter((line) => line.trim());
  if (field.dataset.type === "json") return JSON.parse(field.value);
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? undefined : Number(field.value);
  return field.value;
}

/** @param {HTMLFormElement} form */
const fieldsOf = (form) => [.../** @type {NodeListOf<Field>} */ (form.querySelectorAll("input, select, textarea, button"))];

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
function bodyOf(form, submitter) {
  /** @param {Field} field */
  const counts = (field) => (field instanceof HTMLButtonElement ? field === submitter : !field.matches(":disabled, [type=radio]:not(:checked)"));
  return Object.fromEntries(fieldsOf(form).filter((field) => field.name && counts(field)).map((field) => [field.name, valueOf(field)]));
}

/**
 * Shows one message at the end of a form, or none.
 * @param {HTMLElement} form
 * @param {"error" | "done"} kind
 * @param {string} text
 */
export function say(form, kind, text) {
  form.querySelector(":scope > [data-said]")?.remove();
  if (!text) return;
  const message = Object.assign(document.createElement("p"), { className: kind, textContent: text });
  message.setAttribute("role", kind === "error" ? "alert" : "status");
  message.dataset.keep = message.dataset.said = "";
  form.append(message);
}

/**
 * Marks the field that a refusal names. One whose name in the API differs has that in data-field.
 * @param {HTMLFormElement} form
 * @param {string | undefined} name
 */
export function blame(form, name) {
  for (const field of fieldsOf(form)) {
    if (name && (field.dataset.field ?? field.name) === name && field.type !== "hidden") field.setAttribute("aria-invalid", "true");
    else field.removeAttribute("aria-invalid");
  }
}

/** @param {SubmitEvent} event */
export async function submit(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-api") || event.defaultPrevented) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy") || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const detail = { body: bodyOf(form, event.submitter) };
  form.dispatchEvent(new CustomEvent("api:send", { bubbles: true, detail }));
  form.setAttribute("aria-busy", "true");
  say(form, "done", "");
  /** @type {import("./api.js").Reply<Record<string, string>>} */
  const reply = await send(form.getAttribute("action") ?? "", detail.body);
  form.removeAttribute("aria-busy");
  blame(form, reply.ok ? "" : reply.error.field);
  if (!reply.ok) return say(form, "error", sentence(reply.error.message));
  /** @param {string} text */
  const fill = (text) => text.replace(/\{(\w+)\}/g, (_, name) => reply.data[name]);
  form.dispatchEvent(new CustomEvent("api:done", { bubbles: true, detail: reply.data }));
  if (form.dataset.go) return location.assign(fill(form.dataset.go));
  say(form, "done", fill(form.dataset.done ?? ""));
  if (form.contains(document.activeElement) && form.closest("[data-steady]")) /** @type {HTMLElement} */ (document.activeElement).blur();
  await refresh();
}

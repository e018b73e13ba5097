// Keeps what a person has typed or picked in a <form data-api id> or a
// <form data-draft id> until it is sent: through live updates that take the
// form away for a while, through a reload, and through Back. Drafts stay in
// the tab, belong to the account that is logged in, and never hold a password.
// A script that holds a draft of its own, such as a file, sets data-unsaved on the form.
//
// A draft has only what differs from the server's values, and goes when the data-cause around
// its form changes. Every other field of a data-api form follows the server, unless it has data-keep.

import { causeOf } from "./notices.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Input */
/**
 * @typedef {object} Draft
 * @property {Record<string, string | boolean>} values by the field's name and its place among those of that name
 * @property {Record<string, string>} was what the data-was fields had when the editing began, by that attribute
 * @property {string} cause
 */

const FORMS = "form[id]:is([data-api], [data-draft])";

const STORAGE_PREFIX = "parlor-drafts";

/**
 * The id of the account that is logged in: "" for none, and undefined on a page that does not say.
 * A live update replaces main alone, so what main says is newer than the header.
 */
function accountShown() {
  // Someone whose session ended as they typed may be about to log in again.
  if (document.querySelector("form[data-keeps-drafts]")) return undefined;
  const marked = document.querySelector("main [data-account]") ?? document.querySelector("[data-account]");
  return marked?.getAttribute("data-account") ?? undefined;
}

let account = accountShown();
const storageKey = (path = location.pathname) => `${STORAGE_PREFIX} ${account ?? ""} ${path}`;

/** Reads this page's drafts, and erases those of any account that is no longer logged in. */
function load() {
  try {
    for (const key of Object.keys(sessionStorage)) {
      const [prefix, owner] = key.split(" ");
      if (prefix === STORAGE_PREFIX && owner && account !== undefined && owner !== account) {
        sessionStorage.removeItem(key);
      }
    }
    return JSON.parse(sessionStorage.getItem(storageKey()) ?? "{}");
  } catch {
    return {}; // Where storage is blocked, drafts last as long as the page.
  }
}

/** @type {Record<string, Draft>} by the form's id */
let drafts = load();

function store() {
  try {
    sessionStorage.setItem(storageKey(), JSON.stringify(drafts));
  } catch {
    // As above.
  }
}

/** A field named "id" hides the property. @param {HTMLFormElement} form */
const idOf = (form) => form.getAttribute("id") ?? "";

/** @param {Input} input @returns {input is HTMLInputElement & {type: "checkbox" | "radio"}} */
const isTickable = (input) => input.type === "checkbox" || input.type === "radio";

/** @param {Input} input */
const shown = (input) => (isTickable(input) ? input.checked : input.value);

/** What the server put in the field. @param {Input} input */
function saved(input) {
  if (input instanceof HTMLSelectElement) {
    return ([...input.options].find((option) => option.defaultSelected) ?? input.options[0])?.value ?? "";
  }
  return isTickable(input) ? input.defaultChecked : input.defaultValue;
}

/** @param {HTMLFormElement} form @returns {[string, Input][]} */
function inputsOf(form) {
  /** @type {Record<string, number>} */
  const seen = {};
  const inputs = /** @type {NodeListOf<Input>} */ (
    form.querySelectorAll("input:not([type=hidden], [type=password], [type=file]), select, textarea")
  );
  return [...inputs].map((input) => {
    seen[input.name] = (seen[input.name] ?? 0) + 1;
    return [`${input.name} ${seen[input.name]}`, input];
  });
}

/** A form's draft, which is made empty if it has none, or one from before its cause changed. @param {HTMLFormElement} form */
function draftOf(form) {
  const id = idOf(form);
  const cause = causeOf(form);
  if (drafts[id]?.cause !== cause) drafts[id] = { values: {}, was: {}, cause };
  return drafts[id];
}

/** The fields that the person has changed and not yet sent. @param {HTMLFormElement} form */
export function changedFields(form) {
  const { values } = draftOf(form);
  return inputsOf(form)
    .filter(([key, input]) => key in values && shown(input) !== saved(input))
    .map(([, input]) => input);
}

/** How many rows of like-named fields a form's draft needs. @param {HTMLFormElement} form */
export const draftedCount = (form) =>
  Math.max(0, ...Object.keys(draftOf(form).values).map((key) => Number(key.split(" ").pop())));

/** @param {HTMLFormElement} form */
export const hasDraft = (form) => form.hasAttribute("data-unsaved") || changedFields(form).length > 0;

/** @param {HTMLFormElement} form */
const trackedIn = (form) => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[data-was]"))];

/**
 * What the server had in a data-was field when the person began to edit it or, if it is hidden, its form.
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export const shownBefore = (form, field) => draftOf(form).was[field.dataset.was ?? ""] ?? field.defaultValue;

/** Makes a draft count as begun now, once the person has been told that the server has moved on. @param {HTMLFormElement} form */
export function rebase(form) {
  for (const field of trackedIn(form)) {
    if (field.type === "hidden") delete draftOf(form).was[field.dataset.was ?? ""];
  }
  store();
}

/**
 * Returns a function that forgets the form's draft as it is now. Whatever is
 * typed meanwhile, while the request is on its way, stays a draft.
 * @param {HTMLFormElement} form
 */
export function sending(form) {
  const draft = draftOf(form);
  const sent = { ...draft.values };
  return () => {
    draft.values = Object.fromEntries(Object.entries(draft.values).filter(([key, value]) => sent[key] !== value));
    draft.was = {};
    store();
  };
}

/** @param {Event} event */
function note({ target }) {
  const form = target instanceof Element && /** @type {HTMLFormElement | null} */ (target.closest(FORMS));
  if (!form) return;
  const draft = draftOf(form);
  for (const [key, input] of inputsOf(form)) {
    const sameGroup = input.type === "radio" && input.name === /** @type {Input} */ (target).name;
    if (input === target && shown(input) !== saved(input)) draft.values[key] = shown(input);
    else if (input === target || sameGroup) delete draft.values[key];
  }
  const changed = changedFields(form);
  for (const field of trackedIn(form)) {
    const name = field.dataset.was ?? "";
    const edited = field.type === "hidden" ? changed.length > 0 : changed.includes(field);
    if (edited) draft.was[name] ??= field.defaultValue;
    else delete draft.was[name];
  }
  store();
}

/**
 * @param {Input} input
 * @param {string | boolean} value
 */
function show(input, value) {
  if (value === shown(input)) return;
  if (isTickable(input)) input.checked = Boolean(value);
  else input.value = String(value);
}

/** @param {HTMLFormElement} form */
function restoreForm(form) {
  const { values } = draftOf(form);
  const inputs = inputsOf(form);
  for (const [key, input] of inputs) {
    const follows = form.hasAttribute("data-api") && !input.hasAttribute("data-keep");
    if (follows && !(key in values)) show(input, saved(input));
  }
  // The drafts come second, so that a picked radio button outranks the server's.
  for (const [key, input] of inputs) {
    if (key in values) show(input, values[key]);
    if (values[key] === saved(input)) delete values[key];
  }
}

/**
 * Hands the draft of a form that is gone for good to the forms of another page that have its fields.
 * @param {string} id
 * @param {string} path
 * @param {string[]} heirs their ids
 */
export function bequeath(id, path, heirs) {
  const values = drafts[id]?.values ?? {};
  if (Object.keys(values).length === 0) return;
  try {
    const theirs = JSON.parse(sessionStorage.getItem(storageKey(path)) ?? "{}");
    for (const heir of heirs) theirs[heir] = { values, was: {}, cause: "" };
    sessionStorage.setItem(storageKey(path), JSON.stringify(theirs));
  } catch {
    return; // Storage is blocked.
  }
  delete drafts[id];
  store();
}

/** Puts the drafts back, and the server's values in the other fields. */
export function restore() {
  if (accountShown() !== account) {
    account = accountShown();
    drafts = load();
  }
  for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll(FORMS))) restoreForm(form);
}

document.addEventListener("input", note);
document.addEventListener("change", note);
document.addEventListener("page:updated", restore);
// After Back the browser refills the fields as they were left, perhaps by another account.
window.addEventListener("pageshow", restore);
restore();

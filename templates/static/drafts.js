// Keeps what a person has typed or picked in a <form data-api id> or a
// <form data-draft id> until it is sent: through live updates that take the
// form away for a while, through a reload, and through Back. Drafts stay in
// the tab, belong to the account that is logged in, and never hold a password.
// A script that holds a draft of its own, such as a file, sets data-unsaved on the form.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Input */
/** @typedef {Record<string, string | boolean>} Draft by the field's name and its place among those of that name */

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
const storageKey = () => `${STORAGE_PREFIX} ${account ?? ""} ${location.pathname}`;

/** Reads this page's drafts, and erases those of any account that is no longer logged in. */
function load() {
  try {
    for (const key of Object.keys(sessionStorage)) {
      const [prefix, owner] = key.split(" ");
      if (prefix === STORAGE_PREFIX && owner && account !== undefined && owner !== account)
        sessionStorage.removeItem(key);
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
  if (input instanceof HTMLSelectElement)
    return ([...input.options].find((option) => option.defaultSelected) ?? input.options[0])?.value ?? "";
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

/** The fields that the person has changed and not yet sent. @param {HTMLFormElement} form */
export function changedFields(form) {
  const draft = drafts[idOf(form)] ?? {};
  return inputsOf(form)
    .filter(([key, input]) => key in draft && shown(input) !== saved(input))
    .map(([, input]) => input);
}

/** How many rows of like-named fields a form's draft needs. @param {HTMLFormElement} form */
export const draftedCount = (form) =>
  Math.max(0, ...Object.keys(drafts[idOf(form)] ?? {}).map((key) => Number(key.split(" ").pop())));

/** @param {HTMLFormElement} form */
export const hasDraft = (form) => form.hasAttribute("data-unsaved") || changedFields(form).length > 0;

/**
 * Returns a function that forgets the form's draft as it is now. Whatever is
 * typed meanwhile, while the request is on its way, stays a draft.
 * @param {HTMLFormElement} form
 */
export function sending(form) {
  const id = idOf(form);
  const sent = { ...drafts[id] };
  return () => {
    drafts[id] = Object.fromEntries(Object.entries(drafts[id] ?? {}).filter(([key, value]) => sent[key] !== value));
    store();
  };
}

/** @param {Event} event */
function note({ target }) {
  const form = target instanceof Element && /** @type {HTMLFormElement | null} */ (target.closest(FORMS));
  if (!form) return;
  drafts[idOf(form)] ??= {};
  const draft = drafts[idOf(form)];
  for (const [key, input] of inputsOf(form)) {
    const sameGroup = input.type === "radio" && input.name === /** @type {Input} */ (target).name;
    if (input === target || sameGroup) draft[key] = shown(input);
  }
  store();
}

/** Puts the drafts back. The other fields of a data-changes form follow the server. */
export function restore() {
  if (accountShown() !== account) {
    account = accountShown();
    drafts = load();
  }
  for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll(FORMS))) {
    for (const [key, input] of inputsOf(form)) {
      const value = drafts[idOf(form)]?.[key] ?? (form.hasAttribute("data-changes") ? saved(input) : shown(input));
      if (value === shown(input)) continue;
      if (isTickable(input)) input.checked = Boolean(value);
      else input.value = String(value);
    }
  }
}

document.addEventListener("input", note);
document.addEventListener("change", note);
document.addEventListener("page:updated", restore);
// After Back the browser refills the fields as they were left, perhaps by another account.
window.addEventListener("pageshow", restore);
restore();

// Forms that upload a list. Such a form has a textarea, a file input, the address of its
// preview in data-preview, and two [data-keep] elements for the preview's parts:
// [data-pickers] and [data-panel]. The server draws both; see upload.html.

import { attempt } from "./api.js";
import { sending } from "./drafts.js";
import { say } from "./notices.js";
import { t } from "./language.js";
import { morph, refresh } from "./refresh.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Picker */
/** @typedef {{ok: boolean, text: string, code?: string}} Answer if it is not ok, the text and the code say why */
/**
 * Saves a form's list. The answer's text is for the host.
 * @typedef {(form: HTMLFormElement, button: HTMLButtonElement) => Promise<Answer>} Save
 */

const UPLOAD_MS = 60000;

/** @param {HTMLFormElement} form */
const fileInput = (form) => /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
/** @param {HTMLFormElement} form */
const fileOf = (form) => fileInput(form).files?.[0];
/** @param {HTMLFormElement} form */
const textOf = (form) => form.querySelector("textarea")?.value ?? "";
/** @param {ParentNode} within */
const panelOf = (within) => /** @type {HTMLElement} */ (within.querySelector("[data-panel]"));
/** @param {ParentNode} within */
const pickerBoxOf = (within) => /** @type {HTMLElement} */ (within.querySelector("[data-pickers]"));
/** @param {ParentNode} within */
const pickersOf = (within) => [.../** @type {NodeListOf<Picker>} */ (within.querySelectorAll("[data-picker]"))];

/** @param {ParentNode} within */
const ticksOf = (within) => [.../** @type {NodeListOf<HTMLInputElement>} */ (within.querySelectorAll("[data-tick]"))];

/** Whether the form has a file or pasted text. @param {HTMLFormElement} form */
const hasList = (form) => Boolean(fileOf(form) || textOf(form).trim());

/**
 * Sends the file as it was saved, or else the pasted text, with what the host has picked.
 * @param {HTMLFormElement} form
 * @param {string} url
 * @param {Record<string, string>} parameters
 * @returns {Promise<Answer>} with the reply's body
 */
export async function upload(form, url, parameters = {}) {
  const query = new URLSearchParams(parameters);
  for (const picker of pickersOf(form)) {
    if (picker.hasAttribute("data-picked") && picker.value) query.set(picker.name, picker.value);
  }
  for (const tick of ticksOf(form)) {
    if (tick.hasAttribute("data-picked") && tick.checked) query.append(tick.name, tick.value);
  }
  const request = { method: "POST", body: fileOf(form) ?? textOf(form), headers: { "Parlor-Fragment": "1" } };
  const answer = await attempt(`${url}?${query}`, request, UPLOAD_MS);
  // Any other answer is a proxy's or a captive portal's.
  if (answer?.response.headers.get("Content-Type")?.includes("json")) {
    const { error } = JSON.parse(answer.text);
    return error ? { ok: false, text: error.text, code: error.code } : { ok: true, text: answer.text };
  }
  if (answer?.response.ok && answer.text.includes("data-panel")) return { ok: true, text: answer.text };
  return { ok: false, text: t("upload.unsent"), code: "unreachable" };
}

/**
 * @param {HTMLFormElement} form
 * @param {DocumentFragment} preview
 */
function show(form, preview) {
  const values = pickersOf(preview).map((picker) => picker.value);
  const ticked = ticksOf(preview).map((tick) => tick.checked);
  const ticksPicked = ticksOf(form).some((tick) => tick.hasAttribute("data-picked"));
  const isNew = pickerBoxOf(form).hidden;
  const doubtful = preview.querySelector("[data-format][open]") !== null;
  // Morphing keeps the focus in the picker that was just changed, but also its value.
  morph(pickerBoxOf(form), pickerBoxOf(preview));
  for (const [i, picker] of pickersOf(form).entries()) picker.value = values[i];
  for (const [i, tick] of ticksOf(form).entries()) {
    tick.checked = ticked[i];
    tick.toggleAttribute("data-picked", ticksPicked);
  }
  // Later previews of the same list leave the fold alone, so that nothing moves under a finger.
  if (isNew) form.querySelector("[data-format]")?.toggleAttribute("open", doubtful);
  pickerBoxOf(form).hidden = false;
  panelOf(form).replaceChildren(...panelOf(preview).childNodes);
}

/** Shows the next batch of a group's lines. @param {HTMLElement} button */
function showMore(button) {
  const [next, ...later] = /** @type {HTMLElement} */ (button.parentElement).querySelectorAll("template");
  next.replaceWith(next.content);
  button.hidden = later.length === 0;
}

/**
 * Marks what the next preview must keep. Columns are picked together, and so are ticks.
 * A pick of the format or the sheet makes new columns.
 * @param {HTMLFormElement} form
 * @param {Picker} picked
 */
function notePick(form, picked) {
  const isColumn = picked.hasAttribute("data-column");
  const isTick = picked.hasAttribute("data-tick");
  if (!isColumn) {
    for (const tick of ticksOf(form)) tick.toggleAttribute("data-picked", isTick);
    form.querySelector("[name=status]")?.toggleAttribute("data-picked", isTick || picked.name === "status");
  }
  if (isTick || picked.name === "status") return;
  if (picked.name === "sheet") form.querySelector("[name=header]")?.removeAttribute("data-picked");
  for (const other of pickersOf(form)) {
    if (other === picked || !other.hasAttribute("data-column")) continue;
    other.toggleAttribute("data-picked", isColumn);
    if (isColumn && other.value === picked.value && other.querySelector("[value=none]")) other.value = "none";
  }
  picked.toggleAttribute("data-picked", true);
}

/**
 * Answers the preview's question, as if by its picker. That takes the focus, since the pressed button is about to go.
 * @param {HTMLFormElement} form
 * @param {string} charset
 */
function pickCharset(form, charset) {
  const picker = /** @type {Picker} */ (form.querySelector("[name=charset]"));
  picker.value = charset;
  picker.focus({ preventScroll: true });
  picker.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Makes whichever was touched last, text or file, the list. Mending pasted text keeps its picks.
 * @param {HTMLFormElement} form
 * @param {Picker} field
 */
function noteEdit(form, field) {
  const isNewList = field.type === "file" || fileOf(form) || !field.value;
  if (isNewList) {
    for (const picker of [...pickersOf(form), ...ticksOf(form)]) picker.removeAttribute("data-picked");
  }
  if (field.type !== "file") fileInput(form).value = "";
  pickerBoxOf(form).hidden = true;
}

/**
 * Previews and saves the list of the form with this id.
 * @param {string} id
 * @param {Save} save
 */
export function watchUpload(id, save) {
  /** Counts edits and previews, so that a late answer to an earlier one is dropped. */
  let revision = 0;

  /** An old preview must not outlive its list. @param {HTMLFormElement} form */
  function clear(form) {
    revision++;
    panelOf(form).replaceChildren();
    form.removeAttribute("data-unsaved");
    say(form, "done", "");
  }

  /** @param {HTMLFormElement} form */
  async function preview(form) {
    clear(form);
    const asked = revision;
    form.toggleAttribute("data-unsaved", hasList(form));
    const answer = await upload(form, form.dataset.preview ?? "", { pasted: String(!fileOf(form)) });
    if (asked !== revision) return;
    if (!answer.ok) return say(form, "error", answer.text, answer.code);
    const template = document.createElement("template");
    template.innerHTML = answer.text;
    const atOnce = template.content.querySelector("[data-at-once]");
    if (atOnce instanceof HTMLButtonElement) await press(form, atOnce);
    else show(form, template.content);
  }

  /**
   * Saves the list that was previewed, and reports whether it could.
   * @param {HTMLFormElement} form
   * @param {HTMLButtonElement} button
   */
  async function use(form, button) {
    const forgetDraft = sending(form);
    const sent = revision;
    button.disabled = true;
    const answer = await save(form, button);
    button.disabled = false;
    if (answer.ok) forgetDraft();
    if (answer.ok && sent === revision) {
      clear(form);
      pickerBoxOf(form).hidden = true;
    }
    say(form, answer.ok ? "done" : "error", answer.text, answer.code);
    return answer.ok;
  }

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLButtonElement} button
   */
  async function press(form, button) {
    if (button.dataset.warning && !confirm(button.dataset.warning)) return;
    if (await use(form, button)) await refresh();
  }

  /**
   * @param {string} type
   * @param {(form: HTMLFormElement, target: Picker, event: Event) => void} handle
   */
  function on(type, handle) {
    /** @param {Event} event */
    function listener(event) {
      const form = event.target instanceof Element ? event.target.closest(`form#${id}`) : null;
      if (form instanceof HTMLFormElement) handle(form, /** @type {Picker} */ (event.target), event);
    }
    document.addEventListener(type, listener, true);
  }

  on("submit", (form, _, event) => {
    event.preventDefault();
    preview(form);
  });
  // Picks go with one list, so their events are stopped before drafts.js can keep them.
  on("change", (form, field, event) => {
    if (!field.matches("[data-picker], [data-tick]")) return;
    event.stopPropagation();
    notePick(form, field);
    preview(form);
  });
  on("input", (form, field, event) => {
    if (field.matches("[data-picker], [data-tick]")) return event.stopPropagation();
    noteEdit(form, field);
    clear(form);
    if (fileOf(form)) preview(form);
  });
  on("click", (form, target) => {
    const button = target.closest("button");
    if (button?.hasAttribute("data-more")) showMore(button);
    if (button?.hasAttribute("data-charset")) pickCharset(form, button.value);
    if (button?.hasAttribute("data-use")) press(form, button);
  });
  return { preview, use };
}

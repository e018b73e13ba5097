// What forms that upload a list share. Such a form has a textarea, a file input,
// and a [data-keep][data-pickers] element that holds
// "upload-pickers" and a <select data-picker data-column> for each column wanted.

import { attempt } from "./api.js";
import { t } from "./language.js";

/** @typedef {{heading: string, sample: string}} Column */
/** @typedef {HTMLInputElement | HTMLSelectElement} Picker */

const ROWS_AT_ONCE = 200;
const UPLOAD_MS = 60000;

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act) {
  const element = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  element.addEventListener("click", act);
  return element;
}

/**
 * Lists lines of the file under a label, a few at a time.
 * @param {string} label
 * @param {[line: number, text: string, note: string][]} rows
 * @param {boolean} open
 */
export function linesUnder(label, rows, open) {
  if (!rows.length) return "";
  const body = make("tbody", "");
  const more = button(t("upload.more"), grow);
  function grow() {
    for (const [line, text, note] of rows.splice(0, ROWS_AT_ONCE)) {
      const cell = make("td", "", make("bdi", "", text), make("div", "hint", note));
      body.append(make("tr", "", make("th", "", t("upload.line", { Number: line })), cell));
    }
    more.hidden = !rows.length;
  }
  grow();
  const scroll = Object.assign(make("div", "scroll", make("table", "", body), more), { tabIndex: 0 });
  scroll.setAttribute("role", "group");
  scroll.setAttribute("aria-label", label);
  return Object.assign(make("details", "", make("summary", "", label), scroll), { open });
}

/** @param {HTMLFormElement} form */
const fileInput = (form) => /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
/** @param {HTMLFormElement} form */
const pickersOf = (form) => [.../** @type {NodeListOf<Picker>} */ (form.querySelectorAll("[data-picker]"))];
/** @param {HTMLFormElement} form @param {string} name */
const picker = (form, name) => /** @type {Picker} */ (form.querySelector(`[data-picker][name=${name}]`));
/** @param {HTMLFormElement} form */
export const fileOf = (form) => fileInput(form).files?.[0];

/** What the person has picked, as a query. @param {HTMLFormElement} form */
export const picks = (form) =>
  new URLSearchParams(
    pickersOf(form)
      .filter((p) => p.hasAttribute("data-picked") && p.value)
      .map((p) => [p.name, p.value]),
  );

/**
 * Sends the file as it was saved, or else the pasted text.
 * @template T
 * @param {HTMLFormElement} form
 * @param {string} path follows the form's action
 * @returns {Promise<{list: T, error?: undefined} | {list?: undefined, error: string}>}
 */
export async function upload(form, path, query = picks(form)) {
  const body = fileOf(form) ?? form.querySelector("textarea")?.value;
  const answer = await attempt(`${form.getAttribute("action")}${path}?${query}`, { method: "POST", body }, UPLOAD_MS);
  const reply = answer?.response.headers.get("Content-Type")?.includes("json") ? JSON.parse(answer.text) : null;
  return reply && !reply.error ? { list: reply } : { error: reply?.error.text ?? t("upload.unsent") };
}

/**
 * Shows the pickers, set to what the server took.
 * @param {HTMLFormElement} form
 * @param {Column[]} columns
 * @param {Record<string, string | number>} taken by the picker's name; columns count from 1
 */
export function showPickers(form, columns, taken) {
  for (const field of pickersOf(form)) {
    const kept = field.hasAttribute("data-picked") ? field.value : "";
    if (field.hasAttribute("data-column")) {
      const options = columns.map(
        (c, i) => new Option(t("upload.column", { Number: i + 1, Text: c.heading || c.sample }), String(i + 1)),
      );
      field.replaceChildren(...options, ...field.querySelectorAll("[value=none]"));
      field.disabled = !columns.length;
    }
    field.value = String(taken[field.name] ?? kept);
  }
  picker(form, "charset").disabled = !fileOf(form); // Pasted text has no encoding.
  /** @type {HTMLElement} */ (form.querySelector("[data-pickers]")).hidden = false;
}

/**
 * Tells a form's script when its list has been edited, and when to preview it.
 * @param {string} id
 * @param {{edited: (form: HTMLFormElement) => void, preview: (form: HTMLFormElement) => void}} on
 */
export function watchUpload(id, on) {
  /** @param {Event} event */
  function handle(event) {
    const field = /** @type {Picker} */ (event.target);
    const form = /** @type {HTMLFormElement | null} */ (field.closest(`form#${id}`));
    if (!form) return;
    if (event.type === "submit") {
      event.preventDefault();
      on.preview(form);
    } else if (field.hasAttribute("data-picker")) {
      event.stopPropagation(); // Picks go with one list, so drafts.js must not bring them back.
      if (event.type !== "change") return;
      // Columns are picked together, and any other pick makes new columns.
      for (const other of form.querySelectorAll("[data-column]"))
        other.toggleAttribute("data-picked", field.hasAttribute("data-column"));
      field.toggleAttribute("data-picked", true);
      for (const other of pickersOf(form)) {
        const clash = other !== field && other.value === field.value && field.hasAttribute("data-column");
        if (clash && other.querySelector("[value=none]")) other.value = "none";
      }
      on.preview(form);
    } else if (event.type === "input") {
      // Whichever was touched last, text or file, is the list. Mending pasted text keeps its picks.
      if (field.type === "file" || fileOf(form) || !field.value) {
        for (const other of pickersOf(form)) other.removeAttribute("data-picked");
      }
      if (field.type !== "file") fileInput(form).value = "";
      /** @type {HTMLElement} */ (form.querySelector("[data-pickers]")).hidden = true;
      on.edited(form);
      if (fileOf(form)) on.preview(form);
    }
  }
  for (const type of ["submit", "input", "change"]) document.addEventListener(type, handle, true);
}

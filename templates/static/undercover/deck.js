// Previews a host's own pairs, line by line, before they are used.

import { attempt, sentence } from "../api.js";
import { say } from "../forms.js";
import { refresh } from "../refresh.js";

/** @typedef {{line: number, a: string, b: string, warnings?: {message: string}[]}} Entry */
/**
 * @typedef {object} List
 * @property {Entry[]} entries
 * @property {{line: number, text: string, message: string}[]} problems
 * @property {{encoding: string, separator: string, skipped: {line: number, text: string, as: string}[]}} format
 */

const ROWS_AT_ONCE = 200;
const UPLOAD_MS = 60000;

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {number} n
 * @param {string} noun
 */
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/**
 * @param {string} label
 * @param {() => void} act
 */
function button(label, act) {
  const element = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {string} title
 * @param {[line: number, text: string, note: string][]} rows
 * @param {boolean} open
 */
function table(title, rows, open) {
  if (!rows.length) return "";
  const body = make("tbody", "");
  const more = button("Show more", grow);
  function grow() {
    for (const [line, text, note] of rows.splice(0, ROWS_AT_ONCE)) {
      body.append(make("tr", "", make("th", "", `Line\u00a0${line}`), make("td", "", make("bdi", "", text), make("div", "hint", note))));
    }
    more.hidden = !rows.length;
  }
  grow();
  const scroll = Object.assign(make("div", "scroll", make("table", "", body), more), { tabIndex: 0, role: "group", ariaLabel: title });
  return Object.assign(make("details", "", make("summary", "", title), scroll), { open });
}

/**
 * Sends the list as it was saved, so that the server can work out its encoding.
 * @param {HTMLFormElement} form
 * @param {string} url
 * @param {Blob | string} body
 * @returns {Promise<List | null>}
 */
async function upload(form, url, body) {
  form.setAttribute("aria-busy", "true");
  const answer = await attempt(url, { method: "POST", body }, UPLOAD_MS);
  form.removeAttribute("aria-busy");
  const reply = answer?.response.headers.get("Content-Type")?.includes("json") ? JSON.parse(answer.text) : null;
  if (reply?.entries) return reply;
  say(form, "error", sentence(reply?.error?.message ?? "the list did not reach the server; check your connection, or choose the file again"));
  return null;
}

/** @param {HTMLFormElement} form */
const panelOf = (form) => /** @type {HTMLElement} */ (form.querySelector("#deck-preview"));
/** @param {HTMLFormElement} form */
const pickerOf = (form) => /** @type {HTMLInputElement} */ (form.querySelector("#deck-file"));

/** @param {HTMLFormElement} form */
async function preview(form) {
  const url = form.getAttribute("action") ?? "";
  const body = pickerOf(form).files?.[0] ?? /** @type {HTMLTextAreaElement} */ (form.querySelector("#deck-text")).value;
  panelOf(form).replaceChildren();
  say(form, "done", "");
  const list = await upload(form, `${url}/preview`, body);
  if (!list) return;
  const { entries, problems, format } = list;
  const doubtful = entries.filter((entry) => entry.warnings);
  /** @type {(entry: Entry) => [number, string, string]} */
  const row = ({ line, a, b, warnings = [] }) => [line, `${a} / ${b}`, warnings.map(({ message }) => sentence(message)).join(" ")];
  const use = button(`Use ${count(entries.length, "pair")}`, async () => {
    if (!(await upload(form, url, body))) return;
    panelOf(form).replaceChildren();
    say(form, "done", `The game now deals from your ${count(entries.length, "pair")}.`);
    refresh();
  });
  const summary = `${count(entries.length, "pair")} found (${format.encoding}, separated by ${format.separator}).`;
  panelOf(form).replaceChildren(
    Object.assign(make("p", entries.length ? "done" : "error", summary), { role: "status" }),
    table(`${count(problems.length, "line")} left out`, problems.map(({ line, text, message }) => [line, text, sentence(message)]), true),
    table(`${count(doubtful.length, "pair")} with a warning, still usable`, doubtful.map(row), true),
    table(`${count(format.skipped.length, "line")} not meant as a pair`, format.skipped.map(({ line, text, as }) => [line, text, `Read as a ${as}.`]), true),
    table("All the pairs", entries.map(row), false),
    entries.length ? Object.assign(use, { className: "primary", id: "deck-use" }) : "",
  );
}

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || event.target.id !== "deck") return;
  event.preventDefault();
  if (!event.target.hasAttribute("aria-busy")) preview(event.target);
});

// Whichever was touched last, text or file, is the list. An old preview must not outlive it.
document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form#deck");
  if (!(form instanceof HTMLFormElement)) return;
  panelOf(form).replaceChildren();
  if (target !== pickerOf(form)) pickerOf(form).value = "";
  else if (pickerOf(form).files?.length) preview(form);
});

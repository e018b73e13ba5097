// Previews a host's own pairs, line by line, before they are used.

import { sending } from "../drafts.js";
import { say } from "../forms.js";
import { t } from "../language.js";
import { refresh } from "../refresh.js";
import { button, fileOf, linesUnder, make, picks, showPickers, upload, watchUpload } from "../upload.js";
import { warningText } from "./warning.js";

/** @typedef {{line: number, a: string, b: string, category?: string, warnings?: import("./warning.js").Warning[]}} Entry */
/**
 * @typedef {object} List
 * @property {Entry[]} entries
 * @property {{line: number, text: string, explanation: string}[]} problems
 * @property {{column: number}[]} [notes]
 * @property {import("../upload.js").Column[]} columns
 * @property {{encoding: string, separator: string, columns: string[], skipped: {line: number, text: string, as: string}[]}} format
 */

/** Counts edits and previews, so that a late answer to an earlier one is dropped. */
let latest = 0;

/** @param {HTMLFormElement} form */
const panelOf = (form) => /** @type {HTMLElement} */ (form.querySelector("#deck-preview"));

/** An old preview must not outlive its list. @param {HTMLFormElement} form */
function edited(form) {
  latest++;
  panelOf(form).replaceChildren();
  panelOf(form).removeAttribute("data-unsaved");
  say(form, "done", "");
  markDraft(form);
}

/** A live update resets the form's attributes, but not the panel's. @param {Element | null} form */
const markDraft = (form) => form?.toggleAttribute("data-unsaved", !!form.querySelector("[data-unsaved]"));

/**
 * @param {HTMLFormElement} form
 * @param {List} list
 */
function draw(form, { entries, problems, notes = [], columns, format }) {
  const [category, difficulty] = ["category", "difficulty"].map((kind) => format.columns.indexOf(kind) + 1 || "none");
  const both = { a: format.columns.indexOf("word") + 1, b: format.columns.lastIndexOf("word") + 1 };
  const header = format.skipped.find(({ as }) => as === "header")?.line ?? 0;
  showPickers(form, columns, { ...(picks(form).has("a") ? {} : both), category, difficulty, header });
  /** @type {(entry: Entry) => [number, string, string]} */
  const row = ({ line, a, b, category = "", warnings }) => [
    line,
    `${a} / ${b}`,
    warnings?.map(warningText).join(" ") ?? category,
  ];
  const use = button(t("undercover.list.use", { Count: entries.length }), async () => {
    use.disabled = true;
    if (await save(form)) refresh();
    use.disabled = false;
  });
  const summary = make("p", entries.length ? "done" : "error", t("undercover.list.found", { Count: entries.length }));
  summary.setAttribute("role", "status");
  const doubted = entries.filter((entry) => entry.warnings);
  panelOf(form).replaceChildren(
    summary,
    fileOf(form) && format.encoding
      ? make("p", "hint", t("undercover.list.encoding", { Encoding: format.encoding }))
      : "",
    ...notes.map(({ column }) => make("p", "notice", t("undercover.list.guessedCategory", { Number: column }))),
    linesUnder(
      t("undercover.list.problems", { Count: problems.length }),
      problems.map((p) => [p.line, p.text, p.explanation]),
      true,
    ),
    linesUnder(t("undercover.list.warnings", { Count: doubted.length }), doubted.map(row), true),
    linesUnder(
      t("undercover.list.skipped", { Count: format.skipped.length }),
      format.skipped.map(({ line, text, as }) => [line, text, t(`undercover.list.as.${as}`)]),
      true,
    ),
    linesUnder(t("undercover.list.all"), entries.map(row), true),
    entries.length ? Object.assign(use, { className: "primary", id: "deck-use" }) : "",
  );
}

/** @param {HTMLFormElement} form @returns {Promise<List | undefined>} */
async function preview(form) {
  edited(form);
  const mine = latest;
  panelOf(form).toggleAttribute("data-unsaved", !!(fileOf(form) || form.querySelector("textarea")?.value.trim()));
  markDraft(form);
  /** @type {{list?: List, error?: string}} */
  const { list, error = "" } = await upload(form, "/preview");
  if (mine !== latest) return undefined;
  if (list) {
    draw(form, list);
    return list;
  }
  panelOf(form).append(make("p", "error", error));
  panelOf(form).firstElementChild?.setAttribute("role", "alert");
  // A refusal names no columns. Any two will do to learn what there is to pick from.
  const query = picks(form);
  for (const [name, value] of Object.entries({ a: "1", b: "2", category: "none", difficulty: "none" }))
    query.set(name, value);
  /** @type {{list?: List}} */
  const anyTwo = await upload(form, "/preview", query);
  if (mine === latest) showPickers(form, anyTwo.list?.columns ?? [], {});
  return undefined;
}

/** @param {HTMLFormElement} form */
async function save(form) {
  const forgetDraft = sending(form);
  const mine = latest;
  /** @type {{list?: List, error?: string}} */
  const { list, error = "" } = await upload(form, "");
  if (list) forgetDraft();
  if (list && mine === latest) edited(form);
  say(form, list ? "done" : "error", list ? t("undercover.list.saved", { Count: list.entries.length }) : error);
  return !!list;
}

/** Saves for another form, such as Start, but leaves out no line unseen. @param {HTMLFormElement} form */
async function saveDraft(form) {
  const list = form.querySelector("#deck-use") ? { problems: [] } : await preview(form);
  if (list?.problems.length) say(form, "error", t("undercover.list.look"));
  else if (list && (await save(form))) return true;
  form.closest("details")?.setAttribute("open", "");
  panelOf(form).scrollIntoView({ block: "nearest" });
  return false;
}

watchUpload("deck", { edited, preview });
document.addEventListener("page:updated", () => markDraft(document.querySelector("form#deck")));
document.addEventListener("draft:save", (event) => {
  if (!(event instanceof CustomEvent && event.target instanceof HTMLFormElement) || event.target.id !== "deck") return;
  event.detail.saved = saveDraft(event.target);
});

// Previews a guest list, or the references in the ticket box, before they are used.

import { send } from "../api.js";
import { sending } from "../drafts.js";
import { say } from "../forms.js";
import { t } from "../language.js";
import { refresh } from "../refresh.js";
import { button, fileOf, linesUnder, make, picks, showPickers, upload, watchUpload } from "../upload.js";

/**
 * @typedef {object} List
 * @property {string[]} columns
 * @property {string[]} samples
 * @property {{line: number, reference: string, name: string}[]} guests
 * @property {{line: number, text: string}[]} problems
 * @property {{header: number, reference: number, name: number, surname: number}} format
 * @property {number} [added]
 */
/** @typedef {(form: HTMLFormElement, list: List) => Promise<{count?: number, error?: string}>} Save */

/** @param {HTMLFormElement} form */
const panelOf = (form) => /** @type {HTMLElement} */ (form.querySelector("[data-panel]"));
/** Another route of the form's match. @param {HTMLFormElement} form @param {string} route */
const routeOf = (form, route) => (form.getAttribute("action") ?? "").replace(/guests$/, route);

/** @param {HTMLFormElement} form */
function queryOf(form) {
  const query = picks(form);
  if (form.querySelector("[name=surname]")) query.set("guessName", "true");
  return query;
}

/** @type {Save} */
async function addGuests(form) {
  /** @type {{list?: List, error?: string}} */
  const { list, error } = await upload(form, "", queryOf(form));
  if (!list) return { error };
  const reply = await send(routeOf(form, "entry"), { mode: "guests" });
  return reply.ok ? { count: list.added } : { error: reply.error.text };
}

/** @type {Save} */
async function makeTickets(form, { guests }) {
  const reply = await send(routeOf(form, "links"), { references: guests.map(({ reference }) => reference) });
  return reply.ok ? { count: guests.length } : { error: reply.error.text };
}

/**
 * @param {string} id
 * @param {Save} save
 * @param {(part: "pick" | "found" | "all" | "use" | "saved", Count?: number) => string} phrase
 * @param {boolean} eager saves a plain pasted column without a preview
 */
function watch(id, save, phrase, eager) {
  /** Counts edits and previews, so that a late answer to an earlier one is dropped. */
  let latest = 0;

  /** @param {HTMLFormElement} form */
  function edited(form) {
    latest++;
    panelOf(form).replaceChildren();
    say(form, "done", "");
  }

  /** @param {HTMLFormElement} form @param {List} list */
  async function use(form, list) {
    const forgetDraft = sending(form);
    const { count, error } = await save(form, list);
    if (error) return say(form, "error", error);
    forgetDraft();
    edited(form);
    /** @type {HTMLElement} */ (form.querySelector("[data-pickers]")).hidden = true;
    say(form, "done", phrase("saved", count));
    return refresh();
  }

  /** @param {HTMLFormElement} form @param {List} list */
  function draw(form, list) {
    const { columns, samples, guests, problems, format } = list;
    const taken = {
      header: format.header,
      reference: format.reference,
      name: format.name || "none",
      surname: format.surname || "none",
    };
    showPickers(
      form,
      columns.map((heading, i) => ({ heading, sample: samples[i] })),
      taken,
    );
    const summary = make(
      "p",
      guests.length ? "done" : "notice",
      phrase(format.reference ? "found" : "pick", guests.length),
    );
    summary.setAttribute("role", "status");
    const go = button(phrase("use", guests.length), async () => {
      go.disabled = true;
      await use(form, list);
      go.disabled = false;
    });
    panelOf(form).replaceChildren(
      summary,
      format.header ? make("p", "hint", t("guests.header", { Number: format.header })) : "",
      linesUnder(
        t("guests.problems", { Count: problems.length }),
        problems.map(({ line, text }) => [line, text, ""]),
        true,
      ),
      linesUnder(
        phrase("all"),
        guests.map(({ line, reference, name }) => [line, reference, name]),
        true,
      ),
      guests.length ? Object.assign(go, { className: "primary", id: `${id}-use` }) : "",
    );
  }

  /** @param {HTMLFormElement} form */
  async function preview(form) {
    edited(form);
    const mine = latest;
    /** @type {{list?: List, error?: string}} */
    const { list, error = "" } = await upload(form, "/preview", queryOf(form));
    if (mine !== latest) return;
    const plain = list?.columns.length === 1 && !list.format.header && !list.problems.length && !fileOf(form);
    if (list && plain && eager && !String(picks(form))) return use(form, list);
    if (list) return draw(form, list);
    say(form, "error", error);
    showPickers(form, [], {});
  }

  watchUpload(id, { edited, preview });
}

watch("add-guests", addGuests, (part, Count = 0) => t(`guests.${part}`, { Count }), false);
watch("make-tickets", makeTickets, (part, Count = 0) => t(`tickets.${part}`, { Count }), true);

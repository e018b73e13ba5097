// The control page: starting times that count from now, a plan that another device
// overtook, and the preview of the rules for names.

import { send } from "../api.js";
import { bequeath, hasDraft } from "../drafts.js";
import { blame, bodyOf } from "../forms.js";
import { t } from "../language.js";
import { say } from "../notices.js";

// Keeps a button that says "in 5 minutes" true on a page that has stood idle:
// its time is the server's, plus however long ago the server wrote it.

let writtenAt = Date.now();
document.addEventListener("page:updated", () => {
  writtenAt = Date.now();
});
document.addEventListener("api:send", (event) => {
  const { body } = /** @type {CustomEvent<{body: {startingTime?: string}}>} */ (event).detail;
  if (!(event.target instanceof HTMLFormElement) || !event.target.hasAttribute("data-from-now") || !body.startingTime) {
    return;
  }
  body.startingTime = new Date(Date.parse(body.startingTime) + Date.now() - writtenAt).toISOString();
});

// If the next game was opened elsewhere, what was typed for it here goes along to its lobby's forms.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement) || target.id !== "next") return;
  const heirs = document.querySelector("[data-plan-forms]")?.getAttribute("data-plan-forms")?.split(" ") ?? [];
  bequeath("plan-next", target.pathname, heirs);
});

// What is typed and not yet saved must not lie hidden in a fold.
for (const form of document.querySelectorAll("form")) {
  if (form.hasAttribute("id") && hasDraft(form)) form.closest("details")?.setAttribute("open", "");
}

/**
 * Asks who would be renamed by the rules as they are typed, and saves nothing.
 * @param {HTMLFormElement} form
 * @returns {Promise<import("../api.js").Reply<{renamed: number, players?: {name: string}[]}>>}
 */
const tryRules = (form) => send(`${form.getAttribute("action")}/preview`, bodyOf(form, null));

/** A rename cannot be undone, so Save first says how many it would make. @param {HTMLFormElement} form */
async function confirmRenames(form) {
  const reply = await tryRules(form);
  if (!reply.ok) {
    blame(form, reply.error.field);
    say(form, "error", reply.error.text, reply.error.code);
    return false;
  }
  return reply.data.renamed === 0 || confirm(t("names.renameAsk", { Number: reply.data.renamed }));
}

document.addEventListener("api:send", (event) => {
  const { detail, target } = /** @type {CustomEvent<{allowed: Promise<boolean>}>} */ (event);
  if (target instanceof HTMLFormElement && target.id === "rule-names") detail.allowed = confirmRenames(target);
});

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} preview
 */
async function previewNames(form, preview) {
  const reply = await tryRules(form);
  if (!reply.ok) {
    say(form, "error", reply.error.text, reply.error.code);
    return;
  }
  say(form, "error", "");
  const count = Object.assign(document.createElement("p"), {
    textContent: t("names.wouldRename", { Number: reply.data.renamed }),
  });
  const list = document.createElement("ul");
  for (const { name } of reply.data.players ?? []) {
    list.append(Object.assign(document.createElement("li"), { textContent: name, dir: "auto" }));
  }
  preview.replaceChildren(count, list);
}

document.addEventListener("click", ({ target }) => {
  const preview = document.getElementById("names-preview");
  if (target instanceof HTMLButtonElement && target.id === "preview-names" && target.form && preview) {
    previewNames(target.form, preview);
  }
});
for (const change of ["input", "api:done"]) {
  document.addEventListener(change, ({ target }) => {
    if (target instanceof Element && target.closest("#rule-names")) {
      document.getElementById("names-preview")?.replaceChildren();
    }
  });
}

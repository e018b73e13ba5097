// The control page: starting times that count from now, and the preview of the rules for names.

import { send } from "../api.js";
import { say } from "../forms.js";
import { t } from "../language.js";

// Keeps a button that says "in 5 minutes" true on a page that has stood idle:
// its time is the server's, plus however long ago the server wrote it.

let writtenAt = Date.now();
document.addEventListener("page:updated", () => {
  writtenAt = Date.now();
});
document.addEventListener("api:send", (event) => {
  const { body } = /** @type {CustomEvent<{body: {startingTime?: string}}>} */ (event).detail;
  if (!(event.target instanceof HTMLFormElement) || !event.target.hasAttribute("data-from-now") || !body.startingTime)
    return;
  body.startingTime = new Date(Date.parse(body.startingTime) + Date.now() - writtenAt).toISOString();
});

/**
 * Lists who would be renamed by the rules as they are typed, and saves nothing.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} preview
 */
async function previewNames(form, preview) {
  const typed = new FormData(form);
  const ticked = Object.fromEntries(
    ["generatedNames", "wholeWords", "cleanNames"].map((name) => [name, typed.has(name)]),
  );
  const body = { ...ticked, denyList: [typed.get("denyList")] };
  /** @type {import("../api.js").Reply<{renamed: number, players?: {name: string}[]}>} */
  const reply = await send(`${form.getAttribute("action")}/preview`, body);
  say(form, "error", reply.ok ? "" : reply.error.text);
  if (!reply.ok) return;
  const count = Object.assign(document.createElement("p"), {
    textContent: t("names.wouldRename", { Number: reply.data.renamed }),
  });
  const list = document.createElement("ul");
  for (const { name } of reply.data.players ?? [])
    list.append(Object.assign(document.createElement("li"), { textContent: name, dir: "auto" }));
  preview.replaceChildren(count, list);
}

document.addEventListener("click", ({ target }) => {
  const preview = document.getElementById("names-preview");
  if (target instanceof HTMLButtonElement && target.id === "preview-names" && target.form && preview)
    previewNames(target.form, preview);
});
for (const change of ["input", "api:done"]) {
  document.addEventListener(change, ({ target }) => {
    if (target instanceof Element && target.closest("#rule-names"))
      document.getElementById("names-preview")?.replaceChildren();
  });
}

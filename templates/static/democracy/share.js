// Shares a member's week through the phone's own sheet, or else the clipboard.

import { say } from "../notices.js";

/** @param {HTMLElement} button */
async function share(button) {
  const week = /** @type {HTMLElement} */ (document.getElementById("week"));
  const text = week.textContent ?? "";
  let copied = true;
  try {
    if (navigator.share) return await navigator.share({ text });
    await navigator.clipboard.writeText(text);
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    // Over plain HTTP there is no clipboard API, but the old command still works.
    getSelection()?.selectAllChildren(week);
    copied = document.execCommand("copy");
  }
  say(
    /** @type {HTMLElement} */ (button.parentElement),
    "done",
    (copied ? button.dataset.copied : button.dataset.selected) ?? "",
  );
}

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.id === "share-week") share(target);
});

// Keeps the event's look current on a page that draws itself. Pages ask at
// random moments, so that a hall does not ask in one instant.

import { attempt, sleep } from "../api.js";

/** The count of changes that is being fetched, or was last. */
let latest = 0;

// A rematch has the same look, and counts its changes afresh.
document.addEventListener("live:switch", () => {
  latest = 0;
  document.getElementById("look")?.setAttribute("data-changes", "0");
});

document.addEventListener("live:view", async (event) => {
  const { players, lookChanges = 0 } = /** @type {CustomEvent<{players: number, lookChanges?: number}>} */ (event)
    .detail;
  const shown = Number(document.getElementById("look")?.dataset.changes ?? Infinity);
  if (lookChanges <= Math.max(latest, shown)) return;
  latest = lookChanges;
  await sleep(Math.random() * players * 2);
  if (latest !== lookChanges) return;
  const answer = await attempt(location.href, { headers: { "Parlor-Fragment": "1" } });
  if (latest !== lookChanges) return;
  const page = document.createElement("template");
  page.innerHTML = answer?.text ?? "";
  const fresh = page.content.getElementById("look");
  if (fresh) document.getElementById("look")?.replaceWith(fresh);
  else latest = 0; // The next view tries again.
});

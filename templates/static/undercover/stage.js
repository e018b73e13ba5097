// Nobody stands by a projector: it finishes an ending before it follows a rematch.

import { sleep } from "../api.js";
import { refresh } from "../refresh.js";
import { momentsPlayed, REVEAL_MS } from "./moment.js";

/**
 * @typedef {object} State
 * @property {Promise<number> | null} revealedAt resolves to when the room could first read the reveal
 * @property {Event | null} delayedSwitch the switch to a rematch, which is held back and then sent again
 */

/** @type {State} */
let state = { revealedAt: null, delayedSwitch: null };

/** @param {Partial<State>} changes */
function update(changes) {
  state = { ...state, ...changes };
}

function noteReveal() {
  if (!document.querySelector(".screen-stage #reveal")) update({ revealedAt: null });
  else if (!state.revealedAt) update({ revealedAt: momentsPlayed().then(() => performance.now()) });
}

/**
 * A rematch waits for the moments and, if a player asked, until the room has had time to read the reveal.
 * @param {Event} event
 */
async function delayRematch(event) {
  if (event === state.delayedSwitch) return;
  event.stopPropagation();
  if (state.delayedSwitch) return;
  const delayedSwitch = new CustomEvent(event.type, { detail: /** @type {CustomEvent<string>} */ (event).detail });
  update({ delayedSwitch });
  await refresh(); // The ending may have come in the same view as the rematch.
  await momentsPlayed();
  if (state.revealedAt && document.querySelector("[data-rematch-by=player]")) {
    const revealedAt = await state.revealedAt;
    await sleep(revealedAt + REVEAL_MS - performance.now());
  }
  document.dispatchEvent(delayedSwitch);
  update({ delayedSwitch: null });
}

document.addEventListener("page:updated", noteReveal);
addEventListener("live:switch", delayRematch, true);

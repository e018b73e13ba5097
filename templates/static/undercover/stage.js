// Nobody stands by a projector: its seats shrink until every clue is on it, and it finishes an ending before it follows a rematch.

import { refresh } from "../refresh.js";
import { hold, momentsPlayed } from "./moment.js";

const STEP = 0.05;
const SMALLEST = 0.4;
const REVEAL_MS = 12000;

function fit() {
  const seats = /** @type {HTMLElement | null} */ (document.querySelector(".screen-stage .uc-seats"));
  const [stage, frame] = [seats?.parentElement, seats?.closest(".screen-stage")];
  if (!seats || !stage || !frame) return;
  for (let size = 1; size >= SMALLEST; size -= STEP) {
    seats.style.setProperty("--fit", String(size));
    if (stage.offsetHeight <= frame.clientHeight) return;
  }
}

/** Resolves to when the room could first read the reveal. @type {Promise<number> | null} */
let revealed = null;
function noteReveal() {
  if (!document.querySelector(".screen-stage #reveal")) revealed = null;
  else revealed ??= momentsPlayed().then(() => performance.now());
}

/** @type {Event | null} the switch that is held back, and then let through */
let held = null;
/**
 * A rematch waits for the moments and, if a player asked, until the room has had time to read the reveal.
 * @param {Event} event
 */
async function holdRematch(event) {
  if (event === held) return;
  event.stopPropagation();
  if (held) return;
  held = new CustomEvent(event.type, { detail: /** @type {CustomEvent<string>} */ (event).detail });
  await refresh(); // The ending may have come in the same view as the rematch.
  await momentsPlayed();
  if (revealed && document.querySelector("[data-rematch-by=player]"))
    await hold((await revealed) + REVEAL_MS - performance.now());
  document.dispatchEvent(held);
  held = null;
}

document.addEventListener("page:updated", fit);
document.addEventListener("page:updated", noteReveal);
addEventListener("live:switch", holdRematch, true);
addEventListener("resize", fit);
fit();

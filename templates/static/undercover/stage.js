// Nobody stands by a projector: its seats shrink until every clue is on it, and it follows a rematch by itself.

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

let following = false;
/** A rematch waits for the moments and, if a player asked, until the room has had time to read the reveal. */
async function follow() {
  const by = document.querySelector(".screen-stage [data-rematch-by]")?.getAttribute("data-rematch-by");
  if (!by || following || !location.pathname.startsWith("/screen/")) return;
  following = true;
  await momentsPlayed();
  if (by === "player") await hold(REVEAL_MS);
  location.reload(); // The server leads on to the next game.
}

document.addEventListener("page:updated", fit);
document.addEventListener("page:updated", follow);
addEventListener("resize", fit);
fit();

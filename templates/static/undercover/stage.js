// Nobody can scroll a projector, so the seats shrink until every clue is on it.

import "./moment.js";

const STEP = 0.05;
const SMALLEST = 0.4;

function fit() {
  const seats = /** @type {HTMLElement | null} */ (document.querySelector(".screen-stage .uc-seats"));
  const [stage, frame] = [seats?.parentElement, seats?.closest(".screen-stage")];
  if (!seats || !stage || !frame) return;
  for (let size = 1; size >= SMALLEST; size -= STEP) {
    seats.style.setProperty("--fit", String(size));
    if (stage.offsetHeight <= frame.clientHeight) return;
  }
}

document.addEventListener("page:updated", fit);
addEventListener("resize", fit);
fit();

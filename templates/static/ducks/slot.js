// Counts down how much longer rounds can open, for whoever gives the cue.

import { t } from "../language.js";

let writtenAt = performance.now();
document.addEventListener("page:updated", () => {
  writtenAt = performance.now();
});

setInterval(() => {
  const slot = document.getElementById("slot-left");
  if (!slot?.hasAttribute("data-running")) return;
  const elapsed = (performance.now() - writtenAt) / 1000;
  const left = Math.floor(Number(slot.dataset.seconds) - elapsed);
  if (left <= 0) {
    slot.textContent = t("ducks.host.slotOver");
    return;
  }
  const minutes = Math.floor(left / 60);
  const seconds = String(left % 60).padStart(2, "0");
  slot.textContent = t("ducks.host.slotLeft", { Time: `${minutes}:${seconds}` });
}, 500);

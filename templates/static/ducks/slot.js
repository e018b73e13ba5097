// Counts the time slot down for whoever gives the cue.

import { t } from "../language.js";

let writtenAt = performance.now();
document.addEventListener("page:updated", () => (writtenAt = performance.now()));

setInterval(() => {
  const slot = document.getElementById("slot-left");
  if (!slot?.hasAttribute("data-running")) return;
  const left = Math.max(0, Math.round(Number(slot.dataset.seconds) - (performance.now() - writtenAt) / 1000));
  slot.textContent = t("ducks.host.slotLeft", {
    Time: `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`,
  });
}, 500);

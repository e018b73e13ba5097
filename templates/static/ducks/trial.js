// Thins the crowd on a trial's page, which has no projector beside it.

import { t } from "../language.js";

/** @import {View} from "./types.js" */

document.addEventListener("live:view", (event) => {
  const { alive } = /** @type {CustomEvent<View>} */ (event).detail;
  for (const duck of document.querySelectorAll("#pond [data-duck]")) {
    duck.classList.toggle("fallen", Number(duck.getAttribute("data-duck")) >= alive);
  }
  const standing = /** @type {HTMLElement} */ (document.getElementById("standing"));
  standing.textContent = t("ducks.standing", { Count: alive });
});

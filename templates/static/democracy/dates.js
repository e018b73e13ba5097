// Words the game's dates, which have no time of day, in the page's language.

import { locale } from "../language.js";

for (const time of /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll("time[data-date]"))) {
  const dateStyle = time.dataset.date === "full" ? "full" : "medium";
  time.textContent = new Date(time.dateTime).toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
}

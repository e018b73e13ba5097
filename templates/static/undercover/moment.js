// Plays each vote, guess and ending over the page, once, as it happens. The server has
// moved on by then: only the page waits.

const all = () => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("main[data-live] [data-moment]")),
];

// What happened before the page was opened is not news.
const seen = new Set(all().map((moment) => moment.dataset.moment));
let playing = Promise.resolve();

/** Resolves once all the moments so far have been played. */
export const momentsPlayed = () => playing;

/** @param {number} ms */
export const hold = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {HTMLElement} moment a copy, which no refresh of the page can reach */
async function play(moment) {
  const skipped = new Promise((resolve) => moment.querySelector("button")?.addEventListener("click", resolve));
  moment.classList.toggle("projected", location.pathname.startsWith("/screen/"));
  document.body.append(moment);
  for (const beat of /** @type {NodeListOf<HTMLElement>} */ (moment.querySelectorAll("[data-hold]"))) {
    beat.classList.add("shown");
    await Promise.race([skipped, hold(Number(beat.dataset.hold))]);
  }
  moment.remove();
}

document.addEventListener("page:updated", () => {
  for (const moment of all().filter(({ dataset }) => !seen.has(dataset.moment))) {
    seen.add(moment.dataset.moment);
    const copy = /** @type {HTMLElement} */ (moment.cloneNode(true));
    playing = playing.then(() => play(copy));
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") /** @type {HTMLElement | null} */ (document.querySelector("body > .uc-moment button"))?.click();
});

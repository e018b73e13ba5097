// Plays each vote, guess and ending over the page, once, as it happens. The server has
// moved on by then: only the page waits.

import { sleep } from "../api.js";

/** How long a room gets to read the reveal, when a player has asked for the next game. */
export const REVEAL_MS = 12000;

function momentsOnPage() {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("main[data-live] [data-moment]"))];
}

/**
 * @typedef {object} Queue
 * @property {Set<string | undefined>} seen the keys of the moments that need no playing
 * @property {Promise<void>} played resolves once the last of them has been played
 */

/** @type {Queue} */
const queue = {
  // What happened before the page was opened is not news.
  seen: new Set(momentsOnPage().map((moment) => moment.dataset.moment)),
  played: Promise.resolve(),
};

/** @param {HTMLElement} moment */
function enqueue(moment) {
  if (queue.seen.has(moment.dataset.moment)) return;
  queue.seen.add(moment.dataset.moment);
  const copy = /** @type {HTMLElement} */ (moment.cloneNode(true));
  queue.played = queue.played.then(() => play(copy));
}

/** Resolves once all the moments so far have been played. */
export const momentsPlayed = () => queue.played;

/** @param {HTMLElement} moment a copy, which no refresh of the page can reach */
async function play(moment) {
  const skipped = new Promise((resolve) => moment.querySelector("button")?.addEventListener("click", resolve));
  moment.classList.toggle("projected", location.pathname.startsWith("/screen/"));
  document.body.append(moment);
  for (const act of moment.querySelectorAll(".uc-act")) {
    act.classList.add("playing");
    dispatchEvent(new Event("resize")); // A projector then shrinks the act until it fits.
    for (const beat of /** @type {NodeListOf<HTMLElement>} */ (act.querySelectorAll("[data-hold]"))) {
      beat.classList.add("shown");
      await Promise.race([skipped, sleep(Number(beat.dataset.hold))]);
    }
    act.remove();
  }
  moment.remove();
}

document.addEventListener("page:updated", () => momentsOnPage().forEach(enqueue));

document.addEventListener("keydown", ({ key }) => {
  const skipButton = document.querySelector("body > .uc-moment button");
  if (key === "Escape" && skipButton instanceof HTMLElement) skipButton.click();
});

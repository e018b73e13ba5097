// The word card, which shows its word only while it is held. On one phone the page
// has no word: each hold asks the server, and letting go wipes the answer.

import { send } from "../api.js";
import { say } from "../forms.js";
import { refresh } from "../refresh.js";

const GLANCE_MS = 4000;

// The state is on the root element, where a refresh of the page cannot reset it.
const root = document.documentElement;
let coverTimer = 0;
/** Counts the holds, so that a late answer is not shown in another. */
let hold = 0;

function cover() {
  hold++;
  clearTimeout(coverTimer);
  root.classList.remove("peeking");
  document.querySelector("[data-look] #secret")?.replaceChildren();
}

/** @param {HTMLElement} card */
async function uncover(card) {
  cover();
  root.classList.add("peeking");
  const { look, player, white = "" } = card.dataset;
  const secret = card.querySelector("#secret");
  if (!look || !secret || !card.parentElement) return;
  const asked = hold;
  secret.textContent = "…";
  /** @type {import("../api.js").Reply<{word?: string}>} */
  const reply = await send(look, { playerId: player }, () => asked === hold);
  say(card.parentElement, "error", reply.ok ? "" : reply.error.text);
  if (reply.ok && asked === hold) secret.textContent = reply.data.word ?? white;
  refresh();
}

/** @param {Event} event */
const cardOf = ({ target }) => (target instanceof HTMLElement && target.id === "word" ? target : null);

document.addEventListener("pointerdown", (event) => {
  const card = cardOf(event);
  if (card) uncover(card);
});
document.addEventListener("contextmenu", (event) => cardOf(event) && event.preventDefault());
for (const name of ["pointerup", "pointercancel", "blur", "pagehide"]) addEventListener(name, cover);
for (const name of ["visibilitychange", "submit"]) document.addEventListener(name, cover);

// Keyboards and screen readers cannot hold, so their click shows the word for a moment.
document.addEventListener("click", (event) => {
  const card = cardOf(event);
  if (!card || event.detail > 0) return;
  if (root.classList.contains("peeking")) return cover();
  uncover(card);
  coverTimer = setTimeout(cover, GLANCE_MS);
});

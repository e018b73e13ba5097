// The word card, which shows its word only while it is held. On one phone the page
// has no word: each hold asks the server, and letting go wipes the answer.

import { send, sleep } from "../api.js";
import { say } from "../notices.js";
import { refresh } from "../refresh.js";

const GLANCE_MS = 4000;
// A shorter touch is a tap, or a hand that takes the phone. It asks for no word, and so counts as no look.
const HOLD_MS = 300;

/**
 * One showing of the card. Each is a new object, so that a late answer is not shown in another.
 * @typedef {object} Peek
 * @property {number} timer ends a glance; it is 0 while a finger holds the card
 */

/** @type {Peek | null} null while the card is covered */
let peek = null;

/** The id of the section whose word has been on the screen, on one phone. */
let seenIn = "";

/** The phone goes on only after its holder has seen their word, whatever the server has sent. */
function allowPass() {
  const button = document.querySelector("#pass button");
  if (button?.closest(".uc-pass")?.id === seenIn) button.removeAttribute("disabled");
}

/** @param {Peek | null} next */
function setPeek(next) {
  clearTimeout(peek?.timer);
  peek = next;
  // The class is on the root element, where a refresh of the page cannot reset it.
  document.documentElement.classList.toggle("peeking", peek !== null);
  document.querySelector("[data-look] #secret")?.replaceChildren();
}

const cover = () => setPeek(null);

/**
 * @param {HTMLElement} card
 * @param {Peek} mine
 */
async function uncover(card, mine) {
  setPeek(mine);
  const { look, player, white = "" } = card.dataset;
  const secret = card.querySelector("#secret");
  if (!look || !secret || !card.parentElement) return;
  secret.textContent = "…";
  if (!mine.timer) await sleep(HOLD_MS);
  if (peek !== mine) return;
  /** @type {import("../api.js").Reply<{word?: string}>} */
  const reply = await send(look, { playerId: player }, () => peek === mine);
  if (reply.ok) say(card.parentElement, "error", "");
  else say(card.parentElement, "error", reply.error.text, reply.error.code);
  if (reply.ok && peek === mine) {
    secret.textContent = reply.data.word ?? white;
    seenIn = card.parentElement.id;
    allowPass();
  }
  refresh();
}

/** @param {Event} event */
const cardOf = ({ target }) => (target instanceof HTMLElement && target.id === "word" ? target : null);

document.addEventListener("page:updated", allowPass);
document.addEventListener("pointerdown", (event) => {
  const card = cardOf(event);
  if (card) uncover(card, { timer: 0 });
});
document.addEventListener("contextmenu", (event) => {
  if (cardOf(event)) event.preventDefault();
});
for (const name of ["pointerup", "pointercancel", "blur", "pagehide"]) addEventListener(name, cover);
for (const name of ["visibilitychange", "submit"]) document.addEventListener(name, cover);

// Keyboards and screen readers cannot hold, so their click shows the word for a moment.
document.addEventListener("click", (event) => {
  const card = cardOf(event);
  if (!card || event.detail > 0) return;
  if (peek) cover();
  else uncover(card, { timer: setTimeout(cover, GLANCE_MS) });
});

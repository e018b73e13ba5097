// What the server cannot do for the player's page: the word card, a nudge when
// it is their move, and keeping up with idle time and rematches.

import { refresh } from "../refresh.js";

const root = document.documentElement;
const GLANCE_MS = 4000;

// The state is on the root element, where a refresh of the page cannot reset it.
let coverTimer = 0;
/** @param {boolean} shown */
function peek(shown) {
  clearTimeout(coverTimer);
  root.classList.toggle("peeking", shown);
}

/** @param {Event} event */
const onCard = ({ target }) => target instanceof Element && target.id === "word";

document.addEventListener("pointerdown", (event) => onCard(event) && peek(true));
document.addEventListener("contextmenu", (event) => onCard(event) && event.preventDefault());
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => peek(false));
// Keyboards and screen readers cannot hold, so their click shows the word for a moment.
document.addEventListener("click", (event) => {
  if (!onCard(event) || event.detail > 0) return;
  peek(!root.classList.contains("peeking"));
  coverTimer = setTimeout(peek, GLANCE_MS, false);
});

let idleTimer = 0;
let move = document.querySelector(".uc-move")?.id;
let phase = document.getElementById("game")?.dataset.phase;
// A host may open an old control page on purpose. A player's old page is a phone that slept.
const stays = new URLSearchParams(location.search).has("stay") || (location.pathname.startsWith("/control/") && !!document.getElementById("next"));

function keepUp() {
  const next = document.getElementById("next");
  if (next instanceof HTMLAnchorElement && !stays) return location.replace(next.href);

  const game = document.getElementById("game");
  clearTimeout(idleTimer);
  // Timers overflow after 24 days, and a lobby can be scheduled further ahead.
  if (game?.dataset.idle) idleTimer = setTimeout(refresh, Math.min(Number(game.dataset.idle), 3_600_000));

  const form = document.querySelector(".uc-move");
  const myMove = form && form.id !== move;
  if (myMove || game?.dataset.phase !== phase) document.getElementById("banner")?.scrollIntoView({ block: "nearest" });
  if (myMove) {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
    // On a phone the keyboard would cover the clues that the player is reading.
    if (matchMedia("(pointer: fine)").matches) /** @type {HTMLElement | null} */ (form.querySelector("[name=text]"))?.focus();
  }
  [move, phase] = [form?.id, game?.dataset.phase];
}

document.addEventListener("page:updated", keepUp);
document.addEventListener("visibilitychange", () => {
  peek(false);
  if (!document.hidden) refresh();
});
keepUp();

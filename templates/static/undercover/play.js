// What the server cannot do for the player's page: a nudge when it is their
// move, and keeping up with idle time and rematches.

import { hasDraft } from "../drafts.js";
import { refresh } from "../refresh.js";
import "./card.js";
import { momentsPlayed } from "./moment.js";

// A host may open an old control page on purpose. A player's old page is a phone that slept.
const stays =
  new URLSearchParams(location.search).has("stay") ||
  (location.pathname.startsWith("/control/") && !!document.getElementById("next"));

/**
 * Goes to the next game, unless a judge is typing its words. Whoever is looking
 * at the reveal is taken along by the host, but not by another player.
 * @param {string} selector
 */
async function follow(selector) {
  await momentsPlayed();
  const [next, again] = [document.querySelector(selector), document.getElementById("again")];
  if (next instanceof HTMLAnchorElement && !stays && !(again instanceof HTMLFormElement && hasDraft(again)))
    location.replace(next.href);
}

let idleTimer = 0;
/** Counts down to when the player may step in. @param {number} idleAt */
function awaitIdle(idleAt) {
  const left = idleAt - performance.now();
  if (left <= 0) return void refresh();
  const seconds = Math.floor(left / 1000);
  const clock = document.querySelector("[data-idle-clock]");
  if (clock) clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  idleTimer = setTimeout(awaitIdle, Math.min(left, 1000), idleAt);
}

/** Marks the chosen row and its form's button. */
function markChoice() {
  for (const element of document.querySelectorAll(".uc-choice, .uc-cast")) {
    const within = element instanceof HTMLButtonElement ? element.form : element;
    element.classList.toggle("picked", !!within?.querySelector(":checked"));
  }
}

const sceneNow = () =>
  `${document.getElementById("game")?.dataset.phase} ${document.querySelector(".uc-pass, [id^=call-]")?.id}`;
let scene = sceneNow();
let move = document.querySelector(".uc-move")?.id;

function keepUp() {
  const idle = document.getElementById("game")?.dataset.idle;
  clearTimeout(idleTimer);
  if (idle) awaitIdle(performance.now() + Number(idle));
  markChoice();

  const form = document.querySelector(".uc-move");
  const myMove = form && form.id !== move;
  if (myMove || sceneNow() !== scene) document.querySelector("#banner, .uc-pass")?.scrollIntoView({ block: "nearest" });
  if (myMove) {
    if ("userActivation" in navigator && navigator.userActivation.hasBeenActive) navigator.vibrate?.(80);
    // On a phone the keyboard would cover the clues that the player is reading.
    if (matchMedia("(pointer: fine)").matches)
      /** @type {HTMLElement | null} */ (form.querySelector("[name=text]"))?.focus();
  }
  [move, scene] = [form?.id, sceneNow()];
}

document.addEventListener("change", markChoice);
document.addEventListener("page:updated", () => {
  keepUp();
  follow("#next[data-follow]");
});
document.addEventListener("visibilitychange", () => document.hidden || refresh());
keepUp();
follow("#next");

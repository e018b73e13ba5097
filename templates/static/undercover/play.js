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
  const next = document.querySelector(selector);
  const again = document.getElementById("again");
  const typing = again instanceof HTMLFormElement && hasDraft(again);
  if (next instanceof HTMLAnchorElement && !stays && !typing) location.replace(next.href);
}

/**
 * @typedef {object} State
 * @property {string} scene changes with the phase, and when the one phone is passed on
 * @property {string | undefined} move the id of the form that waits for the player's move
 * @property {number} idleTimer the next tick of the countdown
 */

/** @type {State} */
let state = { scene: sceneOnPage(), move: document.querySelector(".uc-move")?.id, idleTimer: 0 };

/** @param {Partial<State>} changes */
function update(changes) {
  state = { ...state, ...changes };
}

function sceneOnPage() {
  const phase = document.getElementById("game")?.dataset.phase;
  const onePhoneStep = document.querySelector(".uc-pass, [id^=call-]")?.id;
  return `${phase} ${onePhoneStep}`;
}

/**
 * Counts down to when the player may step in.
 * @param {number} idleAt
 */
function countDown(idleAt) {
  const left = idleAt - performance.now();
  if (left <= 0) {
    refresh();
    return;
  }
  const seconds = Math.floor(left / 1000);
  const clock = document.querySelector("[data-idle-clock]");
  if (clock) clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  update({ idleTimer: setTimeout(countDown, Math.min(left, 1000), idleAt) });
}

/** Marks the chosen row and its form's button. */
function markChoice() {
  for (const element of document.querySelectorAll(".uc-choice, .uc-cast")) {
    const within = element instanceof HTMLButtonElement ? element.form : element;
    element.classList.toggle("picked", !!within?.querySelector(":checked"));
  }
}

/** @param {Element} form the one that now waits for the player's move */
function nudge(form) {
  if ("userActivation" in navigator && navigator.userActivation.hasBeenActive) navigator.vibrate?.(80);
  const field = form.querySelector("[name=text]");
  // On a phone the keyboard would cover the clues that the player is reading.
  if (field instanceof HTMLElement && matchMedia("(pointer: fine)").matches) field.focus();
}

function keepUp() {
  const idle = document.getElementById("game")?.dataset.idle;
  clearTimeout(state.idleTimer);
  if (idle) countDown(performance.now() + Number(idle));
  markChoice();

  const form = document.querySelector(".uc-move");
  const scene = sceneOnPage();
  const newMove = form !== null && form.id !== state.move;
  if (newMove || scene !== state.scene) {
    document.querySelector("#banner, .uc-pass")?.scrollIntoView({ block: "nearest" });
  }
  if (newMove) nudge(form);
  update({ scene, move: form?.id });
}

document.addEventListener("change", markChoice);
document.addEventListener("page:updated", () => {
  keepUp();
  follow("#next[data-follow]");
});
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) refresh();
});
keepUp();
follow("#next");

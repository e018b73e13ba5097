// What the server cannot do for the player's page: a nudge when it is their
// move, and keeping up with idle time.

import { refresh } from "../refresh.js";
import "./card.js";
import "./rematch.js";

/**
 * @typedef {object} State
 * @property {string} scene changes with the phase, the podium, and when the one phone is passed on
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
  return `${phase} ${onePhoneStep} ${!!document.getElementById("podium")}`;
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

function markChoice() {
  for (const row of document.querySelectorAll(".uc-choice")) {
    row.classList.toggle("picked", !!row.querySelector(":checked"));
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
document.addEventListener("page:updated", keepUp);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) refresh();
});
keepUp();

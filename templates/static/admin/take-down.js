// Asks before a takedown. The players are counted at the press, since the list reads no match.

import { send } from "../api.js";
import { number } from "../language.js";

/** @typedef {{players: number, roll?: {absent: number}, next?: string}} Head */

/**
 * Counts the seats of the room's latest match, which is the one that a takedown ends.
 * @param {string} id any match of the room
 * @returns {Promise<number | null>} null if a match cannot be read, which must not stop its takedown
 */
async function playersInRoom(id) {
  /** @type {import("../api.js").Reply<Head>} */
  const reply = await send(`/api/matches/${id}`, null, () => false);
  if (!reply.ok) return null;
  const { players, roll, next } = reply.data;
  return next ? playersInRoom(next) : players + (roll?.absent ?? 0);
}

/** @param {HTMLFormElement} form */
async function ask(form) {
  const players = await playersInRoom(form.dataset.takeDown ?? "");
  const crowd =
    players === null ? "" : `, whose latest game has ${number(players)} ${players === 1 ? "player" : "players"}`;
  const outcome = "The room ends now, and all its names, texts, links and pictures are erased. That cannot be undone.";
  return confirm(`Take down “${form.dataset.name}”${crowd}? ${outcome}`);
}

document.addEventListener("api:send", (event) => {
  const form = event.target;
  if (form instanceof HTMLFormElement && form.dataset.takeDown) {
    /** @type {CustomEvent} */ (event).detail.allowed = ask(form);
  }
});

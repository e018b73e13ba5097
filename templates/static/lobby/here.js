// Says by itself that a player is here, while their page is visible and the view has a roll.
//
// A page answers at once when it is opened or looked at again. What reaches a whole hall
// in one instant, such as a roll call, is answered at a random moment, and a rematch
// that follows soon after its match is not answered at all.
//
// It hears "live:view", and "roll:view" from a page that stays behind on an earlier match.

import { send } from "../api.js";

/** @typedef {{id: string, players: number, next?: string, roll?: {calls: number, open: boolean, absent: number}}} View */

// Ten thousand have answered within the ten seconds that a start waits for enough players.
const SPREAD_MS_PER_SEAT = 0.8;
// An answer lasts for an hour.
const RENEW_MS = 25 * 60 * 1000;
const RETRY_MS = 10000;

let state = {
  view: /** @type {View | null} */ (null),
  /** Names the match and the call that were last seen to be open. */
  call: "",
  /** When an answer is owed, by performance.now. */
  dueAt: 0,
  /** A removed player is refused, and answers again once their seat changes. */
  refused: false,
  timer: 0,
};

/** @param {Partial<typeof state>} changes */
function update(changes) {
  state = { ...state, ...changes };
}

/** @param {number} waitMs */
function answerIn(waitMs) {
  update({ dueAt: performance.now() + waitMs });
  plan();
}

const renewLater = () => answerIn(RENEW_MS * (1 + Math.random() / 2));

function plan() {
  clearTimeout(state.timer);
  const canAnswer = state.view?.roll && !document.hidden && document.getElementById("seat");
  if (canAnswer) update({ timer: setTimeout(answer, state.dueAt - performance.now()) });
}

async function answer() {
  renewLater();
  /** @type {import("../api.js").Reply<{late?: boolean}>} */
  const reply = await send(`/api/matches/${state.view?.id}/here`, { automatic: true });
  update({ refused: !reply.ok });
  if (reply.ok && reply.data.late) document.dispatchEvent(new Event("seat:changed"));
  if (!reply.ok && ![401, 403].includes(reply.status)) answerIn(RETRY_MS * (1 + Math.random()));
}

/** @param {Event} event */
function onView(event) {
  const view = /** @type {CustomEvent<View>} */ (event).detail;
  if (view.next) return;
  const { roll } = view;
  const call = roll?.open ? `${view.id} ${roll.calls}` : state.call;
  const isNewCall = call !== state.call && state.view !== null;
  update({ view, call });
  if (roll && isNewCall) answerIn(Math.random() * (view.players + roll.absent) * SPREAD_MS_PER_SEAT);
  else if (!roll && state.dueAt <= performance.now()) renewLater();
  else plan();
}

document.addEventListener("live:view", onView);
document.addEventListener("roll:view", onView);
document.addEventListener("visibilitychange", () => answerIn(0));
document.addEventListener("seat:changed", () => {
  if (state.refused) answerIn(0);
});

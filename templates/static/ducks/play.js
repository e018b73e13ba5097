// The player's page of Ducks. It works out the player's fate from their own
// confirmed move and the public result, so that a hall of phones does not ask
// the server all at once. It asks only when it cannot know.

import { send } from "../api.js";
import { t } from "../language.js";
import { watch } from "../live.js";
import { draw } from "./draw.js";

/** @typedef {import("./draw.js").Option} Option */
/** @typedef {import("./draw.js").View} View */
/** @typedef {import("./draw.js").Award} Award */

const root = /** @type {HTMLElement} */ (document.getElementById("game"));
/** @type {{view: View, award: Award | null}} */
const start = JSON.parse(root.dataset.state ?? "");
/** @type {import("./draw.js").State} */
const state = { ...blank(start.view), award: start.award, previous: start.view.previous };
const url = () => `/api/matches/${state.view.id}`;

/** @param {View} view */
function blank(view) {
  return {
    view,
    you: view.you,
    award: null,
    unsure: false,
    sending: null,
    problem: "",
    claimProblem: "",
    moved: false,
    nextStarted: false,
  };
}

/** The player's confirmed choices, by round. @type {Map<number, Option>} */
const confirmed = new Map();
/** The last round whose result is reflected in state.you. */
let judged = 0;
/** Counts moves sent, so that an answer from before one is not taken for news. */
let moves = 0;
/** The round of a move that may or may not have arrived, such as one sent just before a reload. */
let doubtful = start.view.round;
/** A page that opens after a rematch is there to show the result. */
const stays = !!start.view.next;
/** Whether the page has acted on a rematch. */
let following = false;
/** The latest version whose frame was set aside for its texts. */
let setAside = 0;
/** The room knows this browser's person, even if they have no seat in this match. */
const seat = document.getElementById("seat");
/** Whether they may be out of the room, which a finished match does not show. */
let mayBeOut = seat?.dataset.removed !== undefined;

// Milliseconds for each player, over which a hall spreads a request that all its phones make.
const SOON = 0.4;
const FOLLOW = 0.2;

/**
 * The last round that can have a result. The start forgets the practice rounds before it.
 * @param {View} view
 */
const lastClosed = (view) => view.lastRound?.round ?? Math.max(0, view.round - 1);

/** @param {View} view a view with the server's word on the player */
function adopt(view) {
  state.moved ||= !!state.you && !view.you;
  state.you = view.you;
  judged = lastClosed(view);
  if (view.you?.choice) confirmed.set(view.round, view.you.choice);
}

function redraw() {
  if (state.you) state.you.choice = confirmed.get(state.view.round) ?? null;
  draw(state);
  document.dispatchEvent(new CustomEvent("seat:held", { detail: !!state.you && state.you.status !== "removed" }));
  // A prize keeps its winner here, where its code and link are.
  if (!state.view.next || !seat || state.moved || state.unsure || following) return;
  following = true;
  if (stays && !state.you) return;
  if (stays || state.you?.prize) awaitStart(state.view.next);
  else setTimeout(follow, Math.random() * state.view.players * FOLLOW, state.view.next);
}

/** Turns the page's stream to another match, whose first view begins it here. @param {string} id */
const follow = (id) => document.dispatchEvent(new CustomEvent("live:switch", { detail: id }));

/**
 * A rematch seats everyone who is in the room, under the same id and name, so most have nothing to ask.
 * @param {View} view
 */
function begin(view) {
  const {
    you,
    view: { id },
  } = state;
  Object.assign(state, blank(view), { previous: id });
  confirmed.clear();
  [judged, doubtful, setAside, following] = [0, view.round, 0, false];
  const seated = !!you && you.status !== "removed" && !mayBeOut;
  mayBeOut = false;
  if (seated)
    state.you = {
      playerId: you.playerId,
      name: you.name,
      status: "alive",
      choice: null,
      rank: null,
      streak: 0,
      playedBefore: true,
    };
  state.unsure = !seated || view.phase !== "lobby";
  if (state.unsure) ask(view.players * SOON);
}

/**
 * Whoever stays behind has a seat in the next game too, and would be a duck there.
 * @param {string} next
 */
function awaitStart(next) {
  const switchTo = watch(
    `/api/matches/${next}`,
    0,
    (frame) => {
      const view = /** @type {View} */ (frame);
      if (view.next) switchTo(`/api/matches/${view.next}`);
      state.nextStarted = !view.practice && ["choosing", "results", "paused"].includes(view.phase);
      if (!state.nextStarted || stays) return draw(state);
      switchTo("");
      follow(view.id);
    },
    () => {},
  );
}

let asking = false;
let askAgain = false;
let askAt = Infinity;
let askTimer = 0;

/**
 * Asks at a random moment, unless a question is due before it.
 * @param {number} withinMs
 */
function ask(withinMs) {
  const waitMs = Math.random() * withinMs;
  if (performance.now() + waitMs >= askAt) return;
  askAt = performance.now() + waitMs;
  clearTimeout(askTimer);
  askTimer = setTimeout(askNow, waitMs);
}

async function askNow() {
  clearTimeout(askTimer);
  askAt = Infinity;
  askAgain = true;
  if (asking) return;
  asking = true;
  while (askAgain) {
    askAgain = false;
    const before = moves;
    /** @type {import("../api.js").Reply<View>} */
    const reply = await send(url(), null, () => true);
    if (!reply.ok) {
      if (reply.status !== 404) ask(10000);
      break;
    }
    const older = reply.data.version < state.view.version;
    const behind =
      older &&
      (lastClosed(reply.data) < lastClosed(state.view) ||
        (state.view.phase === "finished" && reply.data.phase !== "finished"));
    if (behind || before !== moves || reply.data.id !== state.view.id) {
      askAgain = true;
      continue;
    }
    adopt(reply.data);
    if (!older) state.view = reply.data;
    state.unsure = false;
    redraw();
  }
  asking = false;
}

/** @param {View} view */
function judge(view) {
  const { you } = state;
  const result = view.lastRound;
  if (!result) judged = lastClosed(view);
  if (!you || !result || result.round <= judged) return;
  const choice = confirmed.get(result.round);
  const lost = result.out.includes(choice ?? "duck");
  const perhapsIdledOut = !!result.idleOut && you.status === "alive" && !choice && !lost;
  if (
    result.round > judged + 1 ||
    doubtful === result.round ||
    state.sending?.round === result.round ||
    perhapsIdledOut
  ) {
    state.unsure = true;
    ask(view.players * SOON);
    return;
  }
  judged = result.round;
  you.lastChoice = choice;
  if (result.practice) return;
  you.idleRounds = choice ? 0 : (you.idleRounds ?? 0) + 1;
  if (you.status === "ghost") you.streak = choice && !lost && !view.losing?.[choice] ? you.streak + 1 : 0;
  else if (you.status === "alive" && lost)
    Object.assign(you, { status: "ghost", outIn: result.round, outWith: choice });
}

/**
 * Asks for the rank, and for a prize that was passed on just before the page would leave for a rematch.
 * @param {View} before
 * @param {View} view
 * @param {import("./draw.js").You} you
 */
function enquire(before, view, you) {
  // A prize passes to the best rank without one, so it reaches only this far down.
  const reach = (view.prizes?.slice(-1)[0]?.rank ?? 0) + (view.prizesPassed ?? 0) + (view.bots ?? 0);
  if (view.phase === "finished" && before.phase !== "finished") {
    state.unsure = true;
    ask(view.winner?.playerId === you.playerId ? 0 : view.players * SOON);
  } else if (view.next && view.prizesPassed !== before.prizesPassed && you.rank && you.rank <= reach) {
    state.unsure = true;
    ask(Math.min(reach, view.players) * SOON);
  }
}

/** @param {View} view */
function onView(view) {
  if (view.id !== state.view.id) begin(view);
  const before = state.view;
  if (view.version < before.version) return;
  // Only an erasure or private results give a match another name, and only the server knows what this viewer may see.
  if (view.name !== before.name) {
    if (view.version > setAside) ask(view.players * SOON);
    setAside = view.version;
    return;
  }
  state.view = view;
  if (view.round !== before.round) state.problem = "";
  judge(view);
  if (state.you) enquire(before, view, state.you);
  redraw();
}

/**
 * Sends a round's moves one at a time, so that the last tap wins. Each names its
 * round, so a late one is refused, and neither lands in the next nor holds it up.
 * @param {Option} choice
 */
async function choose(choice) {
  const { phase, round } = state.view;
  if (phase !== "choosing" || !state.you || state.you.status === "removed") return;
  const busy = state.sending?.round === round;
  state.sending = { round, choice };
  state.problem = "";
  redraw();
  if (busy) return;
  while (state.sending?.round === round) {
    /** @type {{round: number, choice: Option}} */
    const move = state.sending;
    let retried = false;
    moves++;
    const reply = await send(
      `${url()}/choice`,
      move,
      () => (retried = true) && state.sending === move && state.view.round === round,
    );
    moves++;
    // A try that timed out may still arrive, even after a later one.
    if (retried) doubtful = Math.max(doubtful, round);
    if (reply.ok) confirmed.set(round, move.choice);
    if (state.sending === move) {
      state.sending = null;
      if (!reply.ok) state.problem = lastClosed(state.view) >= round ? t("ducks.phone.tooLate") : reply.error.text;
      if (!reply.ok) askNow();
    }
    redraw();
  }
}

async function claim() {
  /** @type {import("../api.js").Reply<Award>} */
  const reply = await send(`${url()}/claim`, {});
  state.claimProblem = reply.ok ? "" : reply.error.text;
  if (reply.ok || reply.status === 410) state.award = reply.ok ? reply.data : null;
  if (reply.ok && state.you) state.you.claimed = true;
  redraw();
}

const cells = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-option]"))];
for (const cell of cells)
  cell.querySelector("button")?.addEventListener("click", () => choose(/** @type {Option} */ (cell.dataset.option)));
document.getElementById("claim")?.addEventListener("click", claim);
document.addEventListener("live:view", (event) => onView(/** @type {CustomEvent<View>} */ (event).detail));
document.addEventListener("seat:changed", async () => {
  state.unsure ||= state.view.phase === "finished";
  mayBeOut ||= state.view.phase === "finished" || state.view.phase === "cancelled";
  await askNow();
  if (state.award && state.you) claim(); // An erasure takes a claimed prize's secrets back.
});
// While this tab was away the player may have moved in another.
document.addEventListener("visibilitychange", () => state.you && !document.hidden && askNow());
// Tabs side by side are all visible, so each tells the others of its moves.
if (state.you && "BroadcastChannel" in window) {
  const tabs = new BroadcastChannel(`parlor-${state.you.playerId}`);
  tabs.onmessage = () => {
    doubtful = state.view.round;
    setTimeout(askNow, 300);
  };
  root.querySelector(".options")?.addEventListener("click", () => tabs.postMessage("moved"));
}
adopt(start.view);
redraw();

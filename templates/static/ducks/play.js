// The player's page of Ducks. It works out the player's fate from their own
// confirmed move and the public result, so that a hall of phones does not ask
// the server all at once. It asks only when it cannot know.

import { send } from "../api.js";
import { t } from "../language.js";
import { watch } from "../live.js";
import { draw } from "./draw.js";
import { fate } from "./fate.js";

/** @import {Award, MatchState, Move, Option, State, View, You} from "./types.js" */
/** @import {Reply} from "../api.js" */

// A request that every phone makes is spread over so many milliseconds for each player.
const ASK_MS_PER_PLAYER = 0.4;
const FOLLOW_MS_PER_PLAYER = 0.2;
const RETRY_MS = 10000;
const OTHER_TAB_MS = 300; // for another tab's move to reach the server
// How long the projector's finale keeps the winner back, in cast.css. A removal has no prelude.
const PRELUDE_MS = 4000;
const PODIUM_MS = 1600;

const root = /** @type {HTMLElement} */ (document.getElementById("game"));
/** It is there if the room knows this browser's person, even one without a seat in this match. */
const seat = document.getElementById("seat");
/** @type {{view: View, award: Award | null}} */
const start = JSON.parse(root.dataset.state ?? "");
/** Such a page is there to show the result, so it leaves only for a game whose start it sees. */
const openedAfterRematch = !!start.view.next;

/** @type {Readonly<State>} */
let state = {
  ...newMatchState(start.view),
  award: start.award,
  previous: start.view.previous,
  mayBeRemoved: seat?.dataset.removed !== undefined,
  record: start.view.record,
  moveSteps: 0,
  asking: false,
  askAgain: false,
  askAt: Infinity,
  askTimer: 0,
};

/**
 * The only place where the state changes.
 * @param {Partial<State>} changes
 */
function update(changes) {
  state = { ...state, ...changes };
}

/**
 * @param {View} view
 * @returns {MatchState}
 */
function newMatchState(view) {
  return {
    view,
    you: view.you,
    unsure: false,
    confirmed: {},
    sending: null,
    judgedRound: 0,
    doubtfulRound: view.round,
    skippedVersion: 0,
    problem: "",
    award: null,
    claimProblem: "",
    moved: false,
    following: false,
    nextStarted: false,
    suspense: false,
  };
}

const matchURL = () => `/api/matches/${state.view.id}`;
const isSeated = () => !!state.you && state.you.status !== "removed";

/**
 * The last round that can have a result. The start forgets the practice rounds before it.
 * @param {View} view
 */
const lastClosed = (view) => view.lastRound?.round ?? Math.max(0, view.round - 1);

/**
 * A page that sees the finish happen names the winner when the projector does.
 * @param {View} view
 */
function takeView(view) {
  const finishes = view.phase === "finished" && state.view.phase !== "finished";
  update({ view });
  if (!finishes) return;
  update({ suspense: true });
  setTimeout(endSuspense, (view.decidedBy === "removal" ? 0 : PRELUDE_MS) + PODIUM_MS);
}

function endSuspense() {
  update({ suspense: false });
  redraw();
}

/** @param {Move} move */
function confirmMove({ round, choice }) {
  update({ confirmed: { ...state.confirmed, [round]: choice } });
}

/** @param {View} view a view with the server's word on the player */
function adopt(view) {
  update({
    you: view.you,
    moved: !view.you && (state.moved || !!state.you),
    judgedRound: lastClosed(view),
  });
  if (view.record) update({ record: view.record });
  if (view.you?.choice) confirmMove({ round: view.round, choice: view.you.choice });
}

function redraw() {
  const { view, you, confirmed } = state;
  if (you) update({ you: { ...you, choice: confirmed[view.round] ?? null } });
  draw(state);
  // A record with one more win would give the finale away.
  if (state.record && !state.suspense) document.dispatchEvent(new CustomEvent("seat:record", { detail: state.record }));
  document.dispatchEvent(new CustomEvent("seat:held", { detail: isSeated() }));
  if (view.next) onRematch(view.next);
}

// Following a rematch.

/** @param {string} next */
function onRematch(next) {
  const { view, you } = state;
  if (!seat || state.moved || state.unsure || state.following) return;
  update({ following: true });
  if (openedAfterRematch && !you) return;
  // A prize keeps its winner here, where its code and link are.
  if (openedAfterRematch || you?.prize) awaitStart(next);
  else setTimeout(follow, Math.random() * view.players * FOLLOW_MS_PER_PLAYER, next);
}

/**
 * Turns the page's stream to another match, whose first view then calls beginMatch.
 * @param {string} id
 */
function follow(id) {
  document.dispatchEvent(new CustomEvent("live:switch", { detail: id }));
}

/**
 * Whoever stays behind has a seat in the next match too, and would be a duck there unawares.
 * @param {string} next
 */
function awaitStart(next) {
  const switchTo = watch(`/api/matches/${next}`, 0, onNextView, () => {});
  // Yesterday's tab, loaded again in the lobby, answers the roll, so it must come along too.
  let followsStart = !openedAfterRematch;

  /** @param {object} frame */
  function onNextView(frame) {
    const view = /** @type {View} */ (frame);
    if (view.next) switchTo(`/api/matches/${view.next}`);
    document.dispatchEvent(new CustomEvent("roll:view", { detail: view }));
    update({ nextStarted: !view.practice && ["choosing", "results", "paused"].includes(view.phase) });
    followsStart ||= view.phase === "lobby" || !!view.practice;
    if (state.nextStarted && followsStart) {
      switchTo("");
      follow(view.id);
    } else {
      draw(state);
    }
  }
}

/**
 * A rematch seats everyone who is in the room, under the same id and name, so most have nothing to ask.
 * @param {View} view
 */
function beginMatch(view) {
  const carried = isSeated() && !state.mayBeRemoved ? state.you : undefined;
  update({
    ...newMatchState(view),
    you: carried ? reseated(carried) : view.you,
    unsure: !carried || view.phase !== "lobby",
    previous: state.view.id,
    mayBeRemoved: false,
  });
  if (state.unsure) askWithin(view.players * ASK_MS_PER_PLAYER);
}

/**
 * @param {You} you
 * @returns {You}
 */
function reseated({ playerId, name }) {
  return { playerId, name, status: "alive", choice: null, rank: null, streak: 0, playedBefore: true };
}

// Asking the server.

/**
 * Asks at a random moment, unless a question is due before it.
 * @param {number} withinMs
 */
function askWithin(withinMs) {
  const waitMs = Math.random() * withinMs;
  const askAt = performance.now() + waitMs;
  if (askAt >= state.askAt) return;
  clearTimeout(state.askTimer);
  update({ askAt, askTimer: setTimeout(askNow, waitMs) });
}

/** Asks for the player's own view, one request at a time. */
async function askNow() {
  clearTimeout(state.askTimer);
  update({ askAt: Infinity, askAgain: true });
  if (state.asking) return;
  update({ asking: true });
  while (state.askAgain) {
    update({ askAgain: false });
    const { moveSteps } = state;
    /** @type {Reply<View>} */
    const reply = await send(matchURL(), null, () => true);
    if (!reply.ok) {
      if (reply.status !== 404) askWithin(RETRY_MS);
      break;
    }
    if (moveSteps !== state.moveSteps || isStale(reply.data)) update({ askAgain: true });
    else onOwnView(reply.data);
  }
  update({ asking: false });
}

/**
 * Whether an answer lacks a rematch, a result or a finish that the stream has brought since.
 * @param {View} answer
 */
function isStale(answer) {
  const { view } = state;
  if (answer.id !== view.id) return true;
  if (answer.version >= view.version) return false;
  return lastClosed(answer) < lastClosed(view) || (view.phase === "finished" && answer.phase !== "finished");
}

/** @param {View} view */
function onOwnView(view) {
  adopt(view);
  if (view.version >= state.view.version) takeView(view);
  update({ unsure: false });
  redraw();
}

/**
 * Shows no verdict until the server has given one.
 * @param {number} askers how many phones are about to ask
 */
function becomeUnsure(askers) {
  update({ unsure: true });
  askWithin(askers * ASK_MS_PER_PLAYER);
}

// The public stream.

/** @param {View} view */
function onPublicView(view) {
  if (view.id !== state.view.id) beginMatch(view);
  const before = state.view;
  if (view.version < before.version) return;
  // After the lobby only an erasure or private results give a match another name, and only the server knows what this viewer may see.
  if (view.name !== before.name && view.phase !== "lobby") {
    if (view.version > state.skippedVersion) askWithin(view.players * ASK_MS_PER_PLAYER);
    update({ skippedVersion: view.version });
    return;
  }
  takeView(view);
  clearOutdatedProblems(before);
  judgeLastRound();
  askForStanding(before);
  redraw();
}

/**
 * A refusal goes with its cause: the round, the pause, or the silence of the server.
 * @param {View} before
 */
function clearOutdatedProblems(before) {
  const { round, phase } = state.view;
  const resumed = before.phase === "paused" && phase !== "paused";
  if (round !== before.round || resumed || phase === "finished") update({ problem: "" });
  if (state.claimProblem === t("site.unreachable")) update({ claimProblem: "" });
}

function judgeLastRound() {
  const { view, you, judgedRound } = state;
  const result = view.lastRound;
  if (!result) update({ judgedRound: lastClosed(view) });
  if (!you || !result || result.round <= judgedRound) return;
  const missedRound = result.round > judgedRound + 1;
  const moveInDoubt = result.round === state.doubtfulRound || result.round === state.sending?.round;
  const after = fate(you, state.confirmed[result.round], result, view.losing);
  if (missedRound || moveInDoubt || !after) becomeUnsure(view.players);
  else update({ you: after, judgedRound: result.round });
}

/**
 * Asks for the rank, and for a prize that was passed on just before the page would leave for a rematch.
 * @param {View} before
 */
function askForStanding(before) {
  const { view, you } = state;
  if (!you) return;
  if (view.phase === "finished" && before.phase !== "finished") {
    const won = view.winner?.playerId === you.playerId;
    becomeUnsure(won ? 0 : view.players);
  } else if (view.next && view.prizesPassed !== before.prizesPassed) {
    // A prize passes to the best rank without one, so it reaches only this far down, unless it passes over earlier winners.
    const reach = (view.prizes?.slice(-1)[0]?.rank ?? 0) + (view.prizesPassed ?? 0) + (view.bots ?? 0);
    if (view.onePrizeEach) becomeUnsure(view.players);
    else if (you.rank && you.rank <= reach) becomeUnsure(Math.min(reach, view.players));
  }
}

// The player's actions.

/**
 * Sends a round's moves one at a time, so that the last tap wins. Each names its
 * round, so a late one is refused, and neither lands in the next nor holds it up.
 * @param {Option} choice
 */
async function choose(choice) {
  const { phase, round } = state.view;
  if (phase !== "choosing" || !isSeated()) return;
  const busy = state.sending?.round === round;
  update({ sending: { round, choice }, problem: "" });
  redraw();
  if (busy) return;
  while (state.sending?.round === round) await sendMove(state.sending);
}

/** @param {Move} move */
async function sendMove(move) {
  function shouldRetry() {
    // A try that timed out may still arrive, even after a later one.
    update({ doubtfulRound: Math.max(state.doubtfulRound, move.round) });
    return state.sending === move && state.view.round === move.round;
  }

  update({ moveSteps: state.moveSteps + 1 });
  const reply = await send(`${matchURL()}/choice`, move, shouldRetry);
  update({ moveSteps: state.moveSteps + 1 });
  if (reply.ok) confirmMove(move);
  const isLatest = state.sending === move;
  if (isLatest) update({ sending: null });
  if (isLatest && !reply.ok) {
    const tooLate = lastClosed(state.view) >= move.round;
    update({ problem: tooLate ? t("ducks.phone.tooLate") : reply.error.text });
    askNow();
  }
  redraw();
}

async function claim() {
  /** @type {Reply<Award>} */
  const reply = await send(`${matchURL()}/claim`, {});
  if (reply.ok) {
    update({ award: reply.data, claimProblem: "", you: state.you && { ...state.you, claimed: true } });
  } else {
    const gone = reply.status === 410;
    update({ award: gone ? null : state.award, claimProblem: reply.error.text });
  }
  redraw();
}

async function onSeatChanged() {
  const { phase } = state.view;
  if (phase === "finished") update({ unsure: true });
  if (phase === "finished" || phase === "cancelled") update({ mayBeRemoved: true });
  await askNow();
  if (state.award && state.you) claim(); // An erasure takes a claimed prize's secrets back.
}

for (const cell of root.querySelectorAll("[data-option]")) {
  const option = /** @type {Option} */ (cell.getAttribute("data-option"));
  cell.querySelector("button")?.addEventListener("click", () => choose(option));
}
document.getElementById("claim")?.addEventListener("click", claim);
document.addEventListener("live:view", (event) => onPublicView(/** @type {CustomEvent<View>} */ (event).detail));
document.addEventListener("seat:changed", onSeatChanged);
document.addEventListener("visibilitychange", () => {
  // While this tab was away the player may have moved in another.
  if ((state.you || state.moved) && !document.hidden) askNow();
});
// Tabs side by side are all visible, so each tells the others of its moves.
if (state.you && "BroadcastChannel" in window) {
  const tabs = new BroadcastChannel(`parlor-${state.you.playerId}`);
  tabs.onmessage = () => {
    update({ doubtfulRound: state.view.round });
    setTimeout(askNow, OTHER_TAB_MS);
  };
  root.querySelector(".options")?.addEventListener("click", () => tabs.postMessage("moved"));
}
adopt(start.view);
redraw();

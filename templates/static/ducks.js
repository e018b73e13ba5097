// The player's page of Ducks. It works out the player's fate from their own
// confirmed move and the public result, so that a hall of phones does not ask
// the server all at once. It asks only when it cannot know.

import { send, sentence, sleep } from "./api.js";
import { draw } from "./ducks-draw.js";

/** @typedef {import("./ducks-draw.js").Option} Option */
/** @typedef {import("./ducks-draw.js").View} View */
/** @typedef {import("./ducks-draw.js").Award} Award */

const root = /** @type {HTMLElement} */ (document.getElementById("game"));
/** @type {{view: View, award: Award | null}} */
const start = JSON.parse(root.dataset.state ?? "");
const url = `/api/matches/${start.view.id}`;
/** @type {import("./ducks-draw.js").State} */
const state = { ...start, you: start.view.you, unsure: false, sending: null, problem: "", claimProblem: "" };

/** The player's confirmed choices, by round. @type {Map<number, Option>} */
const confirmed = new Map();
/** The last round whose result is reflected in state.you. */
let judged = 0;
/** Counts moves sent, so that an answer from before one is not taken for news. */
let moves = 0;
/** The round of a move that may or may not have arrived. */
let doubtful = 0;

/** @param {View} view a view with the server's word on the player */
function adopt(view) {
  state.you = view.you;
  judged = view.lastRound?.round ?? 0;
  if (view.you?.choice) confirmed.set(view.round, view.you.choice);
}

function redraw() {
  if (state.you) state.you.choice = confirmed.get(state.view.round) ?? null;
  draw(state);
}

let asking = false;
let askAgain = false;

/** @param {number} waitMs spreads out a question that every phone has at once */
async function ask(waitMs = 0) {
  askAgain = true;
  if (asking) return;
  asking = true;
  await sleep(Math.random() * waitMs);
  while (askAgain) {
    askAgain = false;
    const before = moves;
    /** @type {import("./api.js").Reply<View>} */
    const reply = await send(url, null, () => true);
    if (!reply.ok) break;
    const behind = (reply.data.lastRound?.round ?? 0) < (state.view.lastRound?.round ?? 0) && reply.data.version < state.view.version;
    if (behind || before !== moves) {
      askAgain = true;
      continue;
    }
    adopt(reply.data);
    if (reply.data.version >= state.view.version) state.view = reply.data;
    state.unsure = askAgain;
    redraw();
  }
  asking = false;
}

/** @param {View} view */
function judge({ lastRound: result }) {
  const you = state.you;
  if (!you || !result || result.round <= judged) return;
  if (result.round > judged + 1 || doubtful === result.round || state.sending?.round === result.round) {
    state.unsure = true;
    ask(500);
    return;
  }
  judged = result.round;
  const choice = confirmed.get(result.round);
  const lost = result.out.includes(choice ?? "duck");
  you.lastChoice = choice;
  if (result.practice) return;
  if (you.status === "ghost") you.streak = choice && !lost ? you.streak + 1 : 0;
  else if (you.status === "alive" && lost) Object.assign(you, { status: "ghost", outIn: result.round, outWith: choice });
}

/** @param {View} view */
function onView(view) {
  const before = state.view;
  if (view.version < before.version) return;
  state.view = view;
  if (view.round !== before.round) state.problem = "";
  judge(view);
  const finished = view.phase === "finished" && view.version > before.version;
  if (state.you && finished && !state.you.rank) state.unsure = true;
  // Ranks, prizes passed on and removals are not in the public view. At the
  // finish the winner asks first; later changes are asked about at leisure.
  if (state.you && (finished || view.players < before.players)) {
    ask(view.winner?.playerId === state.you.playerId ? 0 : view.players * (before.phase === "finished" ? 2 : 0.4));
  }
  if (view.next && !before.next && state.you && (!state.you.prize || state.you.claimed)) {
    setTimeout(() => location.assign(`/play/${view.next}`), Math.random() * view.players);
  }
  redraw();
}

/**
 * Sends moves one at a time, so that the last tap wins. Each names its round,
 * so a late one is refused and never lands in the next.
 * @param {Option} choice
 */
async function choose(choice) {
  if (state.view.phase !== "choosing" || !state.you || state.you.status === "removed") return;
  const busy = state.sending !== null;
  state.sending = { round: state.view.round, choice };
  state.problem = "";
  redraw();
  if (busy) return;
  while (state.sending) {
    /** @type {{round: number, choice: Option}} */
    const move = state.sending;
    let retried = false;
    moves++;
    const reply = await send(`${url}/choice`, move, () => (retried = true) && state.sending === move && state.view.round === move.round);
    moves++;
    if (state.sending === move) state.sending = null;
    if (reply.ok) confirmed.set(move.round, move.choice);
    else if (!state.sending) state.problem = reply.status === 409 && state.view.phase !== "choosing" || state.view.round !== move.round ? "Too late: that round had closed." : sentence(reply.error.message);
    // A try that timed out may still arrive, even after a later one.
    if (retried) doubtful = move.round;
    if (!reply.ok && !state.sending || state.unsure) ask();
    redraw();
  }
}

async function claim() {
  /** @type {import("./api.js").Reply<Award>} */
  const reply = await send(`${url}/claim`, {});
  state.claimProblem = reply.ok ? "" : sentence(reply.error.message);
  if (reply.ok) state.award = reply.data;
  if (reply.ok && state.you) state.you.claimed = true;
  redraw();
}

const cells = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-option]"))];
for (const cell of cells) cell.querySelector("button")?.addEventListener("click", () => choose(/** @type {Option} */ (cell.dataset.option)));
document.getElementById("claim")?.addEventListener("click", claim);
document.addEventListener("live:view", (event) => onView(/** @type {CustomEvent<View>} */ (event).detail));
// While this tab was away the player may have moved in another.
document.addEventListener("visibilitychange", () => state.you && !document.hidden && ask());
// Tabs side by side are all visible, so each tells the others of its moves.
if (state.you && "BroadcastChannel" in window) {
  const tabs = new BroadcastChannel(`parlor-${start.view.id}`);
  tabs.onmessage = () => {
    doubtful = state.view.round;
    setTimeout(ask, 300);
  };
  root.querySelector(".options")?.addEventListener("click", () => tabs.postMessage("moved"));
}
adopt(start.view);
redraw();

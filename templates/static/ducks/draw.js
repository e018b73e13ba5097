// Puts the state of a Ducks player onto the page.

import { ERASED_PRIZE, nameOf, number, ordinal, t } from "../language.js";
import { chooseBanner } from "./banner.js";

/** @import {Option, State, View, You} from "./types.js" */

/** @param {State} state */
export function draw(state) {
  element("game").dataset.phase = state.view.phase;
  drawBanner(state);
  if (state.suspense) {
    show("board", false);
    write("idle", "");
    return;
  }
  drawPlayer(state);
  drawLobby(state.view);
  drawBoard(state);
  drawPrizes(state.view);
  drawAward(state);
  show("rehearsal", !!state.view.rehearsal);
  drawSeed(state.view);
  drawLinks(state);
  fitBanner();
}

/** The banner's height is fixed during play, so a long verdict shrinks to be read whole. */
function fitBanner() {
  const words = /** @type {HTMLElement} */ (element("headline").parentElement);
  for (const scale of ["1", "0.92", "0.84", "0.76", "0.68"]) {
    words.style.setProperty("--scale", scale);
    if (words.scrollHeight <= words.clientHeight + 1) return;
  }
}

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Writes only what has changed, so that a screen reader does not repeat itself.
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {string} id
 * @param {boolean} shown
 */
function show(id, shown) {
  element(id).hidden = !shown;
}

/** @param {State} state */
function drawPlayer(state) {
  const { view, you } = state;
  const status = you?.status ?? "";
  element("game").toggleAttribute("data-playing", ["choosing", "results", "paused"].includes(view.phase));
  element("game").dataset.status = status;
  element("my-status").dataset.status = status;
  write("title", nameOf(view.name));
  write("my-name", you ? nameOf(you.name) : t("ducks.phone.watching"));
  write("my-status", you ? t(`ducks.status.${status}`) : "");
  show("my-status", !!you && view.phase !== "lobby");
  write("idle", mayIdleOut(state) ? t("ducks.phone.idleWarning") : "");
}

/**
 * Whether another round without a choice would put the player out.
 * @param {State} state
 */
function mayIdleOut({ view, you }) {
  if (!view.idleRoundsOut || view.practice || you?.status !== "alive") return false;
  const undecided = view.phase === "choosing" && !you.choice;
  const waiting = view.phase === "results" || view.phase === "paused";
  return (undecided || waiting) && (you.idleRounds ?? 0) + 1 >= view.idleRoundsOut;
}

/** @param {State} state */
function drawBanner(state) {
  const { headline, detail, icon, mood = "" } = chooseBanner(state);
  const banner = element("banner");
  const turnsBad = mood === "bad" && banner.dataset.mood !== "bad";
  if (turnsBad && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([80, 60, 160]);
  banner.dataset.mood = mood;
  write("headline", headline);
  write("detail", detail);

  const picture = /** @type {SVGUseElement} */ (banner.querySelector("use"));
  const href = picture.href.baseVal.replace(/#.*/, `#${icon}`);
  if (href !== picture.href.baseVal) picture.href.baseVal = href;

  const timer = /** @type {HTMLElement} */ (document.querySelector("[data-timer]"));
  timer.dataset.timer = String(state.view.thisRoundSeconds ?? state.view.roundSeconds);
}

/** @param {View} view */
function drawLobby(view) {
  show("lobby", view.phase === "lobby");
  show("starts", view.remainingMs > 0);
  show("one-prize-each", !!view.onePrizeEach);
  if (view.phase === "lobby") write("intro", view.intro ?? "");
}

/** @param {State} state */
function drawBoard({ view, you, sending, problem }) {
  const over = view.phase === "finished";
  const open = view.phase === "choosing" && !!you && you.status !== "removed";
  const pending = !over && sending?.round === view.round ? sending.choice : null;
  // A finish may have dropped the round of the latest pick, and the labels are of the one before.
  const chosen = over ? you?.lastChoice : (pending ?? you?.choice);
  const options = /** @type {HTMLElement} */ (document.querySelector(".options"));
  options.toggleAttribute("data-sending", !!pending);
  options.toggleAttribute("data-chosen", !!chosen);
  for (const cell of options.querySelectorAll("[data-option]")) {
    const option = /** @type {Option} */ (cell.getAttribute("data-option"));
    const button = /** @type {HTMLButtonElement} */ (cell.firstElementChild);
    button.setAttribute("aria-pressed", String(option === chosen));
    button.setAttribute("aria-disabled", String(!open)); // A disabled button would lose the keyboard's focus.
    drawLabel(option, view, you);
  }

  if (pending) write("move", t(`ducks.sending.${pending}`));
  else if (open && chosen && !problem) write("move", t(`ducks.confirmed.${chosen}`));
  else write("move", problem);
  write("tally", tally(view).join(" · "));

  const idle = view.phase === "lobby" || over;
  show("board", idle ? !!view.lastRound : view.phase !== "cancelled");
}

/**
 * Says under an option how it fared in the last round.
 * @param {Option} option
 * @param {View} view
 * @param {You | undefined} you
 */
function drawLabel(option, view, you) {
  const [fate, text] = label(option, view, you);
  write(`label-${option}`, text);
  element(`label-${option}`).className = `result-label ${fate}`;
}

/**
 * @param {Option} option
 * @param {View} view
 * @param {You | undefined} you
 * @returns {[string, string]} a class and a text
 */
function label(option, { lastRound, losing }, you) {
  if (!lastRound) return ["", ""];
  const { counts, out, idleOut } = lastRound;
  const count = counts[option];
  // A ghost's own option is judged even if no living player had it.
  const ghostLost = you?.lastChoice === option && !!losing?.[option];
  if (out.includes(option) || ghostLost) return ["out", `${number(count)} · ${t("ducks.label.out")}`];
  if (option === "duck" && idleOut) return ["mixed", `${number(count - idleOut)} ✓ · ${number(idleOut)} ✕`];
  return ["safe", `${number(count)} · ${t("ducks.label.safe")}`];
}

/**
 * The phrases of the line under the board.
 * @param {View} view
 */
function tally(view) {
  const { lastRound } = view;
  const phrases = [];
  switch (view.phase) {
    case "lobby":
      phrases.push(t("ducks.phone.practiceOver"));
      break;
    case "results":
      phrases.push(t("ducks.standing", { Count: view.alive }));
      if (view.cueRounds && !view.practice) phrases.push(t("ducks.phone.cue"));
      break;
    case "choosing":
      phrases.push(t("ducks.chosen", { Count: view.chosen, Alive: view.alive }));
      if (view.thisRoundSeconds) phrases.push(t("ducks.length", { Count: view.thisRoundSeconds }));
  }
  if (!lastRound) return phrases;
  if (lastRound.round !== view.round) {
    const practice = lastRound.practice;
    phrases.push(practice ? t("ducks.phone.labelsPractice") : t("ducks.phone.labels", { Number: lastRound.round }));
  }
  if (lastRound.idleOut) phrases.push(t("ducks.idleWentOut", { Count: lastRound.idleOut }));
  return phrases;
}

/** @param {View} view */
function drawPrizes({ prizes = [] }) {
  show("prizes", prizes.length > 0);
  element("prize-list").replaceChildren(...prizes.map(prizeItem));
}

/** @param {{from: number, rank: number, name: string}} prize */
function prizeItem({ from, rank, name }) {
  const places = document.createElement("b");
  places.textContent = from === rank ? ordinal(rank) : `${ordinal(from)}–${ordinal(rank)}`;
  const title = document.createElement("bdi");
  title.textContent = nameOf(name);
  const item = document.createElement("li");
  item.append(places, " ", title);
  return item;
}

/** @param {State} state */
function drawAward({ you, award, claimProblem }) {
  show("award", !!you?.prize || !!claimProblem);
  write("prize-name", nameOf(you?.prize ?? ""));
  show("claim", !award && !!you?.prize && you.prize !== ERASED_PRIZE);
  show("claimed", !!award && !!you);
  write("claim-code", award?.code ?? "");
  show("prize-held", !!award?.held);
  show("prize-link", !!award?.link);
  if (award?.link) element("prize-link").setAttribute("href", award.link);
  show("prize-secret", !!award?.secret);
  write("secret", award?.secret ?? "");
  element("copy-secret").dataset.copy = award?.secret ?? "";
  show("passed", !!you?.passedOn);
  show("claim-error", !!claimProblem);
  write("claim-error", claimProblem);
}

/** @param {View} view */
function drawSeed(view) {
  show("draw", !!view.drawSeed);
  write("commitment", view.drawCommitment);
  write("seed", view.drawSeed ?? "");
}

/** @param {State} state */
function drawLinks({ view, you, previous, nextStarted }) {
  show("next-started", nextStarted);
  show("next", !!view.next);
  element("next").setAttribute("href", `/play/${view.next ?? view.id}`);
  show("last-game", !!you?.playedBefore && !!previous);
  element("last-game").setAttribute("href", `/play/${previous ?? view.id}`);
}

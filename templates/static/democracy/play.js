// Draws Democracy's live counts and scores, and runs the ballot and the profile's forms.

import "../drafts.js"; // It puts a picked shape back before this script looks at the ballot.
import { number, t } from "../language.js";
import { refresh } from "../refresh.js";

/** @typedef {{rock: number, paper: number, scissors: number}} Tally */
/**
 * @typedef {object} View
 * @property {number} version
 * @property {number} season
 * @property {number} day
 * @property {number} target
 * @property {string} [opensAt]
 * @property {{season: number}} [lastSeason]
 * @property {Tally} votes
 * @property {Tally} forecast
 * @property {Tally} prospect
 * @property {{score: number, members: number}[]} teams
 */

const SHAPES = /** @type {const} */ (["rock", "paper", "scissors"]);
// At a close every open page wants the new day, so a crowd spreads its requests.
const SPREAD_MS_PER_PLAYER = 2;
const LONGEST_SPREAD_MS = 10000;

/**
 * @typedef {object} State
 * @property {View | null} view The latest that the stream has brought.
 * @property {boolean} refreshing A fetch of the page is waiting for its moment.
 * @property {boolean} won The player's spend has won the season, and the page has yet to show them.
 */

/** @type {Readonly<State>} */
let state = { view: null, refreshing: false, won: false };

/** @param {Partial<State>} change */
function update(change) {
  state = { ...state, ...change };
}

/** @param {Tally} tally */
const total = (tally) => tally.rock + tally.paper + tally.scissors;

/**
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  const element = document.getElementById(id);
  if (!element || element.textContent === text) return;
  element.textContent = text;
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    element.animate({ transform: ["scale(1.3)", "none"] }, 300);
  }
}

/**
 * @param {string} id
 * @param {number} value
 * @param {number} max
 */
function fill(id, value, max) {
  const bar = document.getElementById(id);
  if (bar instanceof HTMLProgressElement) Object.assign(bar, { max: max || 1, value });
}

/** @param {View} view */
function draw(view) {
  const shown = document.getElementById("race")?.dataset;
  if (!shown || view.version < Number(shown.version)) return;
  const sameDay = view.day === Number(shown.day) && String(Boolean(view.opensAt)) === shown.weekend;
  if (!sameDay || view.season !== Number(shown.season)) return turnPage(view);
  const wouldEarn = document.getElementById("voted") ? view.forecast : view.prospect;
  for (const shape of SHAPES) {
    write(`votes-${shape}`, t("democracy.votes", { Count: view.votes[shape] }));
    write(`forecast-${shape}`, t("democracy.ballot.forecast", { Points: wouldEarn[shape] }));
    fill(`share-${shape}`, view.votes[shape], total(view.votes));
  }
  view.teams.forEach((team, side) => {
    write(`score-${side}`, number(team.score));
    write(`members-${side}`, t("common.players", { Count: team.members }));
    fill(`bar-${side}`, team.score, view.target);
    document.querySelector(`#sabotage[data-against="${side}"]`)?.toggleAttribute("disabled", team.score === 0);
  });
  // Frames name nobody. Any event but a vote may have changed who is on a team, or what they have spent.
  const otherEvents = view.version - total(view.votes) - (Number(shown.version) - Number(shown.votes));
  if (otherEvents > 0 && rosterInSight()) turnPage(view);
}

function rosterInSight() {
  const top = document.querySelector("#teams .squad")?.getBoundingClientRect().top;
  return !document.hidden && top !== undefined && top < innerHeight;
}

/** The news of a win is at the top of the page, and the winning spend is made far below it. */
function showWin() {
  const news = document.querySelector(".victory");
  if (!state.won || !(news instanceof HTMLElement)) return;
  update({ won: false });
  news.focus({ preventScroll: true });
  news.scrollIntoView({ block: "center" });
}

/**
 * Fetches the page for what frames lack: the player's own results of a day or season, and the teams' members.
 * @param {View} view
 */
function turnPage(view) {
  if (state.refreshing) return;
  update({ refreshing: true });
  const players = view.teams[0].members + view.teams[1].members;
  const spread = Math.min(LONGEST_SPREAD_MS, players * SPREAD_MS_PER_PLAYER);
  const wait = 100 + Math.random() * spread;
  setTimeout(() => {
    update({ refreshing: false });
    refresh();
  }, wait);
}

function armBallot() {
  // A vote from another tab outranks what was picked in this one.
  const cast = document.querySelector("[data-ballot] fieldset:disabled [checked]");
  if (cast instanceof HTMLInputElement) cast.checked = true;
  const button = document.getElementById("cast");
  if (button instanceof HTMLButtonElement) button.disabled = !document.querySelector("[data-ballot] :checked");
}

function listZones() {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  /** @type {typeof Intl & {supportedValuesOf?: (key: string) => string[]}} Older browsers offer their own zone alone. */
  const intl = Intl;
  const zones = new Set([own, ...(intl.supportedValuesOf?.("timeZone") ?? [])]);
  document.getElementById("zones")?.append(...[...zones].map((zone) => new Option("", zone)));
}

document.addEventListener("live:view", (event) => {
  const view = /** @type {CustomEvent<View>} */ (event).detail;
  update({ view });
  draw(view);
});
document.addEventListener("page:updated", () => {
  armBallot();
  showWin();
  if (state.view) draw(state.view);
});
document.addEventListener("scroll", () => {
  if (state.view) draw(state.view);
});
// A spend or a vote on another device is in no public frame.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) refresh();
});
addEventListener("focus", () => refresh());
document.addEventListener("change", armBallot);
document.addEventListener("click", ({ target }) => {
  const amount = document.querySelector("#amount input");
  if (!(target instanceof Element && target.id === "all-points" && amount instanceof HTMLInputElement)) return;
  amount.value = amount.max;
  amount.dispatchEvent(new Event("input", { bubbles: true }));
});
document.addEventListener("api:done", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const reply = /** @type {CustomEvent<View>} */ (event).detail;
  if (form.matches("[data-clear], #spend")) form.reset();
  if (form.matches("[action$=spend]")) update({ won: reply.lastSeason?.season === reply.season });
});
document.addEventListener("api:refused", (event) => {
  const link = document.getElementById("session-ended");
  const { code } = /** @type {CustomEvent<import("../api.js").Refusal>} */ (event).detail;
  if (code !== "unauthorized" || !(link instanceof HTMLTemplateElement)) return;
  /** @type {Element} */ (event.target).querySelector("[data-said]")?.append(link.content.cloneNode(true));
});

// The shape that came along through the login must not be picked again tomorrow.
if (location.search.includes("shape=")) history.replaceState(null, "", location.pathname);
addEventListener("pageshow", armBallot);
armBallot();
if (document.getElementById("zones")) listZones();

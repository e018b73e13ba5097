// Draws Democracy's live counts and scores, and runs the ballot and the profile's forms.

import { refresh } from "../refresh.js";

/** @typedef {{rock: number, paper: number, scissors: number}} Tally */
/**
 * @typedef {object} View
 * @property {number} version
 * @property {number} season
 * @property {number} day
 * @property {number} target
 * @property {Tally} votes
 * @property {Tally} forecast
 * @property {{score: number, members: number}[]} teams
 */

const SHAPES = /** @type {const} */ (["rock", "paper", "scissors"]);
// At midnight every open page wants the new day, so a crowd spreads its requests.
const SPREAD_MS_PER_PLAYER = 2;

/** @type {View | null} */
let latest = null;
let refreshing = false;

/** @param {number} n */
const number = (n) => n.toLocaleString("en");
/**
 * @param {number} n
 * @param {string} noun
 */
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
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
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) element.animate({ scale: [1.3, 1] }, 300);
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
  if (view.day !== Number(shown.day) || view.season !== Number(shown.season)) return turnPage(view);
  for (const shape of SHAPES) {
    write(`votes-${shape}`, count(view.votes[shape], "vote"));
    write(`forecast-${shape}`, number(view.forecast[shape]));
    fill(`share-${shape}`, view.votes[shape], total(view.votes));
  }
  view.teams.forEach((team, side) => {
    write(`score-${side}`, number(team.score));
    write(`members-${side}`, count(team.members, "player"));
    fill(`bar-${side}`, team.score, view.target);
  });
}

/**
 * Fetches the page for a new day or season, which has the player's own results.
 * @param {View} view
 */
function turnPage(view) {
  if (refreshing) return;
  refreshing = true;
  const players = view.teams[0].members + view.teams[1].members;
  setTimeout(() => {
    refreshing = false;
    refresh();
  }, 100 + Math.random() * Math.min(10000, players * SPREAD_MS_PER_PLAYER));
}

function armBallot() {
  const button = document.getElementById("cast");
  if (!(button instanceof HTMLButtonElement)) return;
  button.disabled = !document.querySelector("[data-ballot] :checked");
}

function listZones() {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = new Set([own, ...Intl.supportedValuesOf("timeZone")]);
  document.getElementById("zones")?.append(...[...zones].map((zone) => new Option("", zone)));
}

document.addEventListener("live:view", (event) => draw((latest = /** @type {CustomEvent<View>} */ (event).detail)));
document.addEventListener("page:updated", () => {
  // A vote from another tab outranks what was picked in this one.
  const cast = document.querySelector("[data-ballot] fieldset:disabled [checked]");
  if (cast instanceof HTMLInputElement) cast.checked = true;
  armBallot();
  if (latest) draw(latest);
});
// A spend or a vote on another device is in no public frame.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
document.addEventListener("change", armBallot);
document.addEventListener("click", ({ target }) => {
  const amount = document.querySelector("#amount input");
  if (target instanceof Element && target.id === "all-points" && amount instanceof HTMLInputElement) amount.value = amount.max;
});
document.addEventListener("api:done", ({ target }) => {
  if (target instanceof HTMLFormElement && target.matches("[data-clear], #spend")) target.reset();
});

// The shape that came along through the login must not be picked again tomorrow.
if (location.search.includes("shape=")) history.replaceState(null, "", location.pathname);
addEventListener("pageshow", armBallot);
armBallot();
if (document.getElementById("zones")) listZones();

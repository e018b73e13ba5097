// The replay's timeline. The server draws each moment; this asks for the right one.

import { attempt, sleep } from "../api.js";
import { holdCountdown } from "../countdown.js";
import { locale } from "../language.js";
import { say } from "../notices.js";
import { morph } from "../refresh.js";

// The first look at a very large match reads its whole log.
const PATIENCE_MS = 60000;
// Fast play takes at most about this many frames, however long the game was.
const FAST_FRAMES = 150;
const ADDRESS_LULL_MS = 300;
/** How long each way of playing rests on a moment. @type {Record<string, number>} */
const PAUSES_MS = { forward: 1000, fast: 150, later: 1500 };

/** @param {string} name */
const part = (name) => /** @type {HTMLElement} */ (document.getElementById(`replay-${name}`));
const slider = /** @type {HTMLInputElement} */ (part("slider"));
const jump = /** @type {HTMLSelectElement} */ (part("jump"));
const pace = /** @type {HTMLSelectElement} */ (part("pace"));
const words = /** @type {Record<string, string>} */ (part("timeline").dataset);
const landmarks = [...jump.options].map((option) => Number(option.value));

const shown = () => Number(part("step").dataset.version);
const first = () => Number(slider.min);
const last = () => Number(slider.max);

/**
 * @typedef {object} State
 * @property {number} wanted the version that the timeline points at, which the moment may not show yet
 * @property {Promise<void> | null} loading the requests that are catching up with it
 * @property {object | null} playing stands for one press of Play, so that an earlier one's loop knows to stop
 * @property {number} addressTimer
 */

/** @type {Readonly<State>} */
let state = { wanted: shown(), loading: null, playing: null, addressTimer: 0 };

/**
 * The only place where the state changes.
 * @param {Partial<State>} changes
 */
function update(changes) {
  state = { ...state, ...changes };
  drawTimeline();
}

/** Where each kind of move leads. @type {Record<string, () => number>} */
const moves = {
  first,
  earlier: () => landmarks.filter((version) => version < state.wanted).pop() ?? first(),
  back: () => state.wanted - 1,
  forward: () => state.wanted + 1,
  fast: () => state.wanted + Math.ceil((last() - first() + 1) / FAST_FRAMES),
  later: () => landmarks.find((version) => version > state.wanted) ?? last(),
  last,
};

function drawTimeline() {
  const { wanted, playing } = state;
  slider.value = String(wanted);
  jump.selectedIndex = landmarks.filter((version) => version <= wanted).length - 1;
  slider.setAttribute("aria-valuetext", `Step ${wanted} of ${last()}, ${jump.selectedOptions[0]?.text}`);
  const label = playing ? words.pause : words.play;
  if (part("play").textContent !== label) part("play").textContent = label;
}

function drawMoment() {
  const { versions = "1", remaining } = part("step").dataset;
  slider.max = versions;
  holdCountdown(Number(remaining));
  for (const time of /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll("time[data-exact]"))) {
    time.textContent = new Date(time.dateTime).toLocaleString(locale, {
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
      second: "2-digit",
      fractionalSecondDigits: 1,
    });
  }
  drawTimeline();
}

/** Catches up with the wanted version, one request at a time. */
async function load() {
  while (state.wanted !== shown()) {
    const url = `${location.pathname}?only=moment&version=${state.wanted}`;
    const answer = await attempt(url, { headers: { "Parlor-Fragment": "1" } }, PATIENCE_MS);
    const body = document.createElement("template");
    body.innerHTML = answer?.text ?? "";
    if (!body.content.getElementById("replay-step")) {
      const refused = answer && answer.response.status < 500;
      say(part("timeline"), "error", refused ? words.refused : words.unreachable);
      update({ wanted: shown(), playing: null });
      return;
    }
    say(part("timeline"), "error", "");
    morph(part("moment"), body.content);
    document.dispatchEvent(new Event("page:updated"));
  }
}

/** Safari throws if the address changes too often, so it waits for a lull. */
function onLoaded() {
  clearTimeout(state.addressTimer);
  update({ loading: null, addressTimer: setTimeout(writeAddress, ADDRESS_LULL_MS) });
}

function writeAddress() {
  const url = new URL(location.href);
  url.searchParams.set("version", String(shown()));
  history.replaceState(null, "", url);
}

/** @param {number} version */
function seek(version) {
  update({ wanted: Math.max(first(), Math.min(last(), version)) });
  if (!state.loading) update({ loading: load().finally(onLoaded) });
  return state.loading;
}

async function play() {
  const press = {};
  update({ playing: press });
  let next = state.wanted < last() ? moves[pace.value]() : first();
  while (state.playing === press) {
    await seek(next);
    if (state.playing === press && state.wanted === last()) update({ playing: null });
    await sleep(PAUSES_MS[pace.value]);
    next = moves[pace.value]();
  }
}

function togglePlay() {
  if (state.playing) update({ playing: null });
  else play();
}

/**
 * Stops playing, and shows a version.
 * @param {number} version
 */
function go(version) {
  update({ playing: null });
  seek(version);
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const control = event.target.closest("[data-move], [data-seek]");
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control.dataset.move) {
    go(moves[control.dataset.move]());
    return;
  }
  go(Number(control.dataset.seek));
  if (control.hasAttribute("data-stay")) return;
  part("timeline").scrollIntoView();
  slider.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, shiftKey, target } = event;
  if (!(target instanceof Element) || event.altKey || event.ctrlKey || event.metaKey) return;
  // Fields and scrolling boxes have their own use for these keys, and buttons for Space.
  if (target !== slider && target.matches("input, select, textarea, [tabindex='0']")) return;
  const move = {
    ArrowLeft: shiftKey ? "earlier" : "back",
    ArrowRight: shiftKey ? "later" : "forward",
    Home: "first",
    End: "last",
  }[key];
  if (move) {
    event.preventDefault();
    go(moves[move]());
  } else if (key === " " && !target.matches("button, summary")) {
    event.preventDefault();
    togglePlay();
  }
}

slider.addEventListener("input", () => go(Number(slider.value)));
jump.addEventListener("change", () => go(Number(jump.value)));
part("play").addEventListener("click", togglePlay);
document.addEventListener("page:updated", drawMoment);
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
drawMoment();

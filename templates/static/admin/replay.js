// The replay's timeline. The server draws each moment; this asks for the right one.

import { attempt, sleep } from "../api.js";
import { holdCountdown } from "../countdown.js";
import { say } from "../forms.js";
import { morph } from "../refresh.js";

// The first look at a very large match reads its whole log.
const PATIENCE_MS = 60000;
// Fast play takes at most about this many frames, however long the game was.
const FAST_FRAMES = 150;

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
let wanted = shown();
/** @type {Promise<void> | null} */
let loading = null;
/** Stands for one press of Play, so that an earlier one's loop knows to stop. @type {object | null} */
let playing = null;

/** Where each kind of move leads. @type {Record<string, () => number>} */
const moves = {
  first,
  earlier: () => landmarks.filter((version) => version < wanted).pop() ?? first(),
  back: () => wanted - 1,
  forward: () => wanted + 1,
  fast: () => wanted + Math.ceil((last() - first() + 1) / FAST_FRAMES),
  later: () => landmarks.find((version) => version > wanted) ?? last(),
  last,
};
/** @type {Record<string, number>} */
const pausesMs = { forward: 1000, fast: 150, later: 1500 };

function drawTimeline() {
  slider.value = String(wanted);
  jump.selectedIndex = landmarks.filter((version) => version <= wanted).length - 1;
  slider.setAttribute("aria-valuetext", `Step ${wanted} of ${last()}, ${jump.selectedOptions[0]?.text}`);
}

function drawMoment() {
  const { versions = "1", remaining } = part("step").dataset;
  slider.max = versions;
  holdCountdown(Number(remaining));
  for (const time of /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll("time[data-exact]"))) {
    time.textContent = new Date(time.dateTime).toLocaleString([], {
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
  while (wanted !== shown()) {
    const answer = await attempt(
      `${location.pathname}?only=moment&version=${wanted}`,
      { headers: { "Parlor-Fragment": "1" } },
      PATIENCE_MS,
    );
    const body = document.createElement("template");
    body.innerHTML = answer?.text ?? "";
    if (!body.content.getElementById("replay-step")) {
      const refused = answer && answer.response.status < 500;
      say(part("timeline"), "error", refused ? words.refused : words.unreachable);
      wanted = shown();
      stop();
      return drawTimeline();
    }
    say(part("timeline"), "error", "");
    morph(part("moment"), body.content);
    document.dispatchEvent(new Event("page:updated"));
  }
}

let addressTimer = 0;

/** Safari throws if the address changes too often, so it waits for a lull. */
function updateAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    const url = new URL(location.href);
    url.searchParams.set("version", String(shown()));
    history.replaceState(null, "", url);
  }, 300);
}

/** @param {number} version */
function seek(version) {
  wanted = Math.max(first(), Math.min(last(), version));
  drawTimeline();
  loading ??= load().finally(() => {
    loading = null;
    updateAddress();
  });
  return loading;
}

/** @param {object | null} press */
function setPlaying(press) {
  playing = press;
  part("play").textContent = press ? words.pause : words.play;
}

const stop = () => setPlaying(null);

async function togglePlay() {
  if (playing) return stop();
  const press = {};
  setPlaying(press);
  let next = wanted < last() ? moves[pace.value]() : first();
  while (playing === press) {
    await seek(next);
    if (playing === press && wanted === last()) stop();
    await sleep(pausesMs[pace.value]);
    next = moves[pace.value]();
  }
}

/** @param {number} version */
function go(version) {
  stop();
  seek(version);
}

slider.addEventListener("input", () => go(Number(slider.value)));
jump.addEventListener("change", () => go(Number(jump.value)));
part("play").addEventListener("click", togglePlay);
document.addEventListener("page:updated", drawMoment);

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("[data-move], [data-seek]") : null;
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { move, seek: version, stay } = target.dataset;
  go(move ? moves[move]() : Number(version));
  if (!move && stay === undefined) {
    part("timeline").scrollIntoView();
    slider.focus({ preventScroll: true });
  }
});

document.addEventListener("keydown", (event) => {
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
  if (move) go(moves[move]());
  else if (key === " " && !target.matches("button, summary")) togglePlay();
  else return;
  event.preventDefault();
});

drawMoment();

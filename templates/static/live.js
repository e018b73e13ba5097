// Follows a view through its stream and, whenever that is not known to work, by polling.

import { attempt, backoff } from "./api.js";

/** @typedef {{version: number, phase?: string, remainingMs?: number, next?: string}} View */

const FIRST_FRAME_MS = 3000; // longer means that a proxy is holding the stream back
const SILENCE_MS = 25000; // two heartbeats and some slack
const OVERDUE_MS = 2500; // after a countdown's end, by when the next phase must have come
const POLL_MS = 1000;
const SUPERVISE_MS = 250;
const LONGEST_RETRY_MS = 8000;
const LONGEST_POLL_RETRY_MS = 4000;
const LONGEST_HELD_BACK_MS = 60000;

// Over HTTP/1.1 a browser opens six connections to a site, and a stream keeps
// one for good. Tabs therefore lease a few slots, and those without one poll.
const SLOTS = 3;
const LEASE_MS = 6000;
const tab = Math.random().toString(36).slice(2);
const SLOT_KEYS = Array.from({ length: SLOTS }, (_, i) => `parlor-stream-${i}`);

/** The tab whose lease on a slot still runs, or "". @param {string} key */
function holderOf(key) {
  const [id, at] = (localStorage.getItem(key) ?? "").split(" ");
  return Math.abs(Date.now() - Number(at)) < LEASE_MS ? id : "";
}

/**
 * Takes or renews a slot, or gives it up. It reports whether this tab now has one.
 * @param {boolean} wanted
 */
function lease(wanted) {
  try {
    const own = SLOT_KEYS.find((key) => holderOf(key) === tab);
    if (!wanted) {
      if (own) localStorage.removeItem(own);
      return false;
    }
    const slot = own ?? SLOT_KEYS.find((key) => !holderOf(key));
    if (slot) localStorage.setItem(slot, `${tab} ${Date.now()}`);
    return slot !== undefined;
  } catch {
    return wanted; // Storage is blocked, so tabs cannot agree.
  }
}

/**
 * Times are by performance.now, not the phone's clock.
 * @typedef {object} State
 * @property {string} url
 * @property {number} version The latest that was handed on.
 * @property {boolean} fresh The countdown is known to be right.
 * @property {EventSource | null} stream
 * @property {boolean} streaming The stream has given a view.
 * @property {number} streamFailures
 * @property {number} openAt When a closed stream is opened again.
 * @property {number} giveUpAt When an open stream counts as dead.
 * @property {boolean} polling A poll is waiting for its answer.
 * @property {number} pollFailures
 * @property {number} pollAt
 * @property {boolean} hasSlot
 * @property {number} renewedAt When the slot was last asked for.
 */

/** How long a stream may stay silent after a view. @param {View} view */
function patienceAfter({ remainingMs = 0 }) {
  if (remainingMs <= 0) return SILENCE_MS;
  return Math.min(SILENCE_MS, remainingMs + OVERDUE_MS * (1 + Math.random()));
}

/** The time so far ahead. @param {number} ms */
const after = (ms) => performance.now() + ms;

/**
 * Calls onView with every view from version on, heartbeats included, and never with an older one.
 * @param {string} url
 * @param {number} version
 * @param {(view: View) => void} onView
 * @param {(state: "stream" | "poll" | "offline") => void} onState
 * @returns {(url: string) => void} switches to the view at another url, or stops at an empty one
 */
export function watch(url, version, onView, onState) {
  /** @type {Readonly<State>} */
  let state = {
    url,
    version,
    fresh: false,
    stream: null,
    streaming: false,
    streamFailures: 0,
    openAt: 0,
    giveUpAt: 0,
    polling: false,
    pollFailures: 0,
    pollAt: after(POLL_MS),
    hasSlot: false,
    renewedAt: -Infinity,
  };

  /** @param {Partial<State>} change */
  function update(change) {
    state = { ...state, ...change };
  }

  /** @param {View} view */
  function accept(view) {
    if (view.version < state.version) return;
    update({ version: view.version, fresh: true });
    onView(view);
  }

  /** @param {number} waitMs before the stream is opened again */
  function close(waitMs) {
    state.stream?.close();
    if (state.streaming) update({ pollAt: after(Math.random() * POLL_MS) });
    update({ stream: null, streaming: false, fresh: false, openAt: after(waitMs) });
  }

  /** @param {MessageEvent<string>} message */
  function receive(message) {
    const view = JSON.parse(message.data);
    update({ streaming: true, streamFailures: 0, pollFailures: 0, giveUpAt: after(patienceAfter(view)) });
    onState("stream");
    accept(view);
  }

  /** EventSource would retry by itself, but without jitter, and never after a 502. */
  function retry() {
    update({ streamFailures: state.streamFailures + 1 });
    close(backoff(state.streamFailures, LONGEST_RETRY_MS));
  }

  function open() {
    const stream = new EventSource(`${state.url}/stream`);
    stream.onmessage = receive;
    stream.onerror = retry;
    update({ stream, giveUpAt: after(FIRST_FRAME_MS) });
  }

  /** A stream that never gave a view is held back by a proxy, and is not worth trying again soon. */
  function giveUp() {
    if (state.streaming) {
      close(0);
      return;
    }
    update({ streamFailures: state.streamFailures + 1 });
    close(backoff(3 + state.streamFailures, LONGEST_HELD_BACK_MS));
  }

  async function poll() {
    update({ polling: true });
    const asked = state.url;
    /** @type {Record<string, string>} */
    const headers = state.fresh ? { "If-None-Match": `W/"${state.version}"` } : {};
    const answer = await attempt(`${asked}/poll`, { headers });
    const hasView = answer?.response.ok && answer.response.headers.get("Content-Type")?.includes("json");
    if (hasView && asked === state.url) accept(JSON.parse(answer.text));
    const answered = hasView || answer?.response.status === 304;
    if (!state.streaming) onState(answered ? "poll" : "offline");
    const pollFailures = answered ? 0 : state.pollFailures + 1;
    const waitMs = answered ? POLL_MS * (0.8 + Math.random() * 0.4) : backoff(pollFailures, LONGEST_POLL_RETRY_MS);
    update({ polling: false, pollFailures, pollAt: after(waitMs) });
  }

  function supervise() {
    if (!state.url) return;
    const now = performance.now();
    if (now - state.renewedAt > LEASE_MS / 4) update({ hasSlot: lease(!document.hidden), renewedAt: now });
    if (state.stream && !state.hasSlot) close(0);
    if (state.stream && now > state.giveUpAt) giveUp();
    if (!state.stream && state.hasSlot && now >= state.openAt) open();
    // A hidden page still polls now and then, because it may be a stream overlay.
    const pollAt = state.pollAt + (document.hidden ? 2 * POLL_MS : 0);
    if (!state.streaming && !state.polling && now >= pollAt) poll();
  }

  /** After sleep or a change of network the old stream may be dead without saying so. */
  function restart(pollInMs = 0) {
    close(0);
    update({ streamFailures: 0, renewedAt: -Infinity, pollAt: after(pollInMs) });
    supervise();
  }

  document.addEventListener("visibilitychange", () => restart());
  addEventListener("online", () => restart());
  addEventListener("offline", () => restart());
  addEventListener("pageshow", (event) => {
    if (event.persisted) restart();
  });
  addEventListener("pagehide", () => {
    close(0);
    update({ hasSlot: lease(false) });
  });
  setInterval(supervise, SUPERVISE_MS);
  supervise();
  return (next) => {
    update({ url: next, version: 0 });
    restart(POLL_MS);
  };
}

// Follows a view through its stream and, whenever that is not known to work, by polling.

import { attempt, backoff } from "./api.js";

/** @typedef {{version: number, phase?: string, remainingMs?: number, next?: string}} View */

const FIRST_FRAME_MS = 3000; // longer means that a proxy is holding the stream back
const SILENCE_MS = 25000; // two heartbeats and some slack
const OVERDUE_MS = 2500; // after a countdown's end, by when the next phase must have come
const POLL_MS = 1000;

// Over HTTP/1.1 a browser opens six connections to a site, and a stream keeps
// one for good. Tabs therefore lease a few slots, and those without one poll.
const SLOTS = 3;
const LEASE_MS = 6000;
const tab = Math.random().toString(36).slice(2);

/**
 * Takes or renews a slot, or gives it up.
 * @param {boolean} wanted
 */
function lease(wanted) {
  try {
    const keys = Array.from({ length: SLOTS }, (_, i) => `parlor-stream-${i}`);
    /** @param {string} key */
    const holder = (key) => {
      const [id, at] = (localStorage.getItem(key) ?? "").split(" ");
      return Math.abs(Date.now() - Number(at)) < LEASE_MS ? id : "";
    };
    const slot = keys.find((key) => holder(key) === tab) ?? (wanted ? keys.find((key) => !holder(key)) : undefined);
    if (slot && wanted) localStorage.setItem(slot, `${tab} ${Date.now()}`);
    else if (slot) localStorage.removeItem(slot);
    return wanted && slot !== undefined;
  } catch {
    return wanted; // Storage is blocked, so tabs cannot agree.
  }
}

/**
 * Calls onView with every view from version on, heartbeats included, and never
 * with an older one. All timing is by performance.now, not the phone's clock.
 * @param {string} url
 * @param {number} version
 * @param {(view: View) => void} onView
 * @param {(state: "stream" | "poll" | "offline") => void} onState
 * @returns {(url: string) => void} switches to the view at another url, or stops at an empty one
 */
export function watch(url, version, onView, onState) {
  /** @type {EventSource | null} */
  let stream = null;
  let streaming = false;
  let giveUpAt = 0; // when the stream counts as dead
  let openAt = 0;
  let streamFailures = 0;
  let pollAt = performance.now() + POLL_MS;
  let polling = false;
  let pollFailures = 0;
  let fresh = false; // whether the countdown is known to be right

  /** @param {View} view */
  function accept(view) {
    if (view.version < version) return;
    version = view.version;
    fresh = true;
    onView(view);
  }

  /** @param {number} waitMs */
  function close(waitMs) {
    stream?.close();
    stream = null;
    if (streaming) pollAt = performance.now() + Math.random() * POLL_MS;
    streaming = fresh = false;
    openAt = performance.now() + waitMs;
  }

  function open() {
    stream = new EventSource(`${url}/stream`);
    giveUpAt = performance.now() + FIRST_FRAME_MS;
    stream.onmessage = (message) => {
      const view = JSON.parse(message.data);
      const overdueMs = view.remainingMs > 0 ? view.remainingMs + OVERDUE_MS * (1 + Math.random()) : Infinity;
      giveUpAt = performance.now() + Math.min(SILENCE_MS, overdueMs);
      streaming = true;
      streamFailures = pollFailures = 0;
      onState("stream");
      accept(view);
    };
    // EventSource would retry by itself, but without jitter, and never after a 502.
    stream.onerror = () => close(backoff(++streamFailures, 8000));
  }

  async function poll() {
    polling = true;
    const asked = url;
    const answer = await attempt(`${url}/poll`, { headers: fresh ? { "If-None-Match": `W/"${version}"` } : {} });
    let working = answer?.response.status === 304;
    if (answer?.response.ok && answer.response.headers.get("Content-Type")?.includes("json")) {
      working = true;
      if (asked === url) accept(JSON.parse(answer.text));
    }
    pollFailures = working ? 0 : pollFailures + 1;
    if (!streaming) onState(working ? "poll" : "offline");
    pollAt = performance.now() + (working ? POLL_MS * (0.8 + Math.random() * 0.4) : backoff(pollFailures, 4000));
    polling = false;
  }

  let leasedAt = -Infinity;
  let leased = false;
  function supervise() {
    if (!url) return;
    const now = performance.now();
    if (now - leasedAt > LEASE_MS / 4) [leased, leasedAt] = [lease(!document.hidden), now];
    if (stream && !leased) close(0);
    else if (stream && now > giveUpAt) close(streaming ? 0 : backoff(3 + ++streamFailures, 60000));
    if (!stream && leased && now >= openAt) open();
    // A hidden page only glances now and then; a stream overlay may be one.
    if (!streaming && !polling && now >= pollAt + (document.hidden ? 2 * POLL_MS : 0)) poll();
  }

  // After sleep or a change of network the old stream may be dead without saying so.
  function restart(pollInMs = 0) {
    close(0);
    streamFailures = 0;
    leasedAt = -Infinity;
    pollAt = performance.now() + pollInMs;
    supervise();
  }

  document.addEventListener("visibilitychange", () => restart());
  addEventListener("online", () => restart());
  addEventListener("offline", () => restart());
  addEventListener("pageshow", (event) => event.persisted && restart());
  addEventListener("pagehide", () => {
    close(0);
    leased = lease(false);
  });
  setInterval(supervise, 250);
  supervise();
  return (next) => {
    [url, version] = [next, 0];
    restart(POLL_MS);
  };
}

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
  const stream = {
    source: /** @type {EventSource | null} */ (null),
    working: false,
    failures: 0,
    openAt: 0,
    /** When the stream counts as dead. */
    giveUpAt: 0,
  };
  const polls = { dueAt: performance.now() + POLL_MS, underWay: false, failures: 0 };
  const slot = { held: false, renewedAt: -Infinity };
  /** Whether the countdown is known to be right. */
  let fresh = false;

  /** @param {View} view */
  function accept(view) {
    if (view.version < version) return;
    version = view.version;
    fresh = true;
    onView(view);
  }

  /** @param {number} waitMs before the stream is opened again */
  function close(waitMs) {
    stream.source?.close();
    stream.source = null;
    if (stream.working) polls.dueAt = performance.now() + Math.random() * POLL_MS;
    stream.working = false;
    stream.openAt = performance.now() + waitMs;
    fresh = false;
  }

  function open() {
    stream.source = new EventSource(`${url}/stream`);
    stream.giveUpAt = performance.now() + FIRST_FRAME_MS;
    stream.source.onmessage = (message) => {
      const view = JSON.parse(message.data);
      const overdueMs = view.remainingMs > 0 ? view.remainingMs + OVERDUE_MS * (1 + Math.random()) : Infinity;
      stream.giveUpAt = performance.now() + Math.min(SILENCE_MS, overdueMs);
      stream.working = true;
      stream.failures = 0;
      polls.failures = 0;
      onState("stream");
      accept(view);
    };
    // EventSource would retry by itself, but without jitter, and never after a 502.
    stream.source.onerror = () => {
      stream.failures++;
      close(backoff(stream.failures, 8000));
    };
  }

  /** A stream that never gave a view is held back by a proxy, and is not worth trying again soon. */
  function giveUp() {
    if (stream.working) return close(0);
    stream.failures++;
    close(backoff(3 + stream.failures, 60000));
  }

  async function poll() {
    polls.underWay = true;
    const asked = url;
    const answer = await attempt(`${url}/poll`, { headers: fresh ? { "If-None-Match": `W/"${version}"` } : {} });
    const hasView = answer?.response.ok && answer.response.headers.get("Content-Type")?.includes("json");
    if (hasView && asked === url) accept(JSON.parse(answer.text));
    const working = hasView || answer?.response.status === 304;
    polls.failures = working ? 0 : polls.failures + 1;
    if (!stream.working) onState(working ? "poll" : "offline");
    const waitMs = working ? POLL_MS * (0.8 + Math.random() * 0.4) : backoff(polls.failures, 4000);
    polls.dueAt = performance.now() + waitMs;
    polls.underWay = false;
  }

  function supervise() {
    if (!url) return;
    const now = performance.now();
    if (now - slot.renewedAt > LEASE_MS / 4) {
      slot.held = lease(!document.hidden);
      slot.renewedAt = now;
    }
    if (stream.source && !slot.held) close(0);
    if (stream.source && now > stream.giveUpAt) giveUp();
    if (!stream.source && slot.held && now >= stream.openAt) open();
    // A hidden page still polls now and then, because it may be a stream overlay.
    const pollAt = polls.dueAt + (document.hidden ? 2 * POLL_MS : 0);
    if (!stream.working && !polls.underWay && now >= pollAt) poll();
  }

  // After sleep or a change of network the old stream may be dead without saying so.
  function restart(pollInMs = 0) {
    close(0);
    stream.failures = 0;
    slot.renewedAt = -Infinity;
    polls.dueAt = performance.now() + pollInMs;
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
    slot.held = lease(false);
  });
  setInterval(supervise, 250);
  supervise();
  return (next) => {
    url = next;
    version = 0;
    restart(POLL_MS);
  };
}

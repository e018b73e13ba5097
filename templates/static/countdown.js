// Draws [data-countdown] texts and [data-timer] rings from a view's remainingMs.

import { locale } from "./language.js";

const clock = {
  endsAt: 0,
  /** A time left that does not run down. */
  heldMs: /** @type {number | null} */ (null),
  shownSeconds: -1,
  timer: 0,
};

/** The time left in milliseconds. */
export const remaining = () => clock.heldMs ?? Math.max(0, clock.endsAt - performance.now());

/**
 * Sets the time left. It counts from now, so a wrong clock does not matter.
 * @param {number} remainingMs
 */
export function setCountdown(remainingMs) {
  clock.endsAt = performance.now() + remainingMs;
  drawCountdown();
}

/**
 * Shows a time left that does not run down, for a moment in the past.
 * @param {number} remainingMs
 */
export function holdCountdown(remainingMs) {
  clock.heldMs = remainingMs;
  drawCountdown();
}

/**
 * @param {number} seconds
 * @param {boolean} bare says that a ring or a unit stands beside the number, which then needs no "0:"
 */
function format(seconds, bare) {
  /** @param {number} n */
  const two = (n) => String(Math.floor(n) % 60).padStart(2, "0");
  if (bare && seconds <= 120) return String(seconds);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${two(seconds)}`;
  if (seconds < 172800) return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
  return Math.round(seconds / 86400).toLocaleString(locale, {
    style: "unit",
    unit: "day",
    unitDisplay: "long",
  });
}

/** Draws the countdown, and keeps doing so. It sends "live:second" as each second passes. */
export function drawCountdown() {
  clearTimeout(clock.timer);
  const left = remaining();
  const seconds = Math.ceil(left / 1000);
  for (const element of document.querySelectorAll("[data-countdown]")) {
    const text = format(seconds, element.closest('[data-timer], [data-countdown="seconds"]') !== null);
    if (element.textContent !== text) element.textContent = text;
    element.classList.toggle("long", seconds >= 100);
  }
  for (const ring of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-timer]"))) {
    ring.style.setProperty("--left", String(Math.min(1, left / 1000 / Number(ring.dataset.timer))));
    ring.classList.toggle("hurry", seconds > 0 && seconds <= 3);
  }
  if (seconds !== clock.shownSeconds) document.dispatchEvent(new CustomEvent("live:second", { detail: seconds }));
  clock.shownSeconds = seconds;
  if (left > 0 && clock.heldMs === null) clock.timer = setTimeout(drawCountdown, left > 130000 ? 500 : 60);
}

// Ignores the second of two quick presses. By then the control may have become
// another one: Pause turns into Resume, and Skip means the next player. A clear
// cover lies over the pressed button until a moment after the page has changed.

const LEAST_MS = 600;
const AFTER_CHANGE_MS = 400;

const cover = Object.assign(document.createElement("div"), { id: "press-cover" });
let timer = 0;

/** @type {HTMLButtonElement | null} */
let pressed = null;
// Enter in a field clicks the form's first button too.
document.addEventListener("click", notePress, true);

/** @param {Event} event */
function notePress({ target }) {
  pressed = target instanceof Element ? target.closest("button") : null;
}

/** The button that sent a form. Safari 15.0 does not say. @param {HTMLFormElement} form */
export const pressedIn = (form) => (pressed?.form === form && pressed.type === "submit" ? pressed : null);

/** Whether a button lies under the cover, which does not stop a key. @param {Element | null} button */
export function isCovered(button) {
  if (!button || !cover.isConnected) return false;
  const a = button.getBoundingClientRect();
  const b = cover.getBoundingClientRect();
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/**
 * Covers a button, and returns what to call once its work is done.
 * @param {Element | null} button
 * @returns {(changed: boolean) => void}
 */
export function coverUp(button) {
  if (!button) return () => {};
  const { left, top, width, height } = button.getBoundingClientRect();
  // It scrolls with the page, so that it never comes to lie over some other button.
  Object.assign(cover.style, {
    position: "absolute",
    zIndex: 99,
    left: `${left + scrollX}px`,
    top: `${top + scrollY}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
  const since = performance.now();
  /** @param {number} ms */
  const keepFor = (ms) => {
    document.body.append(cover);
    clearTimeout(timer);
    timer = setTimeout(() => cover.remove(), ms);
  };
  keepFor(LEAST_MS);
  return (changed) => {
    if (changed) keepFor(Math.max(AFTER_CHANGE_MS, since + LEAST_MS - performance.now()));
    else cover.remove();
  };
}

// Sends a starting time with this browser's offset, because the server's data on
// time zones may be older than the browser's.

/**
 * The offset, such as +01:00, of a form's starting time. It is empty if the form
 * names another zone or a time that the clocks skip, which the server then judges.
 * @param {HTMLFormElement} form
 */
function offsetOf(form) {
  const typed = new FormData(form);
  const wall = String(typed.get("startingTime") ?? "");
  const time = new Date(wall);
  const minutes = -time.getTimezoneOffset();
  const exists = time.getTime() + minutes * 60000 === Date.parse(`${wall}Z`);
  if (!exists || typed.get("timeZone") !== Intl.DateTimeFormat().resolvedOptions().timeZone) return "";
  return (minutes < 0 ? "-" : "+") + new Date(Math.abs(minutes) * 60000).toISOString().slice(11, 16);
}

document.addEventListener("submit", ({ target }) => {
  if (!(target instanceof HTMLFormElement)) return;
  const field = target.elements.namedItem("offset");
  if (field instanceof HTMLInputElement) field.value = offsetOf(target);
});
document.addEventListener("api:send", (event) => {
  const { body } = /** @type {CustomEvent<{body: {startingTime?: string}}>} */ (event).detail;
  if (event.target instanceof HTMLFormElement && body.startingTime) body.startingTime += offsetOf(event.target);
});

export {};

// Keeps a button that says "in 5 minutes" true on a page that has stood idle:
// its time is the server's, plus however long ago the server wrote it.

let writtenAt = Date.now();
document.addEventListener("page:updated", () => (writtenAt = Date.now()));
document.addEventListener("api:send", (event) => {
  const { body } = /** @type {CustomEvent<{body: {startingTime?: string}}>} */ (event).detail;
  if (!(event.target instanceof HTMLFormElement) || !event.target.hasAttribute("data-from-now") || !body.startingTime) return;
  body.startingTime = new Date(Date.parse(body.startingTime) + Date.now() - writtenAt).toISOString();
});

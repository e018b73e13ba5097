// Turns the control page's rows of prizes into the object that the API takes.

document.addEventListener("api:send", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.id !== "offer-prizes") return;
  /** @type {Record<string, {name: string, link: string, secret: string}>} */
  const prizes = {};
  for (const row of form.querySelectorAll(".prize-row")) {
    const inputs = [.../** @type {NodeListOf<HTMLInputElement>} */ (row.querySelectorAll("input, textarea"))];
    let [rank, name, link, secret] = inputs.map((input) => input.value.trim());
    inputs[1].dataset.field = `prizes.${rank}.name`;
    inputs[2].dataset.field = `prizes.${rank}.link`;
    inputs[3].dataset.field = `prizes.${rank}.secret`;
    if (!name && !link && !secret) continue;
    // A leading zero keeps a repeated rank from replacing the first, so the server can name the mistake.
    while (rank in prizes) rank = `0${rank}`;
    prizes[rank] = { name, link, secret };
  }
  /** @type {CustomEvent<{body: object}>} */ (event).detail.body = { prizes };
});

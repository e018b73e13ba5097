// Turns the control page's rows of prizes into the object that the API takes.

document.addEventListener("api:send", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.id !== "offer-prizes") return;
  /** @type {Record<string, {name: string, link: string}>} */
  const prizes = {};
  for (const row of form.querySelectorAll(".prize-row")) {
    const inputs = [...row.querySelectorAll("input")];
    let [rank, name, link] = inputs.map((input) => input.value.trim());
    inputs[1].dataset.field = `prizes.${rank}.name`;
    inputs[2].dataset.field = `prizes.${rank}.link`;
    if (!name && !link) continue;
    // A leading zero keeps a repeated rank from replacing the first, so the server can name the mistake.
    while (rank in prizes) rank = `0${rank}`;
    prizes[rank] = { name, link };
  }
  /** @type {CustomEvent<{body: object}>} */ (event).detail.body = { prizes };
});

// Turns the control page's rows of prizes into the object that the API takes.

document.addEventListener("api:send", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.id !== "offer-prizes") return;
  /** @type {Record<string, {name: string, link: string, secret: string}>} */
  const prizes = {};
  for (const row of form.querySelectorAll(".prize-row")) {
    const [rankInput, nameInput, linkInput, secretInput] = /** @type {NodeListOf<HTMLInputElement>} */ (
      row.querySelectorAll("input, textarea")
    );
    let rank = rankInput.value.trim();
    // A refusal names its field by the rank, which the host may have changed.
    nameInput.dataset.field = `prizes.${rank}.name`;
    linkInput.dataset.field = `prizes.${rank}.link`;
    secretInput.dataset.field = `prizes.${rank}.secret`;
    const name = nameInput.value.trim();
    const link = linkInput.value.trim();
    const secret = secretInput.value.trim();
    if (!name && !link && !secret) continue;
    // A leading zero keeps a repeated rank from replacing the first, so the server can name the mistake.
    while (rank in prizes) rank = `0${rank}`;
    prizes[rank] = { name, link, secret };
  }
  /** @type {CustomEvent<{body: object}>} */ (event).detail.body = { prizes };
});

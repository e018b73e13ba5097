// Sends the people who are ticked in the operator's search to be erased.

const form = document.querySelector("form#erase-people");
if (form instanceof HTMLFormElement) watch(form);

/** @param {HTMLFormElement} form */
function watch(form) {
  const boxes = [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[type=checkbox]"))];
  const count = /** @type {HTMLInputElement} */ (form.querySelector("[name=count]"));
  const erase = /** @type {HTMLButtonElement} */ (form.querySelector("#erase-ticked"));
  const ticked = () => boxes.filter((box) => box.checked);

  function showCount() {
    count.value = String(ticked().length);
    erase.disabled = ticked().length === 0;
  }

  form.addEventListener("change", showCount);
  form.querySelector("#tick-all")?.addEventListener("click", () => {
    for (const box of boxes) box.checked = true;
    showCount();
  });
  form.addEventListener("api:send", (event) => {
    const people = ticked().map(({ dataset }) => ({
      matchId: dataset.match,
      playerId: dataset.player,
      reference: dataset.reference,
    }));
    /** @type {CustomEvent} */ (event).detail.body = { people };
  });
  showCount();
}

export {};

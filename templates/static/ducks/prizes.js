// The rows of prizes, on the main page and the control page: adds rows, counts
// keys against winners, and makes of the rows the object that the API takes.

import { draftedCount, restore } from "../drafts.js";
import { t } from "../language.js";

const USUAL_RANKS = [1, 2, 3, 10];

const rows = () => [...document.querySelectorAll(".prize-row")];

/** @param {Element} row @param {string} name */
const field = (row, name) => /** @type {HTMLInputElement} */ (row.querySelector(`[name=${name}]`));

/** @param {Element} row */
function read(row) {
  const rank = field(row, "prizeRank").value.trim();
  const name = field(row, "prizeName").value.trim();
  const link = field(row, "prizeLink").value.trim();
  const secret = field(row, "prizeSecret").value.trim();
  return {
    row,
    rank,
    name,
    link,
    secret,
    shared: field(row, "prizeShared").value === "true",
    keys: secret.split("\n").filter((line) => line.trim()),
    blank: !name && !link && !secret,
  };
}

function addRow() {
  const last = Math.max(0, ...rows().map((row) => Number(read(row).rank)));
  const blank = /** @type {HTMLTemplateElement} */ (document.getElementById("blank-prize"));
  const row = /** @type {Element} */ (blank.content.firstElementChild?.cloneNode(true));
  field(row, "prizeRank").defaultValue = String(USUAL_RANKS.find((rank) => rank > last) ?? last + 1);
  document.getElementById("added-prizes")?.append(row);
  return row;
}

function draw() {
  const prizes = rows().map(read);
  const ranks = prizes.filter((prize) => !prize.blank).map((prize) => Number(prize.rank));
  for (const { row, rank, keys, shared } of prizes) {
    const winners = Number(rank) - Math.max(0, ...ranks.filter((other) => other < Number(rank)));
    const counted = !shared && keys.length > 0 && winners > 0;
    const text = counted ? t("ducks.setup.keyCount", { Keys: keys.length, Winners: winners }) : "";
    const count = /** @type {Element} */ (row.querySelector(".prize-count"));
    if (count.textContent !== text) count.textContent = text;
    count.classList.toggle("short", keys.length < winners);
  }
  const add = document.getElementById("add-prize");
  if (add) add.hidden = prizes.length >= Number(add.dataset.most);
}

/** Brings back the rows that were added and typed in before a reload. */
function restoreRows() {
  const form = document.querySelector(".prize-rows")?.closest("form");
  if (!(form instanceof HTMLFormElement)) return;
  const wanted = draftedCount(form);
  while (rows().length < wanted) {
    addRow();
    restore(); // The next row's rank follows from this one's.
  }
}

function bodyOfRows() {
  /** @type {Record<string, object>} */
  const prizes = {};
  for (const { row, rank, name, link, secret, shared, keys, blank } of rows().map(read)) {
    // A refusal names its field by the rank, which the host may have changed.
    field(row, "prizeName").dataset.field = `prizes.${rank}.name`;
    field(row, "prizeLink").dataset.field = `prizes.${rank}.link`;
    field(row, "prizeSecret").dataset.field = `prizes.${rank}.${shared ? "secret" : "secrets"}`;
    if (blank) continue;
    // A leading zero keeps a repeated rank from replacing the first, so the server can name the mistake.
    let key = rank;
    while (key in prizes) key = `0${key}`;
    prizes[key] = shared ? { name, link, secret, shared } : { name, link, secrets: keys };
  }
  return { prizes };
}

/** @param {Event} event */
const isOffer = ({ target }) => target instanceof HTMLFormElement && target.querySelector(".prize-rows") !== null;

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#add-prize")) return;
  field(addRow(), "prizeName").focus();
  draw();
});
document.addEventListener("api:send", (event) => {
  if (!isOffer(event)) return;
  const { detail } = /** @type {CustomEvent<{body: object}>} */ (event);
  const otherFields = Object.entries(detail.body).filter(([name]) => !name.startsWith("prize"));
  detail.body = { ...Object.fromEntries(otherFields), ...bodyOfRows() };
});
document.addEventListener("api:done", (event) => {
  if (!isOffer(event)) return;
  // The server's rows now take the place of the typed ones, in order of rank.
  document.getElementById("added-prizes")?.replaceChildren();
  /** @type {HTMLFormElement} */ (event.target).reset();
});
document.addEventListener("input", draw);
document.addEventListener("page:updated", draw);
restoreRows();
draw();

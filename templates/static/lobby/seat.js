// Tells a play page that its own seat has changed: its name or prize, a removal or
// a return, a move to another browser, or an erasure.
//
// It sends the document "seat:changed", and the page then asks the server for its
// own view. A seat that the public view lists (seatChanges) hears at once. When the
// list cannot say, every seat hears, at a random moment, so that a hall does not ask
// in one instant. The event may therefore come although nothing has changed.
//
// It also shows "seat-tools", with which a player in the lobby renames or leaves. A page
// that draws itself says by "seat:held" whether the browser still has its seat, and gives
// the player's row of the room's table by "seat:record".

/**
 * @typedef {object} View
 * @property {string} phase
 * @property {number} players
 * @property {number} remainingMs
 * @property {boolean} [rehearsal]
 * @property {{count: number, latest?: string}} [seatChanges]
 */

const SPREAD_MS_PER_PLAYER = 2;

const seat = () => document.getElementById("seat")?.dataset;
let known = Number(seat()?.changes);
let timer = 0;

function announce() {
  clearTimeout(timer);
  timer = 0;
  document.dispatchEvent(new Event("seat:changed"));
}

document.addEventListener("live:view", (event) => {
  const { players, seatChanges } = /** @type {CustomEvent<View>} */ (event).detail;
  const index = seat()?.index;
  if (!index || !seatChanges || seatChanges.count <= known) return;
  const missed = seatChanges.count - known;
  const latest = seatChanges.latest?.split(" ") ?? [];
  known = seatChanges.count;
  if (latest.slice(0, missed).includes(index)) announce();
  else if (missed > latest.length) timer ||= setTimeout(announce, Math.random() * players * SPREAD_MS_PER_PLAYER);
});

document.addEventListener("live:switch", () => {
  known = 0;
  document.getElementById("recover")?.remove(); // It was for a latecomer to the match that the page has left.
});

let inLobby = seat()?.inLobby !== undefined;

function showHostBar() {
  const bar = document.getElementById("host-bar");
  if (!bar) return;
  const api = document.querySelector("main")?.dataset.live ?? "";
  bar.hidden = !inLobby;
  bar.setAttribute("action", `${api}/start`);
  bar.querySelector("a")?.setAttribute("href", `/control/${api.split("/").pop()}`);
}

/** The planned time can be moved, and a rematch has its own. @param {View} view */
function askIfEarly({ remainingMs, rehearsal }) {
  const bar = document.getElementById("host-bar");
  if (!bar) return;
  const early = !rehearsal && remainingMs > Number(bar.dataset.earlyMs);
  bar.dataset.confirm = early ? bar.dataset.earlyAsk : "";
}

function showTools() {
  showHostBar();
  const tools = document.getElementById("seat-tools");
  if (!tools) return;
  tools.hidden = !inLobby || !seat() || seat()?.removed !== undefined;
  for (const form of tools.querySelectorAll("form")) {
    form.setAttribute("action", `${document.querySelector("main")?.dataset.live}/${form.dataset.route}`);
    form.hidden = form.dataset.route === "rename" && seat()?.mayRename === undefined;
  }
}

document.addEventListener("live:view", (event) => {
  const view = /** @type {CustomEvent<View>} */ (event).detail;
  inLobby = view.phase === "lobby";
  askIfEarly(view);
  showTools();
});
document.addEventListener("seat:held", (event) => {
  document
    .getElementById("seat")
    ?.toggleAttribute("data-removed", !(/** @type {CustomEvent<boolean>} */ (event).detail));
  showTools();
});
document.addEventListener("seat:record", (event) => {
  const record = /** @type {CustomEvent<Record<string, number>>} */ (event).detail;
  document.getElementById("record")?.removeAttribute("hidden");
  document.getElementById("record-prizes")?.toggleAttribute("hidden", !record.prizes);
  for (const figure of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-record]"))) {
    figure.textContent = record[figure.dataset.record ?? ""].toLocaleString(document.documentElement.lang);
  }
});
document.addEventListener("page:updated", showTools);
showTools();

export {};

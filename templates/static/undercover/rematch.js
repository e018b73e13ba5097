// Takes a page along to the next game. The host's Play again does so once the ending has been
// played. After a player's, the others may read the reveal for as long as nobody needs them.

import { send, sleep } from "../api.js";
import { hasDraft } from "../drafts.js";
import { momentsPlayed, REVEAL_MS } from "./moment.js";

const POLL_MS = 1000;

/** @typedef {{deal: number, remainingMs: number}} NextGame */

const nextLink = () => /** @type {HTMLAnchorElement | null} */ (document.getElementById("next"));

// A host may open an old control page on purpose. A player's old page is a phone that slept.
const stays =
  new URLSearchParams(location.search).has("stay") || (location.pathname.startsWith("/control/") && !!nextLink());

/** Goes on, unless a judge is typing the next game's words. */
function go() {
  const again = document.getElementById("again");
  const typing = again instanceof HTMLFormElement && hasDraft(again);
  const link = nextLink();
  if (link && !typing) location.replace(link.href);
}

/**
 * Leaves the reveal once the next game is dealt: at once if it was waiting in its
 * lobby or has a timer, which would skip this player, and otherwise after time to read.
 * @param {string} id
 */
async function awaitDeal(id) {
  const read = momentsPlayed().then(() => sleep(REVEAL_MS));
  for (let waited = false; ; waited = true) {
    /** @type {import("../api.js").Reply<NextGame>} */
    const reply = await send(`/api/matches/${id}/poll`, null, () => true);
    if (!reply.ok) return;
    if (reply.data.deal > 0) {
      if (!waited && reply.data.remainingMs === 0) await read;
      return go();
    }
    await sleep(POLL_MS);
  }
}

/** The id of the next game, once awaitDeal is watching it. */
let awaited = "";

function follow() {
  const link = nextLink();
  if (!link || stays) return;
  if (link.hasAttribute("data-follow")) momentsPlayed().then(go);
  if (link.dataset.match && !awaited) {
    awaited = link.dataset.match;
    awaitDeal(awaited);
  }
}

document.addEventListener("page:updated", follow);
if (!stays) go();

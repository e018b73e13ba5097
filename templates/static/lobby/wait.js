// A join page between two matches: it opens itself again once the room has its next.

const SPREAD_MS_PER_PLAYER = 2;
const LONGEST_SPREAD_MS = 10000;

let timer = 0;

document.addEventListener("live:view", (event) => {
  const { next, players } = /** @type {CustomEvent<{next?: string, players: number}>} */ (event).detail;
  if (!next) return;
  // A hall that is waiting does not ask in one instant. A reload would send a refused form again.
  const wait = Math.random() * Math.min(LONGEST_SPREAD_MS, players * SPREAD_MS_PER_PLAYER);
  timer ||= setTimeout(() => location.replace(location.pathname + location.search), wait);
});

export {};

// Runs before the scripts under test. It stops time and chance, and counts
// requests, so that a test can tell what happens when. The network stays real.

{
  let now = 0;
  let lastID = 0;
  /** @type {Map<number, {at: number, run: () => void, every?: number}>} */
  const timers = new Map();
  window.setTimeout = (run, ms = 0) => (timers.set(++lastID, { at: now + ms, run }), lastID);
  window.setInterval = (run, ms) => (timers.set(++lastID, { at: now + ms, run, every: ms }), lastID);
  window.clearTimeout = window.clearInterval = (id) => timers.delete(id);
  performance.now = () => now;
  Math.random = () => 0.5;

  /** Moves the clock on, and runs the timers that fall due, in order. @param {number} ms */
  window.advance = (ms) => {
    const end = now + ms;
    for (;;) {
      const [id, timer] = [...timers].sort(([, a], [, b]) => a.at - b.at)[0] ?? [];
      if (!timer || timer.at > end) break;
      now = timer.at;
      if (timer.every) timer.at += timer.every;
      else timers.delete(id);
      timer.run();
    }
    now = end;
  };

  /** How many fetches and streams the page has begun, and how many fetches have ended. */
  window.network = { begun: 0, ended: 0 };

  // The body is read here, so that the caller has dealt with an answer by the time a test sees it counted.
  const realFetch = fetch;
  window.fetch = async (url, init) => {
    network.begun++;
    try {
      const response = await realFetch(url, init);
      const text = await response.text();
      return Object.assign(response, { text: async () => text });
    } finally {
      network.ended++;
    }
  };

  window.EventSource = class extends EventSource {
    constructor(url) {
      super(url);
      network.begun++;
      window.lastStream = this;
    }
  };

  window.$ = (selector) => document.querySelector(selector);
}

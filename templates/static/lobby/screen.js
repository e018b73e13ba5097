// The projector's tools: sound, full screen, and getting out of the way.

/** @type {AudioContext | null} */
let audio = null;
/** What the last view said, to tell what has changed. */
let last = { phase: /** @type {HTMLElement} */ (document.querySelector(".screen")).dataset.phase, players: Infinity };

/**
 * Plays notes one after another. They are made here, so there is nothing to download.
 * @param {number[]} pitches in hertz
 * @param {number} seconds each note's length
 * @param {OscillatorType} timbre
 * @param {number} delay in seconds
 */
function play(pitches, seconds, timbre = "triangle", delay = 0) {
  if (!audio) return;
  for (const [i, frequency] of pitches.entries()) {
    const at = audio.currentTime + delay + i * seconds;
    const tone = new OscillatorNode(audio, { type: timbre, frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.2, at).exponentialRampToValueAtTime(0.001, at + seconds * 1.6);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + seconds * 1.6);
  }
}

/** A stage that keeps its winner back marks what names them with data-fanfare, and the fanfare waits for that. */
function fanfare() {
  const winner = document.querySelector("[data-fanfare]");
  const delay = winner ? parseFloat(getComputedStyle(winner).animationDelay) : 0;
  play([392, 523, 659, 784, 659, 784, 1047], 0.16, "triangle", delay);
}

/** @param {{phase: string, players: number}} view */
function accompany(view) {
  if (view.phase === "lobby" && view.players > last.players) play([700 + Math.random() * 300], 0.06);
  if (view.phase !== last.phase) {
    if (view.phase === "finished") document.addEventListener("page:updated", fanfare, { once: true });
    else if (view.phase === "results") play([262, 294, 330, 349, 349, 349, 131], 0.15, "sawtooth");
    else if (view.phase !== "paused" && view.phase !== "cancelled") play([523, 784], 0.12);
  }
  last = view;
}

document.addEventListener("live:view", (event) => accompany(/** @type {CustomEvent} */ (event).detail));
document.addEventListener("live:second", (event) => {
  const seconds = /** @type {CustomEvent<number>} */ (event).detail;
  if (seconds >= 1 && seconds <= 3 && last.phase !== "results") play([880], 0.08, "square");
});

// The host may change the language while the projector is open.
document.addEventListener("page:updated", () => {
  const { lang, dir } = /** @type {HTMLElement | null} */ (document.querySelector(".screen"))?.dataset ?? {};
  if (lang) Object.assign(document.documentElement, { lang, dir });
});

// Browsers allow sound only after a click, so it starts off. An overlay has
// nothing to click, and streaming software allows it: there ?sound=1 turns it on.
if (new URLSearchParams(location.search).has("sound")) audio = new AudioContext();
document.addEventListener("click", ({ target, detail: clicks }) => {
  if (!(target instanceof HTMLElement)) return;
  if (clicks) target.blur(); // A tool that kept the focus would stay on the wall.
  if (target.id === "sound") {
    const on = target.getAttribute("aria-pressed") !== "true";
    audio?.close();
    audio = on ? new AudioContext() : null;
    target.setAttribute("aria-pressed", String(on));
    play([523, 784], 0.12);
  } else if (target.id === "fullscreen") {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.();
  }
});

let restTimer = 0;
function wake() {
  document.body.classList.remove("resting");
  clearTimeout(restTimer);
  restTimer = setTimeout(() => document.body.classList.add("resting"), 4000);
}
addEventListener("pointermove", wake);
addEventListener("pointerdown", wake);
wake();

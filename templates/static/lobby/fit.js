// Nobody can scroll a projector. So what is too long for its box shrinks, and slides take turns.

const SHRINK_STEP = 0.94;
const SMALLEST_SIZE = 0.3;
const SLIDE_SECONDS = 8;

/**
 * Shrinks the one child of a [data-fit] box until it is no taller than the box.
 * It measures the layout, which no animation changes.
 * @param {HTMLElement} box
 */
function fit(box) {
  const content = /** @type {HTMLElement} */ (box.firstElementChild);
  for (let size = 1; size >= SMALLEST_SIZE; size *= SHRINK_STEP) {
    content.style.fontSize = `${size}em`;
    if (content.offsetHeight <= box.clientHeight + 1) return;
  }
}

/** Outer boxes come first, because they set the size of those inside. */
function fitAll() {
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-fit]"))) fit(box);
}

/** When each [data-slides] element began to show its present slide. @type {WeakMap<Element, number>} */
const shownAt = new WeakMap();

/**
 * Shows one child of a [data-slides] element. The merge that follows a new version leaves styles alone.
 * @param {HTMLElement[]} slides
 * @param {number} shown
 */
function showSlide(slides, shown) {
  for (const [i, slide] of slides.entries()) slide.style.display = i === shown ? "grid" : "none";
}

/**
 * Moves on once a slide has had its data-seconds, and shows the first if a new version took the present one away.
 * @param {Element} deck
 */
function turn(deck) {
  const slides = /** @type {HTMLElement[]} */ ([...deck.children]);
  const shown = slides.findIndex((slide) => slide.style.display === "grid");
  const seconds = Number(slides[shown]?.dataset.seconds ?? SLIDE_SECONDS);
  const since = shownAt.get(deck) ?? 0;
  if (shown >= 0 && (slides.length === 1 || performance.now() - since < seconds * 1000)) return;
  showSlide(slides, (shown + 1) % slides.length);
  shownAt.set(deck, performance.now());
  fitAll();
}

function turnAll() {
  for (const deck of document.querySelectorAll("[data-slides]")) turn(deck);
}

document.addEventListener("page:updated", turnAll);
document.addEventListener("page:updated", fitAll);
addEventListener("resize", fitAll);
addEventListener("load", fitAll); // A logo takes room.
setInterval(turnAll, 500);
turnAll();
fitAll();

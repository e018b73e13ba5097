// Nobody can scroll a projector. So what is too long for its box shrinks, and slides take turns.

const LEAST_SHRINK = 0.94;
const MOST_SHRINK = 0.75;
const SMALLEST_SIZE = 0.25;
const SLIDE_SECONDS = 8;

/**
 * Shrinks the one child of a [data-fit] box until it is no taller than the box.
 * It measures the layout, which no animation changes.
 * @param {HTMLElement} box
 */
function fit(box) {
  const content = /** @type {HTMLElement} */ (box.firstElementChild);
  let size = 1;
  while (size >= SMALLEST_SIZE) {
    content.style.fontSize = `${size}em`;
    if (content.offsetHeight <= box.clientHeight + 1) return;
    // A text's height goes with the square of its size, since its lines get both shorter and fewer.
    const wanted = Math.sqrt(box.clientHeight / content.offsetHeight);
    size *= Math.min(LEAST_SHRINK, Math.max(MOST_SHRINK, wanted));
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
 * @param {HTMLElement} deck
 */
function turn(deck) {
  const slides = /** @type {HTMLElement[]} */ ([...deck.children]);
  const shown = slides.findIndex((slide) => slide.style.display === "grid");
  const seconds = Number(slides[shown]?.dataset.seconds ?? SLIDE_SECONDS);
  const since = shownAt.get(deck) ?? 0;
  if (shown >= 0 && (slides.length === 1 || performance.now() - since < seconds * 1000)) return;
  // A slide's animations run again at each showing, but its opening pause is for the first alone.
  if (shown >= 0) deck.style.setProperty("--curtain", "0s");
  showSlide(slides, (shown + 1) % slides.length);
  shownAt.set(deck, performance.now());
  fitAll();
}

function turnAll() {
  for (const deck of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-slides]"))) turn(deck);
}

document.addEventListener("page:updated", turnAll);
document.addEventListener("page:updated", fitAll);
addEventListener("resize", fitAll);
addEventListener("load", fitAll); // A logo takes room.
setInterval(turnAll, 500);
turnAll();
fitAll();

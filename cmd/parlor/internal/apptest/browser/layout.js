// Finds what is cut or overlaps on a projector. Tab.LaysOut runs it in the page.

const SLACK = 1.5; // pixels
const EDGE = 0.008; // of the window's height
const MOST_FAULTS = 12;
const IGNORED = ".unseen, .screen-tools, script, style, svg *";

const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
const isFilled = (element) => !/^rgba\(.*, 0\)$/.test(getComputedStyle(element).backgroundColor);
const nameOf = (element) => `<${element.localName} class="${element.getAttribute("class") ?? ""}">`;

const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

const holds = (outer, inner) =>
  inner.left >= outer.left - SLACK &&
  inner.right <= outer.right + SLACK &&
  inner.top >= outer.top - SLACK &&
  inner.bottom <= outer.bottom + SLACK;

/** Lists each line of each text. A font's box is taller than its letters, so only its middle counts. */
function linesOf(screen, ignored) {
  const lines = [];
  const walk = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
  while (walk.nextNode()) {
    const node = walk.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || element.closest(ignored) || !isShown(element)) continue;
    const range = new Range();
    range.selectNodeContents(node);
    for (const { left, right, top, bottom, height, width } of range.getClientRects()) {
      if (width < 1) continue;
      const rect = { left, right, top: top + height / 4, bottom: bottom - height / 4 };
      lines.push({ node, element, rect, words: `“${node.data.trim().slice(0, 30)}”` });
    }
  }
  return lines;
}

/** Whether a box is painted over a line, at a point that they share. */
function covers(box, line) {
  const outer = box.getBoundingClientRect();
  const x = (Math.max(outer.left, line.rect.left) + Math.min(outer.right, line.rect.right)) / 2;
  const y = (Math.max(outer.top, line.rect.top) + Math.min(outer.bottom, line.rect.bottom)) / 2;
  const stack = document.elementsFromPoint(x, y);
  return stack.includes(box) && stack.indexOf(box) < stack.indexOf(line.element);
}

function* faultsOf(line, boxes, safeArea) {
  if (!holds(safeArea, line.rect)) yield "reaches the edge";
  let plate = null;
  for (let around = line.element; around !== document.body; around = around.parentElement) {
    const { overflowY, display } = getComputedStyle(around);
    const inside = holds(around.getBoundingClientRect(), line.rect);
    if (overflowY !== "visible" && display !== "inline" && !inside) yield `is cut by ${nameOf(around)}`;
    if (plate || !isFilled(around)) continue;
    plate = around;
    if (!inside) yield `spills out of ${nameOf(around)}`;
  }
  for (const { box, rect } of boxes) {
    if (box.contains(line.element) || !overlap(rect, line.rect)) continue;
    const hasOwnPlate = plate && !plate.contains(box);
    if (!hasOwnPlate || covers(box, line)) yield `runs into ${nameOf(box)}`;
  }
}

function* faults(excused) {
  const screen = document.querySelector(".screen");
  const ignored = excused ? `${IGNORED}, ${excused}` : IGNORED;
  const edge = innerHeight * EDGE;
  const safeArea = { left: edge, top: edge, right: innerWidth - edge, bottom: innerHeight - edge };
  const boxes = [...screen.querySelectorAll("*")]
    .filter((box) => !box.closest(ignored) && isShown(box) && (isFilled(box) || box.matches("img, .qr")))
    .map((box) => ({ box, rect: box.getBoundingClientRect() }));
  for (const { box, rect } of boxes) {
    if (box.textContent.trim() && !holds(safeArea, rect)) yield `${nameOf(box)} reaches the edge`;
  }
  const lines = linesOf(screen, ignored);
  for (const [i, line] of lines.entries()) {
    for (const fault of faultsOf(line, boxes, safeArea)) yield `${line.words} ${fault}`;
    const other = lines.slice(i + 1).find(({ node, rect }) => node !== line.node && overlap(rect, line.rect));
    if (other) yield `${line.words} overlaps ${other.words}`;
  }
}

const slidesOf = () => [...document.querySelectorAll("[data-slides] > *")];

/** Reports whether there is such a slide. A scene without any counts as one. */
function showSlide(shown) {
  const slides = slidesOf();
  if (shown >= Math.max(1, slides.length)) return false;
  for (const [i, slide] of slides.entries()) slide.style.display = i === shown ? "grid" : "none";
  dispatchEvent(new Event("resize"));
  return true;
}

async function fetchIn(language) {
  const url = new URL(location);
  if (language) url.searchParams.set("lang", language);
  const response = await fetch(url, { headers: { "Parlor-Fragment": "1" } });
  return response.text();
}

/** The look keeps its nodes, because new ones would have to load its stylesheet and logo first. */
function show(html) {
  const look = document.getElementById("look");
  const body = document.createElement("template");
  body.innerHTML = html;
  body.content.getElementById("look").remove();
  const screen = document.querySelector(".screen");
  const next = body.content.querySelector(".screen");
  Object.assign(screen.dataset, next.dataset);
  for (const [i, child] of [...screen.children].filter((child) => child !== look).entries()) {
    if (!child.contains(look)) child.replaceWith(next.children[i].cloneNode(true));
  }
  document.dispatchEvent(new Event("page:updated"));
}

async function check(languages, excused) {
  const pages = await Promise.all([...languages, ""].map(fetchIn));
  const found = new Map();
  const seen = new Set();
  for (const [i, language] of languages.entries()) {
    show(pages[i]);
    for (let slide = 0; slide === 0 || slide < slidesOf().length; slide++) {
      // A later slide that reads the same as in another language needs no second look.
      const words = `${document.dir} ${slide} ${slidesOf()[slide]?.textContent}`;
      if (slide > 0 && seen.has(words)) continue;
      seen.add(words);
      showSlide(slide);
      for (const fault of faults(excused)) found.set(fault, found.get(fault) ?? `${language}, slide ${slide}`);
    }
  }
  show(pages.at(-1));
  return [...found]
    .slice(0, MOST_FAULTS)
    .map(([fault, where]) => `${fault} (${where})`)
    .join("\n");
}

window.layout = { check, showSlide };

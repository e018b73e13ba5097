// The hosting form asks only for what is needed: a name unless the game has a usual one, and a zone once there is a time.

import "../when.js";
import "./offset.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("host"));

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

const example = field("name").placeholder;

function draw() {
  const usualName = form.querySelector("[name=game] :checked")?.getAttribute("data-default-name");
  field("name").required = !usualName;
  field("name").placeholder = usualName ?? example;
  /** @type {HTMLElement} */ (document.getElementById("zone")).hidden = !field("startingTime").value;
}

form.addEventListener("input", draw);
addEventListener("pageshow", draw);
draw();

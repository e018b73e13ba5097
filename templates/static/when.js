// Shows each data-when="name=value …" only while its form's fields have those values.
// A fieldset that is hidden is not sent.

import "./drafts.js"; // It puts back what was picked before this script looks.

/** @param {HTMLElement} element */
function applies(element) {
  const fields = element.closest("form")?.elements;
  const conditions = (element.dataset.when ?? "").split(" ");
  return conditions.every((condition) => {
    const [name, value] = condition.split("=");
    const field = /** @type {HTMLSelectElement | RadioNodeList} */ (fields?.namedItem(name));
    return field.value === value;
  });
}

function showWhatApplies() {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("form [data-when]"))) {
    element.hidden = !applies(element);
    if (element instanceof HTMLFieldSetElement) element.disabled = element.hidden;
  }
}

document.addEventListener("change", showWhatApplies);
document.addEventListener("page:updated", showWhatApplies);
addEventListener("pageshow", showWhatApplies);
showWhatApplies();

// What every page does: API forms, copy buttons, local times, and following a live view.

import { drawCountdown, setCountdown } from "./countdown.js";
import { blame, sayCarried, submit } from "./forms.js";
import { locale, t } from "./language.js";
import { watch } from "./live.js";
import { hear, unsay } from "./notices.js";
import { refresh } from "./refresh.js";

/** How often a page with a [data-poll] in sight is fetched again. */
const POLL_MS = 3000;

// The reader's own region, such as en-GB, if it goes with the page's language.
const readersLocale = navigator.language.split("-")[0] === locale.split("-")[0] ? navigator.language : locale;

function localise() {
  for (const time of /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll("time[data-local]"))) {
    time.textContent = new Date(time.dateTime).toLocaleString(readersLocale, {
      dateStyle: "medium",
      timeStyle: "short",
      numberingSystem: "latn",
    });
  }
  for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[data-zone]"))) {
    input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
}

/** @param {HTMLElement} button */
async function copy(button) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
  } catch {
    // Over plain HTTP there is no clipboard API, but the old command still works.
    getSelection()?.selectAllChildren(button.previousElementSibling ?? button);
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? t("site.copied") : t("site.selected");
  setTimeout(() => (button.textContent = t("common.copy")), 1500);
}

/**
 * Sends "live:view" with each view. The root element's data-connection says how they come.
 * "live:switch", with a match's id, turns the page and its address to that match.
 * @param {DOMStringMap} main
 */
function follow(main) {
  const { live, version, remaining, scripted } = main;
  if (!live) return;
  let shown = Number(version);
  setCountdown(Number(remaining));
  const switchTo = watch(
    live,
    shown,
    (view) => {
      // A projector follows a rematch in place: loading a page would end its full screen and sound.
      if (view.next && location.pathname.startsWith("/screen/")) {
        return document.dispatchEvent(new CustomEvent("live:switch", { detail: view.next }));
      }
      if ("reason" in view && view.reason === "taken down") document.title = "Parlor"; // It had the game's name.
      if ("placeholders" in view) main.placeholders = "";
      hear(view);
      setCountdown(view.remainingMs ?? 0);
      document.dispatchEvent(new CustomEvent("live:view", { detail: view }));
      if (view.version > shown && scripted === undefined) refresh();
      shown = view.version;
    },
    (state) => {
      if (state !== "offline") hear();
      if (document.documentElement.dataset.connection === state) return;
      document.documentElement.dataset.connection = state;
      /** @type {HTMLElement} */ (document.getElementById("connection")).textContent =
        state === "offline" ? t("site.offline") : "";
    },
  );
  document.addEventListener("live:switch", (event) => {
    const id = /** @type {CustomEvent<string>} */ (event).detail;
    history.replaceState(null, "", location.pathname.replace(/[^/]+$/, id) + location.search);
    shown = 0;
    main.live = `/api/matches/${id}`;
    switchTo(main.live);
  });
}

document.addEventListener("submit", submit);
document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form[data-api]");
  if (form) unsay(form);
});
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy !== undefined) copy(target);
  // The language switch keeps the rest of the address.
  if (target instanceof HTMLAnchorElement && target.closest("#languages")) {
    const query = new URLSearchParams(location.search);
    query.set("lang", target.lang);
    target.search = String(query);
  }
});
document.addEventListener("page:updated", () => {
  localise();
  drawCountdown();
});

// For what changes without a new version, such as a webhook's deliveries.
setInterval(() => {
  const inSight = [...document.querySelectorAll("[data-poll]")].some((part) => !part.closest("details:not([open])"));
  if (inSight && !document.hidden) refresh();
}, POLL_MS);

const refused = /** @type {HTMLElement | null} */ (document.querySelector("form .error[data-field]"));
if (refused) {
  blame(/** @type {HTMLFormElement} */ (refused.closest("form")), refused.dataset.field);
  refused.focus();
}
localise();
sayCarried();
follow(/** @type {HTMLElement} */ (document.querySelector("main")).dataset);

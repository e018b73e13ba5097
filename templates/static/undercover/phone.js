// One phone has many readers. A language that is chosen while a player has the phone is
// theirs: it comes back with their card, and the table's own returns when they pass it on.

/**
 * @typedef {object} Languages
 * @property {string} table
 * @property {Record<string, string>} own by player
 */

const shown = document.documentElement.lang;

/**
 * @param {string} key
 * @returns {Languages}
 */
const load = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? { table: shown, own: {} };

function followHolder() {
  const room = document.getElementById("one-phone")?.dataset.room;
  if (!room) return;
  const key = `parlor-languages-${room}`;
  const languages = load(key);
  const holder = /** @type {HTMLElement | null} */ (document.querySelector("[data-look]"))?.dataset.player ?? "";
  const wanted = languages.own[holder] ?? languages.table;
  const query = new URLSearchParams(location.search);
  if (query.has("lang")) {
    // A cookie has the choice by now. Left in the address, a reload would make it the next holder's too.
    query.delete("lang");
    history.replaceState(null, "", `${location.pathname}?${query}`.replace(/\?$/, ""));
    if (!holder) languages.table = shown;
    else if (shown !== wanted) languages.own[holder] = shown;
  } else if (shown !== wanted) {
    query.set("lang", wanted);
    location.replace(`?${query}`);
  }
  sessionStorage.setItem(key, JSON.stringify(languages));
}

document.addEventListener("page:updated", followHolder);
followHolder();

export {};

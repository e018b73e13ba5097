// Words messages in the page's language. The page carries only those that its
// scripts ask for, which the server finds by their literal ids.

/** @type {Record<string, Record<string, string>>} each message's plural forms */
const messages = JSON.parse(document.getElementById("messages")?.textContent ?? "{}");

/** The page's language, with the digits that codes and timers have. */
export const locale = `${document.documentElement.lang || "en"}-u-nu-latn`;

/** @param {number} n */
export const number = (n) => n.toLocaleString(locale);

/**
 * Numbers are written as the language writes them, and Count picks the plural form.
 * @param {string} id
 * @param {Record<string, string | number>} values
 */
export function t(id, values = {}) {
  const forms = messages[id] ?? { other: id };
  const form =
    (typeof values.Count === "number" && forms[new Intl.PluralRules(locale).select(values.Count)]) || forms.other;
  return form.replace(/\{\{\.(\w+)\}\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {number} n */
export function ordinal(n) {
  /** @type {Record<string, string>} */
  const names = { one: "first", two: "second", few: "third" };
  return t(`ordinal.${names[new Intl.PluralRules(locale, { type: "ordinal" }).select(n)] ?? "usual"}`, { Number: n });
}

/** What a view calls a prize that is erased. */
export const ERASED_PRIZE = "Erased prize";

/** A name from a view, with the placeholder for an erased one in the page's language. @param {string} name */
export function nameOf(name) {
  if (name === "Erased game") return t("placeholder.game");
  if (name === ERASED_PRIZE) return t("placeholder.prize");
  const place = document.querySelector("main[data-placeholders]") && /^Player (\d+)$/.exec(name)?.[1];
  return place ? t("placeholder.player", { Number: place }) : name;
}

// Words the word checker's warnings in the page's language.

import { t } from "../language.js";

/** @typedef {{rule: string, word: string, other?: string}} Warning */

/** @param {string} text */
const isolated = (text) => `\u2068${text}\u2069`;

/** @param {Warning} warning */
export const warningText = ({ rule, word, other = "" }) =>
  t(`undercover.warning.${rule}`, { Word: isolated(word), Other: isolated(other) });

// What a round's result means for one player. The server has the same rules in
// domain/ducks, and both are tested against its duckstest/fates.json.

/** @import {Option, Result, View, You} from "./types.js" */

/**
 * Returns the player as a round leaves them, or null if only the server can tell.
 * @param {You} you
 * @param {Option | undefined} choice none if they timed out, which counts as a duck
 * @param {Result} result
 * @param {View["losing"]} losing also judges the options that only ghosts chose
 * @returns {You | null}
 */
export function fate(you, choice, result, losing) {
  const after = { ...you, lastChoice: choice };
  const lost = result.out.includes(choice ?? "duck");
  if (result.practice) return after;
  if (you.status === "ghost") {
    const survived = choice && !lost && !losing?.[choice];
    return { ...after, streak: survived ? you.streak + 1 : 0 };
  }
  if (you.status !== "alive") return after;
  if (lost) return { ...after, status: "ghost", outIn: result.round, outWith: choice, idleRounds: 0 };
  if (choice) return { ...after, idleRounds: 0 };
  // The result says how many the idle rule put out, but not whom.
  if (result.idleOut) return null;
  return { ...after, idleRounds: (you.idleRounds ?? 0) + 1 };
}

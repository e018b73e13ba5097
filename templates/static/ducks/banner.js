// Chooses the words and the picture at the top of a Ducks player's page.

import { nameOf, ordinal, t } from "../language.js";

/** @import {Banner, Option, Result, State, View, You} from "./types.js" */

/**
 * @param {string} icon
 * @param {string} headline
 * @param {string} detail
 * @param {Banner["mood"]} [mood]
 * @returns {Banner}
 */
const banner = (icon, headline, detail, mood) => ({ icon, headline, detail, mood });

/**
 * Keeps a right-to-left name from reordering its sentence.
 * @param {string} name
 */
const isolate = (name) => `\u2068${nameOf(name)}\u2069`;

/** @param {State} state */
export function chooseBanner(state) {
  const { view, you } = state;
  if (state.moved) return banner("ghost", t("ducks.phone.moved"), t("ducks.phone.movedDetail"));
  if (you?.status === "removed") {
    return banner("ghost", t("ducks.phone.removed"), t("ducks.phone.removedDetail"), "bad");
  }
  if (state.suspense) return banner("trophy", t("ducks.phone.gameOver"), t("ducks.phone.suspense"));
  switch (view.phase) {
    case "lobby":
      return inLobby(state);
    case "choosing":
      return inRound(state);
    case "results":
      return afterRound(state);
    case "paused":
      return banner("duck", t("ducks.paused"), t("ducks.pausedDetail"));
    case "finished":
      return afterFinish(state);
    case "cancelled":
      return banner("ghost", t("ducks.cancelled"), t("ducks.phone.cancelledDetail"));
  }
}

/** @param {State} state */
function inLobby({ view, you }) {
  const headline = you ? t("ducks.phone.in") : t("ducks.phone.soon");
  return banner("duck", headline, `${t("ducks.phone.players", { Count: view.players })} ${waitingFor(view)}`);
}

/** @param {View} view */
function waitingFor(view) {
  if (view.needsPlayers) return t("ducks.phone.needsPlayer");
  const isHost = document.getElementById("host-bar") !== null;
  return view.remainingMs || isHost ? "" : t("ducks.phone.needsHost");
}

/** @param {State} state */
function inRound({ view, you, unsure }) {
  const { round, lastRound } = view;
  const headline = view.practice ? t("ducks.practiceRound") : t("common.round", { Number: round });
  if (unsure) return banner("duck", headline, t("ducks.phone.pick"));
  if (you?.status === "ghost") {
    return banner("ghost", t("ducks.phone.ghostRound", { Number: round }), whyGhost(view, you));
  }
  // With a short pause for results, or none, the verdict stays up through the next round.
  if (lastRound && view.resultSeconds < 2) {
    const last = verdict(view, lastRound, you);
    return banner("duck", headline, `${last.headline} ${last.detail}`);
  }
  return banner("duck", headline, you ? t("ducks.phone.pick") : t("ducks.phone.choosing"));
}

/**
 * @param {View} view
 * @param {You} you
 */
function whyGhost(view, you) {
  const values = { Number: you.outIn ?? 0, Streak: you.streak };
  if (!you.outIn) return you.restored ? t("ducks.phone.ghostRestored", values) : t("ducks.phone.ghostLate", values);
  if (you.outIn !== view.lastRound?.round) return t("ducks.phone.ghostSince", values);
  return `${t("ducks.phone.justOut")} ${whyLost(view, you, you.lastChoice)}`;
}

/** @param {State} state */
function afterRound({ view, you, unsure }) {
  if (view.lastRound && !unsure) return verdict(view, view.lastRound, you);
  return banner("duck", t("ducks.phone.over", { Number: view.round }), t("ducks.phone.checking"));
}

/**
 * How the last round went for the player.
 * @param {View} view
 * @param {Result} result
 * @param {You | undefined} you
 */
function verdict(view, result, you) {
  if (!you) {
    const losers = result.out.join("-") || (result.idleOut ? "idle" : "nobody");
    return banner("duck", t(`ducks.losers.${losers}`), t("ducks.phone.over", { Number: result.round }));
  }
  const choice = you.lastChoice;
  const option = choice ?? "duck";
  const lost = !!view.losing?.[option];
  const cause = whyLost(view, you, choice);
  if (result.practice) {
    if (lost) return banner("ghost", t("ducks.phone.wouldBeOut"), `${cause} ${t("ducks.phone.practised")}`);
    return banner(option, t("ducks.phone.wouldBeSafe"), t("ducks.phone.practised"), "good");
  }
  if (you.outIn === result.round) return banner("ghost", t("ducks.phone.out"), cause, "bad");
  if (you.status !== "ghost") return banner(option, t("ducks.phone.safe"), whySafe(result, choice), "good");
  if (!choice) return banner("ghost", t("ducks.phone.satOut"), t("ducks.phone.satOutDetail"));
  if (lost) return banner("ghost", t("ducks.phone.ghostOut"), cause);
  return banner("ghost", t("ducks.phone.ghostSafe"), t("ducks.phone.streak", { Streak: you.streak }), "good");
}

/**
 * @param {Result} result
 * @param {Option | undefined} choice
 */
function whySafe(result, choice) {
  if (result.void) return t("ducks.phone.void");
  return choice ? t(`ducks.through.${choice}`) : t("ducks.phone.luckyDuck");
}

/**
 * @param {View} view
 * @param {You} you
 * @param {Option | undefined} choice an option that lost the last round, or none for a time-out
 */
function whyLost({ losing, lastRound }, you, choice) {
  if (choice) return t(`ducks.why.${choice}-${losing?.[choice]}`);
  return you.outIdle && you.outIn === lastRound?.round ? t("ducks.phone.idled") : t("ducks.phone.timedOut");
}

/** @param {State} state */
function afterFinish({ view, you, unsure }) {
  const values = { Name: isolate(view.winner?.name ?? ""), Of: view.ranked ?? 0, Alive: view.alive };
  const { winner, how } = decision(view, values);
  if (!you) return banner("trophy", t("ducks.phone.gameOver"), winner);
  if (you.playerId === view.winner?.playerId) {
    return banner("trophy", t("ducks.phone.won"), `${how} ${t("ducks.phone.bow", values)}`, "won");
  }
  if (!you.rank) {
    const rank = unsure ? t("ducks.phone.ranking") : t("ducks.phone.unranked");
    return banner("trophy", t("ducks.phone.gameOver"), `${winner} ${rank}`);
  }
  const place = t("ducks.phone.came", { ...values, Place: ordinal(you.rank) });
  return banner(you.outIn ? "ghost" : "duck", place, `${whyNotWinner(view, you)} ${winner}`);
}

/**
 * What decided the match, as the others are told it, and as the winner is.
 * @param {View} view
 * @param {Record<string, string | number>} values
 */
function decision({ decidedBy }, values) {
  if (decidedBy === "draw") return { winner: t("ducks.phone.winsDraw", values), how: t("ducks.drawDecided", values) };
  const winner = t("ducks.phone.wins", values);
  if (decidedBy === "removal") return { winner: `${winner} ${t("ducks.byRemoval")}`, how: t("ducks.byRemoval") };
  return { winner, how: t("ducks.phone.wonPlay", values) };
}

/**
 * @param {View} view
 * @param {You} you
 */
function whyNotWinner(view, you) {
  if (!you.outIn) return t("ducks.phone.stillIn");
  if (you.outIn === view.lastRound?.round) return whyLost(view, you, you.outWith);
  return t("ducks.phone.wentOut", { Number: you.outIn });
}

// Puts the state of a Ducks player onto the page.

import { number, ordinal, t } from "../language.js";

/** @typedef {"rock" | "paper" | "scissors" | "duck"} Option */
/** @typedef {{round: number, counts: Record<Option, number>, out: Option[], void?: boolean, practice?: boolean, idleOut?: number}} Result */
/** @typedef {{name: string, link: string, secret?: string, code: string}} Award */
/**
 * @typedef {object} You
 * @property {string} playerId
 * @property {string} name
 * @property {"alive" | "ghost" | "winner" | "removed"} status
 * @property {Option | null} choice
 * @property {Option} [lastChoice]
 * @property {number | null} rank
 * @property {number} [outIn]
 * @property {Option} [outWith]
 * @property {number} streak
 * @property {string} [prize]
 * @property {boolean} [claimed]
 * @property {boolean} [passedOn]
 * @property {number} [idleRounds]
 * @property {boolean} [outIdle]
 * @property {boolean} [playedBefore]
 */
/**
 * @typedef {object} View
 * @property {string} id
 * @property {number} version
 * @property {"lobby" | "choosing" | "results" | "paused" | "finished" | "cancelled"} phase
 * @property {number} round
 * @property {boolean} [practice]
 * @property {number} players
 * @property {number} [ranked]
 * @property {number} [bots]
 * @property {string} name
 * @property {number} [prizesPassed]
 * @property {number} alive
 * @property {number} chosen
 * @property {number} remainingMs
 * @property {number} roundSeconds
 * @property {number} resultSeconds
 * @property {number} [thisRoundSeconds]
 * @property {number} [idleRoundsOut]
 * @property {boolean} [cueRounds]
 * @property {string} [decidedBy]
 * @property {Partial<Record<Option, string>>} [losing]
 * @property {number} [needsPlayers]
 * @property {string} [intro]
 * @property {string} [drawSeed]
 * @property {string} drawCommitment
 * @property {string} [next]
 * @property {string} [previous]
 * @property {{playerId: string, name: string}} [winner]
 * @property {Result} [lastRound]
 * @property {{from: number, rank: number, name: string}[]} [prizes]
 * @property {You} [you]
 */
/**
 * @typedef {object} State
 * @property {View} view
 * @property {You | undefined} you
 * @property {Award | null} award
 * @property {boolean} unsure whether the server has yet to say how the last round went for the player
 * @property {{round: number, choice: Option} | null} sending
 * @property {string} problem
 * @property {string} claimProblem
 * @property {boolean} moved whether the seat has left this browser
 * @property {boolean} nextStarted
 * @property {string} [previous] the game before this one
 */
/** @typedef {[headline: string, detail: string, icon: string, mood?: "good" | "bad" | "won"]} Banner */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** Keeps a right-to-left name from reordering its sentence. @param {string} name */
const isolate = (name) => `\u2068${name}\u2069`;

/**
 * @param {View} view
 * @param {You} you
 * @param {Option | undefined} choice an option that lost the last round, or none for a time-out
 */
function why({ losing, lastRound }, you, choice) {
  if (choice) return t(`ducks.why.${choice}-${losing?.[choice]}`);
  return you.outIdle && you.outIn === lastRound?.round ? t("ducks.phone.idled") : t("ducks.phone.timedOut");
}

/**
 * How the last round went for the player.
 * @param {View} view
 * @param {Result} result
 * @param {You | undefined} you
 * @returns {Banner}
 */
function verdict(view, result, you) {
  const losers = result.out.join("-") || (result.idleOut ? "idle" : "nobody");
  if (!you) return [t(`ducks.losers.${losers}`), t("ducks.phone.over", { Number: result.round }), "duck"];
  const choice = you.lastChoice;
  const lost = !!view.losing?.[choice ?? "duck"];
  const cause = why(view, you, choice);
  if (result.practice && lost) return [t("ducks.phone.wouldBeOut"), `${cause} ${t("ducks.phone.practised")}`, "ghost"];
  if (result.practice) return [t("ducks.phone.wouldBeSafe"), t("ducks.phone.practised"), choice ?? "duck", "good"];
  if (you.outIn === result.round) return [t("ducks.phone.out"), cause, "ghost", "bad"];
  if (you.status !== "ghost") {
    const through = choice ? t(`ducks.through.${choice}`) : t("ducks.phone.luckyDuck");
    return [t("ducks.phone.safe"), result.void ? t("ducks.phone.void") : through, choice ?? "duck", "good"];
  }
  if (!choice) return [t("ducks.phone.satOut"), t("ducks.phone.satOutDetail"), "ghost"];
  if (lost) return [t("ducks.phone.ghostOut"), cause, "ghost"];
  return [t("ducks.phone.ghostSafe"), t("ducks.phone.streak", { Streak: you.streak }), "ghost", "good"];
}

/**
 * @param {State} state
 * @returns {Banner}
 */
function ending({ view, you, unsure }) {
  const drawn = view.decidedBy === "draw";
  const values = { Name: isolate(view.winner?.name ?? ""), Of: view.ranked ?? 0, Alive: view.alive };
  const winner = drawn ? t("ducks.phone.winsDraw", values) : t("ducks.phone.wins", values);
  if (you && you.playerId === view.winner?.playerId) {
    const how = drawn ? t("ducks.drawDecided", values) : t("ducks.phone.wonPlay", values);
    return [t("ducks.phone.won"), `${how} ${t("ducks.phone.bow", values)}`, "trophy", "won"];
  }
  if (!you?.rank) {
    const rank = unsure ? t("ducks.phone.ranking") : t("ducks.phone.unranked");
    return [t("ducks.phone.gameOver"), you ? `${winner} ${rank}` : winner, "trophy"];
  }
  const cause = !you.outIn
    ? t("ducks.phone.stillIn")
    : view.lastRound?.round === you.outIn
      ? why(view, you, you.outWith)
      : t("ducks.phone.wentOut", { Number: you.outIn });
  return [
    t("ducks.phone.came", { ...values, Place: ordinal(you.rank) }),
    `${cause} ${winner}`,
    you.outIn ? "ghost" : "duck",
  ];
}

/**
 * @param {State} state
 * @returns {Banner}
 */
function banner(state) {
  const { view, you, unsure } = state;
  const { round, lastRound } = view;
  if (state.moved) return [t("ducks.phone.moved"), t("ducks.phone.movedDetail"), "ghost"];
  if (you?.status === "removed") return [t("ducks.phone.removed"), t("ducks.phone.removedDetail"), "ghost", "bad"];
  switch (view.phase) {
    case "cancelled":
      return [t("ducks.cancelled"), t("ducks.phone.cancelledDetail"), "ghost"];
    case "paused":
      return [t("ducks.paused"), t("ducks.pausedDetail"), "duck"];
    case "finished":
      return ending(state);
    case "lobby": {
      const wait = view.needsPlayers
        ? t("ducks.phone.needsPlayer")
        : view.remainingMs
          ? ""
          : t("ducks.phone.needsHost");
      return [
        you ? t("ducks.phone.in") : t("ducks.phone.soon"),
        `${t("ducks.phone.players", { Count: view.players })} ${wait}`,
        "duck",
      ];
    }
    case "results":
      return unsure || !lastRound
        ? [t("ducks.phone.over", { Number: round }), t("ducks.phone.checking"), "duck"]
        : verdict(view, lastRound, you);
  }
  const title = view.practice ? t("ducks.practiceRound") : t("common.round", { Number: round });
  if (unsure) return [title, t("ducks.phone.pick"), "duck"];
  // With a short pause for results, or none, the verdict stays up through the next round.
  const justOut = !!you?.outIn && you.outIn === lastRound?.round;
  const last = lastRound && (view.resultSeconds < 2 || justOut) ? verdict(view, lastRound, you) : null;
  if (you?.status === "ghost") {
    const values = { Number: you.outIn ?? 0, Streak: you.streak };
    const since = you.outIn ? t("ducks.phone.ghostSince", values) : t("ducks.phone.ghostLate", values);
    const detail = last && justOut ? `${t("ducks.phone.justOut")} ${last[1]}` : since;
    return [t("ducks.phone.ghostRound", { Number: round }), detail, "ghost"];
  }
  return [title, last ? `${last[0]} ${last[1]}` : you ? t("ducks.phone.pick") : t("ducks.phone.choosing"), "duck"];
}

/** @param {State} state */
function tally({ view }) {
  const { chosen, alive, lastRound: result } = view;
  if (view.phase === "lobby") return [t("ducks.phone.practiceOver")];
  if (view.phase === "results")
    return [t("ducks.standing", { Count: alive }), view.cueRounds && !view.practice && t("ducks.phone.cue")];
  if (view.phase !== "choosing") return [];
  return [
    t("ducks.chosen", { Count: chosen, Alive: alive }),
    view.thisRoundSeconds && t("ducks.length", { Count: view.thisRoundSeconds }),
    result &&
      result.round !== view.round &&
      (result.practice ? t("ducks.phone.labelsPractice") : t("ducks.phone.labels", { Number: result.round })),
  ];
}

/** Whether another round without a choice would put the player out. @param {State} state */
function atRisk({ view, you }) {
  const undecided = view.phase === "choosing" ? !you?.choice : view.phase === "results" || view.phase === "paused";
  return (
    undecided &&
    !view.practice &&
    you?.status === "alive" &&
    (you.idleRounds ?? 0) + 1 >= (view.idleRoundsOut || Infinity)
  );
}

/**
 * Writes only what has changed, so that a screen reader does not repeat itself.
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {string} id
 * @param {boolean} shown
 */
const show = (id, shown) => (element(id).hidden = !shown);

/** @param {State} state */
function drawBoard(state) {
  const { view, you, sending, problem } = state;
  const open = view.phase === "choosing" && !!you && you.status !== "removed";
  const pending = sending?.round === view.round ? sending.choice : null;
  const result = view.lastRound;
  for (const cell of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-option]"))) {
    const option = /** @type {Option} */ (cell.dataset.option);
    const button = /** @type {HTMLButtonElement} */ (cell.firstElementChild);
    button.setAttribute("aria-pressed", String(option === (pending ?? you?.choice)));
    button.setAttribute("aria-disabled", String(!open)); // A disabled button would lose the keyboard's focus.
    const out = result?.out.includes(option);
    write(
      `label-${option}`,
      result ? `${number(result.counts[option])} · ${out ? t("ducks.label.out") : t("ducks.label.safe")}` : "",
    );
    element(`label-${option}`).className = `result-label ${result ? (out ? "out" : "safe") : ""}`;
  }
  document.querySelector(".options")?.toggleAttribute("data-sending", pending !== null);
  document.querySelector(".options")?.toggleAttribute("data-chosen", !!(pending ?? you?.choice));
  write(
    "move",
    pending ? t(`ducks.sending.${pending}`) : problem || (open && you.choice ? t(`ducks.confirmed.${you.choice}`) : ""),
  );
  write("tally", tally(state).filter(Boolean).join(" · "));
  show("board", view.phase === "lobby" || view.phase === "finished" ? !!result : view.phase !== "cancelled");
}

/** @param {State} state */
function drawPrizes({ view, you, award, claimProblem }) {
  show("prizes", !!view.prizes?.length);
  element("prize-list").replaceChildren(
    ...(view.prizes ?? []).map(({ from, rank, name }) => {
      const item = document.createElement("li");
      const places = Object.assign(document.createElement("b"), {
        textContent: ordinal(from) + (from === rank ? "" : `–${ordinal(rank)}`),
      });
      item.append(places, " ", Object.assign(document.createElement("bdi"), { textContent: name }));
      return item;
    }),
  );
  show("award", !!you?.prize || !!claimProblem);
  write("prize-name", you?.prize ?? "");
  show("claim", !award && !!you?.prize);
  show("claimed", !!award && !!you);
  write("claim-code", award?.code ?? "");
  show("prize-link", !!award?.link);
  if (award?.link) element("prize-link").setAttribute("href", award.link);
  show("prize-secret", !!award?.secret);
  write("secret", award?.secret ?? "");
  element("copy-secret").dataset.copy = award?.secret ?? "";
  show("passed", !!you?.passedOn);
  show("claim-error", !!claimProblem);
  write("claim-error", claimProblem);
}

/** @param {State} state */
export function draw(state) {
  const { view, you } = state;
  const [headline, detail, icon, mood = ""] = banner(state);
  Object.assign(element("game").dataset, { phase: view.phase, status: you?.status ?? "" });
  if (mood === "bad" && element("banner").dataset.mood !== mood && navigator.userActivation?.hasBeenActive)
    navigator.vibrate?.([80, 60, 160]);
  element("banner").dataset.mood = mood;
  write("headline", headline);
  write("detail", detail);
  const picture = /** @type {SVGUseElement} */ (element("banner").querySelector("use"));
  const href = picture.href.baseVal.replace(/#.*/, `#${icon}`);
  if (href !== picture.href.baseVal) picture.href.baseVal = href;
  /** @type {HTMLElement} */ (document.querySelector("[data-timer]")).dataset.timer = String(
    view.thisRoundSeconds ?? view.roundSeconds,
  );
  write("title", view.name);
  if (view.phase === "lobby") write("intro", view.intro ?? "");
  write("my-name", you?.name ?? t("ducks.phone.watching"));
  write("my-status", you ? t(`ducks.status.${you.status}`) : "");
  write("idle", atRisk(state) ? t("ducks.phone.idleWarning") : "");
  show("next-started", state.nextStarted);
  element("my-status").dataset.status = you?.status ?? "";
  show("my-status", !!you && view.phase !== "lobby");
  show("lobby", view.phase === "lobby");
  show("starts", view.remainingMs > 0);
  show("draw", !!view.drawSeed);
  write("commitment", view.drawCommitment);
  write("seed", view.drawSeed ?? "");
  show("next", !!view.next);
  element("next").setAttribute("href", `/play/${view.next ?? view.id}`);
  show("last-game", !!you?.playedBefore && !!state.previous);
  element("last-game").setAttribute("href", `/play/${state.previous ?? view.id}`);
  drawBoard(state);
  drawPrizes(state);
}

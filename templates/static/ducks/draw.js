// Puts the state of a Ducks player onto the page, in the words of the template "ducks-words".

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
 * @property {string} [next]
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
 */
/** @typedef {[headline: string, detail: string, icon: string, mood?: "good" | "bad" | "won"]} Banner */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const { lang } = document.documentElement;
const words = /** @type {HTMLTemplateElement} */ (element("words")).content;

/**
 * A sentence of the page's, with each {name} filled in.
 * @param {string} key
 * @param {Record<string, string | number | undefined>} values
 */
export const say = (key, values = {}) =>
  (words.getElementById(key)?.textContent ?? "").replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(lang) ?? "");
/** @param {number} n */
const ordinal = (n) => say(`place-${new Intl.PluralRules(lang, { type: "ordinal" }).select(n)}`, { n });
/** Keeps a right-to-left name from reordering its sentence. @param {string} name */
const isolate = (name) => `\u2068${name}\u2069`;

/**
 * @param {View} view
 * @param {You} you
 * @param {Option | undefined} choice an option that lost the last round, or none for a time-out
 */
function why({ losing, lastRound }, you, choice) {
  if (choice) return say(`${choice}-${losing?.[choice]}`);
  return say(you.outIdle && you.outIn === lastRound?.round ? "idled" : "timed-out");
}

/**
 * How the last round went for the player.
 * @param {View} view
 * @param {Result} result
 * @param {You | undefined} you
 * @returns {Banner}
 */
function verdict(view, result, you) {
  if (!you) return [say(`out-${result.out.join("-") || (result.idleOut ? "idle" : "")}`), say("over", { round: result.round }), "duck"];
  const choice = you.lastChoice;
  const lost = !!view.losing?.[choice ?? "duck"];
  const cause = why(view, you, choice);
  if (result.practice) return lost ? [say("would-be-out"), `${cause} ${say("practised")}`, "ghost"] : [say("would-be-safe"), say("practised"), choice ?? "duck", "good"];
  if (you.outIn === result.round) return [say("out"), cause, "ghost", "bad"];
  if (you.status !== "ghost") return [say("safe"), say(result.void ? "void" : `through-${choice ?? ""}`), choice ?? "duck", "good"];
  if (!choice) return [say("sat-out"), say("sat-out-detail"), "ghost"];
  return lost ? [say("ghost-out"), cause, "ghost"] : [say("ghost-safe"), say("streak", { streak: you.streak }), "ghost", "good"];
}

/**
 * @param {State} state
 * @returns {Banner}
 */
function ending({ view, you, unsure }) {
  const drawn = view.decidedBy === "draw";
  const winner = say(drawn ? "wins-draw" : "wins", { name: isolate(view.winner?.name ?? "") });
  if (you && you.playerId === view.winner?.playerId) {
    return [say("won"), say(drawn ? "won-draw" : "won-play", { of: view.ranked, alive: view.alive, name: isolate(you.name) }), "trophy", "won"];
  }
  if (!you?.rank) return [say("game-over"), you ? `${winner} ${say(unsure ? "ranking" : "unranked")}` : winner, "trophy"];
  const cause = !you.outIn ? say("still-in") : view.lastRound?.round === you.outIn ? why(view, you, you.outWith) : say("went-out", { round: you.outIn });
  return [say("came", { place: ordinal(you.rank), of: view.ranked }), `${cause} ${winner}`, you.outIn ? "ghost" : "duck"];
}

/**
 * @param {State} state
 * @returns {Banner}
 */
function banner(state) {
  const { view, you, unsure } = state;
  const { round, lastRound } = view;
  if (state.moved) return [say("moved"), say("moved-detail"), "ghost"];
  if (you?.status === "removed") return [say("removed"), say("removed-detail"), "ghost", "bad"];
  switch (view.phase) {
    case "cancelled":
    case "paused":
      return [say(view.phase), say(`${view.phase}-detail`), view.phase === "paused" ? "duck" : "ghost"];
    case "finished":
      return ending(state);
    case "lobby": {
      const wait = view.needsPlayers ? say("needs-player") : view.remainingMs ? "" : say("needs-host");
      return [say(you ? "in" : "soon"), `${say(view.players === 1 ? "player" : "players", { n: view.players })} ${wait}`, "duck"];
    }
    case "results":
      return unsure || !lastRound ? [say("over", { round }), say("checking"), "duck"] : verdict(view, lastRound, you);
  }
  const title = say(view.practice ? "practice" : "round", { round });
  if (unsure) return [title, say("pick"), "duck"];
  // With a short pause for results, or none, the verdict stays up through the next round.
  const justOut = !!you?.outIn && you.outIn === lastRound?.round;
  const last = lastRound && (view.resultSeconds < 2 || justOut) ? verdict(view, lastRound, you) : null;
  if (you?.status === "ghost") {
    const detail = last && justOut ? `${say("just-out")} ${last[1]}` : say(you.outIn ? "ghost-since" : "ghost-late", { round: you.outIn, streak: you.streak });
    return [say("ghost-round", { round }), detail, "ghost"];
  }
  return [title, last ? `${last[0]} ${last[1]}` : say(you ? "pick" : "choosing"), "duck"];
}

/** @param {State} state */
function tally({ view }) {
  const { chosen, alive, lastRound: result } = view;
  if (view.phase === "lobby") return [say("practice-over")];
  if (view.phase === "results") return [say("standing", { alive }), view.cueRounds && !view.practice && say("cue")];
  if (view.phase !== "choosing") return [];
  return [
    say("chosen", { chosen, alive }),
    view.thisRoundSeconds && say("length", { n: view.thisRoundSeconds }),
    result && result.round !== view.round && say(result.practice ? "labels-practice" : "labels", { round: result.round }),
  ];
}

/** Whether another round without a choice would put the player out. @param {State} state */
function atRisk({ view, you }) {
  const undecided = view.phase === "choosing" ? !you?.choice : view.phase === "results" || view.phase === "paused";
  return undecided && !view.practice && you?.status === "alive" && (you.idleRounds ?? 0) + 1 >= (view.idleRoundsOut || Infinity);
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
    write(`label-${option}`, result ? say(out ? "count-out" : "count-safe", { n: result.counts[option] }) : "");
    element(`label-${option}`).className = `result-label ${result ? (out ? "out" : "safe") : ""}`;
  }
  document.querySelector(".options")?.toggleAttribute("data-sending", pending !== null);
  document.querySelector(".options")?.toggleAttribute("data-chosen", !!(pending ?? you?.choice));
  write("move", pending ? say(`sending-${pending}`) : problem || (open && you.choice ? say(`confirmed-${you.choice}`) : ""));
  write("tally", tally(state).filter(Boolean).join(" · "));
  show("board", view.phase === "lobby" || view.phase === "finished" ? !!result : view.phase !== "cancelled");
}

/** @param {State} state */
function drawPrizes({ view, you, award, claimProblem }) {
  show("prizes", !!view.prizes?.length);
  element("prize-list").replaceChildren(...(view.prizes ?? []).map(({ from, rank, name }) => {
    const item = document.createElement("li");
    const places = Object.assign(document.createElement("b"), { textContent: ordinal(from) + (from === rank ? "" : `–${ordinal(rank)}`) });
    item.append(places, " ", Object.assign(document.createElement("bdi"), { textContent: name }));
    return item;
  }));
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
  if (mood === "bad" && element("banner").dataset.mood !== mood && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([80, 60, 160]);
  element("banner").dataset.mood = mood;
  write("headline", headline);
  write("detail", detail);
  const picture = /** @type {SVGUseElement} */ (element("banner").querySelector("use"));
  const href = picture.href.baseVal.replace(/#.*/, `#${icon}`);
  if (href !== picture.href.baseVal) picture.href.baseVal = href;
  /** @type {HTMLElement} */ (document.querySelector("[data-timer]")).dataset.timer = String(view.thisRoundSeconds ?? view.roundSeconds);
  write("title", view.name);
  if (view.phase === "lobby") write("intro", view.intro ?? "");
  write("my-name", you?.name ?? say("watching"));
  write("my-status", you ? say(`is-${you.status}`) : "");
  write("idle", atRisk(state) ? say("idle-warning") : "");
  show("next-started", state.nextStarted);
  element("my-status").dataset.status = you?.status ?? "";
  show("my-status", !!you && view.phase !== "lobby");
  show("lobby", view.phase === "lobby");
  show("starts", view.remainingMs > 0);
  show("draw", !!view.drawSeed);
  write("seed", view.drawSeed ?? "");
  show("next", !!view.next);
  element("next").setAttribute("href", `/play/${view.next ?? view.id}`);
  drawBoard(state);
  drawPrizes(state);
}

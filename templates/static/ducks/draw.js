// Puts the state of a Ducks player into words and onto the page.

/** @typedef {"rock" | "paper" | "scissors" | "duck"} Option */
/** @typedef {{round: number, counts: Record<Option, number>, out: Option[], void?: boolean, practice?: boolean}} Result */
/** @typedef {{name: string, link: string, code: string}} Award */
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
 * @property {number} [removed]
 * @property {number} [prizesPassed]
 * @property {number} alive
 * @property {number} chosen
 * @property {number} remainingMs
 * @property {number} roundSeconds
 * @property {number} resultSeconds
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
 */
/** @typedef {[headline: string, detail: string, icon: string, mood?: "good" | "bad" | "won"]} Banner */

/** @type {Option[]} */
const SHAPES = ["rock", "paper", "scissors"];
/** @param {string} text */
const capital = (text) => text[0].toUpperCase() + text.slice(1);
/** @param {number} n */
const number = (n) => n.toLocaleString("en");
/** @param {number} n */
const ordinal = (n) => number(n) + ((n % 100 < 11 || n % 100 > 13) && ["st", "nd", "rd"][(n % 10) - 1] || "th");
/** Keeps a right-to-left name from reordering its sentence. @param {string} name */
const isolate = (name) => `\u2068${name}\u2069`;

/**
 * @param {Result} result
 * @param {Option | undefined} choice an option that lost, or none for a time-out
 */
function why({ counts }, choice) {
  if (!choice) return "You didn’t choose, so you were a duck, and there were too many ducks.";
  if (choice === "duck") return "Too many ducks: no shape had more players.";
  const beater = SHAPES[(SHAPES.indexOf(choice) + 1) % 3];
  const beats = `${beater} ${beater === "scissors" ? "beat" : "beats"} ${choice}`;
  if (SHAPES.some((shape) => counts[shape] === 0)) return `Only two shapes were played, and ${beats}.`;
  if (counts[beater] === counts[choice]) return `${capital(choice)} tied with ${beater} for fewest, and ${beats}.`;
  return `${capital(choice)} had the fewest players.`;
}

/**
 * How the last round went for the player.
 * @param {Result} result
 * @param {You | undefined} you
 * @returns {Banner}
 */
function verdict(result, you) {
  if (!you) return [result.out.length ? `${capital(result.out.join(" and "))}: out!` : "Everyone survives", `Round ${result.round} is over.`, "duck"];
  const choice = you.lastChoice;
  const lost = result.out.includes(choice ?? "duck");
  if (result.practice) return lost ? ["You would be out", `${why(result, choice)} It was only practice.`, "ghost"] : ["You would be safe", "That was practice.", choice ?? "duck", "good"];
  if (you.outIn === result.round) return ["You’re out", why(result, choice), "ghost", "bad"];
  if (you.status !== "ghost") {
    const detail = result.void ? "Everyone was a duck, so the round is void." : choice ? `${capital(choice)} made it through.` : "You didn’t choose, so you were a duck. Lucky duck.";
    return ["You’re safe!", detail, choice ?? "duck", "good"];
  }
  if (!choice) return ["You sat that one out", "Ghosts play on for fun. Pick next round to start a streak.", "ghost"];
  return lost ? ["That would have been out", why(result, choice), "ghost"] : ["You would have survived", `Ghost streak: ${you.streak}.`, "ghost", "good"];
}

/**
 * @param {State} state
 * @returns {Banner}
 */
function ending({ view, you, unsure }) {
  const winner = `${isolate(view.winner?.name ?? "")} wins.`;
  if (you && you.playerId === view.winner?.playerId) return ["You win!", `Last one standing out of ${number(view.ranked ?? 0)}. Take a bow, ${isolate(you.name)}.`, "trophy", "won"];
  if (you && unsure) return ["Game over", `${winner} Finding your rank…`, "trophy"];
  if (!you?.rank) return ["Game over", you ? `${winner} You joined after the start, so you have no rank.` : winner, "trophy"];
  const cause = view.lastRound && view.lastRound.round === you.outIn ? why(view.lastRound, you.outWith) : `You went out in round ${you.outIn}.`;
  return [`You came ${ordinal(you.rank)} of ${number(view.ranked ?? 0)}`, `${cause} ${winner}`, "ghost"];
}

/**
 * @param {State} state
 * @returns {Banner}
 */
function banner(state) {
  const { view, you, unsure } = state;
  if (you?.status === "removed") return ["You were removed", "The host has taken you out of this game.", "ghost", "bad"];
  switch (view.phase) {
    case "cancelled":
      return ["This game was cancelled", "Thanks for playing.", "ghost"];
    case "finished":
      return ending(state);
    case "paused":
      return ["Paused", "The game goes on when the host resumes it.", "duck"];
    case "lobby": {
      const wait = view.needsPlayers ? "Waiting for another player." : view.remainingMs ? "" : "Waiting for the host to start.";
      return [you ? "You’re in!" : "Starting soon", `${number(view.players)} ${view.players === 1 ? "player" : "players"} so far. ${wait}`, "duck"];
    }
    case "results":
      return unsure || !view.lastRound ? [`Round ${view.round} is over`, "Checking how you did…", "duck"] : verdict(view.lastRound, you);
  }
  const title = view.practice ? "Practice round" : `Round ${view.round}`;
  if (unsure) return [title, "Pick one!", "duck"];
  // With a short pause for results, or none, the verdict stays up through the next round.
  const last = view.lastRound && (view.resultSeconds < 2 || you?.outIn === view.lastRound.round) ? verdict(view.lastRound, you) : null;
  if (last && you?.outIn === view.lastRound?.round && you) return [`${title}, as a ghost`, `You’re out. ${last[1]}`, "ghost"];
  if (you?.status === "ghost") return [`${title}, as a ghost`, `${you.outIn ? `Out since round ${you.outIn}` : "You joined late"}, but play on! Streak: ${you.streak}.`, "ghost"];
  return [title, last ? `${last[0]} ${last[1]}` : you ? "Pick one! No pick makes you a duck." : "The players are choosing.", "duck"];
}

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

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
function drawBoard({ view, you, sending, problem }) {
  const open = view.phase === "choosing" && !!you && you.status !== "removed";
  const pending = sending?.round === view.round ? sending.choice : null;
  const result = view.lastRound;
  for (const cell of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-option]"))) {
    const option = /** @type {Option} */ (cell.dataset.option);
    const button = /** @type {HTMLButtonElement} */ (cell.firstElementChild);
    button.setAttribute("aria-pressed", String(option === (pending ?? you?.choice)));
    button.setAttribute("aria-disabled", String(!open)); // A disabled button would lose the keyboard's focus.
    const out = result?.out.includes(option);
    write(`label-${option}`, result ? `${number(result.counts[option])} · ${out ? "✕ out" : "✓ safe"}` : "");
    element(`label-${option}`).className = `result-label ${result ? (out ? "out" : "safe") : ""}`;
  }
  document.querySelector(".options")?.toggleAttribute("data-sending", pending !== null);
  write("move", pending ? `Sending ${pending}…` : problem || (open && you.choice ? `${capital(you.choice)} confirmed ✓` : ""));
  const labels = result && result.round !== view.round ? ` · labels show ${result.practice ? "the practice" : `round ${result.round}`}` : "";
  write("tally", view.phase === "choosing" ? `${number(view.chosen)} of ${number(view.alive)} have chosen${labels}` : view.phase === "results" ? `${number(view.alive)} still standing` : view.phase === "lobby" ? "That was practice. You choose again when the game starts." : "");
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
  show("claimed", !!award);
  write("claim-code", award?.code ?? "");
  show("prize-link", !!award?.link);
  if (award?.link) element("prize-link").setAttribute("href", award.link);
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
  /** @type {HTMLElement} */ (document.querySelector("[data-timer]")).dataset.timer = String(view.roundSeconds);
  write("my-name", you?.name ?? "Watching");
  write("my-status", you?.status ?? "");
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

// The types of a Ducks player's page. Only the type checker reads this file, so it costs a phone nothing.

/** @typedef {"rock" | "paper" | "scissors" | "duck"} Option */
/** @typedef {{round: number, counts: Record<Option, number>, out: Option[], void?: boolean, practice?: boolean, idleOut?: number}} Result */
/** @typedef {{name: string, link: string, secret?: string, code: string, held?: boolean}} Award */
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
 * @property {boolean} [restored]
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
 * @property {boolean} [rehearsal]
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
 * @property {boolean} [onePrizeEach]
 * @property {Record<string, number>} [record]
 * @property {string} [drawSeed]
 * @property {string} drawCommitment
 * @property {string} [next]
 * @property {string} [previous]
 * @property {{playerId: string, name: string}} [winner]
 * @property {Result} [lastRound]
 * @property {{from: number, rank: number, name: string}[]} [prizes]
 * @property {You} [you]
 */
/** @typedef {{round: number, choice: Option}} Move */
/**
 * What the page knows of the match that it shows.
 * @typedef {object} MatchState
 * @property {View} view
 * @property {You | undefined} you
 * @property {boolean} unsure whether the server has yet to say how the last round went for the player
 * @property {Record<number, Option>} confirmed the choices that the server has taken, by round
 * @property {Move | null} sending the move that waits for its answer
 * @property {number} judgedRound the last round whose result is reflected in `you`
 * @property {number} doubtfulRound the round of a move that may or may not have arrived, such as one before a reload
 * @property {number} skippedVersion the latest version that was not shown because it renames the match
 * @property {string} problem why the last move was refused
 * @property {Award | null} award
 * @property {string} claimProblem why the claim was refused
 * @property {boolean} moved whether the seat has left this browser
 * @property {boolean} following whether the page has acted on a rematch
 * @property {boolean} suspense whether the projector has yet to name the winner
 * @property {boolean} nextStarted whether the rematch has started without this page
 */
/**
 * What lasts from one match to the next.
 * @typedef {object} PageState
 * @property {string | undefined} previous the match before this one
 * @property {boolean} mayBeRemoved whether the player may be out of the room, which a finished match does not show
 * @property {Record<string, number> | undefined} record the player's row in the room's table
 * @property {number} moveSteps counts each move's sending and its answer, so that a view read meanwhile is not trusted
 * @property {boolean} asking whether the page is asking the server for its own view
 * @property {boolean} askAgain whether it must ask once more after the answer
 * @property {number} askAt when the next question is due, or Infinity
 * @property {number} askTimer
 */
/** @typedef {MatchState & PageState} State */
/** @typedef {{headline: string, detail: string, icon: string, mood?: "good" | "bad" | "won"}} Banner */

export {};

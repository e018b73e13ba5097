paths:
  /api/matches/{id}/choice:
    post:
      summary: "Chooses, or changes the choice, in a round of Ducks"
      description: >-
        409 if that round is not open. Repeating a choice that was recorded succeeds even after its round has closed.
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [round, choice], properties: {round: {type: integer}, choice: {$ref: "#/components/schemas/Option"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/practice:
    post:
      summary: Plays a round in the lobby that puts nobody out
      x-access: [host, admin, stage]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/pace:
    post:
      summary: Changes the timing from the next round on
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Pace"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/next:
    post:
      summary: Opens a round that waits for its cue
      description: Naming a round that has opened already succeeds, and changes nothing.
      x-access: [host, admin, stage]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [round], properties: {round: {type: integer}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/finish:
    post:
      summary: Ends a running match, and lets the draw rank the living
      x-access: [host, admin, stage]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/arrivals:
    post:
      summary: Says whether the projector names the players as they join
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [names], properties: {names: {type: boolean}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/prizes:
    post:
      summary: Replaces the prizes before the start
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {prizes: {$ref: "#/components/schemas/Prizes"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/claim:
    post:
      summary: Claims the prize that the player has won
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {name: {type: string}, link: {type: string}, secret: {type: string}, code: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/check-claim:
    post:
      summary: Says whose claim a code is
      x-access: [host, admin, moderator]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [code], properties: {code: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/pass-prize:
    post:
      summary: Passes an unclaimed prize to the best-ranked player without one
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [playerId], properties: {playerId: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/standings:
    get:
      summary: The ranking of a finished match
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {drawSeed: {type: string}, standings: {type: array, items: {$ref: "#/components/schemas/Standing"}}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/standings.csv:
    get:
      summary: The ranking as CSV
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/CSV"}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    NewMatch:
      properties: {game: {description: "Without it, ducks"}}
      anyOf: [{$ref: "#/components/schemas/NewDucks"}]
    MatchView:
      properties: {phase: {enum: [choosing, results]}}
      anyOf: [{$ref: "#/components/schemas/DucksView"}]
    Option: {enum: [rock, paper, scissors, duck]}
    Pace:
      type: object
      properties:
        roundSeconds: {type: integer, minimum: 2, maximum: 120, description: "Without it, 10"}
        resultSeconds: {type: integer, minimum: 0, maximum: 30, description: "Without it, 3"}
        fullRounds: {type: boolean, description: Never close a round early}
        finishWithinSeconds: {type: integer, minimum: 0, maximum: 7200, description: "The time slot, from 15 seconds; 0 is none"}
        idleRoundsOut: {type: integer, minimum: 0, maximum: 10, description: "Rounds in a row without a choice that put a player out; 0 is never"}
        cueRounds: {type: boolean, description: Each result stands until /next opens the next round}
    Prizes:
      type: object
      description: Keyed by rank. A player gets the prize with the smallest key that is at least their rank.
      maxProperties: 20
      additionalProperties:
        type: object
        required: [name]
        properties: {name: {type: string, maxLength: 100}, link: {type: string, description: http or https; only its winner sees it}, secret: {type: string, maxLength: 500, description: "A text for its winner, such as a game key"}}
    NewDucks:
      allOf: [{$ref: "#/components/schemas/Pace"}]
      properties: {prizes: {$ref: "#/components/schemas/Prizes"}}
    Named:
      type: object
      properties: {playerId: {type: string}, name: {type: string}, bot: {type: boolean}}
    DucksView:
      allOf: [{$ref: "#/components/schemas/Pace"}]
      properties:
        round: {type: integer, description: From 1; 0 before the first}
        practice: {type: boolean}
        alive: {type: integer}
        chosen: {type: integer, description: How many of the living have chosen}
        removed: {type: integer, description: How many players the host has removed}
        ranked: {type: integer, description: "Once finished: how many have a rank"}
        prizesPassed: {type: integer, description: How often a prize was passed on}
        thisRoundSeconds: {type: integer, description: "The open round's length, where that is not roundSeconds"}
        autoPaused: {type: boolean, description: The pause came because nobody was choosing}
        decidedBy: {enum: [play, removal, draw], description: Once finished}
        outOfTime: {type: boolean, description: The time slot led to the draw}
        losing:
          type: object
          description: Why each option lost lastRound. One that no living player had is judged as if one more had chosen it.
          additionalProperties: {enum: [beaten, rarest, tied, crowded]}
        drawCommitment: {type: string, description: The hex SHA-256 of drawSeed}
        drawSeed: {type: string, description: Once finished}
        winner: {$ref: "#/components/schemas/Named"}
        prizes:
          type: array
          description: In the lobby and after the end
          items: {type: object, properties: {from: {type: integer}, rank: {type: integer}, name: {type: string}}}
        lastRound:
          type: object
          properties:
            round: {type: integer}
            counts: {type: object, properties: {rock: {type: integer}, paper: {type: integer}, scissors: {type: integer}, duck: {type: integer}}}
            out: {type: array, items: {$ref: "#/components/schemas/Option"}}
            timedOut: {type: integer, description: How many of the ducks did not choose}
            void: {type: boolean}
            idleOut: {type: integer, description: How many went out only because they had stopped choosing}
            practice: {type: boolean}
        you:
          type: object
          properties:
            playerId: {type: string}
            name: {type: string}
            status: {enum: [alive, ghost, winner, removed]}
            choice: {enum: [rock, paper, scissors, duck, null]}
            lastChoice: {$ref: "#/components/schemas/Option"}
            rank: {type: [integer, "null"], description: Once finished}
            outIn: {type: integer}
            outWith: {$ref: "#/components/schemas/Option"}
            streak: {type: integer, description: Rounds in a row that a ghost would have survived}
            prize: {type: string}
            claimed: {type: boolean}
            passedOn: {type: boolean, description: Their prize went to someone else}
            idleRounds: {type: integer, description: Rounds in a row that a living player has not chosen in}
            outIdle: {type: boolean, description: The idle rule put them out}
            restored: {type: boolean, description: The host brought them back after the start}
            playedBefore: {type: boolean, description: They were in the previous match too}
        stage:
          type: object
          description: For the host and the projector
          properties:
            survivors: {type: array, items: {type: integer}}
            finalists: {type: array, items: {$ref: "#/components/schemas/Named"}}
            cast:
              type: array
              description: The finalists and, between rounds, those who have just gone out, if all of them are few
              items:
                allOf: [{$ref: "#/components/schemas/Named"}]
                properties: {chosen: {type: boolean}, choice: {$ref: "#/components/schemas/Option"}, out: {type: boolean}}
            namesArrivals: {type: boolean}
            arrivals: {type: array, description: Newest first, items: {$ref: "#/components/schemas/Named"}}
            slotLeftMs: {type: integer}
            podium: {type: array, items: {$ref: "#/components/schemas/Standing"}}
    Standing:
      allOf: [{$ref: "#/components/schemas/Named"}]
      properties:
        rank: {type: integer}
        prize: {type: [string, "null"]}
        claimed: {type: boolean}
        passedOn: {type: boolean}
        outIn: {type: integer}
        timedOut: {type: boolean}
        reference: {type: string}

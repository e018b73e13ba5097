paths:
  /api/matches/{id}/clue:
    post:
      summary: Gives the speaker's clue in Undercover
      description: 400 if it uses the speaker's own word. Where clues are spoken it needs no text, and passes the turn on.
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [round], properties: {round: {type: integer}, turn: {$ref: "#/components/schemas/Turn"}, text: {type: string, maxLength: 120}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/vote:
    post:
      summary: Votes for one of the candidates
      description: A vote is final; a different second one in the same ballot is 409.
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [round, target], properties: {round: {type: integer}, turn: {$ref: "#/components/schemas/Turn"}, target: {type: string, description: A playerId}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/skip:
    post:
      summary: Passes over the speaker
      description: From the view's idleAt on, any living player may too.
      x-access: [host, admin, player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [turn], properties: {turn: {$ref: "#/components/schemas/Turn"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/close-vote:
    post:
      summary: Counts the votes cast so far
      description: From the view's idleAt on, any living player may too.
      x-access: [host, admin, player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [turn], properties: {turn: {$ref: "#/components/schemas/Turn"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/strike:
    post:
      summary: Takes back a clue
      description: If it is a living player's in the current round, they speak again and an open ballot starts over.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {turn: {type: integer, description: The clue's turn; without it the latest clue}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/redeal:
    post:
      summary: Begins the match again with new roles and a new pair
      description: Rounds count from 1 again, and turns go on. Only a judge may send words. Without words it needs the turn.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {turn: {$ref: "#/components/schemas/Turn"}, words: {$ref: "#/components/schemas/Words"}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {ok: {type: boolean}, warnings: {$ref: "#/components/schemas/WordWarnings"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/settings:
    post:
      summary: Changes Undercover's settings in the lobby
      description: Fields that are left out stay as they are. With words, which only the host may send, the reply has their warnings.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewUndercover"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {ok: {type: boolean}, warnings: {$ref: "#/components/schemas/WordWarnings"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/words/check:
    post:
      summary: Lists the word rules that a pair seems to break
      x-access: [anyone]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Words"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {warnings: {$ref: "#/components/schemas/WordWarnings"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    NewMatch:
      anyOf: [{$ref: "#/components/schemas/NewUndercover"}]
    MatchView:
      properties: {phase: {enum: [describing, voting]}}
      anyOf: [{$ref: "#/components/schemas/UndercoverView"}]
    Turn:
      type: integer
      description: The view's turn. Where it may be left out, the current one is meant. A stale one is 409, unless the request repeats what was done in it.
    Side: {enum: [normal, undercover]}
    Words:
      type: object
      required: [normal, undercover]
      properties: {normal: {type: string, maxLength: 40}, undercover: {type: string, maxLength: 40}}
    WordWarnings:
      type: array
      items: {type: object, properties: {rule: {enum: [synonyms, includes, part_of_speech, obscure, difficulty]}, message: {type: string}}}
    UndercoverSettings:
      type: object
      properties:
        judge: {type: boolean, description: "The host sees everything and does not play. Without it, false"}
        spoken: {type: boolean, description: "Without it, false"}
        undercovers: {type: [integer, "null"], minimum: 1, maximum: 14, description: Null or absent for the recommended number}
        turnSeconds: {type: integer, description: "From 2 to 600; 0 for no timer. Without it, 0"}
        voteSeconds: {type: integer, description: "From 2 to 600; 0 for no timer. Without it, 0"}
        deck: {enum: [english, chinese, custom], description: "Without it, english"}
        difficulty: {enum: ["", easy, medium, hard], description: The pairs that are dealt first}
    NewUndercover:
      description: Words make the host a judge.
      allOf: [{$ref: "#/components/schemas/UndercoverSettings"}]
      properties:
        words: {$ref: "#/components/schemas/Words"}
        roundSeconds: {type: integer, description: "In a new match only: the default of turnSeconds and voteSeconds"}
        resultSeconds: {type: integer, description: "In a new match only, and without effect: Undercover has no pause for results"}
    UndercoverSeat:
      type: object
      properties:
        playerId: {type: string}
        name: {type: string}
        alive: {type: boolean}
        role: {$ref: "#/components/schemas/Side", description: "Once the player is out or the match is over, and for a judge"}
        voted: {type: boolean, description: In the open ballot}
        vote: {type: string, description: For a judge only}
        score: {type: integer, description: Over all of the room's matches}
        won: {type: integer, description: The points from this match}
        host: {type: boolean}
        bot: {type: boolean}
        removed: {type: boolean}
    UndercoverRound:
      type: object
      properties:
        round: {type: integer}
        clues:
          type: array
          items: {type: object, properties: {turn: {type: integer}, playerId: {type: string}, text: {type: string}, tieBreak: {type: boolean}, spoken: {type: boolean}, skipped: {type: boolean}, struck: {type: boolean}}}
        ballots:
          type: array
          description: Those that have been counted
          items:
            type: object
            properties:
              turn: {type: integer}
              votes: {type: array, items: {type: object, properties: {playerId: {type: string}, target: {type: string}}}}
              leaders: {type: array, items: {type: string}}
        closed: {type: boolean}
        out: {type: string}
    UndercoverView:
      properties:
        settings: {$ref: "#/components/schemas/UndercoverSettings"}
        hostDeck: {type: integer, description: "The number of pairs, if the host supplied the deck"}
        wordsReady: {type: boolean, description: A judge's words are waiting for the deal}
        undercovers: {type: integer}
        number: {type: integer, description: Counts the room's matches from 1}
        previous: {type: string, description: The id of the match before}
        deal: {type: integer, description: 0 in the lobby; a redeal raises it}
        round: {type: integer}
        turn: {type: integer, description: Rises with each clue asked for and each ballot opened}
        ballot: {enum: [1, 2], description: 2 from a tie to the end of its round}
        speaker: {type: string}
        order: {type: array, items: {type: string}, description: The speaking order}
        queue: {type: array, items: {type: string}, description: Who speaks after the speaker}
        candidates: {type: array, items: {type: string}}
        idleAt: {type: string, format: date-time, description: "When players may start, skip, close the vote or resume without the host"}
        seats: {type: array, items: {$ref: "#/components/schemas/UndercoverSeat"}}
        waiting: {type: array, items: {$ref: "#/components/schemas/UndercoverSeat"}, description: Who came after the deal}
        rounds:
          type: array
          description: Without a token the oldest rounds are left out once there are over 100 clues.
          items: {$ref: "#/components/schemas/UndercoverRound"}
        winner: {$ref: "#/components/schemas/Side"}
        outcome: {enum: [no undercover left, final three, no normal left, stalemate]}
        words: {$ref: "#/components/schemas/Words", description: "For a judge, and for everyone once the match is over"}
        you:
          type: object
          properties:
            playerId: {type: string}
            name: {type: string}
            status: {enum: [alive, out, waiting, removed]}
            word: {type: string}
            vote: {type: string, description: In the open ballot}

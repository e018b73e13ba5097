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
      summary: Passes over the speaker, or over Mr. White's guess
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
  /api/matches/{id}/guess:
    post:
      summary: Makes Mr. White's one guess at the majority's word
      description: In the phase guessing. On one phone the host sends it.
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [text], properties: {turn: {$ref: "#/components/schemas/Turn"}, text: {type: string, maxLength: 120}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/open-vote:
    post:
      summary: Ends a round of spoken clues
      description: For the host and anyone who was dealt in. The turn may be any since the last vote.
      x-access: [host, admin, player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [turn], properties: {turn: {$ref: "#/components/schemas/Turn"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/here:
    post:
      summary: Ends a player's absence
      description: A player sends no body; the host names the player. In the lobby it lets someone who was left out into the deal.
      x-access: [host, admin, player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {playerId: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/add-player:
    post:
      summary: Seats a player by name, on one phone
      description: A name that has a seat already is 409, so a retry seats nobody twice.
      x-access: [host]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/look:
    post:
      summary: Shows a player their word, on one phone
      description: They hold the phone until /pass, and may ask again meanwhile. Any later look is counted in their seat's lookedAgain.
      x-access: [host]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [playerId], properties: {playerId: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {word: {type: string}, white: {type: boolean}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/pass:
    post:
      summary: Hides a player's word, on one phone
      description: The view's passTo then names the next player, if any.
      x-access: [host]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [playerId], properties: {playerId: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/call-vote:
    post:
      summary: Records a spoken vote, on one phone
      description: Send either playerId or nobody. Everyone must have seen their word first.
      x-access: [host]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [turn], properties: {turn: {$ref: "#/components/schemas/Turn"}, playerId: {type: string}, nobody: {type: boolean}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/invitation:
    get:
      summary: Draws an Undercover room's code, link and QR code
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {description: OK, content: {text/html: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/strike:
    post:
      summary: Takes back a clue
      description: If it is a living player's in the current round, they speak again and an open ballot starts over.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {turn: {type: integer, description: The clue's turn; without it the latest clue. Null and 0 are refused.}}}}}}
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
      properties: {phase: {enum: [describing, voting, guessing]}}
      anyOf: [{$ref: "#/components/schemas/UndercoverView"}]
    Turn:
      type: integer
      description: The view's turn. Where it may be left out, the current one is meant. A stale one is 409, unless the request repeats what was done in it.
    Side: {enum: [normal, undercover, white]}
    Words:
      type: object
      required: [normal, undercover]
      properties: {normal: {type: string, maxLength: 40}, undercover: {type: string, maxLength: 40}}
    WordWarnings:
      type: array
      items:
        type: object
        properties:
          rule: {enum: [synonyms, includes, part_of_speech, obscure, difficulty]}
          message: {type: string}
          word: {type: string, description: The first word that the message names}
          other: {type: string, description: "The second, if any"}
    UndercoverSettings:
      type: object
      properties:
        judge: {type: boolean, description: "The host sees everything and does not play. Without it, false"}
        spoken: {type: boolean, description: "Without it, false"}
        undercovers: {type: [integer, "null"], minimum: 1, maximum: 14, description: Null or absent for the recommended number}
        turnSeconds: {type: integer, description: "From 2 to 600; 0 for no timer. Without it, 0"}
        voteSeconds: {type: integer, description: "From 2 to 600; 0 for no timer. Without it, 0"}
        deck: {enum: [english, chinese, world, custom], description: "Without it, english"}
        difficulty: {enum: ["", easy, medium, hard], description: The pairs that are dealt first}
        categories: {type: array, items: {type: string}, description: Those of the deck that are dealt first; empty for all}
        mrWhite: {type: boolean, description: Adds a hidden player without a word; from five players}
        onePhone: {type: boolean, description: "Everyone shares the host's phone. It means spoken clues, and no judge, bots or timers."}
    NewUndercover:
      description: Words make the host a judge.
      allOf: [{$ref: "#/components/schemas/UndercoverSettings"}]
      properties:
        words: {$ref: "#/components/schemas/Words"}
        names: {type: array, items: {type: string}, description: "In a new match on one phone only: its players, who are dealt in at once"}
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
        away: {type: boolean, description: The player has stopped taking their turns}
        lookedAgain: {type: integer, description: Their looks at the one phone after the first}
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
        ownDeck: {type: integer, description: "For the host: the size of their own deck, which is kept while another is in use"}
        white: {type: boolean, description: "Mr. White was dealt or, in the lobby, would be"}
        rematchBy: {enum: [host, admin, player], description: Who asked for the next match}
        passTo: {type: string, description: Who must have the one phone before the game goes on}
        passNext: {type: string, description: "Who has the phone after passTo, if anyone"}
        looking: {type: boolean, description: That player has opened their word}
        guess:
          type: object
          description: Mr. White's turn, once he is voted out
          properties:
            round: {type: integer}
            turn: {type: integer}
            playerId: {type: string}
            result: {enum: [right, wrong, missed], description: Absent while he thinks}
            text: {type: string, description: "For him and a judge, and for everyone once the match is over"}
        wordsReady: {type: boolean, description: A judge's words are waiting for the deal}
        undercovers: {type: integer}
        number: {type: integer, description: Counts the room's matches from 1}
        previous: {type: string, description: The id of the match before}
        deal: {type: integer, description: 0 in the lobby; a redeal raises it}
        round: {type: integer}
        turn: {type: integer, description: Rises with each clue or guess asked for and each ballot opened}
        ballot: {enum: [1, 2], description: 2 from a tie to the end of its round}
        speaker: {type: string}
        order: {type: array, items: {type: string}, description: The speaking order}
        queue: {type: array, items: {type: string}, description: Who speaks after the speaker}
        candidates: {type: array, items: {type: string}}
        idleAt: {type: string, format: date-time, description: "When players may start, skip, close the vote or resume without the host"}
        seats: {type: array, items: {$ref: "#/components/schemas/UndercoverSeat"}}
        waiting: {type: array, items: {$ref: "#/components/schemas/UndercoverSeat"}, description: Who came after the deal or was away at it}
        rounds:
          type: array
          description: Without a token the oldest rounds are left out once there are over 100 clues.
          items: {$ref: "#/components/schemas/UndercoverRound"}
        winner: {$ref: "#/components/schemas/Side"}
        outcome: {enum: [white guessed, no undercover left, final three, no normal left, stalemate]}
        words: {$ref: "#/components/schemas/Words", description: "For a judge, and for everyone once the match is over"}
        translations: {type: object, description: "With words from the world deck: those words by language", additionalProperties: {$ref: "#/components/schemas/Words"}}
        you:
          type: object
          properties:
            playerId: {type: string}
            name: {type: string}
            status: {enum: [alive, out, waiting, removed]}
            word: {type: string, description: "Absent for Mr. White and on one phone. From the world deck, it is in the request's language."}
            white: {type: boolean}
            vote: {type: string, description: In the open ballot}

paths:
  /api/newMatch:
    post:
      summary: Creates a match
      description: >-
        If the operator has restricted hosting, it needs the hosting token or the admin's.
      x-access: [anyone]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewMatch"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/CreatedMatch"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}:
    get:
      summary: The match as the caller may see it
      description: >-
        A player's token adds `you`, and the host's adds `host` and `code`. It stays readable after the end.
      x-access: [anyone]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MatchView"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/stream:
    get:
      summary: Streams the public view
      x-access: [anyone]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Stream"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/poll:
    get:
      summary: "The public view, with an ETag, for clients that cannot stream"
      x-access: [anyone]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MatchView"}}}}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/start:
    post:
      summary: Starts the match
      description: >-
        With one player or none, Ducks waits and starts ten seconds after the second joins. In Undercover a player may start a room whose host has gone quiet.
      x-access: [host, admin, stage]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/pause:
    post:
      summary: Stops the timers
      x-access: [host, admin, stage]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/resume:
    post:
      summary: Goes on with a fresh timer
      description: In Undercover any living player may, once the pause has lasted two minutes.
      x-access: [host, admin, stage]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/cancel:
    post:
      summary: Ends the match without a winner
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/postpone:
    post:
      summary: "Moves the starting time, or clears it"
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {startingTime: {$ref: "#/components/schemas/StartingTime"}, timeZone: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/rematch:
    post:
      summary: "Opens the room's next match, with a seat for everyone who is in the room"
      description: >-
        In Undercover any player may ask, and the deal follows at once unless a judge's words are awaited. Only Undercover takes a body; if a player was first, one with words or lobby is 409.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {words: {$ref: "#/components/schemas/Words"}, lobby: {type: boolean, description: Holds the deal back}, withoutAway: {type: boolean, description: Leaves those who are away out of the deal}, awaitJudge: {type: boolean, description: "Holds a player's rematch of a judged game in the lobby"}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {next: {type: string}, warnings: {$ref: "#/components/schemas/WordWarnings"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/rotate-token:
    post:
      summary: Replaces the host's token
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {token: {type: string}, control: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/players:
    get:
      summary: "Lists the seats, newest first and at most 1,000 at a time"
      description: Each person is listed once. The room's latest match also lists those who were removed in an earlier one.
      x-access: [host, admin, moderator]
      parameters:
        - {$ref: "#/components/parameters/Match"}
        - {name: search, in: query, schema: {type: string}}
        - {name: offset, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Roster"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/rename:
    post:
      summary: "Renames a person in every match of the room; without a name they get a generated one"
      description: In the lobby a player may send their own new name without playerId, unless the host gave them theirs.
      x-access: [host, admin, moderator, player]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {playerId: {type: string}, name: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/remove:
    post:
      summary: "Removes one player, all who came by one link, or all bots"
      description: It holds for the latest match and later ones. After a finish the standings stay as they are.
      x-access: [host, admin, moderator]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {playerId: {type: string}, linkId: {type: string}, bots: {type: boolean}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/lock:
    post:
      summary: "Stops joins, or allows them again"
      x-access: [host, admin, moderator]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {locked: {type: boolean, description: "Without it, true"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/names:
    post:
      summary: "Replaces the rules for names, and renames those who break them"
      x-access: [host, admin, moderator]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NameRules"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Renamed"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/names/preview:
    post:
      summary: "Says whom these rules would rename, and saves nothing"
      x-access: [host, admin, moderator]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NameRules"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Renamed"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/restore:
    post:
      summary: Lets a removed person back into the room
      description: It works at any time. In a running match they are a latecomer.
      x-access: [host, admin, moderator]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [playerId], properties: {playerId: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/leave:
    post:
      summary: "Gives up the caller's seat; in the lobby their link gets its use back"
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Room"}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/bots:
    post:
      summary: Adds rehearsal bots until the lobby has this many
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {count: {type: integer, description: "Without it, 4", maximum: 20}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/language:
    post:
      summary: Sets the language of what the whole room shares, such as the projector
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {language: {$ref: "#/components/schemas/MatchLanguage"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
components:
  parameters:
    Room: {name: id, in: path, required: true, schema: {type: string}, description: "The ULID of any match of the room. The route acts on the room as it stands now"}
  schemas:
    MatchLanguage: {type: string, maxLength: 35, description: "A BCP 47 tag; without it, en"}
    StartingTime:
      type: string
      description: ISO 8601, in extended or basic form. Without an offset it needs timeZone or a suffix such as [Europe/Paris]. Over a minute in the past is refused.
    NewMatch:
      type: object
      description: The fields below, and those of the game's own schema.
      required: [name]
      properties:
        game: {$ref: "#/components/schemas/MatchGame"}
        name: {type: string, maxLength: 100}
        intro: {type: string, maxLength: 2000}
        cleanNames: {type: boolean, description: Refuses names with offensive words}
        language: {$ref: "#/components/schemas/MatchLanguage"}
        startingTime: {$ref: "#/components/schemas/StartingTime"}
        timeZone: {type: string, description: An IANA name}
    CreatedMatch:
      type: object
      properties:
        id: {type: string}
        token: {type: string, description: The host's token}
        control: {type: string, description: The control page; it signs its visitor in as the host}
        joinAll: {type: string, description: A link with unlimited uses}
        code: {type: string, description: A short alias of joinAll}
        screen: {type: string, description: The projector page}
        warnings: {type: array, description: What may be wrong with a judge's words, items: {type: object, properties: {rule: {type: string}, message: {type: string}}}}
    MatchView:
      type: object
      description: The fields below, and those of the game's own schema.
      required: [id, game, name, version, phase, players, remainingMs]
      properties:
        id: {type: string}
        game: {$ref: "#/components/schemas/MatchGame"}
        name: {type: string}
        version: {type: integer}
        phase: {enum: [lobby, paused, finished, cancelled]}
        players: {type: integer}
        bots: {type: integer}
        remainingMs: {type: integer, description: The time left in this phase; 0 without a timer}
        intro: {type: string, description: In the lobby}
        startingTime: {type: string, format: date-time, description: In the lobby}
        needsPlayers: {type: integer, description: In the lobby}
        language: {$ref: "#/components/schemas/MatchLanguage"}
        lookChanges: {type: integer, description: "Grows when the logo, the colour or the sponsor's line changes"}
        locked: {type: boolean}
        entry: {enum: [guests, signIn], description: Left out while anyone may join}
        reason: {enum: [asked, abandoned, nobody left], description: Why it was cancelled}
        next: {type: string, description: The id of the rematch}
        previous: {type: string, description: The id of the match that this is a rematch of}
        seatChanges:
          type: object
          description: Counts renames, removals and other changes to single seats. When it grows, a player's own view may be out of date.
          properties:
            count: {type: integer}
            latest: {type: string, description: "The seats of the latest changes, newest first, each as the CRC-32 of its player's id modulo 100,000"}
        code: {type: string, description: For the host and the projector}
        host: &hostView
          type: object
          properties:
            room: {type: string}
            generatedNames: {type: boolean}
            denyList: {type: array, items: {type: string}}
            wholeWords: {type: boolean}
            cleanNames: {type: boolean}
            links: {type: integer}
            erased: {type: boolean}
            autoPaused: {type: boolean, description: The match paused because nobody was playing}
            expiresAt: {type: string, format: date-time, description: When an idle lobby and its links are cancelled}
        crew:
          type: object
          description: For a moderator or a stage hand
          properties:
            role: {$ref: "#/components/schemas/CrewRole"}
            settings: *hostView
    NameRules:
      type: object
      properties:
        generatedNames: {type: boolean}
        denyList: {type: array, items: {type: string}}
        cleanNames: {type: boolean, description: "Applies the built-in list of offensive words. Without it, that stays as it is. Sent alone, it leaves the other rules"}
        wholeWords: {type: boolean, description: "An entry matches whole words only, except at an end where it has a *"}
    Renamed:
      type: object
      properties:
        ok: {const: true}
        renamed: {type: integer, description: Counts seated players}
        players: {type: array, description: The first 100 of them in a preview, items: {$ref: "#/components/schemas/RosterSeat"}}
    Roster:
      type: object
      properties:
        total: {type: integer}
        players:
          type: array
          items: {$ref: "#/components/schemas/RosterSeat"}
    RosterSeat:
      type: object
      properties: {playerId: {type: string}, name: {type: string}, linkId: {type: string}, reference: {type: string}, bot: {type: boolean}, late: {type: boolean}, removed: {type: boolean}, left: {type: boolean}}

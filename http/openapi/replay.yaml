paths:
  /api/matches:
    get:
      summary: "Lists and searches all matches and seasons, newest first"
      description: >-
        A page looks through at most 20,000 games, so a search may give a short or empty page that still has `next`.
      x-access: [admin]
      parameters:
        - {name: search, in: query, schema: {type: string, maxLength: 300}, description: "Part of a name, an id, a link that holds an id, or a join code"}
        - {name: game, in: query, schema: {$ref: "#/components/schemas/Game"}}
        - {name: state, in: query, schema: {enum: [open, finished, cancelled]}}
        - {name: cursor, in: query, schema: {type: string}, description: The `next` of the page before}
        - {name: limit, in: query, schema: {type: integer, default: 25, maximum: 200}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/GameList"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/events:
    get:
      summary: "Lists a history, one event a line"
      description: >-
        What is still secret is withheld. Keys, join codes, link secrets, claim codes and prize links never show.
        A match's history has its own events, and those of its room that concern it.
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/History"}
        - {name: after, in: query, schema: {type: integer, default: 0}, description: Begin after this version}
        - {name: limit, in: query, schema: {type: integer}, description: "The most events to list; without it, all"}
      responses:
        "200": {description: OK, content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Step"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/replay:
    get:
      summary: The view as it stood just after one event
      description: >-
        It is the projector's view without the join code, and with the names that players have now. For a season it is
        Democracy's public view, whose own `version` counts across seasons.
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/History"}
        - {name: version, in: query, schema: {type: integer, minimum: 1}, description: "An event's version; without it, the last. One below the first event's means the first"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {anyOf: [{$ref: "#/components/schemas/MatchView"}, {$ref: "#/components/schemas/DemocracyView"}]}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/story:
    get:
      summary: One player's match of Ducks
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Match"}
        - {name: playerId, in: query, required: true, schema: {type: string}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Story"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/erase:
    post:
      summary: Erases names and texts for good
      description: >-
        With `playerId`, that person's in every match of the room. Without it, all of this match's, which must be over.
        A person's name leaves the disk with the last of their matches, and the room's own texts with its latest.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                playerId: {type: string}
                room: {type: boolean, description: Erase the room's earlier matches and rematches too}
      responses:
        "200":
          description: The matches that no longer hold the texts
          content: {application/json: {schema: {type: object, properties: {matches: {type: array, items: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  parameters:
    History: {name: id, in: path, required: true, schema: {type: string}, description: "A match's ULID or, for the admin, a season such as democracy-3"}
  schemas:
    GameList:
      type: object
      required: [games]
      properties:
        next: {type: string}
        games:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              game: {$ref: "#/components/schemas/Game"}
              name: {type: string}
              state: {enum: [open, finished, cancelled]}
              openedAt: {type: string, format: date-time}
              endedAt: {type: string, format: date-time}
              events: {type: integer}
              erased: {type: boolean}
    Step:
      type: object
      required: [version, type, at, data, sentence]
      properties:
        version: {type: integer, description: "The view's version after this event. In a match from before format 3, the first may be above 1"}
        type: {type: string, description: "Such as MatchCreated or, from the room, PlayerJoined, PlayerRejoined, PeopleErased and MatchesErased"}
        at: {type: string, format: date-time}
        data: {type: object, description: The event with its names and texts; empty if it is withheld}
        withheld: {type: boolean}
        sentence: {type: string, description: For people to read. Its wording may change.}
    Story:
      type: object
      properties:
        playerId: {type: string}
        name: {type: string}
        linkId: {type: string}
        reference: {type: string}
        bot: {type: boolean}
        late: {type: boolean}
        removed: {type: boolean}
        fate: {type: string}
        fateVersion: {type: integer}
        notes: {type: array, items: {type: object, properties: {version: {type: integer}, sentence: {type: string}}}}
        rounds:
          type: array
          items:
            type: object
            properties:
              round: {type: integer}
              version: {type: integer}
              practice: {type: boolean}
              ghost: {type: boolean}
              out: {type: boolean}
              verdict: {type: string, description: For people to read. Its wording may change.}
              cause: {type: string, enum: [beaten, rarest, tied, crowded], description: "Why the choice that counted lost, if it did"}
              timing: {type: string, description: "When and why the round closed, and any pause, for people to read"}
              result: {type: object, description: As `lastRound` in the view}
              choices:
                type: array
                description: The last one counts. While the round is open they have no `choice`.
                items: {type: object, properties: {version: {type: integer}, choice: {type: string}, at: {type: string, format: date-time}, afterMs: {type: integer}}}
        draw:
          type: object
          description: Once finished. `place` is the player's among the `tied` who went out alike, or were still in at the finish.
          properties:
            rank: {type: integer}
            of: {type: integer}
            tied: {type: integer}
            place: {type: integer}
            seed: {type: string}
            lot: {type: string}
            alive: {type: boolean, description: The tie was among those who were still in at the finish}
            prize: {type: string}

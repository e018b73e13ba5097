paths:
  /api/democracy:
    get:
      summary: "The running season"
      description: >-
        An account's token adds `you`.
      x-access: [anyone]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/stream:
    get:
      summary: "Follows the public view, across seasons"
      x-access: [anyone]
      responses:
        "200": {$ref: "#/components/responses/Stream"}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/poll:
    get:
      summary: "The public view, for clients that cannot stream"
      x-access: [anyone]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/vote:
    post:
      summary: "Casts today's vote"
      description: >-
        409 for a different second vote, for a `day` that is not open, or at a weekend under the weekdays calendar. Send `day` to keep a late retry out of tomorrow.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, required: [shape], properties: {shape: {$ref: "#/components/schemas/DemocracyShape"}, day: {type: integer}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/spend:
    post:
      summary: "Raises the own team's score, or lowers the other's"
      description: >-
        409, with nothing spent, if the balance is too low or a score would fall below 0.
        A spend that wins is answered with the last view of the season that it ended, in which `lastSeason.season` equals `season`.
      x-access: [account]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [points, action], properties: {points: {type: integer, minimum: 1}, action: {enum: [boost, sabotage]}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/switch:
    post:
      summary: "Moves to a team, forfeiting all points"
      description: >-
        Naming the own team changes nothing.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, required: [team], properties: {team: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/acknowledge:
    post:
      summary: "Says that the member has seen how a season ended"
      description: >-
        The pages then stop telling them of it, and of earlier ones. 409 for a season that has not ended.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, required: [season], properties: {season: {type: integer, minimum: 1}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/people:
    get:
      summary: "Each team's members with their spending, and who called the last fight right"
      description: >-
        It tells nothing of the open day's votes.
      x-access: [account, admin]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyPeople"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/close-day:
    post:
      summary: "Closes a day early"
      description: >-
        A day that is closed already succeeds and changes nothing. 409 for one that has not begun.
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [day], properties: {day: {type: integer, minimum: 1}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/DemocracyView"}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    DemocracyShape: {enum: [rock, paper, scissors]}
    DemocracyTally:
      type: object
      properties: {rock: {type: integer}, paper: {type: integer}, scissors: {type: integer}}
    DemocracyTeams:
      type: array
      minItems: 2
      maxItems: 2
      items:
        type: object
        properties:
          id: {type: string, description: New in each season}
          name: {type: string}
          score: {type: integer}
          members: {type: integer}
    DemocracyView:
      type: object
      properties:
        version: {type: integer, description: "Never falls, across seasons too"}
        season: {type: integer}
        day: {type: integer, description: "From 1, across seasons"}
        date: {type: string, format: date}
        zone: {type: string}
        endsAt: {type: string, format: date-time}
        remainingMs: {type: integer, description: "Until `opensAt` at a weekend, and otherwise until `endsAt`"}
        weekdays: {type: boolean, description: There is no vote on Saturdays and Sundays}
        opensAt: {type: string, format: date-time, description: "Set at such a weekend, when `day` is the coming Monday"}
        target: {type: integer}
        votes: {$ref: "#/components/schemas/DemocracyTally"}
        forecast: {$ref: "#/components/schemas/DemocracyTally", description: The points for each shape if the day closed now}
        teams: {$ref: "#/components/schemas/DemocracyTeams"}
        yesterday:
          type: object
          description: The day that closed last
          properties:
            day: {type: integer}
            date: {type: string, format: date}
            votes: {$ref: "#/components/schemas/DemocracyTally"}
            points: {$ref: "#/components/schemas/DemocracyTally"}
            pattern: {enum: [duel, tiedMost, tiedLeast, allEqual]}
            winner: {$ref: "#/components/schemas/DemocracyShape", description: "The shape that earned 5 points, if any"}
        lastSeason:
          type: object
          properties:
            season: {type: integer}
            day: {type: integer, description: The day that was open when it ended}
            days: {type: integer, description: The days closed in it}
            winner: {type: string, description: A team's id}
            teams: {$ref: "#/components/schemas/DemocracyTeams"}
            target: {type: integer}
        simulated: {type: boolean, description: The data folder was filled by `parlor demo`}
        you: {$ref: "#/components/schemas/DemocracyYou"}
    DemocracyYou:
      type: object
      properties:
        team: {type: string}
        points: {type: integer}
        vote: {type: [string, "null"], description: Today's shape}
        streak: {type: integer, description: "Days in a row with a vote, today's included"}
        yesterday: {$ref: "#/components/schemas/DemocracyShape"}
        record: {type: object, description: "Totals over all seasons, without today's vote. Zeros are left out."}
        today: {$ref: "#/components/schemas/DemocracyMoves"}
        accolades: {$ref: "#/components/schemas/DemocracyProgress", description: Those with a tier held}
        unearned: {$ref: "#/components/schemas/DemocracyProgress"}
        acknowledged: {type: integer, description: The latest season whose end the member has seen}
    DemocracyPeople:
      type: object
      properties:
        season: {type: integer}
        teams:
          type: array
          items:
            type: object
            properties: {id: {type: string}, members: {$ref: "#/components/schemas/DemocracyNames"}, more: {type: integer}}
        calledIt:
          type: object
          description: Those who voted for the winning shape on the day that closed last
          properties: {members: {$ref: "#/components/schemas/DemocracyNames"}, more: {type: integer}}
    DemocracyNames:
      type: array
      description: "Up to 100, the biggest spenders first. `more` counts the rest."
      items:
        type: object
        properties:
          username: {type: string}
          boosted: {type: integer, description: "Points spent this season, for the team that they are on"}
          sabotaged: {type: integer}
    DemocracyMoves:
      type: array
      items:
        type: object
        properties:
          action: {enum: [boost, sabotage, switch]}
          points: {type: integer, description: "Spent, or forfeited by a switch"}
          at: {type: string, format: date-time}
    DemocracyProgress:
      type: array
      items:
        type: object
        properties:
          id: {type: string}
          name: {type: string}
          about: {type: string}
          tier: {type: integer}
          tiers: {type: integer}
          count: {type: integer}
          next: {type: integer, description: "The count that the next tier needs, and 0 at the top"}
          new: {type: boolean, description: A tier was gained at the last close or since}

paths:
  /api/matches/{id}/pick:
    post:
      summary: Picks a number in Lowball
      x-access: [player]
      parameters: [{$ref: "#/components/parameters/Match"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [number]
              properties:
                number: {type: integer, minimum: 1, maximum: 1000000}
                taunt: {type: string, maxLength: 80}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    # These lists are added to those of the other games.
    NewMatch:
      anyOf: [{$ref: "#/components/schemas/NewLowball"}]
    MatchView:
      properties: {phase: {enum: [picking]}}
      anyOf: [{$ref: "#/components/schemas/LowballView"}]
    NewLowball: {description: Lowball has no settings.}
    LowballView:
      properties:
        mayPick: {type: boolean}
        picks:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              taunt: {type: string}
              number: {type: integer, description: Until the end only in its player's view}
              won: {type: boolean}

paths:
  /api/newLink:
    post:
      summary: Makes links to the room of the host's token
      x-access: [host]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewLinks"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Links"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/links:
    get:
      summary: "Lists the links, oldest first"
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {name: search, in: query, description: "A link's id, its address or part of its reference; exact matches come first, then the newest", schema: {type: string}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Links"}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Makes links
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewLinks"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Links"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/links.csv:
    get:
      summary: "The links that the host made, for a mail merge"
      description: A revoked link has no url.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      responses:
        "200": {$ref: "#/components/responses/CSV"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/revoke:
    post:
      summary: "Closes a link; revoking joinAll closes the code too"
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [linkId], properties: {linkId: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/replace-code:
    post:
      summary: "Revokes joinAll and its code, and makes new ones"
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Links"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /j/{room}/{secret}:
    post:
      summary: Joins by a link
      description: >-
        A taken name gets a number. The name is ignored if the host allows generated names only, or the guest list has one.
        A guest's ticket link, a reissued ticket, or the cookie of a sign-in, moves a seat that is already theirs.
        Someone who has left, or who came by the code and now brings a ticket, sends their token and stays the same person.
      x-access: [anyone]
      parameters:
        - {name: room, in: path, required: true, schema: {type: string}}
        - {name: secret, in: path, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Joining"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Seat"}}}}
        "303": {description: "A form was posted, and the browser goes on to the game's page"}
        default: {$ref: "#/components/responses/JoinRefused"}
  /join/{code}:
    post:
      summary: Joins by the short code
      x-access: [anyone]
      parameters:
        - {name: code, in: path, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Joining"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Seat"}}}}
        "303": {description: "A form was posted, and the browser goes on to the game's page"}
        default: {$ref: "#/components/responses/JoinRefused"}
  /api/matches/{id}/recover:
    post:
      summary: "Moves a seat to a new token, given its recovery code"
      description: "It moves in every match of the room. The reply's matchId is the one in the path if the person was in it, and otherwise the latest."
      x-access: [anyone]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      requestBody: {content: {application/json: {schema: {type: object, required: [code], properties: {code: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Seat"}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  responses:
    JoinRefused:
      description: As any refusal. A posted form gets the page again, with the cause.
      content:
        application/json: {schema: {$ref: "#/components/schemas/Refusal"}}
        text/html: {schema: {type: string}}
  schemas:
    Joining:
      type: object
      properties:
        name: {type: string, maxLength: 32, description: "After a sign-in, the provider's name stands in for it"}
        reference: {type: string, maxLength: 200, description: "A guest's, in any letter case, where the mode of entry is guests"}
    NewLinks:
      type: object
      properties:
        count: {type: integer, description: "Without it, 1", maximum: 10000}
        uses: {type: integer, description: "0 is unlimited. Without it, 1"}
        reissue: {type: boolean, description: "Revokes the link of each reference and makes a new one. For a ticket that was used, the new one moves that person's seat"}
        reference: {type: string, description: Short for references with one entry}
        references:
          type: array
          description: One link for each, in this order. A reference that has a link gets that link again. Email addresses ignore letter case.
          maxItems: 10000
          items: {type: string, maxLength: 200}
    Links:
      type: object
      properties:
        links:
          type: array
          items:
            type: object
            properties: {id: {type: string}, url: {type: string}, reference: {type: string}, uses: {type: integer}, used: {type: integer}, revoked: {type: boolean}, joinAll: {type: boolean}}
    Seat:
      type: object
      properties: {playerId: {type: string}, token: {type: string}, name: {type: string}, matchId: {type: string}, recoveryCode: {type: string}}

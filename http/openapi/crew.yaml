paths:
  /api/matches/{id}/crew:
    get:
      summary: Lists the crew links that work
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {type: object, properties: {crew: {type: array, items: {$ref: "#/components/schemas/CrewLink"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Makes a link for a moderator or a stage hand
      description: A room can have 20. Each works in all its matches, earlier ones included.
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      requestBody: {content: {application/json: {schema: {type: object, required: [role], properties: {role: {$ref: "#/components/schemas/CrewRole"}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/CrewLink"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/crew/revoke:
    post:
      summary: Closes one crew link, in every match of the room
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    CrewRole: {enum: [moderator, stage]}
    CrewLink:
      type: object
      properties:
        id: {type: string}
        role: {$ref: "#/components/schemas/CrewRole"}
        number: {type: integer, description: Tells the links apart on the control page}
        token: {type: string}
        url: {type: string, description: The role's page; it signs its visitor in}

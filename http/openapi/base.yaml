openapi: 3.1.0
info:
  title: Parlor
  version: "1"
  description: |
    JSON in and out. Programs send `Authorization: Bearer TOKEN`; browsers use cookies.
    Success is 200, and is sent only after the command is on disk. Unknown fields are refused.
    Repeating a command changes nothing and succeeds again, except where a route takes an `Idempotency-Key`.

    Each operation's `x-access` lists who may call it: anyone, host, moderator, stage, player, account, analyst or admin.
servers: [{url: /}]
paths:
  /healthz:
    get:
      summary: Says that the server is ready
      x-access: [anyone]
      responses: {"200": {$ref: "#/components/responses/Done"}}
  /api/openapi.json:
    get:
      summary: This document
      x-access: [anyone]
      responses: {"200": {description: OpenAPI 3.1}}
security: [{token: []}, {}]
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    Match: {name: id, in: path, required: true, schema: {type: string}, description: The match's ULID}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: Chosen at random. For ten minutes, the same key from the same caller with the same route and body gets the first reply again.
      schema: {type: string, minLength: 22, maxLength: 255}
  responses:
    Done:
      description: Done
      content: {application/json: {schema: {type: object, properties: {ok: {const: true}}}}}
    Refused:
      description: >-
        400 invalid, 401 unauthorized, 403 forbidden, 404 not_found, 405 wrong_method, 409 conflict (the wrong moment, or already done),
        410 gone (finished or spent), 413 too_large, 429 too_many, 503 unavailable. The last two carry Retry-After.
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    Stream:
      description: >-
        Server-Sent Events. Each event's data is the whole public view and its id is the view's version; the current one
        comes first. A new phase is sent at once and other changes are merged. The heartbeat, every 10 seconds, is the current view again.
        A standard EventSource stops for good at a 502 or 503, so open a new one after an error.
      content: {text/event-stream: {schema: {type: string}}}
    Unchanged: {description: The view still has the version in If-None-Match}
    CSV:
      description: UTF-8 with a byte order mark. No cell runs as a formula.
      content: {text/csv: {schema: {type: string}}}
  schemas:
    Refusal:
      type: object
      properties:
        error:
          type: object
          required: [code, message, text]
          properties:
            code: {type: string}
            message: {type: string, description: "For a programmer, in English"}
            text: {type: string, description: "A whole sentence for a person, with no field names"}
            field: {type: string}

components:
  parameters:
    Room: {name: id, in: path, required: true, schema: {type: string}}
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

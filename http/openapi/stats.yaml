paths:
  /api/stats:
    get:
      summary: The tables of the statistics, and example questions
      x-access: [analyst, admin]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/StatsProgress"}]
                properties:
                  tables: {type: array, items: {$ref: "#/components/schemas/StatsTable"}}
                  examples:
                    type: array
                    items: {type: object, properties: {id: {type: string}, game: {type: string}, question: {type: string}, sql: {type: string}}}
                  simulated: {type: boolean, description: The history began with parlor demo}
        default: {$ref: "#/components/responses/Refused"}
  /api/stats/sql:
    post:
      summary: Runs one SQLite query on the statistics
      description: >-
        It may read the listed tables for 2 seconds. A mistake is 400 with SQLite's own message; so is anything but a
        read, and a query that meets the limit on time, memory or value size. 503 if no turn comes free.
      x-access: [analyst, admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [sql], properties: {sql: {type: string, description: At most 32 KiB}}}}}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/StatsRows"}]
                properties:
                  truncated: {type: boolean, description: "There were more than 1,000 rows, or more than 4 MiB"}
        default: {$ref: "#/components/responses/Refused"}
  /api/stats/{table}:
    get:
      summary: A page of a table, in the order of its key
      x-access: [analyst, admin]
      parameters:
        - {$ref: "#/components/parameters/StatsTable"}
        - {$ref: "#/components/parameters/StatsFilters"}
        - {$ref: "#/components/parameters/StatsCursor"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page may be short, or empty, before the last
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/StatsRows"}]
                properties:
                  next: {type: [string, "null"], description: The cursor of the following page; null on the last}
                  cursor: {type: string, description: "The same, but also on the last page, where it leads to rows that are added later"}
        default: {$ref: "#/components/responses/Refused"}
  /api/stats/{table}.csv:
    get:
      summary: Streams a table as CSV
      description: The headers Parlor-Position and Parlor-Lag say how far the statistics had got. A failure half way breaks the connection.
      x-access: [analyst, admin]
      parameters: &export
        - {$ref: "#/components/parameters/StatsTable"}
        - {$ref: "#/components/parameters/StatsFilters"}
        - {$ref: "#/components/parameters/StatsCursor"}
        - {name: limit, in: query, description: Without it every row is sent, schema: {type: integer, minimum: 1}}
      responses:
        "200": {$ref: "#/components/responses/CSV"}
        default: {$ref: "#/components/responses/Refused"}
  /api/stats/{table}.ndjson:
    get:
      summary: Streams a table as one JSON object on each line
      description: It has the same headers as the CSV.
      x-access: [analyst, admin]
      parameters: *export
      responses:
        "200": {description: OK, content: {application/x-ndjson: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/stats.db:
    get:
      summary: All tables as of one moment, as a SQLite file
      x-access: [analyst, admin]
      responses:
        "200": {description: OK, content: {application/vnd.sqlite3: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/analysts:
    get:
      summary: The analyst tokens that are valid, oldest first
      x-access: [admin]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
                  analysts:
                    type: array
                    items: {type: object, properties: {id: {type: string}, label: {type: string}, issuedAt: {type: string, format: date-time}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Issues a token that reads the statistics
      x-access: [admin]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [label], properties: {label: {type: string, maxLength: 80}}}}}}
      responses:
        "200":
          description: The token cannot be looked up later
          content:
            application/json:
              schema:
                type: object
                properties: {id: {type: string}, label: {type: string}, token: {type: string}, url: {type: string, description: Signs a browser in}}
        default: {$ref: "#/components/responses/Refused"}
  /api/analysts/{id}/revoke:
    post:
      summary: Ends an analyst token, and erases its label
      x-access: [admin]
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
components:
  parameters:
    StatsTable: {name: table, in: path, required: true, schema: {type: string}, example: matches}
    StatsCursor: {name: cursor, in: query, schema: {type: string}, description: From a page of the same table}
    StatsFilters:
      name: filters
      in: query
      style: form
      explode: true
      description: >-
        COLUMN=VALUE, which may be repeated for any of several values. The endings __gt, __gte, __lt, __lte and __not
        compare instead, and __null takes true or false. A row must pass every filter.
      schema: {type: object, additionalProperties: {type: string}}
  schemas:
    StatsProgress:
      type: object
      properties:
        position: {type: integer, description: The last event of the log that the statistics reflect}
        lag: {type: integer, description: How many events the log is ahead}
    StatsRows:
      allOf: [{$ref: "#/components/schemas/StatsProgress"}]
      properties:
        columns: {type: array, items: {type: string}}
        rows:
          type: array
          description: An infinity is the text Infinity or -Infinity, and a blob is a text such as x'00ff'
          items: {type: array, items: {type: [string, number, "null"]}}
    StatsTable:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        key: {type: array, items: {type: string}}
        columns:
          type: array
          items:
            type: object
            properties: {name: {type: string}, type: {enum: [INTEGER, REAL, TEXT]}, nullable: {type: boolean}, description: {type: string}}

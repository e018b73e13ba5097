paths:
  /api/matches/{id}/deck/preview:
    post:
      summary: Reads a list of pairs, and changes nothing
      x-access: [host, admin]
      parameters:
        - $ref: "#/components/parameters/Match"
        - $ref: "#/components/parameters/Charset"
        - $ref: "#/components/parameters/Separator"
        - $ref: "#/components/parameters/HeaderLine"
        - $ref: "#/components/parameters/ColumnA"
        - $ref: "#/components/parameters/ColumnB"
        - $ref: "#/components/parameters/ColumnCategory"
        - $ref: "#/components/parameters/ColumnDifficulty"
      requestBody: {$ref: "#/components/requestBodies/PairList"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/PairList"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/deck:
    post:
      summary: Makes a list's usable pairs the room's deck
      description: In the lobby only. The reply is the preview; lines with a problem are left out of the deck.
      x-access: [host, admin]
      parameters:
        - $ref: "#/components/parameters/Match"
        - $ref: "#/components/parameters/Charset"
        - $ref: "#/components/parameters/Separator"
        - $ref: "#/components/parameters/HeaderLine"
        - $ref: "#/components/parameters/ColumnA"
        - $ref: "#/components/parameters/ColumnB"
        - $ref: "#/components/parameters/ColumnCategory"
        - $ref: "#/components/parameters/ColumnDifficulty"
      requestBody: {$ref: "#/components/requestBodies/PairList"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/PairList"}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  parameters:
    Charset:
      name: charset
      in: query
      description: The file's encoding, as a WHATWG label such as gbk or windows-1250
      schema: {type: string}
    Separator:
      name: separator
      in: query
      description: What stands between cells
      schema: {type: string, enum: [comma, semicolon, tab, vertical bar, slash, space, none]}
    HeaderLine:
      name: header
      in: query
      description: The header's line, or 0 if there is none
      schema: {type: integer}
    ColumnA:
      name: a
      in: query
      description: The column of one word, by its number from 1 or its heading. It goes with b.
      schema: {type: string}
    ColumnB:
      name: b
      in: query
      description: The column of the other word
      schema: {type: string}
    ColumnCategory:
      name: category
      in: query
      description: The column of categories, or none
      schema: {type: string}
    ColumnDifficulty:
      name: difficulty
      in: query
      description: The column of difficulties, or none
      schema: {type: string}
  requestBodies:
    PairList:
      description: The file as it was saved, of at most 2 MiB and 10,000 pairs; alone, or as a form's first part.
      content:
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
        multipart/form-data: {schema: {type: object, properties: {file: {type: string, format: binary}}}}
  schemas:
    PairList:
      type: object
      properties:
        entries:
          type: array
          items: {type: object, properties: {line: {type: integer}, a: {type: string}, b: {type: string}, category: {type: string}, difficulty: {type: string}, warnings: {$ref: "#/components/schemas/WordWarnings"}}}
        problems:
          type: array
          items: {type: object, properties: {line: {type: integer}, text: {type: string}, message: {type: string}}}
        format:
          type: object
          properties:
            encoding: {type: string}
            separator: {type: string}
            columns: {type: array, items: {type: string}}
            skipped: {type: array, items: {type: object, properties: {line: {type: integer}, text: {type: string}, as: {enum: [title, header, comment]}}}}
        columns:
          type: array
          description: The columns to pick from. format.columns says what each was taken for.
          items: {type: object, properties: {heading: {type: string}, sample: {type: string}}}

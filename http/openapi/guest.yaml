paths:
  /api/matches/{id}/entry:
    post:
      summary: Sets what the links that many share ask of whoever joins
      description: Seats that are taken stay, and a link of one use asks nothing. signIn is refused on a server without a provider.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [mode], properties: {mode: {$ref: "#/components/schemas/EntryMode"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/guests:
    get:
      summary: "Lists the guests with their ticket links, at most 1,000 at a time"
      x-access: [host, admin]
      parameters:
        - {$ref: "#/components/parameters/Room"}
        - {name: search, in: query, description: Part of a reference or a name, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/GuestStatus"}}
        - {name: offset, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Guests"}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: "Adds the guests of a list who are not listed yet, and gives the others its names"
      description: >-
        Without `reference`, a lone column or a lone column of email addresses is the reference; otherwise the reply is 400 and names the columns.
      x-access: [host, admin]
      parameters: &guestListParameters
        - {$ref: "#/components/parameters/Room"}
        - {name: reference, in: query, description: "A column's heading, or its number from 1", schema: {type: string}}
        - {name: name, in: query, description: The column of names; without it guests type their own, schema: {type: string}}
        - {name: surname, in: query, description: A column to put after the name, schema: {type: string}}
        - {name: guessName, in: query, description: Finds the columns of names by their headings, schema: {type: boolean}}
        - {name: header, in: query, description: "The line of the headings, or 0 for none", schema: {type: integer}}
        - {name: charset, in: query, description: A WHATWG label, schema: {type: string}}
        - {name: separator, in: query, schema: {enum: [comma, semicolon, tab, vertical bar, slash, space, none]}}
      requestBody: &guestListBody
        description: "CSV, pasted text or an .xlsx workbook, of up to 16 MiB"
        content:
          text/csv: {schema: {type: string}}
          application/octet-stream: {schema: {type: string, format: binary}}
          multipart/form-data: {schema: {type: object, properties: {file: {type: string, format: binary}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/GuestList"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/guests/preview:
    post:
      summary: "Reads a guest list, and saves nothing"
      description: If no column is the reference, it has the columns and no guests.
      x-access: [host, admin]
      parameters: *guestListParameters
      requestBody: *guestListBody
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/GuestList"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/guests/free:
    post:
      summary: "Removes whoever holds a guest's seat, and lets the reference join again"
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GuestReference"}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/guests/erase:
    post:
      summary: "Takes a guest off the list, and erases their reference, name and texts in every match of the room"
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GuestReference"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {matches: {type: array, items: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    EntryMode: {enum: [open, guests, signIn]}
    GuestStatus: {enum: [expected, in, removed, revoked]}
    GuestReference: {type: object, required: [reference], properties: {reference: {type: string}}}
    Guests:
      type: object
      properties:
        listed: {type: integer}
        in: {type: integer, description: Counts the listed guests who have a seat}
        total: {type: integer, description: Counts those that the search finds}
        guests:
          type: array
          items:
            type: object
            properties:
              reference: {type: string}
              name: {type: string}
              linkId: {type: string}
              url: {type: string, description: The guest's ticket link}
              status: {$ref: "#/components/schemas/GuestStatus"}
              playerId: {type: string}
    GuestList:
      type: object
      properties:
        columns: {type: array, description: "The headings, which are empty without a header", items: {type: string}}
        samples: {type: array, description: A value from each column, items: {type: string}}
        guests: {type: array, items: {type: object, properties: {line: {type: integer}, reference: {type: string}, name: {type: string}}}}
        problems:
          type: array
          description: The rows left out
          items:
            type: object
            properties:
              line: {type: integer}
              message: {type: string}
              text: {type: string, description: "The message as a sentence, in the request's language"}
        added: {type: integer, description: "Counts the new guests, after an import"}
        format:
          type: object
          description: How the list was read. Lines and columns count from 1, and 0 is none.
          properties:
            encoding: {type: string}
            separator: {type: string}
            header: {type: integer}
            reference: {type: integer}
            name: {type: integer}
            surname: {type: integer}

paths:
  /api/matches/{id}/branding:
    get:
      summary: "The match's logo, accent colour and sponsor"
      description: Ask again when the view's `lookChanges` grows.
      x-access: [anyone]
      parameters: [{$ref: "#/components/parameters/Match"}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Look"}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Sets the accent colour and the sponsor's line
      description: A field that is left out stays as it is, and an empty one is taken away.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                accent: {type: string, description: "Three or six hex digits, such as #ff6600"}
                sponsor: {type: string, maxLength: 100}
                sponsorLink: {type: string, maxLength: 500, description: A web address. It needs a sponsor.}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Look"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/logo:
    post:
      summary: Replaces the logo
      description: >-
        The body is the file, or a multipart form with it: at most 12 MiB, 8,192 pixels on a side and 17 million in all (8 in CMYK).
        It is shrunk to fit 600 by 240 pixels and encoded again.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody:
        content:
          image/png: {schema: {type: string, format: binary}}
          image/jpeg: {schema: {type: string, format: binary}}
          image/webp: {schema: {type: string, format: binary}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Look"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/logo/remove:
    post:
      summary: Takes the logo away
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Look"}}}}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    Look:
      type: object
      properties:
        accent: {type: string, description: "As #rrggbb"}
        sponsor: {type: string}
        sponsorLink: {type: string}
        logo: {type: string, description: The picture's URL}

paths:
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

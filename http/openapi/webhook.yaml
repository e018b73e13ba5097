paths:
  /api/matches/{id}/webhooks:
    get:
      summary: Lists the webhooks, with their latest deliveries
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {type: object, properties: {webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Adds a webhook
      description: There can be three. Sending the same settings again returns the webhook that has them.
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}, {$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [url, format]
              properties:
                url: {type: string, maxLength: 1000}
                format: {$ref: "#/components/schemas/WebhookFormat"}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/webhooks/test:
    post:
      summary: Sends a test message, and waits for its one try
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/matches/{id}/webhooks/remove:
    post:
      summary: Removes a webhook, and erases its URL and secret
      x-access: [host, admin]
      parameters: [{$ref: "#/components/parameters/Room"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/webhooks:
    get:
      summary: Lists the webhooks, with their latest deliveries
      x-access: [admin]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {type: object, properties: {webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Adds a webhook
      description: There can be three. Sending the same settings again returns the webhook that has them.
      x-access: [admin]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [url, format]
              properties:
                url: {type: string, maxLength: 1000}
                format: {$ref: "#/components/schemas/WebhookFormat"}
                language: {type: string, default: en, description: The language of chat messages}
                remindHours: {type: integer, minimum: 0, maximum: 23, default: 9, description: How long before the close to remind; 0 is never}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/webhooks/test:
    post:
      summary: Sends a test message, and waits for its one try
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/democracy/webhooks/remove:
    post:
      summary: Removes a webhook, and erases its URL and secret
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    WebhookFormat: {enum: [standard, slack, discord]}
    Webhook:
      type: object
      properties:
        id: {type: string}
        secret: {type: string, description: Signs the messages of the standard format}
        host: {type: string, description: All that is shown of the URL}
        format: {$ref: "#/components/schemas/WebhookFormat"}
        language: {type: string}
        remindHours: {type: integer}
        "off": {type: boolean, description: The receiver wants no more}
        deliveries: {type: array, description: Newest first, items: {$ref: "#/components/schemas/Delivery"}}
    Delivery:
      type: object
      properties:
        id: {type: string, description: The webhook-id header}
        type: {type: string}
        at: {type: string, format: date-time}
        tries: {type: integer}
        outcome: {enum: [waiting, delivered, refused, unreachable, blocked, gone, stale]}
        status: {type: integer, description: The receiver's HTTP status}
        retryAt: {type: string, format: date-time}

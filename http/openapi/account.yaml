paths:
  /api/accounts:
    get:
      summary: "Lists the members, by username"
      x-access: [admin]
      parameters:
        - {name: q, in: query, schema: {type: string, maxLength: 300}, description: "Part of a username, whatever its case or accents"}
        - {name: cursor, in: query, schema: {type: string}, description: The `next` of the page before}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}, description: 25 if left out}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AccountList"}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: "Signs up for Democracy, and logs in"
      description: >-
        409 if the username is taken in any letter case or Unicode form. The very same username and password again is a repeat, and gets another token.
        A members-only server needs an invitation's code as `invite`, or the admin's token: 403 without one, and 410 if it is used up or revoked.
        With the cookie of a sign-in at /auth/{provider}, `password` may be left out, which makes or logs in to that identity's account.
        A sign-in with the operator's own OpenID provider needs no invitation; one with Twitch or Discord does.
        503 in a rush spends no allowance, so try again.
      x-access: [anyone]
      requestBody: {content: {application/json: {schema: {type: object, required: [username], properties: {username: {type: string, maxLength: 32}, invite: {type: string}, password: {$ref: "#/components/schemas/AccountPassword"}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/login:
    post:
      summary: "Opens a session"
      description: >-
        401 for a wrong username or password, and 429 after too many of them.
        Both are needed, unless both are left out and the cookie of a sign-in at /auth/{provider} stands for them.
      x-access: [anyone]
      requestBody: {content: {application/json: {schema: {type: object, properties: {username: {type: string}, password: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/logout:
    post:
      summary: "Ends the session of the token sent, if it has one"
      x-access: [anyone]
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/account:
    get:
      summary: "The own account"
      x-access: [account]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        "303": {description: "To the login page, for a browser that opens this address without a session"}
        default: {$ref: "#/components/responses/Refused"}
  /api/account/profile:
    post:
      summary: "Changes answers in the profile"
      description: >-
        A field that is left out stays as it is. An empty string takes an answer back.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/AccountProfile"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/account/password:
    post:
      summary: "Changes the password, and ends all other sessions"
      description: >-
        403 if `password` is not the current one.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, required: [password, newPassword], properties: {password: {type: string}, newPassword: {$ref: "#/components/schemas/AccountPassword"}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/account/link:
    post:
      summary: "Lets an identity log in to the own account"
      description: >-
        The identity is the one in the cookie of a sign-in at /auth/{provider}. 403 if the account has a password and `password` is not it.
        409 without that cookie, if another account has the identity, or if this one has another at that provider.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, properties: {password: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/account/unlink:
    post:
      summary: "Erases one of the own account's identities"
      description: >-
        `id` is from `identities` in /api/account/data. 403 as for linking, and 409 if it is the only way into the account.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}, password: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/account/data:
    get:
      summary: "Downloads the own account and all of its play"
      x-access: [account]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AccountData"}}}}
        "303": {description: "To the login page, for a browser that opens this address without a session"}
        default: {$ref: "#/components/responses/Refused"}
  /api/account/delete:
    post:
      summary: "Erases the own account"
      description: >-
        403 if the account has a password and `password` is not it. Past votes stay, under an id that no longer names anyone.
      x-access: [account]
      requestBody: {content: {application/json: {schema: {type: object, properties: {password: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/accounts/reset-link:
    post:
      summary: "Makes a link that sets a new password once"
      description: >-
        It replaces any earlier link of that account.
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [username], properties: {username: {type: string}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {url: {type: string}, expiresAt: {type: string, format: date-time}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/accounts/reset:
    post:
      summary: "Spends a reset link, ends all sessions and opens a new one"
      description: >-
        `token` is the one in the link. 410 if it is used, replaced or expired. For ten minutes the same token and password are a repeat.
      x-access: [anyone]
      requestBody: {content: {application/json: {schema: {type: object, required: [token, password], properties: {token: {type: string}, password: {$ref: "#/components/schemas/AccountPassword"}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/accounts/rename:
    post:
      summary: "Gives a member another username"
      description: >-
        404 if no account has `username`, and 409 if another has `to`. The member stays logged in.
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [username, to], properties: {username: {type: string}, to: {type: string, maxLength: 32}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/accounts/remove:
    post:
      summary: "Erases a member's account"
      description: >-
        As if they had deleted it. 404 if no account has that username, which is also the answer to a repeat.
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [username], properties: {username: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
  /api/invites:
    get:
      summary: "Lists the invitations that have uses left, newest first"
      x-access: [admin]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {invites: {type: array, items: {$ref: "#/components/schemas/AccountInvite"}}}}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: "Makes an invitation to a members-only Democracy"
      x-access: [admin]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {uses: {type: integer, minimum: 0, maximum: 100000, description: "1 if left out, and 0 is unlimited"}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AccountInvite"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /api/invites/revoke:
    post:
      summary: "Ends an invitation"
      description: >-
        Whoever has joined with it stays.
      x-access: [admin]
      requestBody: {content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Refused"}
components:
  schemas:
    AccountPassword: {type: string, minLength: 8, maxLength: 256}
    AccountInvite:
      type: object
      required: [id, code, url]
      properties:
        id: {type: string}
        code: {type: string}
        url: {type: string}
        uses: {type: integer, description: 0 is unlimited}
        used: {type: integer}
        createdAt: {type: string, format: date-time}
    AccountList:
      type: object
      required: [accounts, total]
      properties:
        accounts:
          type: array
          items: {type: object, properties: {id: {type: string}, username: {type: string}, createdAt: {type: string, format: date-time}}}
        total: {type: integer, description: How many the search finds on all pages}
        next: {type: string, description: Absent on the last page}
    AccountProfile:
      type: object
      properties:
        email: {type: string, maxLength: 254}
        firstName: {type: string, maxLength: 100}
        middleInitial: {type: string, description: One letter}
        lastName: {type: string, maxLength: 100}
        birthDate: {type: string, description: YYYY-MM-DD}
        timeZone: {type: string, description: An IANA name}
        colour: {enum: ["", red, orange, yellow, green, blue, purple, pink, brown, black, white, grey]}
        season: {enum: ["", spring, summer, autumn, winter]}
        spicy: {enum: ["", "yes", "no"]}
        pineapple: {enum: ["", "yes", "no"]}
    Account:
      type: object
      properties:
        id: {type: string}
        username: {type: string}
        createdAt: {type: string, format: date-time}
        changedAt: {type: string, format: date-time}
        profile: {$ref: "#/components/schemas/AccountProfile"}
        profileCreatedAt: {type: string, format: date-time}
        profileChangedAt: {type: string, format: date-time}
    AccountData:
      type: object
      properties:
        account: {$ref: "#/components/schemas/Account"}
        democracy: {$ref: "#/components/schemas/DemocracyYou"}
        identities:
          type: array
          description: The sign-ins that are linked to the account
          items: {type: object, properties: {id: {type: string}, provider: {type: string}, issuer: {type: string}, subject: {type: string}}}
        seasons:
          type: array
          description: "The seasons that ended with the account in them, oldest first"
          items:
            type: object
            properties:
              season: {type: integer}
              day: {type: integer}
              days: {type: integer}
              winner: {type: string}
              teams: {$ref: "#/components/schemas/DemocracyTeams"}
              target: {type: integer}
              team: {type: string, description: The account's team at the end}
              lost: {type: integer, description: Its unspent points}
        days:
          type: array
          description: "The closed days on which the account did something, newest first"
          items:
            type: object
            properties:
              day: {type: integer}
              date: {type: string, format: date}
              votes: {$ref: "#/components/schemas/DemocracyTally"}
              vote: {type: object, properties: {shape: {type: string}, points: {type: integer}, at: {type: string, format: date-time}}}
              moves: {$ref: "#/components/schemas/DemocracyMoves"}
              accolades: {type: array, items: {type: object, properties: {id: {type: string}, tier: {type: integer}}}}

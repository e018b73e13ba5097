version: "2"

linters:
  default: standard
  disable:
    - govet # .ci/run runs go vet itself
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - gosec
    - nilerr
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - wastedassign
  settings:
    gosec:
      excludes:
        - G104 # errcheck covers it
        - G115 # conversions of small, bounded counts
        - G304 # paths come from the operator
        - G404 # games take a *rand.Rand, which a server backs with crypto/rand
  exclusions:
    presets: [std-error-handling]
    rules:
      # These methods are documented once, on their interfaces.
      - linters: [revive]
        text: exported method \w+\.(EventType|Vault|Erases|Aliases|Restates|Disclosed) should have comment
      # An event's type has the name that the log stores.
      - linters: [revive]
        path: domain/match/events\.go
        text: stutters
      # Tests start programs, and hold fixed tokens, on purpose.
      - linters: [gosec]
        path: _test\.go

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

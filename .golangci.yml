version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, wastedassign]
  exclusions:
    presets: [std-error-handling]

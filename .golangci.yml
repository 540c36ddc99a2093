version: "2"

run:
  timeout: 8m

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [curfew]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    gocognit:
      min-complexity: 30
    govet:
      enable: [nilness, unusedwrite]
      # participle's grammars are struct tags in a syntax of their own.
      disable: [structtag]
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false }

    # A command travels one way: lexer, grammar, ast, expand, managers, policy, cmd.
    # In each rule the longer prefix wins, so "curfew" denies whatever "allow" does not name.
    depguard:
      rules:
        lexer:
          list-mode: lax
          files: ["${base-path}/lexer/**", "!$test"]
          allow: [curfew/lexer, curfew/internal]
          deny: &layering
            - pkg: curfew/
              desc: docs/architecture.md says what each folder may import
        ast:
          list-mode: lax
          files: ["${base-path}/ast/**", "!$test"]
          allow: [curfew/ast, curfew/internal]
          deny: *layering
        grammar:
          list-mode: lax
          files: ["${base-path}/grammar/**", "!$test"]
          allow: [curfew/grammar, curfew/lexer, curfew/ast, curfew/internal]
          deny: *layering
        expand:
          list-mode: lax
          files: ["${base-path}/expand/**", "!$test"]
          allow: [curfew/expand, curfew/grammar, curfew/ast, curfew/internal]
          deny: *layering
        managers:
          list-mode: lax
          files: ["${base-path}/managers/**", "!$test"]
          allow: [curfew/managers, curfew/expand, curfew/ast, curfew/registry/spec, curfew/internal]
          deny: *layering
        registry:
          list-mode: lax
          files: ["${base-path}/registry/**", "!$test"]
          allow: [curfew/registry, curfew/internal]
          deny: *layering
        policy:
          list-mode: lax
          files: ["${base-path}/policy/**", "!$test"]
          deny:
            - pkg: curfew/cmd
              desc: the doors import the policy, never the reverse
        product:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/corpus/**"]
          deny:
            - pkg: curfew/corpus
              desc: only tests import the corpus
            - pkg: mvdan.cc/sh
              desc: a second opinion for tests, which the binary never links

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (_test\.go|^corpus/)
        linters: [noctx]
      - path: _test\.go
        linters: [gocognit]
      # An internal package's names are no promise, and need a comment only where one adds something.
      - path: (^|/)internal/
        linters: [revive]
        text: "^exported: exported .* should have comment"

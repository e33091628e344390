version: "2"
run:
  build-tags: [notebooks, cudawheel, slurm, install]
linters:
  default: standard
  enable: [errorlint, misspell, unconvert]
  settings:
    staticcheck:
      # GoMLX's graph package is made to be imported so, and reads as mathematics then.
      dot-import-whitelist:
        - github.com/gomlx/gomlx/core/graph
        - github.com/grwnn/grwnn/internal/testenv
  exclusions:
    presets: [std-error-handling]
issues:
  max-same-issues: 0

version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      # Like fmt.Printf, these write messages for a person; there is nowhere to report a failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    staticcheck:
      checks:
        - all
        - -ST1000 # The six ST checks are off by default too.
        - -ST1003
        - -ST1016
        - -ST1020
        - -ST1021
        - -ST1022
        - -QF1001 # !(x > a && x < b) is how NaN is refused; De Morgan's law would let it through.
        - -QF1005 # math.Pow(x, 3) reads like the paper.
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

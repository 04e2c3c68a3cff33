# The papers' own sample sizes. The other profiles state only where they differ from this one.
# `cipherassay reproduce --set KEY=VALUE` overrides any setting; schema.yaml describes each.

seed: 2026
backend: auto
recorded: true
measure_only: false
schemes: []
images: []

# JSON Schema of the configuration. Unknown settings are refused at every level.
# An integer may also be written like 1GiB, 2^30 or 1e9.

type: object
properties:
  profile:
    enum: [quick, paper, full]
  papers:
    description: The papers to reproduce. By default, all.
    type: array
    items: {type: string}
  seed:
    description: With a trial's number, the source of all randomness.
    type: integer
    minimum: 0
    maximum: 18446744073709551615
  backend:
    description: Where schemes run. `auto` takes the GPU if there is one.
    enum: [auto, cpu, cuda]
  recorded:
    description: Whether results/published/ may stand in for what this run cannot measure.
    type: boolean
  measure_only:
    description: Stop after measuring, to judge and draw on another machine.
    type: boolean
  schemes:
    description: Further schemes for the tables and figures, each NAME or FILE.py:CLASS, then optionally [NAME=VALUE,...].
    type: array
    items: {type: string}
  images:
    description: Further image files for the image experiments.
    type: array
    items: {type: string}

# A check that everything runs, in about a minute. Only the differences from paper.yaml.

batteries:
  smallcrush: [essence]

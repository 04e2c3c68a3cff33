# Everything that the papers ran, for a cluster or a patient machine. Only the differences from paper.yaml.

"""What the paper says of its own design: the period, the P-boxes, and the need for two generators."""

"""Statistics, probes, batteries and timings. Each runs on a `Function`, and knows no scheme and no paper."""

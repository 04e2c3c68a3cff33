# Snakemake's profile for `cipherassay reproduce --slurm`. Each job asks for its rule's threads, mem_mb, runtime and gpu.
executor: slurm
jobs: 200
keep-going: true
latency-wait: 60 # seconds for an output to show on a shared file system

"""DKEMA: the statistics of tags."""

from cipherassay import Mac


rule dkema_tags:
    output:
        samples=f"{RESULTS}/dkema/tag_samples.csv",
        series=f"{RESULTS}/dkema/tag_series.csv",
        digits=f"{RESULTS}/dkema/tag_digits.csv",
        generators=f"{RESULTS}/dkema/splitmix.csv",
    log:
        f"{LOGS}/dkema_tags.log",
    priority: 1  # the long job that draws this paper waits for it
    threads: plan.threads(config["dkema"]["keys"] / 2000 + config["dkema"]["tags"] / 10_000, workflow.cores)
    resources:
        mem_mb=lambda wildcards, threads: 4000 + 500 * threads,
        runtime=60,
    params:
        plan.params(
            schemes=["dkema", "dkema-listing", *config["dkema"]["baselines"], *plan.users_schemes(Mac)],
            seed=config["seed"],
            keys=config["dkema"]["keys"],
            long_run=config["dkema"]["tags"],
            message_size=config["dkema"]["message_size"],
        ),
    script:
        "measure.py"


plan.topic("dkema", "tags", **rules.dkema_tags.output, settings={"baselines": config["dkema"]["baselines"]})

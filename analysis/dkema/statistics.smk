"""Figs. 10 to 15 and Tables 3 to 5."""

from cipherassay import Mac


rule dkema_tags:
    output:
        samples=f"{RESULTS}/dkema/tag_samples.csv",
        series=f"{RESULTS}/dkema/tag_series.csv",
        digits=f"{RESULTS}/dkema/tag_digits.csv",
        generators=f"{RESULTS}/dkema/splitmix.csv",
    log:
        f"{LOGS}/dkema_tags.log",
    threads: 1
    resources:
        gpu=plan.gpu,
        mem_mb=4000,
        runtime=60,
    params:
        call(
            "analysis.dkema.tags.measure:measure",
            schemes=["dkema", "dkema-listing", *config["dkema"]["baselines"], *plan.users_schemes(Mac)],
            backend=plan.backend,
            seed=config["seed"],
            keys=config["dkema"]["keys"],
            long_run=config["dkema"]["tags"],
            message_size=config["dkema"]["message_size"],
        ),
    script:
        JOB


rule dkema_tags_judged:
    input:
        samples=rules.dkema_tags.output.samples,
    output:
        judged=f"{RESULTS}/dkema/ledger/tags.csv",
    log:
        f"{LOGS}/dkema_tags_judged.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.dkema.tags.judge:judge", depends=["paper/claims/dkema.yaml"]),
    script:
        JOB


rule dkema_tags_drawn:
    input:
        **rules.dkema_tags.output,
    output:
        manifest=f"{FIGURES}/dkema/tags.json",
    log:
        f"{LOGS}/dkema_tags_drawn.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.dkema.tags.figures:draw", depends=["paper/claims/dkema.yaml"]),
    script:
        JOB


plan.contribute(
    "dkema",
    measurements=rules.dkema_tags.output,
    ledger=rules.dkema_tags_judged.output.judged,
    exhibits=rules.dkema_tags_drawn.output.manifest,
)

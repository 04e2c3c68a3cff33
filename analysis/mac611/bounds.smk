"""The bounds of the hashes and the modes. The experiments are small, so every profile runs the same."""


rule mac611_universality:
    output:
        cases=f"{RESULTS}/mac611/universality.csv",
        witnesses=f"{RESULTS}/mac611/witnesses.json",
    log:
        f"{LOGS}/mac611_universality.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.mac611.bounds.measure:universality", seed=config["seed"]),
    script:
        JOB


rule mac611_bounds_judged:
    input:
        cases=rules.mac611_universality.output.cases,
        witnesses=rules.mac611_universality.output.witnesses,
    output:
        part=f"{RESULTS}/mac611/ledger/bounds.csv",
        manifest=f"{FIGURES}/mac611/bounds.json",
    log:
        f"{LOGS}/mac611_bounds_judged.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.mac611.bounds.draw:judge_and_draw", depends=["paper/claims/mac611.yaml"]),
    script:
        JOB


plan.contribute(
    "mac611",
    measurements=rules.mac611_universality.output,
    ledger=rules.mac611_bounds_judged.output.part,
    exhibits=rules.mac611_bounds_judged.output.manifest,
)

"""The race in Algorithm 4."""

BARRIER_KERNELS = ["kernels/cuda/dkema*", "kernels/cuda/common.cuh"]


# Without a GPU there is no such rule, so that a file brought from another machine is taken as it is.
if plan.backend == "cuda":

    rule dkema_barrier:
        output:
            counts=f"{RESULTS}/dkema/barrier.csv",
        log:
            f"{LOGS}/dkema_barrier.log",
        threads: 1
        resources:
            gpu=1,
            mem_mb=4000,
            runtime=30,
        params:
            call(
                "analysis.dkema.barrier:measure",
                depends=BARRIER_KERNELS,
                seed=config["seed"],
                keys=config["attacks"]["keys"],
            ),
        script:
            JOB

    plan.contribute("dkema", measurements=rules.dkema_barrier.output)


rule dkema_barrier_judged:
    input:
        counts=plan.record("dkema/barrier.csv", measure=plan.backend == "cuda"),
    output:
        part=f"{RESULTS}/dkema/ledger/barrier.csv",
        manifest=f"{FIGURES}/dkema/barrier.json",
    log:
        f"{LOGS}/dkema_barrier_judged.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.dkema.barrier:judge_and_draw", depends=BARRIER_KERNELS),
    script:
        JOB


plan.contribute(
    "dkema", ledger=rules.dkema_barrier_judged.output.part, exhibits=rules.dkema_barrier_judged.output.manifest
)

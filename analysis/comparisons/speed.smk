"""Benchmarks, and what DKEMA's and ESSENCE's performance sections make of them."""

BENCH_SOURCES = ["src/cipherassay/schemes/builtin/*.py", "src/cipherassay/backends/cpu/*.py", "kernels/cpu/*"]
TIMED_KERNELS = ["kernels/cpu/*", "kernels/cuda/*"]  # a change in these marks a record as outdated
GPU_TIMINGS = plan.record("bench-cuda.json", measure=plan.backend == "cuda")


rule compile_cuda:
    output:
        built=f"{RESULTS}/cuda-kernels.txt",
    log:
        f"{LOGS}/compile_cuda.log",
    priority: 10  # before any rule that would compile them one by one
    threads: workflow.cores
    resources:
        gpu=1,
        mem_mb=1000 * (1 + workflow.cores),
        runtime=30,
    params:
        call("analysis.comparisons.speed.measure:compile_kernels", depends=["kernels/cuda/*"]),
    script:
        JOB


rule bench_cpu:
    output:
        rows=f"{RESULTS}/bench-cpu.json",
    log:
        f"{LOGS}/bench_cpu.log",
    threads: workflow.cores
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        call(
            "analysis.comparisons.speed.measure:on_cpu",
            depends=BENCH_SOURCES,
            schemes=config["schemes"],
            bench=config["bench"],
        ),
    script:
        JOB


# Without a GPU there is no such rule, so that a file brought from another machine is taken as it is.
if plan.backend == "cuda":

    rule bench_cuda:
        input:
            rules.compile_cuda.output,
        output:
            rows=f"{RESULTS}/bench-cuda.json",
        log:
            f"{LOGS}/bench_cuda.log",
        threads: workflow.cores
        resources:
            gpu=1,
            mem_mb=1000 + 4 * config["bench"]["largest"] // 10**6,
            runtime=60,
        params:
            call(
                "analysis.comparisons.speed.measure:on_gpu",
                depends=[*BENCH_SOURCES, "src/cipherassay/backends/cuda/*.py"],
                bench=config["bench"],
                profile=config["profile"],
            ),
        script:
            JOB

    plan.contribute("comparisons", measurements=[rules.compile_cuda.output.built])


rule dkema_speed:
    input:
        cpu=rules.bench_cpu.output.rows,
        gpu=GPU_TIMINGS,
    output:
        part=f"{RESULTS}/dkema/ledger/speed.csv",
        manifest=f"{FIGURES}/dkema/speed.json",
    log:
        f"{LOGS}/dkema_speed.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.dkema.speed:judge_and_draw", depends=["paper/claims/dkema.yaml", *TIMED_KERNELS]),
    script:
        JOB


rule essence_speed:
    input:
        gpu=GPU_TIMINGS,
    output:
        part=f"{RESULTS}/essence/ledger/speed.csv",
        manifest=f"{FIGURES}/essence/speed.json",
    log:
        f"{LOGS}/essence_speed.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.essence.speed:judge_and_draw", depends=["paper/claims/essence.yaml", *TIMED_KERNELS]),
    script:
        JOB


rule compare_speed:
    input:
        cpu=rules.bench_cpu.output.rows,
        gpu=GPU_TIMINGS,
    output:
        manifest=f"{FIGURES}/comparisons/speed.json",
    log:
        f"{LOGS}/compare_speed.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.comparisons.speed.draw:draw", depends=TIMED_KERNELS),
    script:
        JOB


plan.contribute("dkema", ledger=rules.dkema_speed.output.part, exhibits=rules.dkema_speed.output.manifest)
plan.contribute("essence", ledger=rules.essence_speed.output.part, exhibits=rules.essence_speed.output.manifest)
if plan.selected("dkema", "essence"):
    plan.contribute(
        "comparisons",
        measurements=[rules.bench_cpu.output.rows, *(GPU_TIMINGS if plan.backend == "cuda" else [])],
        exhibits=rules.compare_speed.output.manifest,
    )

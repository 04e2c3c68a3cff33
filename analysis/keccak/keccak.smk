"""Wang and Chu's Table 3 on the CPU and the GPU, and the verdicts on all their claims."""

KECCAK_KERNELS = ["kernels/cpu/keccak*", "kernels/cpu/*.hpp", "kernels/cuda/keccak*", "kernels/cuda/common.cuh"]
KECCAK_CODE = [*KECCAK_KERNELS, "src/cipherassay/**/keccak.py", "paper/claims/keccak.yaml"]
KECCAK_RECORD = plan.record("keccak/timings-cuda.json", measure=plan.backend == "cuda")


rule keccak_cpu:
    output:
        rows=f"{RESULTS}/keccak/timings-cpu.json",
    log:
        f"{LOGS}/keccak_cpu.log",
    threads: workflow.cores
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        call("analysis.keccak.measure:on_cpu", depends=KECCAK_CODE, keccak=config["keccak"]),
    script:
        JOB


if plan.backend == "cuda":

    rule keccak_cuda:
        output:
            rows=f"{RESULTS}/keccak/timings-cuda.json",
        log:
            f"{LOGS}/keccak_cuda.log",
        threads: workflow.cores
        resources:
            gpu=1,
            mem_mb=12000,
            runtime=60,
        params:
            call(
                "analysis.keccak.measure:on_gpu",
                depends=KECCAK_CODE,
                keccak=config["keccak"],
                profile=config["profile"],
            ),
        script:
            JOB


rule keccak_claims:
    input:
        cpu=rules.keccak_cpu.output.rows,
        gpu=KECCAK_RECORD,
    output:
        part=f"{RESULTS}/keccak/ledger/all.csv",
        manifest=f"{FIGURES}/keccak/all.json",
    log:
        f"{LOGS}/keccak_claims.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.keccak.draw:judge_and_draw", depends=KECCAK_CODE),
    script:
        JOB


plan.contribute(
    "keccak",
    measurements=[rules.keccak_cpu.output.rows, *(KECCAK_RECORD if plan.backend == "cuda" else [])],
    ledger=rules.keccak_claims.output.part,
    exhibits=rules.keccak_claims.output.manifest,
)

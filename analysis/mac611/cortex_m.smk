"""The slides' three tables, from our programs in an emulator."""

from analysis.mac611 import emulator

CORTEX_M_EMULATES = config["mac611"]["emulate"] and emulator.available()
CORTEX_M_SOURCES = ["kernels/cortex_m/**/*", "analysis/mac611/emulator/*.py", "paper/claims/mac611.yaml"]


if CORTEX_M_EMULATES:

    rule mac611_cortex_m:
        output:
            costs=f"{RESULTS}/mac611/cortex_m.csv",
        log:
            f"{LOGS}/mac611_cortex_m.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            call("analysis.mac611.cortex_m.measure:measure", depends=CORTEX_M_SOURCES),
        script:
            JOB

    plan.contribute("mac611", measurements=rules.mac611_cortex_m.output)


rule mac611_cortex_m_judged:
    input:
        found=plan.record("mac611/cortex_m.csv", measure=CORTEX_M_EMULATES),
    output:
        part=f"{RESULTS}/mac611/ledger/cortex_m.csv",
        manifest=f"{FIGURES}/mac611/cortex_m.json",
    log:
        f"{LOGS}/mac611_cortex_m_judged.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.mac611.cortex_m.draw:judge_and_draw", depends=CORTEX_M_SOURCES),
    script:
        JOB


plan.contribute(
    "mac611", ledger=rules.mac611_cortex_m_judged.output.part, exhibits=rules.mac611_cortex_m_judged.output.manifest
)

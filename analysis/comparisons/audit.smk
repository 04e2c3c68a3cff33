"""The audit of the built-in schemes and the user's, and which of its tests catches which planted flaw."""

from cipherassay import Mac, StreamCipher


rule audit_schemes:
    output:
        checks=f"{RESULTS}/comparisons/audit.csv",
    log:
        f"{LOGS}/audit_schemes.log",
    threads: 8
    resources:
        mem_mb=lambda wildcards, threads: 1000 * (1 + threads),
        runtime=120,
    params:
        call(
            "analysis.comparisons.audits.measure:audit",
            schemes=[*config["audit"]["schemes"], *plan.users_schemes(Mac, StreamCipher)],
            flaws=config["audit"]["flaws"],
            effort=config["audit"]["effort"],
            seed=config["seed"],
        ),
    script:
        JOB


rule audit_exhibits:
    input:
        checks=rules.audit_schemes.output.checks,
    output:
        manifest=f"{FIGURES}/comparisons/audit.json",
    log:
        f"{LOGS}/audit_exhibits.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.comparisons.audits.draw:exhibits", effort=config["audit"]["effort"]),
    script:
        JOB


if plan.selected("dkema", "essence"):
    plan.contribute("comparisons", measurements=rules.audit_schemes.output, exhibits=rules.audit_exhibits.output.manifest)

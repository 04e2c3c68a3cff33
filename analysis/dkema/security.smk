"""The attacks on DKEMA, against its sections 5.3 and 6."""

from cipherassay import Mac


rule dkema_attacks:
    output:
        games=f"{RESULTS}/dkema/attacks.csv",
        sums=f"{RESULTS}/dkema/exchanged_sums.csv",
        model=f"{RESULTS}/dkema/narrow_model.csv",
        image=f"{RESULTS}/dkema/forged_image.npz",
    log:
        f"{LOGS}/dkema_attacks.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        call(
            "analysis.dkema.security.measure:measure",
            schemes=["dkema-listing", "dkema", *config["attacks"]["controls"], *plan.users_schemes(Mac)],
            seed=config["seed"],
            keys=config["attacks"]["keys"],
        ),
    script:
        JOB


rule dkema_security_judge:
    input:
        **rules.dkema_attacks.output,
    output:
        part=f"{RESULTS}/dkema/ledger/security.csv",
    log:
        f"{LOGS}/dkema_security_judge.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.dkema.security.judge:judge"),
    script:
        JOB


rule dkema_security_draw:
    input:
        **rules.dkema_attacks.output,
    output:
        manifest=f"{FIGURES}/dkema/security.json",
    log:
        f"{LOGS}/dkema_security_draw.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.dkema.security.draw:draw"),
    script:
        JOB


plan.contribute(
    "dkema",
    measurements=rules.dkema_attacks.output,
    ledger=rules.dkema_security_judge.output.part,
    exhibits=rules.dkema_security_draw.output.manifest,
)

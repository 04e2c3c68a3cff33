"""The attacks on ESSENCE, against its section 6.4."""

from cipherassay import StreamCipher


rule essence_attacks:
    output:
        games=f"{RESULTS}/essence/attacks.csv",
        parity=f"{RESULTS}/essence/parity.csv",
        lanes=f"{RESULTS}/essence/parity_by_lane.csv",
        model=f"{RESULTS}/essence/narrow_model.csv",
        search=f"{RESULTS}/essence/search.csv",
    log:
        f"{LOGS}/essence_attacks.log",
    threads: 1
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        call(
            "analysis.essence.security.measure:measure",
            schemes=["essence", "dkema-stream", "aes-ctr", "chacha20", *plan.users_schemes(StreamCipher)],
            seed=config["seed"],
            keys=config["attacks"]["keys"],
            long_keys=config["attacks"]["long_keys"],
            widths=config["attacks"]["essence_widths"],
        ),
    script:
        JOB


rule essence_security_judge:
    input:
        **rules.essence_attacks.output,
    output:
        part=f"{RESULTS}/essence/ledger/security.csv",
    log:
        f"{LOGS}/essence_security_judge.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.essence.security.judge:judge"),
    script:
        JOB


rule essence_security_draw:
    input:
        **rules.essence_attacks.output,
    output:
        manifest=f"{FIGURES}/essence/security.json",
    log:
        f"{LOGS}/essence_security_draw.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.essence.security.draw:draw"),
    script:
        JOB


plan.contribute(
    "essence",
    measurements=rules.essence_attacks.output,
    ledger=rules.essence_security_judge.output.part,
    exhibits=rules.essence_security_draw.output.manifest,
)

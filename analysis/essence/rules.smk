"""ESSENCE: the attacks on its section 6.4."""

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
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        call(
            "analysis.essence.security.measure",
            schemes=["essence", "dkema-stream", "aes-ctr", "chacha20", *plan.users_schemes(StreamCipher)],
            seed=config["seed"],
            keys=config["attacks"]["keys"],
            long_keys=config["attacks"]["long_keys"],
            widths=config["attacks"]["essence_widths"],
        ),
    script:
        JOB


plan.topic("essence", "batteries", **BATTERY_TOPIC)
plan.topic("essence", "speed", gpu=GPU_TIMINGS, depends=TIMED_KERNELS)
plan.topic("essence", "security", **rules.essence_attacks.output)

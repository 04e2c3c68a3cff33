"""The last rules: each paper's ledger from its parts, then the whole ledger, the report and the typeset study."""


rule configuration:
    output:
        saved=plan.configuration,
    log:
        f"{LOGS}/configuration.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("cipherassay.workflow.settings:save", config=config),
    script:
        JOB


rule paper_ledger:
    input:
        parts=lambda wildcards: plan.ledger_parts[wildcards.paper],
        manifests=lambda wildcards: plan.manifests[wildcards.paper],
        claims=lambda wildcards: ROOT / "paper" / "claims" / f"{wildcards.paper}.yaml",
    output:
        merged=f"{RESULTS}/{{paper}}/claims.csv",
        index=f"{FIGURES}/{{paper}}/index.json",
    log:
        f"{LOGS}/{{paper}}_ledger.log",
    wildcard_constraints:
        paper="[a-z0-9_]+",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.report:paper_ledger"),
    script:
        JOB


rule report_page:
    input:
        ledgers=[f"{RESULTS}/{paper}/claims.csv" for paper in config["papers"]],
        indexes=[f"{FIGURES}/{paper}/index.json" for paper in config["papers"]] + plan.manifests["comparisons"],
    output:
        merged=f"{RESULTS}/claims.csv",
        page=plan.report,
    log:
        f"{LOGS}/report_page.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call(
            "analysis.report:report_page",
            depends=["src/cipherassay/report/templates/*"],
            files=plan.earlier_results(),
            profile=config["profile"],
            seed=config["seed"],
        ),
    script:
        JOB


rule typeset_paper:
    input:
        merged=rules.report_page.output.merged,
        comparisons=plan.manifests["comparisons"],
    output:
        pdf=plan.paper,
    log:
        f"{LOGS}/typeset_paper.log",
    threads: 1
    resources:
        **BRIEF,
    params:
        call("analysis.paper:typeset", depends=["paper/*.typ"], config=config),
    script:
        JOB

"""The last rules: judging and drawing each topic, each paper's ledger, the report and the typeset study."""

from cipherassay.workflow import origin

EARLIER = plan.earlier_results()
COMPARISONS = [topic.manifest for topic in plan.topics_of("comparisons")]


wildcard_constraints:
    paper="[a-z0-9_]+",
    topic="|".join(sorted({name for _, name in plan.topics})),


rule configuration:
    output:
        saved=plan.configuration,
    log:
        f"{LOGS}/configuration.log",
    resources:
        **BRIEF,
    params:
        call("cipherassay.workflow.settings:save", config=config),
    script:
        JOB


# Runs analysis/PAPER/TOPIC/judge.py.
rule judge:
    input:
        unpack(plan.inputs),
    output:
        part=f"{RESULTS}/{{paper}}/ledger/{{topic}}.csv",
    log:
        f"{LOGS}/judge/{{paper}}-{{topic}}.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan.step("judge"),
    script:
        JOB


# Runs analysis/PAPER/TOPIC/draw.py.
rule draw:
    input:
        unpack(plan.inputs),
        judged=[rules.judge.output.part] if plan.claims else [],
    output:
        manifest=f"{FIGURES}/{{paper}}/{{topic}}{plan.drawn}",
    log:
        f"{LOGS}/draw/{{paper}}-{{topic}}.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        plan.step("draw"),
    script:
        JOB


rule paper_ledger:
    input:
        parts=lambda wildcards: [topic.part for topic in plan.topics_of(wildcards.paper)],
        manifests=lambda wildcards: [topic.manifest for topic in plan.topics_of(wildcards.paper)],
        claims=lambda wildcards: ROOT / "paper" / "claims" / f"{wildcards.paper}.yaml",
    output:
        merged=f"{RESULTS}/{{paper}}/claims.csv",
        index=f"{FIGURES}/{{paper}}/index.json",
        saved=f"{RESULTS}/{{paper}}/config.yaml",
    wildcard_constraints:
        paper="|".join(config["papers"]),
    log:
        f"{LOGS}/{{paper}}_ledger.log",
    resources:
        **BRIEF,
    params:
        call("analysis.report:paper_ledger", config=origin.lasting(config)),
    script:
        JOB


rule chosen_claims:
    input:
        parts=[topic.part for topic in plan.chosen_topics()],
        manifests=[topic.manifest for topic in plan.chosen_topics()],
    output:
        merged=f"{plan.chosen}/claims.csv",
        findings=f"{plan.chosen}/verdicts.csv",
        index=f"{plan.chosen}/exhibits.json",
    log:
        f"{LOGS}/chosen_claims.log",
    resources:
        **BRIEF,
    params:
        call("analysis.report:chosen_claims", depends=["paper/claims/*.yaml"], ids=[claim.id for claim in plan.claims]),
    script:
        JOB


rule report_page:
    input:
        ledgers=[f"{RESULTS}/{paper}/claims.csv" for paper in config["papers"]],
        indexes=[f"{FIGURES}/{paper}/index.json" for paper in config["papers"]],
        comparisons=COMPARISONS,
    output:
        merged=f"{RESULTS}/claims.csv",
        verdicts=f"{RESULTS}/verdicts.csv",
        page=plan.report,
        dictionaries=[f"{RESULTS}/columns.csv", f"{FIGURES}/columns.csv"],
    log:
        f"{LOGS}/report_page.log",
    resources:
        **BRIEF,
    params:
        call(
            "analysis.report:report_page",
            depends=["src/cipherassay/report/templates/*", "paper/claims/*.yaml", "analysis/*/columns.yaml"],
            files=EARLIER,
            earlier=list(map(str, EARLIER)),
            profile=config["profile"],
            seed=config["seed"],
        ),
    script:
        JOB


rule typeset_paper:
    input:
        merged=rules.report_page.output.merged,
        comparisons=COMPARISONS,
    output:
        pdf=plan.paper,
    log:
        f"{LOGS}/typeset_paper.log",
    resources:
        **BRIEF,
    params:
        call("analysis.paper:typeset", depends=["paper/*.typ", "paper/*.yml"], config=config),
    script:
        JOB

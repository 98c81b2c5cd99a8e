rule check:
    """Compute every number, and compare it with the published one. No figure is overwritten."""
    input:
        spec=WORK + "/check/spec.json",
        tables=[STUDY.drawn_from(figure) for figure in STUDY.figures],
        evidence=list(STUDY.evidence.values()),
    localrule: True
    script:
        "../../scripts/check.py"


rule up_to_date:
    """Fail if the published files come from other code or another config. Nothing is computed."""
    input:
        spec=WORK + "/manifest/spec.json",
    localrule: True
    script:
        "../../scripts/up_to_date.py"

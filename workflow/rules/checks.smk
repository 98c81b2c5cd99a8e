localrules:
    check,
    up_to_date,


rule check:
    """Compute every number, and compare it with the published one. No figure is overwritten."""
    input:
        [path for file, path in STUDY.published.items() if file.endswith(".csv")],
    params:
        output=lambda wildcards: STUDY.output,
        files=[file for file in STUDY.published if file.endswith(".csv")],
    script:
        "../../scripts/check.py"


rule up_to_date:
    """Fail if the published files come from other code or another config. Nothing is computed."""
    params:
        output=lambda wildcards: STUDY.output,
        spec=lambda wildcards: STUDY.jobs["manifest", "all"].json,
    script:
        "../../scripts/up_to_date.py"

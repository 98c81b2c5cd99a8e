rule trials:
    """One family of methods on a scenario's data. A large n is a job of its own."""
    input:
        unpack(job("trials", "inputs")),
    output:
        trials=result("trials", "trials.csv"),
        stages=result("trials", "stages.csv"),
        progress=result("trials", "progress.csv"),
    log:
        result("trials"),
    resources:
        mem_mb=job("trials", "mem_mb"),
        runtime=job("trials", "minutes"),
    params:
        spec=job("trials", "json"),
    script:
        "../../scripts/trials.py"


rule summary:
    """A scenario's trials in one table, and their means and intervals."""
    input:
        unpack(job("summary", "inputs")),
    output:
        trials=result("summary", "trials.csv"),
        summary=result("summary", "summary.csv"),
        stages=result("summary", "stages.csv"),
        progress=result("summary", "progress.csv"),
    log:
        result("summary"),
    resources:
        mem_mb=job("summary", "mem_mb"),
        runtime=job("summary", "minutes"),
    params:
        spec=job("summary", "json"),
    script:
        "../../scripts/summary.py"


rule theory:
    """A table that needs no scenario: the solved programs, or the counterexamples."""
    input:
        unpack(job("theory", "inputs")),
    output:
        table=result("theory", "table.csv"),
    log:
        result("theory"),
    resources:
        mem_mb=job("theory", "mem_mb"),
        runtime=job("theory", "minutes"),
    params:
        spec=job("theory", "json"),
    script:
        "../../scripts/theory.py"

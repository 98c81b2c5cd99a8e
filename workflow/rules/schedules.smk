rule schedule:
    """The segment sizes for a scenario's runs of Algorithm 1."""
    input:
        unpack(job("schedule", "inputs")),
    output:
        schedules=result("schedule", "schedules.json"),
    log:
        result("schedule"),
    resources:
        mem_mb=job("schedule", "mem_mb"),
        runtime=job("schedule", "minutes"),
    params:
        spec=job("schedule", "json"),
    script:
        "../../scripts/schedule.py"

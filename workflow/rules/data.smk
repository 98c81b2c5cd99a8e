rule data:
    """A scenario's data sets, each stored as its spec and its seeds."""
    input:
        unpack(job("data", "inputs")),
    output:
        datasets=result("data", "datasets.json"),
    log:
        result("data"),
    resources:
        mem_mb=job("data", "mem_mb"),
        runtime=job("data", "minutes"),
    params:
        spec=job("data", "json"),
    script:
        "../../scripts/data.py"

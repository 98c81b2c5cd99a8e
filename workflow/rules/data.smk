rule data:
    """A scenario's data sets, each stored as its spec and its seeds."""
    input:
        unpack(job("data", "inputs")),
    output:
        datasets=result("data", "datasets.json"),
    log:
        result("data"),
    params:
        spec=job("data", "json"),
    resources:
        mem_mb=job("data", "mem_mb"),
        runtime=job("data", "minutes"),
    script:
        "../../scripts/data.py"



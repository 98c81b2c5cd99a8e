rule plot:
    """One figure, and the numbers in it."""
    input:
        unpack(job("plot", "inputs")),
    output:
        pdf=result("plot", "figure.pdf"),
        png=result("plot", "figure.png"),
        csv=result("plot", "figure.csv"),
    log:
        result("plot"),
    resources:
        mem_mb=job("plot", "mem_mb"),
        runtime=job("plot", "minutes"),
    params:
        spec=job("plot", "json"),
    script:
        "../../scripts/plot.py"

rule ledger:
    """A verdict on each of the paper's claims."""
    input:
        unpack(job("ledger", "inputs")),
    output:
        claims=result("ledger", "claims.csv"),
    log:
        result("ledger"),
    resources:
        mem_mb=job("ledger", "mem_mb"),
        runtime=job("ledger", "minutes"),
    params:
        spec=job("ledger", "json"),
    script:
        "../../scripts/ledger.py"


rule quotes:
    """The numbers to quote, for LaTeX and for the README."""
    input:
        unpack(job("quotes", "inputs")),
    output:
        tex=result("quotes", "numbers.tex"),
        headline=result("quotes", "headline.md"),
    log:
        result("quotes"),
    resources:
        mem_mb=job("quotes", "mem_mb"),
        runtime=job("quotes", "minutes"),
    params:
        spec=job("quotes", "json"),
    script:
        "../../scripts/quotes.py"


rule supplement:
    """Everything in one PDF, and as a gallery."""
    input:
        unpack(job("supplement", "inputs")),
    output:
        pdf=result("supplement", "supplement.pdf"),
        gallery=result("supplement", "README.md"),
    log:
        result("supplement"),
    resources:
        mem_mb=job("supplement", "mem_mb"),
        runtime=job("supplement", "minutes"),
    params:
        spec=job("supplement", "json"),
    script:
        "../../scripts/supplement.py"


rule manifest:
    """What the outputs were made from."""
    input:
        unpack(job("manifest", "inputs")),
    output:
        digests=result("manifest", "digests.json"),
    log:
        result("manifest"),
    resources:
        mem_mb=job("manifest", "mem_mb"),
        runtime=job("manifest", "minutes"),
    params:
        spec=job("manifest", "json"),
    script:
        "../../scripts/manifest.py"

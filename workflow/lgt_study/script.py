"""What every rule's script does: keep a log, read its spec, and write whole files or none."""

import atexit
import csv
import io
import json
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def begin(snakemake: Any) -> Any:
    """Send all output to the job's log, and return the job's spec."""
    sys.stdout = sys.stderr = Path(snakemake.log[0]).open("w", 1, "utf-8")  # noqa: SIM115
    print(f"{snakemake.rule}: {snakemake.wildcards.name}")
    atexit.register(lambda: print(f"took {time.process_time():.1f} s of processor time"))
    return json.loads(snakemake.params.spec)


def write(path: str | Path, content: str | bytes) -> None:
    """Replace a file in one step: a job can outlive a killed workflow, and meet its own rerun."""
    partial = Path(f"{path}.{os.getpid()}.partial")
    partial.write_bytes(content.encode() if isinstance(content, str) else content)
    partial.replace(path)


def write_rows(path: str, rows: Iterable[dict[str, Any]]) -> None:
    """Write a CSV file with a column for each key of any row."""
    rows, text = list(rows), io.StringIO()
    columns = list({key: None for row in rows for key in row}) or ["empty"]
    table = csv.DictWriter(text, columns, lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    write(path, text.getvalue())


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())

"""What every rule's script does: keep a log, read its spec, and write whole files or none."""

import atexit
import csv
import errno
import io
import json
import sys
import time
import traceback
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lgt.errors import InputError
from lgt.session.writing import replacing
from lgt_study.digests import checksum, refuse_changed, stamp
from lgt_study.outputs import Output

WARNING = "Warning:"  # a line of a log that starts so is shown to the user


class Job:
    """A job under way. All that it prints goes to its log."""

    def __init__(self, snakemake: Any) -> None:
        sys.stdout = sys.stderr = Path(snakemake.log[0]).open("w", 1, "utf-8")  # noqa: SIM115
        sys.excepthook = _report
        warnings.showwarning = lambda message, *_: print(WARNING, *str(message).split())
        atexit.register(lambda: print(f"took {time.process_time():.1f} s of processor time"))
        spec = Path(snakemake.input.spec)
        self._stamps = {str(spec): stamp(spec)}
        self.spec, self.paths = read_json(spec), dict(snakemake.output.items())
        self.inputs = {name: paths for name, paths in snakemake.input.items() if name != "spec"}
        self.output = Output(self.spec["output"])
        self._stamps |= read_json(f"{self.output.work}/stamps.json")
        if "beside" in self.spec:
            from lgt_study.plugins import look_in

            look_in(Path(self.spec["beside"]))

    def finish(self, **contents: str | bytes) -> None:
        """Write the outputs, by their names in the rule, unless what they came from has changed."""
        refuse_changed(self._stamps)
        self.output.refuse_foreign(self.paths.values())
        receipt = {}
        for name, content in contents.items():
            path = Path(self.paths[name])
            content = content.encode() if isinstance(content, str) else content
            if path.parent == Path(self.output.folder):
                write(self.output.mark(path, content), b"")
                receipt[path.name] = checksum(path, content)
            write(path, content)
        if receipt:
            write(Path(self.paths["receipt"]), json.dumps(receipt).encode())


def _report(kind: Any, error: BaseException, trace: Any) -> None:
    if isinstance(error, KeyboardInterrupt):
        print("interrupted; the same command resumes")
    elif isinstance(error, InputError) or getattr(error, "errno", None) == errno.ENOSPC:
        print(error, *getattr(error, "__notes__", ()), sep="\n")
    else:
        traceback.print_exception(error)


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step: a job can outlive a killed workflow, and meet its own rerun."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)


def as_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    """A table with a column for each key of any row."""
    rows, text = list(rows), io.StringIO()
    columns = list({key: None for row in rows for key in row}) or ["empty"]
    table = csv.DictWriter(text, columns, lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    return text.getvalue()


def read_csv(path: str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())

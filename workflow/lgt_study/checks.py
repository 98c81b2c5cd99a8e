"""Whether the published files are current, and whether another run agrees with them."""

from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from shutil import which
from subprocess import run
from typing import Any

import numpy as np

from lgt_study import ROOT
from lgt_study.digests import checksum
from lgt_study.outputs import MANIFEST, Output

# Another processor can change a fit's last bits, and so a trial's path. A mean may then move
# inside its published 95% interval; a number without an interval may move by this share.
TOLERANCE = 1e-4
NAMED = 10  # changed sources; after an upgrade there are over a hundred


def out_of_date(folder: Output, wanted: dict[str, Any]) -> Iterator[str]:
    """Each reason why a folder is not what today's code, libraries and config would give."""
    output = Path(folder.folder)
    if not (recorded := folder.manifest()):
        yield f"{output / MANIFEST} is missing"
        return
    if recorded["config"] != wanted["config"]:
        yield "the config or a caption has changed"
    changed = [k for k, digest in wanted["sources"].items() if recorded["sources"].get(k) != digest]
    yield from (f"{source} has changed" for source in changed[:NAMED])
    if changed[NAMED:]:
        yield f"and so have {len(changed) - NAMED} more modules, files or libraries"
    for file, digest in recorded["files"].items():
        if not (output / file).exists() or checksum(output / file) != digest:
            yield f"{output / file} is missing or edited"
    headline = output / "headline.md"
    if output.resolve() == ROOT / "figures" and headline.exists():
        quoted = headline.read_text("utf-8") in (ROOT / "README.md").read_text("utf-8")
        if not quoted:
            yield f"README.md does not hold the text of {headline}; paste it in"


def references(file: Path) -> Iterator[tuple[str, str]]:
    """The published versions of a file: on disk, and in git, since a run overwrites the first."""
    if file.exists():
        yield str(file), file.read_text("utf-8")
    if which("git"):
        shown = run(["git", "show", f"HEAD:./{file.as_posix()}"], capture_output=True)
        if shown.returncode == 0:
            yield f"{file} as committed", shown.stdout.decode()


def disagreement(fresh: str, published: str) -> str | None:
    """How two versions of a figure's numbers, or of the ledger, differ by more than is allowed."""
    from lgt_study.tables import read

    new, old = read([StringIO(fresh)]), read([StringIO(published)])
    names = ["claim", "printed", "verdict"] if "verdict" in new else ["panel", "series"]
    if new.shape != old.shape or list(new) != list(old):
        return "the rows or columns differ"
    if "segment" in new:  # a schedule
        same = np.isclose(new, old, rtol=TOLERANCE, equal_nan=True).all()
        return None if same else "the schedules differ"
    bad = (new[names].fillna("") != old[names].fillna("")).any(axis=1)
    if "y" in new:
        slack = TOLERANCE * old[["x", "y"]].abs()
        slack["x"] = slack["x"].mask(old["x_axis"] == "rounds", 0.25 * old["x"])  # a mean too
        low, high = old["low"].fillna(old["y"]), old["high"].fillna(old["y"])
        bad |= (new["x"] - old["x"]).abs() > slack["x"]
        bad |= (new["y"] < low - slack["y"]) | (new["y"] > high + slack["y"])
        bad |= new["y"].isna() != old["y"].isna()
        names += ["x", "y"]
    if not bad.any():
        return None
    now, before = (", ".join(map(str, table.loc[bad.idxmax(), names])) for table in (new, old))
    return f"{bad.sum()} rows differ; the first is now [{now}], and was [{before}]"


def compare(fresh: str, published: Path) -> Iterator[str]:
    """Each way in which a fresh table fails to confirm the published one."""
    versions = dict(references(published))
    if not versions:
        yield f"{published} is missing"
    for name, text in versions.items():
        if problem := disagreement(fresh, text):
            yield f"{name}: {problem}"

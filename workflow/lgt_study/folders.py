"""The output and work folders: whose they are, who is writing, and what is left over."""

import os
import shutil
from collections.abc import Collection, Mapping
from filecmp import cmp
from pathlib import Path

from lgt.errors import InputError
from lgt_study.script import read_json
from lgt_study.sources import checksum

MANIFEST = "digests.json"
STARTED = ".started"  # marks an output folder as ours while it may lack a manifest


def output_for(config: Path, chosen: str | None, is_default: bool) -> str:
    """The folder for a config's figures. Only the default config may have figures/."""
    output = Path(chosen or ("figures" if is_default else config.stem)).expanduser()
    if not is_default and output.resolve() == Path("figures").resolve():
        raise InputError(f"{config}: only the default config writes to figures/; set `output:`")
    if {"{", "}"} & set(str(output)) or output.is_file():
        raise InputError(f"{config}: '{output}' cannot be the output folder; set `output:`")
    return os.path.relpath(output)


def refuse_foreign(config: Path, output: str, files: Collection[str]) -> None:
    """Refuse to overwrite a file in a folder that this workflow has not used, such as a README."""
    taken = [file for file in files if Path(output, file).exists()]
    if taken and not Path(output, MANIFEST).exists() and not Path(output, STARTED).exists():
        raise InputError(
            f"{config}: the run would overwrite {Path(output, taken[0])}; "
            "move that file, or set `output:` to another folder"
        )


def lock() -> object:
    """Hold this folder for as long as the returned object, or the process, lives."""
    from filelock import FileLock, Timeout

    held = FileLock(".snakemake/lgt.lock", thread_local=False)
    try:
        held.acquire(blocking=False)
    except Timeout:
        raise InputError("another run is using this folder; wait for it to end") from None
    return held


def start(work: str, output: str, current: Collection[str], published: Collection[str]) -> None:
    """Delete superseded results, and the unedited figures of scenarios that are gone."""
    for folder in Path(work).glob("*/*/" + "[0-9a-f]" * 12):
        if folder.as_posix() not in current:
            shutil.rmtree(folder)
    if (manifest := Path(output, MANIFEST)).exists():
        recorded = read_json(manifest)["files"]
        for file in Path(output).iterdir():
            if file.name in recorded.keys() - published and checksum(file) == recorded[file.name]:
                file.unlink()
    Path(output).mkdir(parents=True, exist_ok=True)
    Path(output, STARTED).touch()


def finish(output: str) -> None:
    if Path(output, MANIFEST).exists():
        Path(output, STARTED).unlink(missing_ok=True)


def differing(output: str, published: Mapping[str, str]) -> set[str]:
    """The published files that are not copies of their results."""
    pairs = {file: (Path(output, file), Path(built)) for file, built in published.items()}
    return {
        file
        for file, pair in pairs.items()
        if all(map(Path.exists, pair)) and not cmp(*pair, shallow=False)
    }

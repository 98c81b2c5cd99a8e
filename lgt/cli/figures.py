"""`lgt figures`: the workflow, run in the current folder."""

import re
import shlex
import sys
from argparse import REMAINDER, SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial
from pathlib import Path
from typing import Any

from lgt.cli.configfile import read
from lgt.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
# The folder with the Snakefile: inside an installed package, or around that of a checkout.
HOME = PACKAGE / "bundle" if (PACKAGE / "bundle").exists() else PACKAGE.parent

DESCRIPTION = """\
Build the paper's figures and supplement in figures/, under the current folder.
The first run writes config/config.yaml, which is then yours to edit.

options:
  --cores N          run N jobs at a time
  --dry-run          write the config and list the jobs, but run none
  --configfile FILE  use another config, with an output folder of its own
  --config KEY=VALUE change a top-level key of the config, as in seed=1
  --slurm            submit the jobs to a Slurm cluster

Any other option or target goes on to Snakemake; see 'snakemake --help'."""


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "figures",
        help="build the paper's figures in the current folder",
        usage="%(prog)s [OPTION ...]",
        description=DESCRIPTION,
        formatter_class=RawDescriptionHelpFormatter,
        # No word counts as an option here, so that Snakemake's get through as typed.
        prefix_chars="\0",
        add_help=False,
    )
    parser.add_argument("words", nargs=REMAINDER, help=SUPPRESS)
    parser.set_defaults(run=partial(figures, parser))


def figures(parser: ArgumentParser, args: Namespace) -> None:
    if {"-h", "--help"} & set(args.words):
        return parser.print_help()
    words = [f"--profile={HOME}/profiles/slurm" if w == "--slurm" else w for w in args.words]
    require("slurm" if "--slurm" in args.words else "figures")

    from snakemake.cli import get_argument_parser, main

    asked, unknown = get_argument_parser().parse_known_args(words)
    if unknown:
        parser.error(f"unrecognized arguments: {shlex.join(unknown)}")
    for file in asked.configfile or []:
        read(Path(file))  # Snakemake would meet a mistake in it with a traceback
    if not asked.configfile:
        _write_config(Path(asked.directory or ".", "config"))
    # In this process, so that killing the command kills the run and frees its lock.
    sys.argv[1:] = [
        f"--snakefile={HOME}/Snakefile",
        f"--workflow-profile={HOME}/profiles/default",
        *words,
    ]
    main()


def require(extra: str) -> None:
    """Refuse to go on without the packages of an extra."""
    from importlib.metadata import distributions, requires

    pattern = rf"(([\w.-]+).*?) *; extra == .{extra}."
    needs = filter(None, (re.fullmatch(pattern, line) for line in requires("lgt") or []))
    if missing := [need[1] for need in needs if not any(distributions(name=need[2]))]:
        raise InputError(f"this needs the extra lgt[{extra}]; pip install {shlex.join(missing)}")


def _write_config(folder: Path) -> None:
    """Copy the default config, and its manual, unless the user has files of those names."""
    from lgt.session.writing import replacing

    if (folder / "config.yaml").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("README.md", "config.yaml"):
        if not (folder / name).exists():
            with replacing(folder / name) as file:
                file.write((HOME / "config" / name).read_bytes())
    print(f"Wrote {folder / 'config.yaml'}. Edit it to change the scenarios.", flush=True)

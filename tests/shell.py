"""Running the workflow as a user does."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from lgt_study import ROOT

SNAKEMAKE = [sys.executable, "-m", "snakemake"]


def snakemake(folder, *arguments, fails=False, **variables):
    command = [*SNAKEMAKE, *map(str, arguments)]
    there = {"cwd": folder, "env": os.environ | variables}
    done = subprocess.run(command, capture_output=True, text=True, **there)
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def mine(folder, *arguments, **options):
    """The workflow on the folder's mine.yaml."""
    common = ["-s", ROOT / "Snakefile", "--configfile", "mine.yaml", "--cores", "2"]
    return snakemake(folder, *common, *arguments, **options)


def jobs_in(dry_run):
    """The jobs that a dry run would start, by their folders."""
    return set(re.findall(r"log: results/[^/]+/(.+)/job\.log", dry_run))


@contextmanager
def edited(file, old, new):
    before = file.read_bytes()
    assert old.encode() in before
    file.write_bytes(before.replace(old.encode(), new.encode(), 1))
    try:
        yield
    finally:
        file.write_bytes(before)


def text_of(pdf):
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())

"""A few lines that say how far a run is, in place of Snakemake's ten for each job."""

import logging
import sys
import time
from pathlib import Path
from typing import Any

from lgt_study.script import WARNING

STEP, QUIET = 0.1, 30  # a line at each tenth of the work, or after so many seconds without one


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5_400 else f"{seconds / 3_600:.1f} h"


class Progress(logging.Filter):
    """Filters Snakemake's console. Its errors and warnings pass, and its log file keeps all."""

    def __init__(self, jobs: dict[int, tuple[float, str | None]], cores: int) -> None:
        """`jobs` holds each job's expected seconds and its log, by its ID."""
        super().__init__()
        self.left, self.jobs, self.cores = jobs, len(jobs), cores
        self.total = sum(seconds for seconds, _ in jobs.values())
        self.start = self.said_at = time.monotonic()
        self.done = self.said = 0.0
        self.warned: set[str] = set()

    def filter(self, record: Any) -> bool:
        if getattr(record, "event", None) == "job_finished" and record.job_id in self.left:
            seconds, log = self.left.pop(record.job_id)
            self.done += seconds
            self._pass_on_warnings(log)
            if log and (
                self.done - self.said >= STEP * self.total
                or time.monotonic() - self.said_at > QUIET
            ):
                self.say()
            elif not self.left:
                print(f"Done in {_duration(time.monotonic() - self.start)}.", file=sys.stderr)
        # Nothing is restored: see `spare` in setup.smk.
        return record.levelno >= logging.WARNING and "Restored previous" not in str(record.msg)

    def say(self) -> None:
        self.said, self.said_at = self.done, time.monotonic()
        # The estimates' own pace counts as one job on each core, until the run shows its pace.
        usual = self.total / self.jobs
        pace = (self.said_at - self.start + usual) / (
            self.done + usual * min(self.cores, self.jobs)
        )
        print(
            f"{self.done / self.total:4.0%} done, {self.jobs - len(self.left):,} of {self.jobs:,} "
            f"jobs; about {_duration(pace * max(0, self.total - self.done))} left",
            file=sys.stderr,
        )

    def _pass_on_warnings(self, log: str | None) -> None:
        for line in Path(log).read_text("utf-8").splitlines() if log else ():
            if line.startswith(WARNING) and line not in self.warned:
                self.warned.add(line)
                print(f"{line} ({log})", file=sys.stderr)

"""The jobs that a config asks for.

A job's folder is named by a digest of its spec, its source files, its inputs' paths and the
libraries' versions. A change to any of them therefore asks for a file that does not exist yet.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lgt.errors import InputError
from lgt_study import ROOT, folders
from lgt_study.config import Config, Scenario, load
from lgt_study.documents.setup import describe, versions
from lgt_study.figures import FIGURES
from lgt_study.sources import sources
from lgt_study.spec import fingerprint

THEORY = ("program", "counterexamples")  # the tables that the claims read
DETAILS = ("stages", "progress")  # the tables that look inside a run
OWN_JOB = 5_000_000  # n × trials from which an n gets a job to itself

Inputs = dict[str, list[str]]


@dataclass(frozen=True)
class Job:
    folder: str
    json: str
    inputs: Inputs
    sources: dict[str, str]
    mem_mb: int
    minutes: int

    def __truediv__(self, file: str) -> str:
        return f"{self.folder}/{file}"


class Study:
    """Every job, by rule and name, and where each published file is built."""

    @classmethod
    def open(cls, configfiles: Sequence[Path], overrides: Mapping[str, Any]) -> "Study":
        """The study for a command line. A config file replaces the default one as a whole."""
        if overrides or len(configfiles) > 1:
            raise InputError("put every setting in one file, and name it with --configfile")
        defaults = [Path("config/config.yaml").resolve(), ROOT / "config" / "config.yaml"]
        path = Path(next(iter(configfiles or filter(Path.exists, defaults))))
        config = load(path)
        study = cls(config, folders.output_for(path, config.output, path.resolve() in defaults))
        folders.refuse_foreign(path, study.output, study.published)
        return study

    def __init__(self, config: Config, output: str) -> None:
        self.config, self.output = config, output
        self.work = f"results/{Path(output).resolve().name}"
        self.jobs: dict[tuple[str, str], Job] = {}
        self.published: dict[str, str] = {}
        self.captions: dict[str, dict[str, Any]] = {}
        self._versions = versions()

        summaries = {name: self._scenario(name, s) for name, s in config.scenarios.items()}
        shown = {
            figure: [name for name, s in config.scenarios.items() if figure in s.shown_in]
            for figure in FIGURES
        }

        def evidence(scenarios: Iterable[str], theory: Iterable[str]) -> Inputs:
            jobs = [summaries[name] for name in dict.fromkeys(scenarios)]
            return {
                table: [job / f"{table}.csv" for job in jobs] for table in ("summary", *DETAILS)
            } | {table: [self._theory(table) / "table.csv"] for table in theory}

        for name, figure in FIGURES.items():
            if shown[name] if figure.shows else config.theory:
                self._plot(name, figure.chart.__module__, evidence(shown[name], figure.theory))
                self._caption(name, "Figures", figure.title, figure.caption, shown[name])
        for name, scenario in config.scenarios.items():
            self._plot(name, "lgt_study.figures.scenario", evidence([name], ()))
            self._caption(name, "Scenarios", name, describe(scenario), [])
        everything = [name for names in shown.values() for name in names]
        self._documents(shown, evidence(everything, THEORY if config.theory else ()))

    @property
    def folders(self) -> set[str]:
        return {job.folder for job in self.jobs.values()}

    def _add(
        self,
        rule: str,
        name: str,
        spec: Any,
        inputs: Inputs | None = None,
        *modules: str,
        values: int = 0,
        items: int = 0,
    ) -> Job:
        """Add a job that holds `values` numbers of data at once, and labels `items` in all."""
        code = sources([f"scripts.{rule}", *modules])
        text = json.dumps(spec)
        digest = fingerprint([text, code, inputs, self._versions])
        self.jobs[rule, name] = job = Job(
            f"{self.work}/{rule}/{name}/{digest}",
            text,
            inputs or {},
            code,
            mem_mb=600 + math.ceil(values * 32 / 1e6),
            minutes=10 + math.ceil(items / 5e6),
        )
        return job

    def _scenario(self, name: str, scenario: Scenario) -> Job:
        """Add a scenario's jobs, and return its summary. A cell is known by its position."""
        sets = {(data, n): scenario.trials_at(n) for data, n in scenario.sets()}
        position = {key: i for i, key in enumerate(sets)}
        wanted = [
            {
                "data": data.model_dump(exclude_defaults=True),
                "identity": data.identity(),
                "version": data.version(),
                "n": n,
                "trials": trials,
            }
            for (data, n), trials in sets.items()
        ]
        datasets = self._add("data", name, {"seed": self.config.seed, "sets": wanted})
        swept = {label: scenario.swept(label) for label in scenario.methods}

        requests, parts = {}, defaultdict(list)
        for i, (label, method, cell) in enumerate(scenario.cells()):
            if request := method.schedule(cell):
                requests[i] = request
            alone = cell.n * sets[cell.data, cell.n] >= OWN_JOB
            entry = {
                "cell": i,
                "set": position[cell.data, cell.n],
                "oracle": cell.oracle,
                "method": label,
                "swept": " ".join(swept[label]),
                "options": method.model_dump(exclude_unset=True),
            }
            parts[type(method).__module__, f".n{cell.n}" if alone else ""].append((entry, cell))

        runs = []
        for (module, suffix), part in parts.items():
            inputs = {"datasets": [datasets / "datasets.json"]}
            if any(entry["cell"] in requests for entry, _ in part):
                inputs["schedules"] = [self._add("schedule", name, requests) / "schedules.json"]
            job = self._add(
                "trials",
                f"{name}.{module.rpartition('.')[2]}{suffix}",
                {"scenario": name, "cells": [entry for entry, _ in part]},
                inputs,
                module,
                *(type(data).__module__ for data in scenario.data),
                # A method's own arrays weigh about as much as eight more features.
                values=max(cell.n * (cell.data.shape.dim + 8) for _, cell in part),
                # However small a run is, it takes as long as some thousands of items.
                items=sum((cell.n + 10_000) * sets[cell.data, cell.n] for _, cell in part),
            )
            runs.append(job)
        tables = {table: [job / f"{table}.csv" for job in runs] for table in ("trials", *DETAILS)}
        return self._add("summary", name, None, tables)

    def _theory(self, table: str) -> Job:
        module = f"lgt_study.theory.{table}"
        return self._add("theory", table, {"module": module, "seed": self.config.seed}, {}, module)

    def _plot(self, name: str, module: str, tables: Inputs) -> None:
        job = self._add("plot", name, {"module": module}, tables, module)
        self.published |= {f"{name}.{ext}": job / f"figure.{ext}" for ext in ("pdf", "png", "csv")}

    def _caption(
        self, name: str, section: str, title: str, caption: str, scenarios: list[str]
    ) -> None:
        self.captions[name] = {
            "name": name,
            "section": section,
            "title": title,
            "caption": caption,
            "scenarios": scenarios,
        }

    def _documents(self, shown: dict[str, list[str]], evidence: Inputs) -> None:
        def publish(job: Job, *files: str) -> None:
            self.published |= {file: job / file for file in files}

        publish(self._add("ledger", "all", shown, evidence), "claims.csv")
        claims = {"claims": [self.published["claims.csv"]]}
        summaries = [self.jobs["summary", name] / "summary.csv" for name in self.config.scenarios]
        numbers = {"seed": self.config.seed, "shown": shown}
        publish(
            self._add("quotes", "all", numbers, evidence | claims | {"summary": summaries}),
            "numbers.tex",
            "headline.md",
        )
        contents = {"seed": self.config.seed, "figures": list(self.captions.values())}
        figures = {"figures": [self.published[f"{name}.pdf"] for name in self.captions]}
        publish(
            self._add("supplement", "all", contents, claims | figures),
            "supplement.pdf",
            "README.md",
        )
        made_from = {
            "config": fingerprint([job.json for job in self.jobs.values()]),
            "sources": {k: v for job in self.jobs.values() for k, v in job.sources.items()},
            "files": list(self.published),
        }
        built = {"files": list(self.published.values())}
        publish(self._add("manifest", "all", made_from, built), "digests.json")
